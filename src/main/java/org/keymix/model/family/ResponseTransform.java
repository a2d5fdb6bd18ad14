package org.keymix.model.family;

import java.util.Arrays;
import org.keymix.math.GaussQuadratureRule;

/**
 * The coordinate asinh((log y - centre) / scale), in which a mixture's log density is approximated
 * by polynomials. It concentrates their nodes where the fluent component meets the other two, and
 * not in the long upper tail.
 */
public record ResponseTransform(double centre) {
  private static final double CENTRE_QUANTILE = 0.7;
  private static final double SCALE = 0.6;

  /** Centres the transform on ascending {@code responses} with positive {@code counts}. */
  public static ResponseTransform of(double[] responses, double[] counts) {
    double remainingCount = CENTRE_QUANTILE * Arrays.stream(counts).sum();
    int index = 0;
    for (; remainingCount > counts[index]; index++) {
      remainingCount -= counts[index];
    }
    return new ResponseTransform(Math.log(responses[index]));
  }

  /** Returns the Gauss rule in the transformed coordinate, with its nodes as log responses. */
  public static GaussQuadratureRule buildRule(
      double[] responses, double[] counts, int maxNodeCount) {
    if (responses.length <= maxNodeCount) {
      double[] nodes = new double[responses.length];
      Arrays.setAll(nodes, i -> Math.log(responses[i]));
      return new GaussQuadratureRule(nodes, counts);
    }
    ResponseTransform transform = of(responses, counts);
    GaussQuadratureRule rule =
        GaussQuadratureRule.of(transform.transformResponses(responses), counts, maxNodeCount);
    return new GaussQuadratureRule(
        Arrays.stream(rule.nodes()).map(u -> transform.centre + SCALE * Math.sinh(u)).toArray(),
        rule.weights());
  }

  public double[] transformResponses(double[] responses) {
    double[] coordinates = new double[responses.length];
    for (int i = 0; i < coordinates.length; i++) {
      double z = (Math.log(responses[i]) - centre) / SCALE;
      coordinates[i] = Math.log(z + Math.sqrt(z * z + 1));
    }
    return coordinates;
  }
}
