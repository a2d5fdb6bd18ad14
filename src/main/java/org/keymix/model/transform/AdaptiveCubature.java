package org.keymix.model.transform;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.keymix.math.Partition;
import org.keymix.model.design.LinearMap;
import org.keymix.model.design.Model;
import org.keymix.model.design.PooledDesign;
import org.keymix.model.family.Likelihood;
import org.keymix.model.family.RowGroups;
import org.keymix.model.family.SufficientStatistics;

/**
 * Builds the {@link CovariateCubature}s of a mixture whose covariates vary by row. Each pool has
 * its own degree, because a few pools with steep slopes or extreme covariates cause most of the
 * error.
 */
public final class AdaptiveCubature {
  /** With fewer groups in the average pool, a cubature saves nothing. */
  private static final int MIN_GROUPS_PER_POOL = 8;

  private static final int INITIAL_DEGREE = 2;

  /** Above this degree, a pool retains its rows. */
  private static final int MAX_DEGREE = 24;

  /** Each round refines the pools that cause this share of the squared error. */
  private static final double REFINED_ERROR_SHARE = 0.8;

  private final Model model;
  private final PooledDesign design;
  private final List<List<WeightedGroup>> rowsByPool;
  private final SufficientStatistics exactStatistics;
  private final List<List<WeightedGroup>> gridsByPool = new ArrayList<>();
  private final int[] degrees;

  /** Returns empty unless the pools of {@code model} have enough groups for a cubature to pay. */
  public static Optional<AdaptiveCubature> createIfBeneficial(Model model) {
    PooledDesign design = PooledDesign.ofSharedIndices(model.getDesignMatrix());
    Partition pools = design.getPools();
    return design.getCovariates().isEmpty()
            || pools.getItemCount() / MIN_GROUPS_PER_POOL < pools.getPartCount()
        ? Optional.empty()
        : Optional.of(new AdaptiveCubature(model, design));
  }

  private AdaptiveCubature(Model model, PooledDesign design) {
    this.model = model;
    this.design = design;
    rowsByPool = Arrays.stream(design.getPools().listItemsByPart()).map(this::listGroups).toList();
    exactStatistics = new CovariateCubature(model, design, rowsByPool);
    degrees = new int[rowsByPool.size()];
    Arrays.fill(degrees, INITIAL_DEGREE);
  }

  private List<WeightedGroup> listGroups(int[] groupIndices) {
    RowGroups rows = model.getGroups();
    List<WeightedGroup> groups = new ArrayList<>();
    for (int g : groupIndices) {
      double[] covariates = new double[design.getCovariates().size()];
      Arrays.setAll(covariates, j -> design.getCovariates().get(j)[g]);
      groups.add(new WeightedGroup(covariates, rows.getDistinctValues(g), rows.getValueCounts(g)));
    }
    return groups;
  }

  public PooledDesign getPooledDesign() {
    return design;
  }

  public SufficientStatistics getExactStatistics() {
    return exactStatistics;
  }

  /** Returns the statistics of a {@link CovariateBinning}, for the mode search. */
  public SufficientStatistics computeBinnedStatistics() {
    return new CovariateCubature(
        model, design, rowsByPool.stream().map(CovariateBinning::compressPool).toList());
  }

  /**
   * Refines the {@link GridInterpolation}s that are least accurate at {@code states}, until their
   * {@code errorSd} is at most {@code maxErrorSd} or they are exact.
   */
  public SufficientStatistics refineStatistics(
      List<double[]> states, ToDoubleFunction<SufficientStatistics> errorSd, double maxErrorSd) {
    LinearMap map = design.getCoefficientMap();
    List<double[][]> points = states.stream().map(map::computePredictors).toList();
    List<double[][]> exactGradients = computeGradients(exactStatistics, points);
    while (gridsByPool.size() < degrees.length) {
      gridsByPool.add(buildGrid(gridsByPool.size(), points));
    }
    while (true) {
      SufficientStatistics statistics = new CovariateCubature(model, design, gridsByPool);
      if (errorSd.applyAsDouble(statistics) <= maxErrorSd) {
        return statistics;
      }
      double[] errors =
          estimateSquaredErrors(points, computeGradients(statistics, points), exactGradients);
      int[] inaccuratePools = selectPoolsToRefine(errors);
      if (inaccuratePools.length == 0) {
        return exactStatistics;
      }
      for (int pool : inaccuratePools) {
        degrees[pool]++;
        gridsByPool.set(pool, buildGrid(pool, points));
      }
    }
  }

  /** Returns the pools with the most squared error for their cost, up to a share of the total. */
  private int[] selectPoolsToRefine(double[] squaredErrors) {
    double[] priorities = new double[degrees.length];
    Arrays.setAll(
        priorities,
        pool -> squaredErrors[pool] / GridInterpolation.estimateCost(gridsByPool.get(pool)));
    int[] candidates =
        IntStream.range(0, degrees.length)
            .filter(pool -> degrees[pool] <= MAX_DEGREE)
            .boxed()
            .sorted(Comparator.comparingDouble(pool -> -priorities[pool]))
            .mapToInt(Integer::intValue)
            .toArray();
    double remainingError =
        REFINED_ERROR_SHARE
            * Arrays.stream(candidates).mapToDouble(pool -> squaredErrors[pool]).sum();
    int count = 0;
    while (count < candidates.length && !(remainingError < 0)) {
      remainingError -= squaredErrors[candidates[count++]];
    }
    return Arrays.copyOf(candidates, count);
  }

  /**
   * Interpolates the responses less their fitted trend in beta, as the density then varies far less
   * with the covariates.
   */
  private List<WeightedGroup> buildGrid(int pool, List<double[][]> points) {
    if (degrees[pool] > MAX_DEGREE) {
      return rowsByPool.get(pool);
    }
    double[] slopes = new double[design.getCovariates().size()];
    for (int c = model.getFamily().getQuantities().size(); c < points.getFirst().length; c++) {
      PooledDesign.LocalCoefficient coefficient = design.getCoefficients().get(c);
      if (coefficient.quantity() == 0) {
        for (double[][] point : points) {
          slopes[coefficient.covariateIndex()] += point[c][pool] / points.size();
        }
      }
    }
    return new GridInterpolation(degrees[pool])
            .compressPool(
                rowsByPool.get(pool).stream().map(row -> row.shiftResponses(-1, slopes)).toList())
            .stream()
            .map(group -> group.shiftResponses(1, slopes))
            .toList();
  }

  private List<double[][]> computeGradients(
      SufficientStatistics statistics, List<double[][]> points) {
    Likelihood likelihood = statistics.createGroupLikelihood();
    List<double[][]> gradients = new ArrayList<>();
    for (double[][] point : points) {
      gradients.add(design.getCoefficientMap().allocatePredictors());
      likelihood.computeLogLikelihood(point, gradients.getLast());
    }
    return gradients;
  }

  /**
   * A likelihood returns only the total over the pools, so a pool's change in error between
   * consecutive {@code points} is integrated from its gradients, by the trapezoidal rule.
   */
  private double[] estimateSquaredErrors(
      List<double[][]> points, List<double[][]> gradients, List<double[][]> exactGradients) {
    double[] squaredErrors = new double[degrees.length];
    for (int s = 1; s < points.size(); s++) {
      for (int pool = 0; pool < squaredErrors.length; pool++) {
        double change = 0;
        for (int c = 0; c < points.get(s).length; c++) {
          double gradientError = 0;
          for (int end = s - 1; end <= s; end++) {
            gradientError += gradients.get(end)[c][pool] - exactGradients.get(end)[c][pool];
          }
          change += 0.5 * gradientError * (points.get(s)[c][pool] - points.get(s - 1)[c][pool]);
        }
        squaredErrors[pool] += change * change;
      }
    }
    return squaredErrors;
  }
}
