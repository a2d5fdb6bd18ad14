package org.keymix.writing.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.keymix.writing.CorpusFixture.formatRows;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.keymix.SharedData;
import org.keymix.io.InputFile;
import org.keymix.table.Table;
import org.keymix.table.read.RowCursor;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.Session;
import org.keymix.writing.TextDetail;

class RealLogsTest {
  private final CorpusFixture reader = new CorpusFixture();

  @Test
  void blogPostsReplayToFinalTexts() throws IOException {
    Corpus corpus = reader.readCorpus(SharedData.resolvePath("data/blog-posts"));
    assertThat(corpus.sessions()).hasSize(6).allMatch(Session::faithful);
    for (Session session : corpus.sessions()) {
      String text =
          Files.readString(SharedData.resolvePath("data/blog-posts/" + session.name() + ".txt"));
      assertThat(session.text()).isEqualTo(text.replace("\r\n", "\n").replace("\uFEFF", ""));
    }
  }

  @Test
  void essayTransitionCountsMatchIndependentCount() {
    reader.design = InputFile.of(SharedData.resolvePath("data/essays/design.csv"));
    reader.detail = TextDetail.WORDS;
    Corpus corpus = reader.readCorpus(SharedData.resolvePath("data/essays"));
    Table table = corpus.transitions();
    Map<String, Integer> counts = new HashMap<>();
    for (int row = 0; row < table.rows(); row++) {
      double iki = table.numeric("iki").get(row);
      if (iki > 50 && iki < 30_000 && table.factor("edit").code(row) == 0) {
        counts.merge(table.factor("location").label(row), 1, Integer::sum);
      }
    }
    assertThat(corpus.sessions()).hasSize(64);
    assertThat(table.factor("prompt").levels()).hasSize(2);
    assertThat(counts.get("within word")).isCloseTo(84_948, withinPercentage(3));
    assertThat(counts.get("after word")).isCloseTo(21_072, withinPercentage(3));
    assertThat(counts.get("before word")).isCloseTo(20_728, withinPercentage(3));
    assertThat(counts.get("before sentence")).isCloseTo(790, withinPercentage(8));
  }

  @Test
  void deduplicatesSessionInBothGeneralAnalyses() {
    Corpus corpus = reader.readCorpus(SharedData.resolvePath("data/general-analysis"));
    assertThat(corpus.sessions()).hasSize(2).allMatch(Session::faithful);
    assertThat(corpus.notes()).filteredOn(note -> note.contains("is the same log as")).hasSize(1);
  }

  /** The table in docs/transitions.md. */
  @Test
  void locationCrossTabulationWithInputlogMatchesDocs() {
    InputFile source =
        InputFile.of(SharedData.resolvePath("data/general-analysis/demo_data_nonlinearity.csv"));
    Map<String, String> inputlogLabels = new HashMap<>();
    Map<String, Integer> origins = new HashMap<>();
    try (RowCursor cursor = RowCursor.openTable(source)) {
      while (cursor.nextRow()) {
        String output = cursor.getField(cursor.findColumn("event_output__E_"));
        String session =
            "demo_data_nonlinearity_" + cursor.getField(cursor.findColumn("session_number"));
        int time = Integer.parseInt(cursor.getField(cursor.findColumn("event_startTime__E_")));
        if (!output.equals("Movement") && !output.equals("LSHIFT")) {
          origins.putIfAbsent(session, time);
        }
        if (!output.equals("Movement") && origins.containsKey(session)) {
          String label = cursor.getField(cursor.findColumn("event_pauseLocationFull__E_"));
          inputlogLabels.putIfAbsent(session + (time - origins.get(session)), label);
        }
      }
    }
    Map<String, Integer> pairCounts = new TreeMap<>();
    for (String row :
        formatRows(
            reader.readCorpus(source), "session", "time", "iki", "edit", "location", "context")) {
      String[] fields = row.split("\\|", -1);
      String label =
          inputlogLabels.get(
              fields[0] + (Integer.parseInt(fields[1]) + Integer.parseInt(fields[2])));
      pairCounts.merge(
          (fields[3].equals("true") ? "edit" : fields[4]) + " = " + label, 1, Integer::sum);
    }
    assertThat(pairCounts)
        .containsOnly(
            entry("within word = WITHIN WORDS", 258),
            entry("after word = AFTER WORDS", 69),
            entry("before word = BEFORE WORDS", 61),
            entry("before word = COMBINATION KEY", 3),
            entry("before sentence = COMBINATION KEY", 1),
            entry("before paragraph = COMBINATION KEY", 1),
            entry("before paragraph = BEFORE WORDS", 1),
            entry("within word = AFTER SENTENCES", 1),
            entry("other = AFTER SENTENCES", 5),
            entry("other = AFTER WORDS", 3),
            entry("other = BEFORE SENTENCES", 2),
            entry("other = BEFORE WORDS", 1),
            entry("other = WITHIN WORDS", 1),
            entry("edit = REVISION", 18),
            entry("edit = MOUSE", 11),
            entry("edit = UNKNOWN", 2),
            entry("edit = END", 1));
  }

  /**
   * CyWrite classifies by left context only, so each of its labels maps to a subset of keymix's.
   */
  @Test
  void intervalsAndLocationsAreConsistentWithCyWrite() {
    InputFile source = InputFile.of(SharedData.resolvePath("data/tables/cywrite-intervals.csv"));
    Corpus corpus = reader.readCorpus(source);
    Set<String> actualRows =
        Set.copyOf(formatRows(corpus, "task", "time", "iki", "edit", "location"));
    Map<String, Long> origins = new HashMap<>();
    int comparedCount = 0;
    try (RowCursor cursor = RowCursor.openTable(source)) {
      UnaryOperator<String> field = name -> cursor.getField(cursor.findColumn(name));
      while (cursor.nextRow()) {
        long start = Long.parseLong(field.apply("t_start_event"));
        long time = start - origins.computeIfAbsent(field.apply("task"), task -> start);
        String kinds = field.apply("event_type") + field.apply("next_event_type");
        String contextKey =
            field.apply("location")
                + field
                    .apply("pretext")
                    .replaceFirst("(?s).*\\p{L}$", " a")
                    .replaceFirst("(?s).*[.?!]$", " .")
                + field.apply("text").replace("NA", " _").replaceFirst("^\\p{L}$", " a");
        String location =
            Map.of(
                    "within-word a a", "within word",
                    "within-word a _", "after word",
                    "post-word a a", "before word",
                    "post-sentence . a", "before sentence")
                .get(contextKey);
        if (location != null
            && kinds.equals("productionproduction")
            && field.apply("cursor_moved").equals("FALSE")) {
          String row =
              String.join(
                  "|",
                  field.apply("task"),
                  "" + time,
                  field.apply("event_duration"),
                  "false",
                  location);
          assertThat(actualRows.contains(row))
              .as("line %d: %s", cursor.getLineNumber(), row)
              .isTrue();
          comparedCount++;
        }
      }
    }
    assertThat(corpus.sessions()).hasSize(4);
    assertThat(comparedCount).isGreaterThan(7500);
  }
}
