package org.keymix.posterior.mcmc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;
import org.keymix.model.design.Model;
import org.keymix.model.family.GroupedFamily;
import org.keymix.model.family.SufficientStatistics;
import org.keymix.model.transform.AdaptiveCubature;
import org.keymix.model.transform.StateLogLikelihood;

/** Selects the quadrature or cubature rule of a fit's approximate likelihood. */
public final class QuadratureRefiner {
  /** The maximum SD of the log-likelihood error in a finished fit. */
  static final double MAX_ERROR_SD = 0.01;

  /** Refinement targets a lower error, so that resampling is rarely needed. */
  private static final double TARGET_ERROR_SD = MAX_ERROR_SD / 3;

  /**
   * The error SD of a trajectory's force, which lowers the acceptance rate by about half as much.
   */
  private static final double SURROGATE_ERROR_SD = 0.05;

  /** Lower still, because degrees chosen by pool overfit the states at which they are chosen. */
  private static final double CUBATURE_ERROR_SD = TARGET_ERROR_SD / 5;

  private static final int INITIAL_NODE_COUNT = 24;
  private static final int MAX_NODE_COUNT = 300;

  private final Model model;

  /** Null unless covariates vary by row. */
  private final @Nullable AdaptiveCubature cubature;

  private final SufficientStatistics exactStatistics;
  private SufficientStatistics approximateStatistics;
  private List<SufficientStatistics> surrogateStatistics = List.of();
  private int nodeCount;

  public QuadratureRefiner(Model model) {
    this.model = model;
    // Only mixtures have a quadrature.
    boolean isMixture = model.getSpec().preset().isMixture();
    nodeCount = isMixture ? INITIAL_NODE_COUNT : GroupedFamily.EXACT_NODE_COUNT;
    cubature = isMixture ? AdaptiveCubature.createIfBeneficial(model).orElse(null) : null;
    exactStatistics =
        cubature != null
            ? cubature.getExactStatistics()
            : model
                .getGroupedFamily()
                .computeSufficientStatistics(model.getGroups(), GroupedFamily.EXACT_NODE_COUNT);
    approximateStatistics =
        cubature != null ? cubature.computeBinnedStatistics() : computeStatistics();
  }

  private SufficientStatistics computeStatistics() {
    return nodeCount > MAX_NODE_COUNT
        ? exactStatistics
        : model.getGroupedFamily().computeSufficientStatistics(model.getGroups(), nodeCount);
  }

  /** Returns a new approximate likelihood with the current rule. */
  public StateLogLikelihood createLikelihood() {
    return createLikelihood(approximateStatistics);
  }

  /** Returns cheaper likelihoods for the force within trajectories, the cheapest first. */
  List<StateLogLikelihood> createSurrogateLikelihoods() {
    return surrogateStatistics.stream().map(this::createLikelihood).toList();
  }

  private StateLogLikelihood createLikelihood(SufficientStatistics statistics) {
    return cubature == null
        ? new StateLogLikelihood(model, statistics)
        : new StateLogLikelihood(cubature.getPooledDesign(), statistics);
  }

  /** Adds nodes until the error SD over {@code states} is at most {@code TARGET_ERROR_SD}. */
  void refineQuadrature(List<double[]> states) {
    if (isExact()) {
      return;
    }
    double[] exactValues = computeLogLikelihoods(exactStatistics, states);
    ToDoubleFunction<SufficientStatistics> errorSd =
        statistics -> computeErrorSd(statistics, states, exactValues);
    List<SufficientStatistics> surrogates = new ArrayList<>();
    if (cubature != null) {
      SufficientStatistics coarse = cubature.refineStatistics(states, errorSd, SURROGATE_ERROR_SD);
      surrogates.add(coarse.approximateGradient().orElse(coarse));
      approximateStatistics = cubature.refineStatistics(states, errorSd, CUBATURE_ERROR_SD);
    } else {
      while (!isExact() && !(errorSd.applyAsDouble(approximateStatistics) <= TARGET_ERROR_SD)) {
        nodeCount = nodeCount * 4 / 3;
        approximateStatistics = computeStatistics();
      }
    }
    // Groups that share a stratum are cheaper to evaluate together than in single precision.
    if (cubature != null || model.getStrata().getPartCount() == model.getGroups().getGroupCount()) {
      approximateStatistics.approximateGradient().ifPresent(surrogates::add);
    }
    surrogateStatistics = surrogates;
  }

  private boolean isExact() {
    return approximateStatistics.equals(exactStatistics);
  }

  /**
   * Returns the SD of the log-likelihood error over {@code states}. A constant error does not
   * change the posterior.
   */
  double computeErrorSd(List<double[]> states) {
    return isExact()
        ? 0
        : computeErrorSd(
            approximateStatistics, states, computeLogLikelihoods(exactStatistics, states));
  }

  private double computeErrorSd(
      SufficientStatistics statistics, List<double[]> states, double[] exactValues) {
    double[] errors = computeLogLikelihoods(statistics, states);
    Vectors.addScaled(errors, -1, exactValues, errors);
    return SampleStatistics.computeSd(errors);
  }

  private double[] computeLogLikelihoods(SufficientStatistics statistics, List<double[]> states) {
    StateLogLikelihood likelihood = createLikelihood(statistics);
    double[] unusedGradient = model.getDesignMatrix().createState();
    return states.stream()
        .mapToDouble(state -> likelihood.computeLogLikelihood(state, unusedGradient))
        .toArray();
  }
}
