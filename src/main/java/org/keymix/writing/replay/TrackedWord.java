package org.keymix.writing.replay;

/**
 * A word of the final text or, where that is approximate, a word as it was finished. Unknown
 * numbers are NaN, and times are in ms.
 */
public final class TrackedWord {
  /** The word as it is output, which may be masked. */
  public final String text;

  public final int length;
  public final double zipf;
  public double wordId = Double.NaN;
  public double sentenceId = Double.NaN;

  /** The UTF-16 offset in the final text. */
  public double offset = Double.NaN;

  public int trial;

  /** The transition before the first key of the word, even if that character was deleted. */
  public double onsetPause = Double.NaN;

  /** From the last key of the previous word to the onset, if nothing was edited in between. */
  public double boundaryPause = Double.NaN;

  /** The sum of the transitions between its characters. */
  public double typingTime = Double.NaN;

  public int revisionCount;
  boolean hasCharacters;

  TrackedWord(String text, int length, double zipf) {
    this.text = text;
    this.length = length;
    this.zipf = zipf;
  }
}
