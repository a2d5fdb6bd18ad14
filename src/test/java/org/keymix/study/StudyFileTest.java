package org.keymix.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.run.InputException;
import org.keymix.run.Version;
import org.keymix.study.workflow.StudyRequest;

class StudyFileTest {
  private static final Path FILE = Path.of("project", "out", "study.toml");

  @Property(tries = 100, seed = "1")
  void settingsRoundTripThroughToml(
      @ForAll String window,
      @ForAll @Size(max = 3) List<String> formulas,
      @ForAll @DoubleRange(max = 1e9) double maxIki,
      @ForAll long seed) {
    Settings settings =
        Settings.of(Path.of("project", "my logs"))
            .with(Option.DESIGN, Path.of("project", "design.csv"))
            .with(Option.WINDOW, window)
            .with(Option.FORMULA, formulas)
            .with(Option.MAX_IKI, maxIki)
            .with(Option.SEED, seed)
            .withCopyTask(Settings.of().with(Option.CONTRAST, formulas));
    Settings parsed =
        StudyFileReader.parseStudyFile(
                FILE, new StudyFile(settings, List.of()).formatToml(FILE.getParent()))
            .settings();
    assertThat(parsed.inputs()).isEqualTo(settings.inputs());
    for (Option<?> option : Option.all()) {
      assertThat(parsed.find(option)).as(option.name()).isEqualTo(settings.find(option));
      assertThat(parsed.resolveForCopyTask().find(option))
          .isEqualTo(settings.resolveForCopyTask().find(option));
    }
  }

  @Test
  void controlCharactersRoundTripThroughToml() {
    StringBuilder window = new StringBuilder();
    IntStream.range(0, 0x100).forEach(window::appendCodePoint);
    Settings settings = Settings.of(Path.of("logs")).with(Option.WINDOW, window.toString());
    String toml = new StudyFile(settings, List.of()).formatToml(FILE.getParent());
    assertThat(StudyFileReader.parseStudyFile(FILE, toml).settings().get(Option.WINDOW))
        .isEqualTo(window.toString());
  }

  @Test
  void parsesNonCanonicalSyntaxAndEncoding(@TempDir Path directory) throws IOException {
    String text =
        """
        input = "logs"\r
        By = "language, task"\r
        min_iki = 30\r
        formula = "delta ~ 1"\r
        [levels]\r
        language = ["L2", "L1"]\r
        [copy-task]\r
        sample = 50\r
        """;
    Path file = Files.writeString(directory.resolve("mine.toml"), text, StandardCharsets.UTF_16);
    Settings settings =
        StudyRequest.of(Settings.of(file).set("seed", "5").set("min-iki", "40")).settings();
    assertThat(settings.inputs()).containsExactly(directory.toRealPath().resolve("logs"));
    assertThat(settings.get(Option.BY)).containsExactly("language", "task");
    assertThat(settings.get(Option.LEVELS)).containsExactly("language=L2,L1");
    assertThat(settings.get(Option.MIN_IKI)).isEqualTo(40);
    assertThat(settings.find(Option.SAMPLE)).isEmpty();

    Settings copyTask = settings.resolveForCopyTask();
    assertThat(copyTask.get(Option.SAMPLE)).isEqualTo(50);
    assertThat(copyTask.get(Option.SEED)).isEqualTo(5);
    assertThat(copyTask.get(Option.FORMULA)).isEmpty();
    assertThat(copyTask.find(Option.MIN_IKI)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "min-ikki = 3 | line 2 | Did you mean",
        "chains = 'four' | line 2 | an integer",
        "chains = 0 | line 2 | at least 1",
        "model = 'mix' | line 2 | mixture-maximal",
        "by = language | line 2 | straight quotes",
        "[copy-task];seed = 2 | line 3 | entire study",
        "format = 3 | format 3 | newer keymix"
      })
  void errorsIncludeLineAndRemedy(String line, String expectedLocation, String expectedRemedy) {
    assertThatThrownBy(() ->
            StudyFileReader.parseStudyFile(FILE, "inputs = ['a']\n" + line.replace(';', '\n')))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("study.toml", expectedLocation, expectedRemedy);
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', mixture-maximal, 1",
    "format = 1, '', mixture-maximal, 1",
    "format = 2, '', mixture-robust, 0",
    "model = \"mixture\", '', mixture, 0",
    "'', mixture-robust, mixture-robust, 0"
  })
  void formatDeterminesTheDefaultModel(
      String line, String override, String expectedModel, int noteCount, @TempDir Path directory)
      throws IOException {
    Settings settings =
        Settings.of(Files.writeString(directory.resolve("a.toml"), "inputs = ['a']\n" + line));
    StudyRequest request =
        StudyRequest.of(override.isEmpty() ? settings : settings.with(Option.MODEL, override));
    assertThat(request.settings().get(Option.MODEL)).isEqualTo(expectedModel);
    assertThat(request.notes()).hasSize(noteCount);
  }

  @Test
  void versionMatchesPom() throws IOException {
    assertThat(Files.readString(Path.of("pom.xml")))
        .containsPattern("<artifactId>keymix</artifactId>\\s*<version>" + Version.KEYMIX + "<");
  }
}
