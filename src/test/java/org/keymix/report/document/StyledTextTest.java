package org.keymix.report.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.NotEmpty;
import org.junit.jupiter.api.Test;
import org.keymix.report.document.StyledText.Span;
import org.keymix.report.document.StyledText.SpanStyle;

class StyledTextTest {
  @Test
  void parsesTemplateStyles() {
    assertThat(StyledText.of("**{}** BF~10~ *a*", "x").spans())
        .containsExactly(
            new Span("x", Set.of(SpanStyle.BOLD)),
            new Span(" BF", Set.of()),
            new Span("10", Set.of(SpanStyle.SUBSCRIPT)),
            new Span(" ", Set.of()),
            new Span("a", Set.of(SpanStyle.ITALIC)));
  }

  @Property(seed = "1", tries = 200)
  void valuesAreNotParsedAsMarkup(
      @ForAll @NotEmpty @Chars({'*', '`', '~', '{', '}', 'a', ' '}) String value) {
    assertThat(StyledText.of("<{}>", value).spans())
        .containsExactly(new Span("<" + value + ">", Set.of()));
  }

  @Test
  void joinsListWithSerialComma() {
    assertThat(StyledText.joinWithConjunction(List.of("a", "b"))).hasToString("a and b");
    assertThat(StyledText.joinWithConjunction(List.of("a", "b", "c"))).hasToString("a, b, and c");
  }

  @Test
  void rejectsSurplusPlaceholders() {
    assertThatThrownBy(() -> StyledText.of("{} and {} and {}", "a"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("3 placeholders for 1 values");
  }
}
