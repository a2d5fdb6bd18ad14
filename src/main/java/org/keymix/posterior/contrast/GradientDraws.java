package org.keymix.posterior.contrast;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Gradients of the log posterior at each draw of one effect, from which {@link ScoreRegression}
 * estimates the density of a contrast.
 *
 * @param coefficients indexed by [coefficient][draw], on the scale where contrasts are linear;
 *     empty for a positive coefficient whose posterior reaches zero
 * @param controlVariates indexed by [parameter][draw]: values with mean zero given the effect, from
 *     the gradients of the SDs that set its posterior variance
 */
public record GradientDraws(float[][] coefficients, float[][] controlVariates) {
  /** Returns the gradients at {@code drawIndices}. */
  public GradientDraws selectDraws(int[] drawIndices) {
    return new GradientDraws(
        selectColumns(coefficients, drawIndices), selectColumns(controlVariates, drawIndices));
  }

  /**
   * Returns the gradients of the joint posterior of this effect and an independent {@code other}.
   */
  public GradientDraws concatParameters(GradientDraws other) {
    return new GradientDraws(
        concatRows(coefficients, other.coefficients),
        concatRows(controlVariates, other.controlVariates));
  }

  private static float[][] selectColumns(float[][] rows, int[] columnIndices) {
    float[][] selected = new float[rows.length][];
    for (int row = 0; row < rows.length; row++) {
      selected[row] = new float[rows[row].length == 0 ? 0 : columnIndices.length];
      for (int i = 0; i < selected[row].length; i++) {
        selected[row][i] = rows[row][columnIndices[i]];
      }
    }
    return selected;
  }

  private static float[][] concatRows(float[][] first, float[][] second) {
    return Stream.concat(Arrays.stream(first), Arrays.stream(second)).toArray(float[][]::new);
  }
}
