package org.keymix.posterior.writers;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.keymix.math.SampleStatistics;

/**
 * One outcome, by the index of each writer among the model's participants.
 *
 * @param values NaN if missing
 * @param conditionShares the fraction of a writer's values that come from each condition, indexed
 *     by [writer][condition]: the predictors that are held constant, including the intercept
 * @param factors the factors that define the conditions
 * @param isAveraged whether any value is the mean of differing values of several sessions
 */
public record OutcomeData(
    String name,
    double[] values,
    double[][] conditionShares,
    List<String> factors,
    boolean isAveraged) {
  /** The minimum number of writers beyond one per condition that is held constant. */
  public static final int MIN_DEGREES_OF_FREEDOM = 4;

  /** Returns the indices of the writers who have a value and satisfy {@code filter}. */
  int[] findObservedWriters(IntPredicate filter) {
    return IntStream.range(0, values.length)
        .filter(i -> !Double.isNaN(values[i]) && filter.test(i))
        .toArray();
  }

  /** Returns the data of {@code writers}, with centred values. */
  OutcomeData selectWriters(int[] writers) {
    double[] selected =
        IntStream.of(writers).mapToDouble(i -> values[i] - values[writers[0]]).toArray();
    double mean = SampleStatistics.computeMean(selected);
    return new OutcomeData(
        name,
        Arrays.stream(selected).map(value -> value - mean).toArray(),
        IntStream.of(writers).mapToObj(i -> conditionShares[i]).toArray(double[][]::new),
        factors,
        isAveraged);
  }

  /** Regresses the observed values on the conditions. */
  ResidualSums computeResiduals() {
    int[] writers = findObservedWriters(_ -> true);
    if (writers.length == 0) {
      return new ResidualSums(0, 0, 0, 0);
    }
    OutcomeData observed = selectWriters(writers);
    return ResidualSums.computeSums(observed.conditionShares, observed.values, observed.values);
  }

  public int countObservedWriters() {
    return findObservedWriters(_ -> true).length;
  }

  /** Returns the number of observed writers, minus one per condition that is held constant. */
  public int countDegreesOfFreedom() {
    return countObservedWriters() - computeResiduals().rank();
  }

  /** Whether the values differ between writers with the same conditions. */
  public boolean variesWithinConditions() {
    return computeResiduals().yy() > 0;
  }
}
