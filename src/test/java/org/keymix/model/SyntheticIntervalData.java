package org.keymix.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/**
 * Simulates two languages crossed with two locations, independently of the model code under test.
 */
public final class SyntheticIntervalData {
  public static final List<String> FACTORS = List.of("language", "location");
  public static final ModelSpec.Limits TRIMMING_LIMITS = new ModelSpec.Limits(50, 30_000);

  /**
   * The row count of a participant in a cell. Cells are ordered L1 then L2, with before word first
   * in each.
   */
  public interface CellSizeFunction {
    int getRowCount(int participant, int cell);
  }

  /**
   * The generating values. Language has no average effect.
   *
   * @param languageSd the between-participant SD of the L1 - L2 difference in beta, log delta and
   *     theta
   * @param clockResolution in ms
   */
  public record GeneratingParameters(
      double theta, double delta, double gap, double languageSd, double clockResolution) {
    public static final GeneratingParameters DEFAULT = new GeneratingParameters(-1, 1.1, 0.5, 0, 1);
  }

  private SyntheticIntervalData() {}

  public static Table simulateTable(int participantCount, int rowsPerCell, long seed) {
    return simulateTable(
        participantCount, (participant, cell) -> rowsPerCell, GeneratingParameters.DEFAULT, seed);
  }

  /** The table also has bigram, school, frequency and edit-count columns, none with any effect. */
  public static Table simulateTable(
      int participantCount, CellSizeFunction sizes, GeneratingParameters truth, long seed) {
    Random random = new Random(seed);
    List<List<String>> labels = new ArrayList<>();
    List<double[]> numbers = new ArrayList<>();
    for (int participant = 0; participant < participantCount; participant++) {
      double participantIntercept = 0.2 * random.nextGaussian();
      double[] languageEffects =
          random.doubles(3).map(_ -> truth.languageSd * random.nextGaussian()).toArray();
      for (int cell = 0; cell < 4; cell++) {
        double languageContrast = cell < 2 ? 0.5 : -0.5;
        boolean isBeforeWord = cell % 2 == 0;
        double beta =
            (isBeforeWord ? 5.5 : 5) + participantIntercept + languageContrast * languageEffects[0];
        double delta = truth.delta * Math.exp(languageContrast * languageEffects[1]);
        double theta =
            truth.theta
                + (isBeforeWord ? 0.5 : 0)
                + languageContrast * languageEffects[2]
                + 0.5 * random.nextGaussian();
        double sigma = isBeforeWord ? 0.35 : 0.28;
        for (int row = sizes.getRowCount(participant, cell); row > 0; row--) {
          boolean isHesitation = random.nextDouble() < 1 / (1 + Math.exp(-theta));
          double x =
              isHesitation
                  ? beta + delta + (sigma + truth.gap) * random.nextGaussian()
                  : beta + sigma * random.nextGaussian();
          int bigram = random.nextInt(7);
          labels.add(
              List.of(
                  "P" + participant,
                  cell < 2 ? "L1" : "L2",
                  isBeforeWord ? "before word" : "within word",
                  "b" + bigram,
                  "S" + participant / 3));
          double iki =
              Math.max(1, Math.rint(Math.exp(x) / truth.clockResolution)) * truth.clockResolution;
          numbers.add(
              new double[] {
                iki, 1 + random.nextInt(4), random.nextInt(12), 12 + random.nextInt(2)
              });
        }
      }
    }
    Table table = Table.EMPTY;
    List<String> factors = List.of("participant", "language", "location", "bigram", "school");
    for (String name : factors) {
      table =
          table.with(
              name, Factor.of(labels.stream().map(row -> row.get(factors.indexOf(name))).toList()));
    }
    List<String> columns = List.of("iki", "frequency", "edits", "total");
    for (String name : columns) {
      table =
          table.with(
              name,
              Numeric.of(
                  numbers.stream().mapToDouble(row -> row[columns.indexOf(name)]).toArray()));
    }
    return table;
  }

  /** Returns the rows of {@code table} that lie within {@link #TRIMMING_LIMITS}. */
  public static Table trimRows(Table table) {
    Numeric iki = table.numeric("iki");
    return table.select(
        IntStream.range(0, table.rows()).filter(row -> isWithinLimits(iki.get(row))).toArray());
  }

  public static boolean isWithinLimits(double iki) {
    return iki > TRIMMING_LIMITS.lower() && iki < TRIMMING_LIMITS.upper();
  }

  /** Returns the default model, for rows that {@link #trimRows} retains. */
  public static ModelSpec createRobustSpec() {
    return createSpec(Preset.MIXTURE_ROBUST).withTruncation(TRIMMING_LIMITS);
  }

  public static ModelSpec createSpec(Preset preset, String... formulas) {
    return ModelSpec.of(preset, FACTORS).withFormulas(Arrays.asList(formulas));
  }
}
