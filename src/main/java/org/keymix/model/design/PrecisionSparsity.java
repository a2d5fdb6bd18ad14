package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.keymix.math.Partition;

/**
 * The sparsity structure of the group effects' precision matrix. Terms nested in one grouping, such
 * as participants, form a tier, with one independent block per level. Blocks with the same pattern
 * form a batch and are factorised together, one per SIMD lane. Links hold the entries between
 * crossed tiers, such as participants and bigrams.
 */
public final class PrecisionSparsity {
  /**
   * Marks a padding position: an effect that a block lacks, as when a participant has no data in a
   * cell.
   */
  public static final int NO_EFFECT = -1;

  /** The precision that fixes a padding effect at zero, so that it contributes only a constant. */
  private static final double PADDING_PRECISION = 1e100;

  /** The maximum number of larger blocks whose patterns are tried for a block. */
  private static final int MAX_CANDIDATE_COUNT = 32;

  /**
   * A block's lower triangle after fill-in.
   *
   * @param subdiagonalRows for each column, the nonzero rows below the diagonal, ascending
   * @param precisionIndices for each column, the index into the prior precisions of its diagonal
   *     entry and then of each subdiagonal entry, or -1
   */
  public record SparsityPattern(int[][] subdiagonalRows, int[][] precisionIndices) {
    /**
     * Returns the index of {@code row} among the entries of {@code column}; the diagonal has index
     * 0.
     */
    public int findEntryIndex(int row, int column) {
      return row == column ? 0 : 1 + Arrays.binarySearch(subdiagonalRows[column], row);
    }
  }

  /** Blocks of one pattern; effects are indexed by position in the block, then lane. */
  public record BlockBatch(SparsityPattern pattern, int[][] effects) {
    public int getLaneCount() {
      return effects[0].length;
    }
  }

  /** Two slots of different tiers, with the groups partitioned by their pair of effects. */
  public record TierLink(
      DesignMatrix.PredictorSlot first, DesignMatrix.PredictorSlot second, Partition pairs) {}

  private final List<List<DesignMatrix.PredictorSlot>> tiers = new ArrayList<>();
  private final List<BlockBatch> batches = new ArrayList<>();
  private final List<TierLink> links = new ArrayList<>();
  private final int effectCount;
  private final int[] batchIndexByEffect;
  private final int[] positionByEffect;
  private final int[] laneByEffect;

  PrecisionSparsity(DesignMatrix design, PopulationParameterLayout population, ModelFrame frame) {
    effectCount = design.getEffectCount();
    batchIndexByEffect = new int[effectCount];
    positionByEffect = new int[effectCount];
    laneByEffect = new int[effectCount];
    List<GroupCovariance.CovarianceLayout> remainingTerms =
        new ArrayList<>(population.getCovarianceLayouts());
    while (!remainingTerms.isEmpty()) {
      String grouping = selectRootGrouping(remainingTerms, frame);
      Partition root = frame.crossFactors(frame.createSinglePartPartition(), List.of(grouping));
      List<GroupCovariance.CovarianceLayout> tier =
          new ArrayList<>(filterNestedTerms(remainingTerms, root));
      remainingTerms.removeAll(tier);
      // Eliminating the finest terms first keeps the fill-in small.
      tier.sort(
          Comparator.comparingInt(layout -> -layout.termLayout().term().levels().getPartCount()));
      List<DesignMatrix.PredictorSlot> slots =
          tier.stream().flatMap(layout -> layout.termLayout().slots().stream()).toList();
      tiers.forEach(earlier -> addLinks(earlier, slots, frame));
      tiers.add(slots);
      addBatches(
          tier.stream().map(layout -> createTierTerm(layout, grouping, frame)).toList(), root);
    }
  }

  /**
   * Selects the grouping in which the most terms are nested; a design factor only if there is no
   * other.
   */
  private static String selectRootGrouping(
      List<GroupCovariance.CovarianceLayout> terms, ModelFrame frame) {
    List<String> factors =
        terms.stream()
            .flatMap(layout -> layout.termLayout().term().factors().stream())
            .distinct()
            .toList();
    List<String> groupings =
        factors.stream().filter(factor -> !frame.isDesignFactor(factor)).toList();
    return Collections.max(
        groupings.isEmpty() ? factors : groupings,
        Comparator.comparing(
            factor -> frame.crossFactors(frame.createSinglePartPartition(), List.of(factor)),
            Comparator.<Partition>comparingInt(root -> filterNestedTerms(terms, root).size())
                .thenComparingInt(Partition::getPartCount)));
  }

  private static PrecisionBlock.TierTerm createTierTerm(
      GroupCovariance.CovarianceLayout layout, String grouping, ModelFrame frame) {
    List<String> innerFactors = new ArrayList<>(layout.termLayout().term().factors());
    innerFactors.remove(grouping);
    return new PrecisionBlock.TierTerm(
        layout, frame.crossFactors(frame.createSinglePartPartition(), innerFactors));
  }

  private static List<GroupCovariance.CovarianceLayout> filterNestedTerms(
      List<GroupCovariance.CovarianceLayout> terms, Partition root) {
    return terms.stream()
        .filter(layout -> layout.termLayout().term().levels().isNestedIn(root))
        .toList();
  }

  private void addLinks(
      List<DesignMatrix.PredictorSlot> earlier,
      List<DesignMatrix.PredictorSlot> later,
      ModelFrame frame) {
    for (DesignMatrix.PredictorSlot first : earlier) {
      for (DesignMatrix.PredictorSlot second : later) {
        links.add(
            new TierLink(
                first,
                second,
                frame
                    .createSinglePartPartition()
                    .refineBy(getEffectCodes(first), effectCount)
                    .refineBy(getEffectCodes(second), effectCount)));
      }
    }
  }

  private int[] getEffectCodes(DesignMatrix.PredictorSlot slot) {
    return Arrays.stream(slot.index())
        .map(index -> index < effectCount ? index : Partition.NONE)
        .toArray();
  }

  /**
   * A batch costs far more than a lane, so a block that lacks a few effects is padded to a larger
   * block's pattern.
   */
  private void addBatches(List<PrecisionBlock.TierTerm> tier, Partition root) {
    List<PrecisionBlock> blocks = new ArrayList<>();
    for (int[] groups : root.listItemsByPart()) {
      blocks.add(new PrecisionBlock(tier, groups, effectCount));
    }
    blocks.removeIf(block -> block.getSize() == 0);
    blocks.sort(Comparator.comparingInt(block -> -block.getSize()));
    Map<List<Object>, PendingBatch> batchesByPattern = new LinkedHashMap<>();
    Map<PrecisionBlock, PendingBatch> candidates = new LinkedHashMap<>();
    for (PrecisionBlock block : blocks) {
      if (!tryAddToExistingBatch(block, candidates)) {
        PendingBatch pendingBatch =
            batchesByPattern.computeIfAbsent(
                block.getPatternKey(),
                _ -> new PendingBatch(block.buildPattern(), new ArrayList<>()));
        pendingBatch.lanes.add(block.getEffectIndices());
        if (candidates.size() < MAX_CANDIDATE_COUNT) {
          candidates.put(block, pendingBatch);
        }
      }
    }
    batchesByPattern
        .values()
        .forEach(pendingBatch -> addBatch(pendingBatch.pattern, pendingBatch.lanes));
  }

  private record PendingBatch(SparsityPattern pattern, List<int[]> lanes) {}

  private static boolean tryAddToExistingBatch(
      PrecisionBlock block, Map<PrecisionBlock, PendingBatch> candidates) {
    for (Map.Entry<PrecisionBlock, PendingBatch> candidate : candidates.entrySet()) {
      int[] mappedEffects =
          3 * block.getSize() < candidate.getKey().getSize()
              ? null
              : block.mapToPattern(candidate.getKey());
      if (mappedEffects != null) {
        candidate.getValue().lanes.add(mappedEffects);
        return true;
      }
    }
    return false;
  }

  private void addBatch(SparsityPattern pattern, List<int[]> blocks) {
    int[][] members = new int[pattern.subdiagonalRows.length][blocks.size()];
    for (int lane = 0; lane < blocks.size(); lane++) {
      for (int position = 0; position < members.length; position++) {
        int effect = blocks.get(lane)[position];
        members[position][lane] = effect;
        if (effect != NO_EFFECT) {
          batchIndexByEffect[effect] = batches.size();
          positionByEffect[effect] = position;
          laneByEffect[effect] = lane;
        }
      }
    }
    batches.add(new BlockBatch(pattern, members));
  }

  public List<List<DesignMatrix.PredictorSlot>> getTiers() {
    return tiers;
  }

  public List<BlockBatch> getBatches() {
    return batches;
  }

  /** Lists each block's effect indices in elimination order, with {@code offset} added. */
  public List<int[]> listBlocks(int offset) {
    return batches.stream()
        .flatMap(batch ->
            IntStream.range(0, batch.getLaneCount())
                .mapToObj(lane ->
                    Arrays.stream(batch.effects)
                        .mapToInt(lanes -> lanes[lane])
                        .filter(effect -> effect != NO_EFFECT)
                        .map(effect -> effect + offset)
                        .toArray()))
        .toList();
  }

  public List<TierLink> getLinks() {
    return links;
  }

  /**
   * Creates an information matrix that is zero except for padding, indexed by batch, column, entry
   * index, then lane.
   */
  public List<double[][][]> createInformationMatrix() {
    return batches.stream().map(PrecisionSparsity::createInformationMatrix).toList();
  }

  private static double[][][] createInformationMatrix(BlockBatch batch) {
    double[][][] matrix = new double[batch.effects.length][][];
    for (int j = 0; j < matrix.length; j++) {
      matrix[j] = new double[1 + batch.pattern.subdiagonalRows[j].length][batch.getLaneCount()];
      for (int lane = 0; lane < batch.getLaneCount(); lane++) {
        matrix[j][0][lane] = batch.effects[j][lane] == NO_EFFECT ? PADDING_PRECISION : 0;
      }
    }
    return matrix;
  }

  /**
   * Adds {@code value} to the entry of two effects of one block, if that entry is in the lower
   * triangle.
   */
  public void addToEntry(List<double[][][]> matrix, int rowEffect, int columnEffect, double value) {
    int row = positionByEffect[rowEffect];
    int column = positionByEffect[columnEffect];
    if (row >= column) {
      int batch = batchIndexByEffect[rowEffect];
      matrix
              .get(batch)[column][batches.get(batch).pattern.findEntryIndex(row, column)][
              laneByEffect[rowEffect]] +=
          value;
    }
  }
}
