package org.keymix.study.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.keymix.DefaultInputOptions;
import org.keymix.SharedData;
import org.keymix.SmallStudyFixture;
import org.keymix.io.InputFile;
import org.keymix.study.Analysis;
import org.keymix.study.Option;
import org.keymix.study.Reduction;
import org.keymix.study.Settings;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;
import org.keymix.table.read.RequiredColumns;

class DataReducerTest {
  private static final Settings BY_LANGUAGE = Settings.of().set("by", "language");

  private static Table parseTable(List<String> rows) {
    InputFile source =
        InputFile.of("t.csv", SmallStudyFixture.HEADER + "\n" + String.join("\n", rows));
    return Dataset.readTables(
            List.of(source), DefaultInputOptions.createRequiredColumns("language"))
        .table();
  }

  private static DataReducer createReducer(Settings settings, Table table) {
    return new DataReducer(
        TaskDataBuilder.createTask(Analysis.Kind.DURATIONS, table, Map.of(), settings));
  }

  private static DataReducer createReducer(Settings settings, String... rows) {
    return createReducer(settings, parseTable(List.of(rows)));
  }

  private static List<String> formatSortedRows(Table table, String... columns) {
    return IntStream.range(0, table.rows())
        .mapToObj(row ->
            String.join(
                ",", List.of(columns).stream().map(name -> table.labels(name).label(row)).toList()))
        .sorted()
        .toList();
  }

  @Test
  void appliesStepsInPublishedOrderWithStrictLimits() {
    DataReducer reducer =
        createReducer(
            BY_LANGUAGE,
            "a,L1,within word,true,10",
            "a,L1,within word,false,NA",
            "a,,within word,false,100",
            "a,L1,other,false,10",
            "a,L1,within word,false,50",
            "a,L1,within word,false,51",
            "b,L1,within word,false,-3",
            "b,L1,within word,false,29999",
            "b,L1,within word,false,30000",
            "b,L1,within word,false,100");
    List<Reduction.Step> steps = reducer.getReduction().steps();
    assertThat(steps)
        .extracting(Reduction.Step::name, Reduction.Step::removed)
        .containsExactly(
            tuple("edits", 1),
            tuple("missing values", 2),
            tuple("other locations", 1),
            tuple("50 ms or less", 2),
            tuple("30000 ms or more", 1));
    assertThat(formatSortedRows(reducer.selectRowsToFit(), "iki"))
        .containsExactly("100", "29999", "51");
    // a loses 1 of 2 and b 1 of 4: the mean of 50 and 25, and half their difference.
    assertThat(steps.get(3).percent().mean()).isEqualTo(37.5);
    assertThat(steps.get(3).percent().se()).isCloseTo(12.5, within(1e-12));
    assertThat(steps.get(4).percent().mean()).isEqualTo(12.5);
  }

  @Test
  void recordsPriorExclusionsAsFirstSteps() {
    Table table = parseTable(List.of("a,L1,within word,false,100", "b,L1,within word,false,100"));
    Map<String, Map<String, Integer>> excludedCounts = Map.of("away", Map.of("a", 3, "c", 2));
    Reduction reduction =
        new DataReducer(
                TaskDataBuilder.createTask(
                    Analysis.Kind.DURATIONS, table, excludedCounts, BY_LANGUAGE))
            .getReduction();
    assertThat(reduction.rowsRead()).isEqualTo(7);
    assertThat(reduction.steps().getFirst().participantsRemoved()).containsExactly("c");
    assertThat(reduction.steps().getFirst().percent().mean())
        .isCloseTo((75 + 0 + 100) / 3.0, within(1e-12));
  }

  @Test
  void completeOnlyRequiresOnlyWithinParticipantCells() {
    String[] rows = {
      "a,L1,within word,false,100",
      "a,L1,before word,false,100",
      "b,L2,within word,false,100",
      "b,L2,before word,false,20",
      "c,L2,within word,false,100",
      "c,L2,before word,true,100",
      "d,L2,before word,true,100"
    };
    assertThat(
            createReducer(BY_LANGUAGE.with(Option.COMPLETE_ONLY, true), rows)
                .getExcludedParticipants())
        .containsExactly("c", "d");
  }

  @Test
  void countsSentencesPerConditionEvenIfNotModelled() {
    String[] rows = {
      "a,L1,before sentence,false,20",
      "a,L2,before sentence,false,900",
      "a,L1,within word,false,100",
      "b,L1,before sentence,false,900",
      "b,L1,before sentence,false,900",
      "b,L2,before sentence,true,900",
      "b,L2,within word,false,100"
    };
    DataReducer reducer =
        createReducer(BY_LANGUAGE.set("min-sentences", "1").set("locations", "Within_Word"), rows);
    assertThat(formatSortedRows(reducer.selectRowsToFit(), "participant", "location"))
        .containsExactly("a,within word");
  }

  @Test
  void reportsMissingValuesAndEmptyLevels() {
    DataReducer reducer =
        createReducer(
            BY_LANGUAGE,
            "a,L1,within word,false,100",
            "a,L1,within word,false,NA",
            "a,L1,other,false,100",
            "a,,within word,false,100",
            "a,L2,within word,false,40");
    assertThat(reducer.getNotes())
        .satisfiesExactly(
            note -> assertThat(note).contains("no value for \"language\" (1)."),
            note -> assertThat(note).contains("no rows of the language \"L2\"."));
  }

  @Test
  void reportsCauseWhenAllRowsAreRemoved() {
    assertThatThrownBy(
            () -> createReducer(BY_LANGUAGE, "a,L1,within word,,100", "a,L1,within word,true,90"))
        .hasMessageContainingAll("no rows are left", "no value for \"edit\" (1)");
    assertThatThrownBy(() ->
            createReducer(BY_LANGUAGE, "a,L1,within word,false,40", "a,L1,within word,true,90"))
        .hasMessageContainingAll("no rows are left", "edits: 1", "50 ms or less: 1");
  }

  @Property(tries = 25, seed = "1")
  void samplingConservesRowCountAndIgnoresRowOrder(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 12) int sampleSize,
      @ForAll @IntRange(min = 1, max = 7) int participantCount) {
    Settings settings =
        BY_LANGUAGE
            .with(Option.SEED, seed)
            .with(Option.SAMPLE, sampleSize)
            .with(Option.SAMPLE_PARTICIPANTS, participantCount);
    List<String> rows = new ArrayList<>(SmallStudyFixture.simulateRows(10));
    DataReducer first = createReducer(settings, parseTable(rows));
    Collections.shuffle(rows, new Random(seed));
    DataReducer second = createReducer(settings, parseTable(rows));

    String[] columns = {"participant", "language", "location", "iki"};
    assertThat(formatSortedRows(second.selectRowsToFit(), columns))
        .isEqualTo(formatSortedRows(first.selectRowsToFit(), columns));
    assertThat(second.getReduction()).isEqualTo(first.getReduction());
    int removedCount =
        first.getReduction().steps().stream().mapToInt(Reduction.Step::removed).sum();
    assertThat(removedCount + first.selectRowsToFit().rows()).isEqualTo(rows.size());
    assertThat(first.selectRowsToFit().factor("participant").levels())
        .hasSize(Math.min(participantCount, 6));

    List<String> factors = List.of("language", "location");
    FactorCrossing unsampled =
        FactorCrossing.crossWithParticipants(
            createReducer(BY_LANGUAGE, parseTable(rows)).selectRowsToFit(), factors);
    FactorCrossing sampled = FactorCrossing.crossWithParticipants(first.selectRowsToFit(), factors);
    for (int i = 0; i < sampled.cells().size(); i++) {
      assertThat(sampled.countRowsPerCell()[i])
          .isEqualTo(
              Math.min(
                  sampleSize,
                  unsampled.countRowsPerCell()[unsampled.cells().indexOf(sampled.cells().get(i))]));
    }
  }

  @Test
  void samplesRowsUniformly() {
    Table table =
        parseTable(
            IntStream.range(0, 4).mapToObj(i -> "a,L1,within word,false," + (100 + i)).toList());
    int[] selectionCounts = new int[4];
    for (long seed = 0; seed < 1000; seed++) {
      Table sampled =
          createReducer(BY_LANGUAGE.with(Option.SAMPLE, 1).with(Option.SEED, seed), table)
              .selectRowsToFit();
      selectionCounts[(int) sampled.numeric("iki").get(0) - 100]++;
    }
    // Four binomial SDs.
    assertThat(IntStream.of(selectionCounts)).allSatisfy(n -> assertThat(n).isBetween(195, 305));
  }

  @Test
  void emptyCellHasZeroCount() {
    Table countedRows =
        createReducer(
                BY_LANGUAGE,
                "a,L1,within word,false,20",
                "a,L1,within word,true,100",
                "a,L1,after word,true,100",
                "a,L1,other,true,100",
                "b,L2,within word,false,100")
            .selectRowsToCount();
    assertThat(
            formatSortedRows(
                TransitionCounts.countTransitions(countedRows, List.of("language")),
                "participant",
                "language",
                "edit",
                "location",
                "transitions",
                "total"))
        .containsExactly(
            "a,L1,editing,after word,1,3",
            "a,L1,editing,within word,1,3",
            "a,L1,no editing,after word,0,3",
            "a,L1,no editing,within word,1,3",
            "b,L2,editing,after word,0,1",
            "b,L2,editing,within word,0,1",
            "b,L2,no editing,after word,0,1",
            "b,L2,no editing,within word,1,1");
    assertThat(
            formatSortedRows(
                TransitionCounts.countEdits(
                    TransitionCounts.poolWordLocations(countedRows), List.of("language")),
                "participant",
                "location",
                "edits",
                "total"))
        .containsExactly("a,within or after word,2,3", "b,within or after word,0,1");
  }

  @Test
  void realDataMatchReferenceRowsAndCounts() {
    InputFile intervals = InputFile.of(SharedData.resolvePath("data/tables/spl2.csv"));
    DataReducer reducer =
        createReducer(
            BY_LANGUAGE,
            Dataset.readTables(
                    List.of(intervals), DefaultInputOptions.createRequiredColumns("language"))
                .table());
    assertThat(reducer.getReduction().rowsKept()).isEqualTo(39_672);

    InputFile counts = InputFile.of(SharedData.resolvePath("data/tables/spl2-counts.csv"));
    Table expected =
        Dataset.readTables(
                List.of(counts), new RequiredColumns(Map.of(), List.of(), List.of(), false))
            .table();
    String[] columns = {"participant", "language", "location", "edits", "total"};
    assertThat(
            formatSortedRows(
                TransitionCounts.countEdits(reducer.selectRowsToCount(), List.of("language")),
                columns))
        .isEqualTo(formatSortedRows(expected, columns));
  }
}
