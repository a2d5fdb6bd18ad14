package org.keymix.writing.replay;

import org.jspecify.annotations.Nullable;
import org.keymix.logs.LogEvent;
import org.keymix.writing.CharacterClasses;

/**
 * The text and caret of a replay. After a change that the log does not record, the text is
 * approximate, and only a range around the caret is known exactly.
 */
public final class TextBuffer {
  /**
   * Returned by {@link #getCharBefore} at the start of the text, which is also the start of a
   * paragraph.
   */
  static final int START = '\n';

  /** Returned by {@link #getCharBefore} and {@link #getCharAfter} outside the known range. */
  static final int UNKNOWN = 0;

  // A gap buffer: the part after the caret is stored last character first.
  private final StringBuilder left = new StringBuilder();
  private final StringBuilder right = new StringBuilder();
  private int knownLeftCount;
  private int knownRightCount;
  private boolean startKnown = true;
  // The logger's position and length minus the buffer's; non-zero if the buffer lacks some text.
  private int positionOffset;
  private int lengthOffset;
  private String unreliableReason = "";
  private boolean complete = true;
  private final @Nullable CharacterTracker tracker;

  public TextBuffer() {
    this(null);
  }

  TextBuffer(@Nullable CharacterTracker tracker) {
    this.tracker = tracker;
  }

  int getCaretIndex() {
    return left.length();
  }

  /** Whether the caret's position in the whole text is exact. */
  boolean isCaretKnown() {
    return unreliableReason.isEmpty();
  }

  /** Returns the number of units after the caret, without the white space that ends the text. */
  int countUnitsToLeadingEdge() {
    int trailingCount = 0;
    while (trailingCount < right.length()
        && CharacterClasses.isWhitespace(right.charAt(trailingCount))) {
      trailingCount++;
    }
    return right.length() - trailingCount;
  }

  /** Returns the number of units that Backspace, or else Delete, would remove. */
  int countUnitsToDelete(boolean isBackspace) {
    return countLastCharacterUnits(isBackspace ? left : right);
  }

  /** Returns the UTF-16 unit at {@code distance} before the caret, where 1 is the adjacent unit. */
  int getCharBefore(int distance) {
    if (distance <= knownLeftCount) {
      return left.charAt(left.length() - distance);
    }
    return startKnown && knownLeftCount == left.length() ? START : UNKNOWN;
  }

  int getCharAfter(int distance) {
    return distance <= knownRightCount ? right.charAt(right.length() - distance) : UNKNOWN;
  }

  /** Returns up to {@code count} known units before the caret. */
  String getTextBefore(int count) {
    return left.substring(left.length() - Math.min(count, knownLeftCount));
  }

  /** Returns the caret position in the logger's coordinates. */
  int getPosition() {
    return left.length() + positionOffset;
  }

  int getLength() {
    return left.length() + right.length();
  }

  /**
   * Returns the first reason why the buffer may differ from the writer's text, or the empty string.
   */
  String getUnreliableReason() {
    return unreliableReason;
  }

  /** Whether the log recorded every text change, even if a caret position was unknown. */
  boolean isComplete() {
    return complete;
  }

  public void insertText(String text) {
    if (tracker != null) {
      tracker.insertText(this, text);
    }
    left.append(text);
    knownLeftCount += text.length();
  }

  /** Removes the character before the caret, and returns the number of UTF-16 units removed. */
  int deleteBackward() {
    int unitCount = countLastCharacterUnits(left);
    if (tracker != null) {
      tracker.deleteUnits(unitCount, true, unitCount <= knownLeftCount);
    }
    left.setLength(left.length() - unitCount);
    knownLeftCount = Math.max(0, knownLeftCount - unitCount);
    if (unitCount == 0 && positionOffset > 0) {
      positionOffset--;
      lengthOffset--;
    }
    return unitCount;
  }

  int deleteForward() {
    return deleteAfterCaret(countLastCharacterUnits(right));
  }

  /** Moves the caret to {@code position}, in the logger's coordinates. */
  void moveCaretTo(int position) {
    long requestedIndex = (long) position - positionOffset;
    int clampedIndex = Math.clamp(requestedIndex, 0, getLength());
    int step = clampedIndex - left.length();
    moveGap(step);
    if (clampedIndex != requestedIndex) {
      positionOffset = position - clampedIndex;
      markIncomplete("the caret lies outside the text that the log accounts for");
    } else if (step < -knownLeftCount || step > knownRightCount) {
      invalidateKnownRange(unreliableReason);
    } else {
      knownLeftCount += step;
      knownRightCount -= step;
    }
  }

  /**
   * Estimates the caret if the log has no position: {@code steps} from the caret, or from the end
   * if {@code fromEnd}.
   */
  void estimateCaretMove(boolean fromEnd, int steps) {
    if (getLength() > 0) {
      int step = steps + (fromEnd ? right.length() : 0);
      moveGap(Math.clamp(step, -left.length(), right.length()));
      invalidateKnownRange("the log has no caret positions, and the writer moved the caret");
    }
  }

  /**
   * Compares the logger's {@code length} with the buffer's. Text typed since the last jump stays
   * known.
   */
  void checkLength(int length, boolean jumped) {
    if (!acceptsLength(length)) {
      int retainedCount = jumped ? 0 : knownLeftCount;
      lengthOffset = length - getLength();
      markIncomplete("the text changed in a way that the log does not record");
      knownLeftCount = retainedCount;
    }
  }

  /** Whether {@code position}, in the logger's coordinates, is unknown or inside the buffer. */
  boolean acceptsPosition(int position) {
    long index = (long) position - positionOffset;
    return position == LogEvent.UNKNOWN || (index >= 0 && index <= getLength());
  }

  /** Whether the logger's {@code length} is unknown or agrees with the buffer's. */
  boolean acceptsLength(int length) {
    return length == LogEvent.UNKNOWN || length == getLength() + lengthOffset;
  }

  /** Returns the buffered text from {@code start} to {@code end}, in the logger's coordinates. */
  String getRange(int start, int end) {
    StringBuilder range = new StringBuilder();
    long endIndex = Math.min((long) end - positionOffset, getLength());
    for (long i = Math.max(0, (long) start - positionOffset); i < endIndex; i++) {
      range.append(
          i < left.length() ? left.charAt((int) i) : right.charAt(getLength() - 1 - (int) i));
    }
    return range.toString();
  }

  /** Removes up to {@code count} units after the caret, and returns the number removed. */
  int deleteAfterCaret(int count) {
    int unitCount = Math.min(count, right.length());
    if (tracker != null) {
      tracker.deleteUnits(unitCount, false, unitCount <= knownRightCount);
    }
    right.setLength(right.length() - unitCount);
    knownRightCount = Math.max(0, knownRightCount - unitCount);
    return unitCount;
  }

  /**
   * Sets the paragraph before the caret to the logger's {@code paragraph}, which lacks trailing
   * spaces. Returns whether the buffer already agreed.
   */
  boolean syncParagraph(String paragraph, boolean hasTrailingSpace) {
    int start = left.lastIndexOf("\n") + 1;
    String bufferedParagraph = left.substring(start);
    boolean agrees = bufferedParagraph.stripTrailing().equals(paragraph);
    if (!agrees) {
      int position = getPosition();
      markIncomplete("the text changed in a way that the log does not record");
      String loggedText = paragraph + (hasTrailingSpace ? " " : "");
      if (tracker != null) {
        tracker.deleteUnits(left.length() - start, true, false);
        tracker.insertText(this, loggedText);
      }
      left.setLength(start);
      left.append(loggedText);
      positionOffset = position - left.length();
    }
    knownLeftCount = Math.max(knownLeftCount, left.length() - Math.max(0, start - 1));
    startKnown |= start == 0;
    return agrees;
  }

  /**
   * Sets the logger's position of the start of the buffer, which follows a prompt that the writer
   * did not type.
   */
  void setPositionOffset(int position) {
    positionOffset = position;
  }

  void markIncomplete(String reason) {
    complete = false;
    invalidateKnownRange(reason);
  }

  private void invalidateKnownRange(String reason) {
    unreliableReason = unreliableReason.isEmpty() ? reason : unreliableReason;
    knownLeftCount = 0;
    knownRightCount = 0;
    startKnown = false;
  }

  @Override
  public String toString() {
    return getRange(positionOffset, Integer.MAX_VALUE);
  }

  private void moveGap(int step) {
    if (tracker != null) {
      tracker.moveGap(step);
    }
    StringBuilder from = step < 0 ? left : right;
    StringBuilder to = step < 0 ? right : left;
    int remainingLength = from.length() - Math.abs(step);
    for (int i = from.length() - 1; i >= remainingLength; i--) {
      to.append(from.charAt(i));
    }
    from.setLength(remainingLength);
  }

  private static int countLastCharacterUnits(StringBuilder side) {
    int size = side.length();
    return size > 1 && Character.isSurrogate(side.charAt(size - 1)) ? 2 : Math.min(size, 1);
  }
}
