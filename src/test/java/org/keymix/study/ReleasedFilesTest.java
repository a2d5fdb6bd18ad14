package org.keymix.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.SmallStudyFixture.readCsvRows;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.Keymix;
import org.keymix.io.Json;
import org.keymix.io.StoredFormat;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.simulation.PowerResults;
import org.keymix.simulation.Replicate;
import org.keymix.simulation.power.ShardMerger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Checks that files written by a released keymix open with every value intact. */
class ReleasedFilesTest {
  private static final Path DIRECTORY =
      Path.of("src/test/resources/org/keymix/study/format-1/results");

  private static final Path LOGS_DIRECTORY =
      Path.of("src/test/resources/org/keymix/study/format-1-logs");
  private static final String CHECKPOINT_FILE = "replicates/shard-1-of-1.jsonl";

  @TempDir Path outputDirectory;

  @Test
  void everyStoredValueSurvivesReadingAndWriting() throws IOException {
    assertSurvivesReadingAndWriting(DIRECTORY);
  }

  @Test
  void everyStoredValueOfLogsAndCopyTaskSurvives(@TempDir Path directory) throws IOException {
    Path file = directory.resolve(Storage.RESULTS_FILE);
    Files.createDirectories(file.getParent());
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(LOGS_DIRECTORY.resolve("results.json.gz")))) {
      Files.copy(in, file);
    }
    Results results = Storage.read(directory);
    assertThat(results.sources().logs()).hasSize(16);
    assertThat(results.textMeasures()).isNotEmpty();
    assertThat(results.classicMeasures()).isNotEmpty();
    assertThat(results.analyses()).extracting(Analysis::kind).contains(Analysis.Kind.COPY_TASK);
    assertSurvivesReadingAndWriting(directory);
  }

  @Test
  void everyStoredValueOfPowerReplicatesSurvives() throws IOException {
    PowerResults results = ShardMerger.mergeShards(List.of(LOGS_DIRECTORY.resolve("power")));
    List<JsonNode> lines = readCheckpointLines();
    assertContainsEveryValue(
        toJson(results.scenario()), lines.getFirst().at("/header/scenario"), "");
    assertContainsEveryValue(toJson(results.plan()), lines.getFirst().at("/header/plan"), "");
    assertThat(results.replicates()).hasSize(lines.size() - 1).hasSize(3);
    for (JsonNode line : lines.subList(1, lines.size())) {
      JsonNode expected = line.get("replicate");
      Replicate actual = results.replicates().get(expected.get("number").asInt() - 1);
      assertThat(actual.outcomes()).isNotEmpty();
      assertContainsEveryValue(toJson(actual), expected, "");
    }
  }

  @Test
  void rejectsReplicateWithMissingKey() throws IOException {
    List<JsonNode> lines = readCheckpointLines();
    assertThat(((ObjectNode) lines.getLast().get("replicate")).remove("seed")).isNotNull();
    Path file = outputDirectory.resolve(CHECKPOINT_FILE);
    Files.createDirectories(file.getParent());
    Files.write(file, lines.stream().map(JsonNode::toString).toList());
    assertThatThrownBy(() -> ShardMerger.mergeShards(List.of(outputDirectory)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("line 4 is damaged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/passedOver", "/notes", "/analyses/0/models/0/cells/0/cell"})
  void rejectsMissingKey(String pointer) throws IOException {
    JsonNode stored = readStoredJson(DIRECTORY);
    int slash = pointer.lastIndexOf('/');
    ObjectNode parent = (ObjectNode) stored.at(pointer.substring(0, slash));
    assertThat(parent.remove(pointer.substring(slash + 1))).isNotNull();
    Path file = outputDirectory.resolve(Storage.RESULTS_FILE);
    Files.createDirectories(file.getParent());
    Files.writeString(file, stored.toString());
    assertThatThrownBy(() -> Storage.loadStoredResults(outputDirectory))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("is damaged");
  }

  @Test
  void storedResultsReproduceTheirReportAndTables() {
    Keymix.report(DIRECTORY, Settings.of(), outputDirectory, Monitor.SILENT);
    assertThat(outputDirectory.resolve("report.html")).content().contains("slower");
    for (String file : List.of("cells.csv", "contrasts.csv")) {
      List<Map<String, String>> expected = readCsvRows(DIRECTORY.resolve(file));
      List<Map<String, String>> actual = readCsvRows(outputDirectory.resolve(file));
      assertThat(actual).hasSameSizeAs(expected).isNotEmpty();
      for (int i = 0; i < actual.size(); i++) {
        for (Map.Entry<String, String> cell : expected.get(i).entrySet()) {
          String value = actual.get(i).get(cell.getKey());
          if (cell.getValue().startsWith("> ")) {
            assertThat(value).isEqualTo(cell.getValue().substring(2));
            assertThat(actual.get(i)).containsEntry(cell.getKey() + "_bound", "true");
          } else if (cell.getValue().matches("-?\\d+\\.\\d+(E-?\\d+)?")) {
            // Bayes factors are recomputed from the stored draws, so their last digit may differ.
            assertThat(Double.parseDouble(value))
                .isCloseTo(Double.parseDouble(cell.getValue()), within(1e-9));
          } else {
            assertThat(value).as(cell.getKey()).isEqualTo(cell.getValue());
          }
        }
      }
    }
  }

  @Test
  void storedResultsGainResponseScaleAndTypicalPrior() {
    Keymix.report(DIRECTORY, Settings.of(), outputDirectory, Monitor.SILENT);
    assertThat(readCsvRows(outputDirectory.resolve("contrasts.csv")))
        .isNotEmpty()
        .allSatisfy(row -> {
          assertThat(Double.parseDouble(row.get("response_lower")))
              .isLessThan(Double.parseDouble(row.get("response_upper")));
          assertThat(row.get("bf10_typical").isEmpty()).isEqualTo(row.get("bf10").isEmpty());
        });
  }

  @Test
  void releasedStudyFileRuns() {
    Results results = Keymix.fit(Settings.of(DIRECTORY.resolve("study.toml")));
    Results stored = Storage.read(DIRECTORY);
    assertThat(results.notes()).isEmpty();
    assertThat(results.settings().getSampling()).isEqualTo(stored.settings().getSampling());
    assertThat(results.main().reduction()).isEqualTo(stored.main().reduction());
  }

  private void assertSurvivesReadingAndWriting(Path directory) throws IOException {
    Storage.StoredResults saved = Storage.loadStoredResults(directory);
    Storage.writeResults(
        saved.toResults(directory), saved.studyFile(), saved.tables(), outputDirectory);
    ObjectNode expected = (ObjectNode) readStoredJson(directory);
    expected.remove(StoredFormat.VERSION_KEY);
    assertContainsEveryValue(readStoredJson(outputDirectory), expected, "");
  }

  private static List<JsonNode> readCheckpointLines() throws IOException {
    return Files.readAllLines(LOGS_DIRECTORY.resolve("power").resolve(CHECKPOINT_FILE)).stream()
        .filter(line -> !line.isEmpty())
        .map(line -> JsonMapper.shared().readTree(line))
        .toList();
  }

  private static JsonNode toJson(Record value) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Json.JsonRecordWriter.writeRecord(value, out);
    return JsonMapper.shared().readTree(out.toByteArray());
  }

  private static JsonNode readStoredJson(Path directory) {
    return JsonMapper.shared().readTree(directory.resolve(Storage.RESULTS_FILE));
  }

  /** A later format may add keys to an object, but may not change or remove a value. */
  private static void assertContainsEveryValue(JsonNode actual, JsonNode expected, String pointer) {
    if (expected.isObject()) {
      for (Map.Entry<String, JsonNode> property : expected.properties()) {
        String key = property.getKey();
        assertContainsEveryValue(actual.path(key), property.getValue(), pointer + "/" + key);
      }
    } else if (expected.isArray()) {
      assertThat(actual.size()).as(pointer).isEqualTo(expected.size());
      for (int i = 0; i < expected.size(); i++) {
        assertContainsEveryValue(actual.get(i), expected.get(i), pointer + "/" + i);
      }
    } else {
      assertThat(actual.toString()).as(pointer).isEqualTo(expected.toString());
    }
  }
}
