package org.keymix.model.transform;

import java.util.Optional;
import org.keymix.math.Partition;
import org.keymix.model.design.LinearMap;
import org.keymix.model.design.Model;
import org.keymix.model.design.PooledDesign;
import org.keymix.model.family.Likelihood;
import org.keymix.model.family.SufficientStatistics;

/**
 * The log-likelihood as a function of the state, pooled by stratum where possible. Not thread-safe.
 */
public final class StateLogLikelihood {
  private final PooledDesign pooledDesign;
  private final SufficientStatistics statistics;
  private final LinearMap map;
  private final Likelihood likelihood;
  private final double[][] eta;
  private final double[][] etaGradient;

  /** {@code statistics} are those of the model's groups. */
  public StateLogLikelihood(Model model, SufficientStatistics statistics) {
    this(PooledDesign.ofSingleGroups(model.getDesignMatrix()), model.getStrata(), statistics);
  }

  /** {@code statistics} are those of the pools of {@code pooledDesign}. */
  public StateLogLikelihood(PooledDesign pooledDesign, SufficientStatistics statistics) {
    this(pooledDesign, Partition.ofSingletons(pooledDesign.getPools().getPartCount()), statistics);
  }

  private StateLogLikelihood(
      PooledDesign pooledDesign, Partition strata, SufficientStatistics statistics) {
    this.pooledDesign = pooledDesign;
    this.statistics = statistics;
    Optional<Likelihood> stratumLikelihood =
        strata.getPartCount() < strata.getItemCount()
            ? statistics.createStratumLikelihood(strata)
            : Optional.empty();
    LinearMap poolMap = pooledDesign.getCoefficientMap();
    map = stratumLikelihood.isPresent() ? poolMap.toStratumMap(strata) : poolMap;
    likelihood = stratumLikelihood.orElseGet(statistics::createGroupLikelihood);
    eta = map.allocatePredictors();
    etaGradient = map.allocatePredictors();
  }

  /** Returns the log-likelihood at {@code state} and writes {@code stateGradient}. */
  public double computeLogLikelihood(double[] state, double[] stateGradient) {
    map.computePredictors(state, eta);
    double value = likelihood.computeLogLikelihood(eta, etaGradient);
    map.computeStateGradient(etaGradient, stateGradient);
    return value;
  }

  PooledDesign getPooledDesign() {
    return pooledDesign;
  }

  /** Returns the same likelihood as a function of each pool's local coefficients. */
  Likelihood createPoolLikelihood() {
    return statistics.createGroupLikelihood();
  }
}
