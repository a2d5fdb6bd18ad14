package org.keymix.report.markup;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Builds XML or HTML. Text and attribute values are always escaped, so user input is never parsed
 * as markup.
 */
public final class MarkupBuilder {
  private final StringBuilder out = new StringBuilder();
  private final Deque<String> openTags = new ArrayDeque<>();

  /** Opens an element. {@code attributes} alternates names and values. */
  public MarkupBuilder openElement(String tag, String... attributes) {
    appendStartTag(tag, attributes).append('>');
    openTags.push(tag);
    return this;
  }

  /** Ends the innermost open element. */
  public MarkupBuilder closeElement() {
    out.append("</").append(openTags.pop()).append('>');
    return this;
  }

  /** Adds an element without content. */
  public MarkupBuilder addEmptyElement(String tag, String... attributes) {
    appendStartTag(tag, attributes).append("/>");
    return this;
  }

  /** Adds an element that contains only {@code text}. */
  public MarkupBuilder addTextElement(String tag, String text, String... attributes) {
    return openElement(tag, attributes).appendText(text).closeElement();
  }

  public MarkupBuilder appendText(String text) {
    return appendEscaped(BidiIsolation.isolateRightToLeftRuns(text));
  }

  /** Appends a writer's own {@code text}, which keeps its tabs and gets no direction marks. */
  public MarkupBuilder appendVerbatim(String text) {
    String[] segments = text.split("\t", -1);
    for (int i = 0; i < segments.length; i++) {
      out.append(i == 0 ? "" : "\t");
      appendEscaped(segments[i]);
    }
    return this;
  }

  private MarkupBuilder appendEscaped(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '&' -> out.append("&amp;");
        case '<' -> out.append("&lt;");
        case '>' -> out.append("&gt;");
        case '"' -> out.append("&quot;");
        // XML does not allow control characters, U+FFFE or U+FFFF, even escaped.
        default -> out.append(c < ' ' || c >= 0xFFFE ? ' ' : c);
      }
    }
    return this;
  }

  /** Appends {@code markup} unescaped. It must come from this class or be part of the program. */
  public MarkupBuilder appendTrusted(String markup) {
    out.append(markup);
    return this;
  }

  /** Closes all open elements and returns the markup. */
  public String buildMarkup() {
    while (!openTags.isEmpty()) {
      closeElement();
    }
    return out.toString();
  }

  private StringBuilder appendStartTag(String tag, String... attributes) {
    out.append('<').append(tag);
    for (int i = 0; i < attributes.length; i += 2) {
      out.append(' ').append(attributes[i]).append("=\"");
      appendEscaped(attributes[i + 1]);
      out.append('"');
    }
    return out;
  }
}
