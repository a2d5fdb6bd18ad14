package org.keymix.report.document;

import java.util.List;

/** A block-level element of a document. */
public sealed interface DocumentBlock {
  /** The heading of a part (level 0), section (level 1) or subsection (level 2). */
  record Heading(int level, String text) implements DocumentBlock {}

  /** A paragraph of body text. */
  record Paragraph(StyledText text) implements DocumentBlock {}

  /** A displayed equation. */
  record Equation(StyledText text) implements DocumentBlock {}

  /** A list. Any {@code style} other than {@code PLAIN} distinguishes it from the body text. */
  record ItemList(ListStyle style, String title, List<StyledText> items) implements DocumentBlock {}

  /** The purpose of a list. The lower-case constant name is its CSS class. */
  enum ListStyle {
    PLAIN,
    FINDINGS,
    CAUTION,
    /** Remarks on files and options, to which the header of the HTML page links. */
    NOTES,
    REFERENCES
  }

  /**
   * A numbered table or figure. Its {@code id}, of lower-case letters and hyphens, is the base name
   * of its files.
   */
  sealed interface Exhibit extends DocumentBlock permits ApaTable, Figure {
    String id();

    String title();

    StyledText note();
  }
}
