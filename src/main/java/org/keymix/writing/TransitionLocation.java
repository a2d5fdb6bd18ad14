package org.keymix.writing;

import org.keymix.table.ColumnNames;

/** The location of a transition in the text. */
public enum TransitionLocation {
  WITHIN_WORD(ColumnNames.WITHIN_WORD),
  AFTER_WORD(ColumnNames.AFTER_WORD),
  BEFORE_WORD(ColumnNames.BEFORE_WORD),
  BEFORE_SENTENCE(ColumnNames.BEFORE_SENTENCE),
  BEFORE_PARAGRAPH(ColumnNames.BEFORE_PARAGRAPH),
  OTHER(ColumnNames.OTHER);

  public final String label;

  TransitionLocation(String label) {
    this.label = label;
  }
}
