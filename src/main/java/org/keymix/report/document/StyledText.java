package org.keymix.report.document;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * A line of styled text. Markup is parsed only in templates, never in the substituted values.
 *
 * @param markers the markers in the text. The same symbol in a user's label is not a marker.
 */
public record StyledText(List<Span> spans, Set<NoteMarker> markers) {
  /** The style of a span. The text of a {@code REFERENCE} span is the id of a table or figure. */
  public enum SpanStyle {
    BOLD,
    ITALIC,
    CODE,
    SUBSCRIPT,
    REFERENCE,
    /** A smaller font, on a separate line at the end of the text. */
    DETAIL,
    /** A remark on files or options, which only the HTML page shows. */
    OPERATOR_NOTE
  }

  /** Text in one combination of styles. */
  public record Span(String text, Set<SpanStyle> styles) {}

  public static final StyledText EMPTY = new StyledText(List.of(), Set.of());

  /** Text without any markup. */
  public static StyledText ofPlain(String text) {
    return text.isEmpty() ? EMPTY : new StyledText(List.of(new Span(text, Set.of())), Set.of());
  }

  /**
   * Formats {@code template}, in which <code>**bold**</code>, <code>*italic*</code>, <code>`code`
   * </code> and <code>~subscript~</code> are styles. Each <code>{}</code> is replaced by the next
   * of {@code values}: styled text as it is, a table or figure as a reference, anything else as
   * plain text.
   */
  public static StyledText of(String template, Object... values) {
    Builder builder = new Builder();
    Set<SpanStyle> styles = EnumSet.noneOf(SpanStyle.class);
    int valueIndex = 0;
    int start = 0;
    for (int i = 0; i < template.length(); i = Math.max(i + 1, start)) {
      boolean placeholder = template.startsWith("{}", i);
      boolean bold = template.startsWith("**", i);
      char c = template.charAt(i);
      if (placeholder || c == '*' || c == '`' || c == '~') {
        builder.appendText(ofPlain(template.substring(start, i)), styles);
        start = i + (placeholder || bold ? 2 : 1);
        if (placeholder) {
          // A surplus placeholder is only counted, for the error below.
          if (valueIndex < values.length) {
            builder.appendText(toStyledText(values[valueIndex]), styles);
          }
          valueIndex++;
        } else {
          SpanStyle style =
              bold
                  ? SpanStyle.BOLD
                  : c == '*' ? SpanStyle.ITALIC : c == '`' ? SpanStyle.CODE : SpanStyle.SUBSCRIPT;
          if (!styles.remove(style)) {
            styles.add(style);
          }
        }
      }
    }
    builder.appendText(ofPlain(template.substring(start)), styles);
    if (valueIndex != values.length || !styles.isEmpty()) {
      throw new IllegalArgumentException(
          "Template has "
              + valueIndex
              + " placeholders for "
              + values.length
              + " values, and unclosed styles "
              + styles
              + ": "
              + template);
    }
    return builder.build();
  }

  /** Concatenates {@code parts}, converted as the values of {@link #of} are. */
  public static StyledText concatParts(Object... parts) {
    return joinNonEmpty("", List.of(parts));
  }

  /** Joins the parts that are not empty. */
  public static StyledText joinNonEmpty(String separator, List<?> parts) {
    Builder builder = new Builder();
    for (Object part : parts) {
      StyledText text = toStyledText(part);
      if (!builder.spans.isEmpty() && !text.isEmpty()) {
        builder.appendText(ofPlain(separator), Set.of());
      }
      builder.appendText(text, Set.of());
    }
    return builder.build();
  }

  /** Joins items as in "a, b, and c". */
  public static StyledText joinWithConjunction(List<?> items) {
    return joinWithConjunction(items, "and");
  }

  public static StyledText joinWithConjunction(List<?> items, String conjunction) {
    int lastIndex = items.size() - 1;
    return lastIndex < 2
        ? joinNonEmpty(" " + conjunction + " ", items)
        : of(
            "{}, {} {}",
            joinNonEmpty(", ", items.subList(0, lastIndex)),
            conjunction,
            items.get(lastIndex));
  }

  /** Returns this text followed by another sentence. */
  public StyledText withSentence(String template, Object... values) {
    return joinNonEmpty(" ", List.of(this, of(template, values)));
  }

  /** Returns this text followed by {@code detail} in the {@code DETAIL} style. */
  public StyledText withDetail(StyledText detail) {
    Builder builder = new Builder();
    builder.appendText(this, Set.of());
    builder.appendText(of(" {}", detail), Set.of(SpanStyle.DETAIL));
    return builder.build();
  }

  public static StyledText ofOperatorNote(String note) {
    return EMPTY.withOperatorNote(note);
  }

  /** Returns this text followed by the sentence {@code note} in the {@code OPERATOR_NOTE} style. */
  public StyledText withOperatorNote(String note) {
    Builder builder = new Builder();
    builder.appendText(this, Set.of());
    builder.appendText(ofPlain(isEmpty() ? note : " " + note), Set.of(SpanStyle.OPERATOR_NOTE));
    return builder.build();
  }

  /** Returns the text for Word, LaTeX and Markdown; empty if only whitespace remains. */
  public StyledText withoutOperatorNotes() {
    StyledText text =
        new StyledText(
            spans.stream()
                .filter(span -> !span.styles().contains(SpanStyle.OPERATOR_NOTE))
                .toList(),
            markers);
    return text.toString().isBlank() ? EMPTY : text;
  }

  public boolean isEmpty() {
    return spans.isEmpty();
  }

  /** Returns the text without styles. */
  @Override
  public String toString() {
    return String.join("", spans.stream().map(Span::text).toList());
  }

  static StyledText toStyledText(Object value) {
    return switch (value) {
      case StyledText text -> text;
      case DocumentBlock.Exhibit exhibit ->
          new StyledText(List.of(new Span(exhibit.id(), Set.of(SpanStyle.REFERENCE))), Set.of());
      case NoteMarker marker -> new StyledText(ofPlain(marker.toString()).spans, Set.of(marker));
      default -> ofPlain(value.toString());
    };
  }

  /** Accumulates text, and merges adjacent spans with equal styles. */
  private static final class Builder {
    private final List<Span> spans = new ArrayList<>();
    private final Set<NoteMarker> markers = EnumSet.noneOf(NoteMarker.class);

    StyledText build() {
      return new StyledText(List.copyOf(spans), Set.copyOf(markers));
    }

    void appendText(StyledText text, Set<SpanStyle> outerStyles) {
      markers.addAll(text.markers);
      for (Span span : text.spans) {
        Set<SpanStyle> styles = EnumSet.noneOf(SpanStyle.class);
        styles.addAll(outerStyles);
        styles.addAll(span.styles());
        int lastIndex = spans.size() - 1;
        if (lastIndex >= 0
            && spans.get(lastIndex).styles().equals(styles)
            && !styles.contains(SpanStyle.REFERENCE)) {
          spans.set(lastIndex, new Span(spans.get(lastIndex).text() + span.text(), styles));
        } else {
          spans.add(new Span(span.text(), styles));
        }
      }
    }
  }
}
