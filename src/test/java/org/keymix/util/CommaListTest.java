package org.keymix.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.study.StudyFile;
import org.keymix.study.StudyFileReader;

class CommaListTest {
  @Test
  void parsesQuotedAndUnquotedItems() {
    assertThat(CommaList.parseItems(" \"a, b\" ,c,,c, \"say \"\"x\"\"\""))
        .containsExactly("a, b", "c", "say \"x\"");
    assertThat(CommaList.parseItems("poly(x, 2),ns(y, 3),12\" disc,\"open"))
        .containsExactly("poly(x, 2)", "ns(y, 3)", "12\" disc", "\"open");
  }

  @Test
  void studyFileRetainsItemWithComma() {
    Path file = Path.of("study.toml");
    List<String> levels = List.of("a, b", "c");
    Settings settings = Settings.of(Path.of("t.csv")).with(Option.LOCATIONS, levels);
    String text = new StudyFile(settings, List.of()).formatToml(Path.of(""));
    assertThat(StudyFileReader.parseStudyFile(file, text).settings().get(Option.LOCATIONS))
        .isEqualTo(levels);
  }

  @Property(seed = "1")
  void parsingInvertsFormatting(@ForAll("itemLists") List<String> items) {
    assertThat(CommaList.parseItems(CommaList.formatItems(items))).isEqualTo(items);
  }

  @Provide
  Arbitrary<List<String>> itemLists() {
    return Arbitraries.of("a", ",", "\"", " ", "poly(", ")", "=")
        .list()
        .ofMaxSize(6)
        .map(parts -> String.join("", parts).strip())
        .filter(item -> !item.isEmpty())
        .list()
        .uniqueElements()
        .ofMaxSize(4);
  }
}
