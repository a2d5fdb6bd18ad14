package org.keymix.model.mixture;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.keymix.math.GaussQuadratureRule;
import org.keymix.math.Partition;
import org.keymix.model.family.GroupMoments;
import org.keymix.model.family.Likelihood;
import org.keymix.model.family.NormalFamily;
import org.keymix.model.family.ResponseTransform;
import org.keymix.model.family.RowGroups;
import org.keymix.model.family.SufficientStatistics;

/** The moments and the quadrature rule of each group, from which a mixture's likelihood follows. */
final class MixtureStatistics implements SufficientStatistics {
  /** With fewer lanes in the average row, single precision saves no time. */
  private static final int MIN_MEAN_LANE_COUNT = 48;

  private final RowGroups groups;
  private final int maxNodeCount;
  private final boolean hasFastComponent;
  private final GroupMoments moments;
  private final List<QuadratureTile> tiles;

  MixtureStatistics(RowGroups groups, int maxNodeCount, boolean hasFastComponent) {
    this.groups = groups;
    this.maxNodeCount = maxNodeCount;
    this.hasFastComponent = hasFastComponent;
    moments = GroupMoments.of(groups, NormalFamily.LOGNORMAL::applyLink);
    tiles = QuadratureTile.buildTiles(buildRules());
  }

  private List<GaussQuadratureRule> buildRules() {
    return IntStream.range(0, groups.getGroupCount())
        .mapToObj(group ->
            ResponseTransform.buildRule(
                groups.getDistinctValues(group), groups.getValueCounts(group), maxNodeCount))
        .toList();
  }

  @Override
  public Likelihood createGroupLikelihood() {
    return createLikelihood(Partition.ofSingletons(groups.getGroupCount()));
  }

  @Override
  public Optional<Likelihood> createStratumLikelihood(Partition strata) {
    return Optional.of(createLikelihood(strata));
  }

  private Likelihood createLikelihood(Partition strata) {
    return new MixtureLikelihood(
        moments.poolByPartition(strata),
        hasFastComponent,
        (coefficients, overlap) ->
            new DoublePrecisionIntegrator(tiles, strata, coefficients, overlap));
  }

  @Override
  public Optional<SufficientStatistics> approximateGradient() {
    List<LaneTile> laneTiles = LaneTile.buildTiles(buildRules());
    long nodeCount = tiles.stream().mapToLong(tile -> tile.nodes().length).sum();
    long rowCount = laneTiles.stream().mapToLong(tile -> tile.nodes().length).sum();
    if (nodeCount < MIN_MEAN_LANE_COUNT * rowCount) {
      return Optional.empty();
    }
    return Optional.of(() ->
        new MixtureLikelihood(
            moments,
            hasFastComponent,
            (coefficients, overlap) ->
                new SinglePrecisionIntegrator(laneTiles, coefficients, overlap)));
  }
}
