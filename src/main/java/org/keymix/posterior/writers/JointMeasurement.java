package org.keymix.posterior.writers;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.keymix.math.SampleStatistics;
import org.keymix.math.SymmetricEigendecomposition;
import org.keymix.math.Vectors;

/**
 * One writer's measurements of all traits, in units of the traits' population SDs.
 *
 * <p>The errors of a writer's traits are correlated, so each posterior mean depends on the other
 * true traits too: with posterior covariance V, the means have expectation A u given the traits u,
 * and marginal covariance A, where A = I − V.
 *
 * @param loadings the matrix A
 */
record JointMeasurement(double[] means, double[][] loadings, BitSet presentTraits) {
  private static final double MIN_LOADING = 0.005;
  private static final double MAX_LOADING = 1 - 1e-9;

  /** The draws of one trait and of its prior, which are empty if the writer lacks the trait. */
  record TraitDraws(double[] values, double[] priorMeans, double[] priorVariances) {
    static final TraitDraws EMPTY = new TraitDraws(new double[0], new double[0], new double[0]);
  }

  static JointMeasurement fitToDraws(List<TraitDraws> traits) {
    int count = traits.size();
    int drawCount = traits.stream().mapToInt(trait -> trait.values.length).max().orElseThrow();
    double[] means = new double[count];
    BitSet presentTraits = new BitSet(count);
    double[][] predictors = new double[drawCount][];
    Arrays.setAll(predictors, s -> getPopulationPredictors(traits, s));
    double[][] loadings = new double[count][count];
    for (int k = 0; k < count; k++) {
      TraitDraws trait = traits.get(k);
      if (trait.values.length > 0) {
        NormalApproximation marginal =
            NormalApproximation.fitToDraws(trait.values, trait.priorMeans, trait.priorVariances);
        double populationVariance = SampleStatistics.computeMean(trait.priorVariances);
        double variance = 1 / (1 + marginal.precision() * populationVariance);
        presentTraits.set(k);
        means[k] = variance * marginal.linearTerm() * Math.sqrt(populationVariance);
        loadings[k][k] = 1 - variance;
        for (int j = presentTraits.nextSetBit(0); j < k; j = presentTraits.nextSetBit(j + 1)) {
          // The population means are correlated too, but their errors are common to all writers.
          ResidualSums sums =
              ResidualSums.computeSums(predictors, trait.values, traits.get(j).values);
          double correlation = sums.xy() / Math.sqrt(sums.xx() * sums.yy());
          loadings[k][j] = -correlation * Math.sqrt(variance * (1 - loadings[j][j]));
          loadings[j][k] = loadings[k][j];
        }
      }
    }
    return new JointMeasurement(means, loadings, presentTraits);
  }

  /** Returns each trait's prior mean at {@code drawIndex}, followed by an intercept. */
  private static double[] getPopulationPredictors(List<TraitDraws> traits, int drawIndex) {
    double[] predictors = new double[traits.size() + 1];
    for (int k = 0; k < traits.size(); k++) {
      double[] priorMeans = traits.get(k).priorMeans;
      predictors[k] = priorMeans.length == 0 ? 0 : priorMeans[drawIndex];
    }
    predictors[traits.size()] = 1;
    return predictors;
  }

  boolean hasTrait(int traitIndex) {
    return presentTraits.get(traitIndex);
  }

  /** Each writer's true trait plus an error that is uncorrelated with all true traits. */
  record TraitScores(double[] values, double errorVariance) {}

  /**
   * Multiplies the means by the inverse of the writers' average A, which removes the shrinkage and
   * the dependence on the other traits. The average gives exact second moments even for non-normal
   * likelihoods. A writer's own A would not, as it depends on the same responses as their means.
   */
  static TraitScores computeScores(List<JointMeasurement> writers, int traitIndex) {
    int count = writers.getFirst().means.length;
    double[][] average = new double[count][count];
    for (JointMeasurement writer : writers) {
      for (int k = 0; k < count; k++) {
        Vectors.addScaled(average[k], 1.0 / writers.size(), writer.loadings[k], average[k]);
      }
    }
    double[] weights =
        new SymmetricEigendecomposition(average)
            .applyFunction(value -> 1 / Math.clamp(value, MIN_LOADING, MAX_LOADING))[traitIndex];
    return new TraitScores(
        writers.stream()
            .mapToDouble(writer -> Vectors.computeDotProduct(weights, writer.means))
            .toArray(),
        weights[traitIndex] - 1);
  }
}
