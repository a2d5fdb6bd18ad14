package org.keymix.report.document;

/** A symbol after a name or number, which the note of its table explains. */
public enum NoteMarker {
  UNCONVERGED("†", "The model did not converge: do not rely on these numbers."),
  SINGLE_COMPONENT(
      "‡", "Depends on a cell whose data show no second component, so it is weakly identified."),
  MISSING_SLOPE(
      "§",
      "The formula has no by-writer slope for this effect, so its interval may be far too narrow and its Bayes factor too large.");

  private final String symbol;
  private final String explanation;

  NoteMarker(String symbol, String explanation) {
    this.symbol = symbol;
    this.explanation = explanation;
  }

  /** Returns this marker as text if {@code applies}, otherwise empty text. */
  public StyledText formatIf(boolean applies) {
    return applies ? StyledText.toStyledText(this) : StyledText.EMPTY;
  }

  public String formatNote() {
    return symbol + " " + explanation;
  }

  @Override
  public String toString() {
    return symbol;
  }
}
