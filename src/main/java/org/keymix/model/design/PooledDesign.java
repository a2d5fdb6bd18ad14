package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.keymix.math.Partition;
import org.keymix.math.Vectors;
import org.keymix.model.design.DesignMatrix.PredictorSlot;

/**
 * A design matrix in terms of pools: sets of groups that differ only in their covariates, such as a
 * writer's rows in one cell. A pool has an intercept for each quantity and a slope for each of that
 * quantity's covariates. These local coefficients take the role of a group's predictors.
 */
public final class PooledDesign {
  /**
   * A local coefficient.
   *
   * @param covariateIndex the index of its multiplier in {@link #getCovariates}; -1 for an
   *     intercept
   */
  public record LocalCoefficient(int quantity, int covariateIndex) {}

  private final Partition pools;
  private final List<LocalCoefficient> coefficients = new ArrayList<>();
  private final List<double[]> covariates = new ArrayList<>();
  private final IdentityHashMap<PredictorSlot, PredictorSlot> pooledSlots = new IdentityHashMap<>();
  private final LinearMap map;

  /** Returns the design in which each group is a pool, and its predictors are the coefficients. */
  public static PooledDesign ofSingleGroups(DesignMatrix design) {
    return new PooledDesign(design.createLinearMap());
  }

  /** Pools the groups whose predictors have the same state indices. */
  public static PooledDesign ofSharedIndices(DesignMatrix design) {
    LinearMap groupMap = design.createLinearMap();
    Partition pools = Partition.ofSinglePart(groupMap.lengths()[0]);
    int stateLength = design.createState().length;
    for (PredictorSlot slot : groupMap.slots()) {
      if (!isConstantInPools(slot.index(), pools)) {
        pools = pools.refineBy(slot.index(), stateLength);
      }
    }
    return new PooledDesign(groupMap, pools);
  }

  private static boolean isConstantInPools(int[] index, Partition pools) {
    for (int g = 0; g < index.length; g++) {
      if (index[g] != index[pools.getFirstItem(pools.getPartIndex(g))]) {
        return false;
      }
    }
    return true;
  }

  private PooledDesign(LinearMap groupMap) {
    pools = Partition.ofSingletons(groupMap.lengths()[0]);
    addIntercepts(groupMap);
    groupMap.slots().forEach(slot -> pooledSlots.put(slot, slot));
    map = groupMap;
  }

  private PooledDesign(LinearMap groupMap, Partition pools) {
    this.pools = pools;
    addIntercepts(groupMap);
    groupMap.slots().forEach(slot -> pooledSlots.put(slot, createPooledSlot(slot)));
    int[] lengths = new int[coefficients.size()];
    Arrays.fill(lengths, pools.getPartCount());
    map = new LinearMap(groupMap.slots().stream().map(this::getPooledSlot).toList(), lengths);
  }

  private void addIntercepts(LinearMap groupMap) {
    for (int q = 0; q < groupMap.lengths().length; q++) {
      coefficients.add(new LocalCoefficient(q, -1));
    }
  }

  private PredictorSlot createPooledSlot(PredictorSlot slot) {
    int[] index = new int[pools.getPartCount()];
    Arrays.setAll(index, pool -> slot.index()[pools.getFirstItem(pool)]);
    double[] values = slot.values();
    if (values == null) {
      return new PredictorSlot(slot.quantity(), index, null);
    }
    double rootMeanSquare = Math.sqrt(Vectors.computeDotProduct(values, values) / values.length);
    double scale = rootMeanSquare > 0 ? rootMeanSquare : 1;
    LocalCoefficient slope =
        new LocalCoefficient(
            slot.quantity(),
            findOrAddCovariate(Arrays.stream(values).map(x -> x / scale).toArray()));
    if (!coefficients.contains(slope)) {
      coefficients.add(slope);
    }
    double[] multipliers = new double[index.length];
    Arrays.fill(multipliers, scale);
    return new PredictorSlot(coefficients.indexOf(slope), index, multipliers);
  }

  private int findOrAddCovariate(double[] values) {
    for (int j = 0; j < covariates.size(); j++) {
      if (Arrays.equals(covariates.get(j), values)) {
        return j;
      }
    }
    covariates.add(values);
    return covariates.size() - 1;
  }

  /** Returns the partition of the groups into pools. */
  public Partition getPools() {
    return pools;
  }

  /** Converts a partition of the groups that divides no pool to a partition of the pools. */
  public Partition partitionPools(Partition groupPartition) {
    int[] codes = new int[pools.getPartCount()];
    Arrays.setAll(codes, pool -> groupPartition.getPartIndex(pools.getFirstItem(pool)));
    return Partition.ofSinglePart(codes.length).refineBy(codes, groupPartition.getPartCount());
  }

  /** Returns the intercepts, in the order of the quantities, then the slopes. */
  public List<LocalCoefficient> getCoefficients() {
    return coefficients;
  }

  /** Returns the distinct covariates of the slopes, by group, each with a root mean square of 1. */
  public List<double[]> getCovariates() {
    return covariates;
  }

  /** Returns the map from a state to the local coefficients, indexed by [coefficient][pool]. */
  public LinearMap getCoefficientMap() {
    return map;
  }

  /** Returns the slot of {@link #getCoefficientMap} that replaces the design's {@code slot}. */
  public PredictorSlot getPooledSlot(PredictorSlot slot) {
    return Objects.requireNonNull(pooledSlots.get(slot));
  }
}
