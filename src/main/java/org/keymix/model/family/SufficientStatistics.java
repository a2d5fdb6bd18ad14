package org.keymix.model.family;

import java.util.Optional;
import java.util.function.BiFunction;
import org.keymix.math.Partition;

/** A family's sufficient statistics. Immutable; creates a separate likelihood for each thread. */
@FunctionalInterface
public interface SufficientStatistics {
  /** Returns a likelihood that takes each group's predictors. */
  Likelihood createGroupLikelihood();

  /**
   * Returns a cheaper likelihood, if the family has one, for strata of consecutive groups that
   * differ only in beta. It takes each stratum's predictors, then each group's shift of beta.
   */
  default Optional<Likelihood> createStratumLikelihood(Partition strata) {
    return Optional.empty();
  }

  /**
   * Returns statistics whose group likelihood is much cheaper, if the family has one. Its gradient
   * is approximate, and its value is meaningless.
   */
  default Optional<SufficientStatistics> approximateGradient() {
    return Optional.empty();
  }

  /** Returns statistics that apply {@code wrapper} to each likelihood, and the strata it takes. */
  default SufficientStatistics wrapLikelihoods(
      int groupCount, BiFunction<Likelihood, Partition, Likelihood> wrapper) {
    SufficientStatistics inner = this;
    return new SufficientStatistics() {
      @Override
      public Likelihood createGroupLikelihood() {
        return wrapper.apply(inner.createGroupLikelihood(), Partition.ofSingletons(groupCount));
      }

      @Override
      public Optional<Likelihood> createStratumLikelihood(Partition strata) {
        return inner
            .createStratumLikelihood(strata)
            .map(likelihood -> wrapper.apply(likelihood, strata));
      }

      @Override
      public Optional<SufficientStatistics> approximateGradient() {
        return inner
            .approximateGradient()
            .map(statistics -> statistics.wrapLikelihoods(groupCount, wrapper));
      }
    };
  }
}
