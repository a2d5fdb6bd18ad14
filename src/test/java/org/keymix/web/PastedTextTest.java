package org.keymix.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.keymix.study.Option;

class PastedTextTest {
  private static Map<String, String> parseText(Option<?> field, String text) {
    return new PastedText(field, text).applyTo(FormValues.EMPTY).textByOption();
  }

  @Test
  void removesOptionNameAndShellQuotes() {
    for (String text :
        List.of(
            "beta ~ normal(5, 2)",
            "'beta ~ normal(5, 2)'",
            "\"beta ~ normal(5, 2)\"",
            "  --prior \"beta ~ normal(5, 2)\"",
            "--prior=“beta ~ normal(5, 2)”",
            "--prior beta ~ normal(5, 2)",
            "prior = [\"beta ~ normal(5, 2)\"]")) {
      assertThat(parseText(Option.PRIOR, text))
          .as(text)
          .isEqualTo(Map.of("prior", "beta ~ normal(5, 2)"));
    }
    assertThat(parseText(Option.PARTICIPANT_PATTERN, "--participant-pattern \"(\\d+)_\""))
        .containsEntry("participant-pattern", "(\\d+)_");
    assertThat(parseText(Option.CONTRAST, "model = L2 - L1\n--contrast \"b = x\""))
        .isEqualTo(Map.of("contrast", "model = L2 - L1\nb = x"));
  }

  @Test
  void appliesWholeCommandExceptItsPaths() {
    String command =
        "keymix analyse --by language logs --design d.xlsx \\\n --truncated --fluent-only \"\" --levels 'time=\"a, b\",c' --out x";
    assertThat(parseText(null, command))
        .isEqualTo(
            Map.of(
                "by",
                "language",
                "truncated",
                "true",
                "fluent-only",
                "\"\"",
                "levels",
                "time=\"a, b\",c"));
    assertThat(new PastedText(null, command).getFileOptions()).containsExactly(Option.DESIGN);
  }

  @Test
  void rejectsMalformedText() {
    assertThatThrownBy(() -> parseText(null, "--min-ikki 3")).hasMessageContaining("min-iki");
    assertThatThrownBy(() -> parseText(null, "--prior \"beta")).hasMessageContaining("not closed");
    assertThatThrownBy(() -> parseText(null, "--min-iki")).hasMessageContaining("needs a value");
    assertThatThrownBy(() -> parseText(null, "beta ~ 1")).hasMessageContaining("names no setting");
  }

  @Test
  void acceptsManualsExamples() throws IOException {
    List<String> examples = new ArrayList<>();
    for (Path page : StudyDirectory.listFiles(Path.of("docs")).values()) {
      // The options on the page about simulation are those of other commands.
      if (page.toString().endsWith(".md") && !page.endsWith("simulation.md")) {
        Files.readAllLines(page).stream()
            .filter(line -> line.matches(" *(keymix (analyse|fit) .* )?--[a-z].*[^\\\\]"))
            .forEach(examples::add);
      }
    }
    assertThat(examples).hasSizeGreaterThan(10);
    for (String example : examples) {
      FormValues formValues = new PastedText(null, example).applyTo(FormValues.EMPTY);
      assertThat(SettingErrors.collectSyntaxErrors(formValues)).as(example).isEmpty();
    }
  }
}
