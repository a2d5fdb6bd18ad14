package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.preset.PresetCatalog;
import org.keymix.posterior.Contrast;

/**
 * The definition of a contrast: its labels, and the weight of each cell of {@code effect}.
 *
 * @param responseQuantity for a custom contrast on the response scale, a quantity such as {@code
 *     fluent_ms}; otherwise empty
 * @see Contrast
 */
public record ContrastDefinition(
    FixedEffect effect,
    String contrast,
    String within,
    Contrast.Kind kind,
    List<Contrast.Difference> differences,
    List<String> withinFactors,
    double[] cellWeights,
    String responseQuantity) {

  /** Returns the {@code parameter} of the {@link Contrast}. */
  public String getParameterName() {
    return responseQuantity.isEmpty() ? effect.formatName() : responseQuantity;
  }

  public static boolean supportsContrasts(FixedEffect effect) {
    return PresetCatalog.hasContrasts(effect.quantity());
  }

  /**
   * Returns the contrast of {@code cellValues}. A result within rounding error of zero is returned
   * as zero.
   */
  public double computeValue(ToDoubleFunction<Cell> cellValues) {
    double sum = 0;
    double absoluteSum = 0;
    for (int i = 0; i < cellWeights.length; i++) {
      double term = cellWeights[i] * cellValues.applyAsDouble(effect.cells().get(i));
      sum += term;
      absoluteSum += Math.abs(term);
    }
    return Math.abs(sum) <= 1e-12 * absoluteSum ? 0 : sum;
  }

  /** Whether the cell of {@code effect} that contains {@code cell} has a nonzero weight. */
  public boolean hasWeight(Cell cell) {
    int index = effect.cells().indexOf(cell.project(effect.factors()));
    return index >= 0 && Math.abs(cellWeights[index]) > 1e-12;
  }

  /** Whether the cells are products of coefficients, so that the contrast is not linear in them. */
  public boolean isMultiplicative() {
    return effect.logScale() && effect.covariate().isEmpty();
  }

  /**
   * Returns the weight of each coefficient, or of its log; all zero if the model constrains the
   * contrast to zero.
   */
  double[] computeCoefficientWeights() {
    double[] weights = new double[effect.priors().size()];
    double[] absoluteSums = new double[weights.length];
    for (int cell = 0; cell < cellWeights.length; cell++) {
      for (int j = 0; cellWeights[cell] != 0 && j < weights.length; j++) {
        weights[j] += cellWeights[cell] * effect.weights()[cell][j];
        absoluteSums[j] += Math.abs(cellWeights[cell] * effect.weights()[cell][j]);
      }
    }
    for (int j = 0; j < weights.length; j++) {
      weights[j] = Math.abs(weights[j]) <= 1e-10 * absoluteSums[j] ? 0 : weights[j];
    }
    return weights;
  }

  public List<ContrastPrior.PriorTerm> buildPriorTerms() {
    double[] weights = computeCoefficientWeights();
    List<ContrastPrior.PriorTerm> terms = new ArrayList<>();
    for (int j = 0; j < weights.length; j++) {
      if (weights[j] != 0) {
        terms.add(
            new ContrastPrior.PriorTerm(
                effect.priors().get(j), weights[j], isLogTransformed(effect, j)));
      }
    }
    return terms;
  }

  /** Returns the draws of the contrast of the cell values. */
  public double[] computeDraws(double[][] coefficients) {
    if (!isMultiplicative()) {
      return computeLinearDraws(coefficients);
    }
    double[] draws = new double[coefficients[0].length];
    for (int cell = 0; cell < cellWeights.length; cell++) {
      if (cellWeights[cell] != 0) {
        double[] logValues = computeWeightedSum(effect.weights()[cell], coefficients);
        for (int i = 0; i < draws.length; i++) {
          draws[i] += cellWeights[cell] * Math.exp(logValues[i]);
        }
      }
    }
    return draws;
  }

  /**
   * Returns the draws of the contrast on the scale where it is the sum of {@link #buildPriorTerms}.
   */
  public double[] computeLinearDraws(double[][] coefficients) {
    return computeWeightedSum(computeCoefficientWeights(), coefficients);
  }

  private double[] computeWeightedSum(double[] weights, double[][] coefficients) {
    double[] sum = new double[coefficients[0].length];
    for (int j = 0; j < weights.length; j++) {
      double weight = weights[j];
      double[] x = coefficients[j];
      boolean logTransformed = isLogTransformed(effect, j);
      for (int i = 0; weight != 0 && i < sum.length; i++) {
        sum[i] += weight * (logTransformed ? Math.log(x[i]) : x[i]);
      }
    }
    return sum;
  }

  static boolean isLogTransformed(FixedEffect effect, int coefficientIndex) {
    return effect.logScale() && effect.priors().get(coefficientIndex).positive();
  }
}
