package org.keymix.writing.replay;

import static org.keymix.writing.CharacterClasses.isWordCharacter;
import static org.keymix.writing.CharacterClasses.isWordJoiner;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows each UTF-16 unit from its insertion to the final text. {@link TextBuffer} reports every
 * change before applying it.
 */
final class CharacterTracker {
  private static final int MAX_WORD_LENGTH = 100;

  /** One inserted unit. */
  static final class TrackedCharacter {
    final boolean isWordPart;
    final int insertingRevision;
    int trial;
    int deletingRevision = RevisionDetector.NO_REVISION;
    int finalOffset = -1;

    /** The row of the transition that ends at this character, or -1. */
    int incomingRow = -1;

    /** The first character of the word in which this one was typed. */
    TrackedCharacter initial = this;

    /** The preceding character of its word or, for an initial, that of the word typed over it. */
    @Nullable TrackedCharacter link;

    /** For an initial, its word when it was last finished; null if that is unknown. */
    @Nullable String finishedWord;

    boolean isResolved;
    @Nullable TrackedWord word;

    TrackedCharacter(boolean isWordPart, int insertingRevision) {
      this.isWordPart = isWordPart;
      this.insertingRevision = insertingRevision;
    }
  }

  /** The characters at the two ends of a transition. */
  static final class TransitionEnds {
    final TrackedCharacter from;

    /** 1 if only spaces lie between a comma and the caret, else 0; -1 if unknown. */
    final byte afterComma;

    @Nullable TrackedCharacter to;

    TransitionEnds(TrackedCharacter from, byte afterComma) {
      this.from = from;
      this.afterComma = afterComma;
    }
  }

  final List<TrackedCharacter> characters = new ArrayList<>();
  final List<TransitionEnds> transitions = new ArrayList<>();
  final EditTrace trace = new EditTrace();

  // A gap buffer, like the text's.
  private final List<TrackedCharacter> left = new ArrayList<>();
  private final List<TrackedCharacter> right = new ArrayList<>();
  private TrackedCharacter lastInserted = new TrackedCharacter(false, RevisionDetector.NO_REVISION);
  private boolean awaitsCharacter;
  private @Nullable TrackedCharacter deletedInitial;
  private int trial;
  private double time;
  private int revision = RevisionDetector.NO_REVISION;

  /** Sets the time and the revision index of the changes that follow. */
  void setChangeSource(double changeTime, int revisionIndex) {
    time = changeTime;
    revision = revisionIndex;
  }

  void addTransition(TextBuffer text, boolean endsAtCharacter) {
    int distance = 1;
    while (text.getCharBefore(distance) == ' ' && distance < MAX_WORD_LENGTH) {
      distance++;
    }
    int c = text.getCharBefore(distance);
    transitions.add(
        new TransitionEnds(lastInserted, (byte) (c == TextBuffer.UNKNOWN ? -1 : c == ',' ? 1 : 0)));
    awaitsCharacter = endsAtCharacter;
  }

  void insertText(TextBuffer text, String inserted) {
    if (inserted.isEmpty()) {
      return;
    }
    boolean isLeftKnown = text.getCharBefore(1) != TextBuffer.UNKNOWN;
    for (int i = 0; i < inserted.length(); i++) {
      boolean isSecondUnit = i > 0 && Character.isLowSurrogate(inserted.charAt(i));
      int c = inserted.codePointAt(isSecondUnit ? i - 1 : i);
      boolean followsWord = (isLeftKnown || i > 0) && !left.isEmpty() && left.getLast().isWordPart;
      TrackedCharacter character =
          new TrackedCharacter(isWordCharacter(c) || (followsWord && isWordJoiner(c)), revision);
      if (character.isWordPart && followsWord) {
        character.link = left.getLast();
        character.initial = left.getLast().initial;
        character.initial.finishedWord = null;
      } else if (character.isWordPart && deletedInitial != null) {
        deletedInitial.link = character;
      } else if (followsWord && i == 0) {
        finishWord(text);
      }
      if (awaitsCharacter) {
        character.incomingRow = transitions.size() - 1;
        transitions.getLast().to = character;
        awaitsCharacter = false;
      }
      deletedInitial = null;
      character.trial = trial;
      characters.add(character);
      left.add(character);
      lastInserted = character;
    }
    trace.addChange(time, left.size(), left.size() + right.size(), inserted.length());
  }

  /** Removes {@code count} units beside the caret, which may be the wrong ones unless known. */
  void deleteUnits(int count, boolean isBeforeCaret, boolean isKnown) {
    for (int i = 0; i < count; i++) {
      TrackedCharacter character = (isBeforeCaret ? left : right).removeLast();
      if (!isKnown || (isBeforeCaret && !character.isWordPart)) {
        deletedInitial = null;
      } else if (character.isWordPart) {
        character.deletingRevision = revision;
        if (character.link == null && (isBeforeCaret || deletedInitial == null)) {
          deletedInitial = character;
        }
      }
    }
    if (count > 0) {
      trace.addChange(time, left.size(), left.size() + right.size(), -count);
    }
  }

  void moveGap(int step) {
    for (int i = 0; i < Math.abs(step); i++) {
      (step < 0 ? right : left).add((step < 0 ? left : right).removeLast());
      deletedInitial = null;
    }
  }

  /** Ends a trial, whose text begins at {@code offset} in the session's final text. */
  void finishText(TextBuffer text, int offset) {
    if (!left.isEmpty() && left.getLast().isWordPart) {
      finishWord(text);
    }
    moveGap(right.size());
    for (int i = 0; i < left.size(); i++) {
      left.get(i).finalOffset = offset + i;
    }
    left.clear();
    trial++;
    deletedInitial = null;
  }

  /** Records the word before the caret, if its start is known. */
  private void finishWord(TextBuffer text) {
    int length = 0;
    while (length < Math.min(left.size(), MAX_WORD_LENGTH)
        && left.get(left.size() - 1 - length).isWordPart) {
      length++;
    }
    if (length < MAX_WORD_LENGTH && text.getCharBefore(length + 1) != TextBuffer.UNKNOWN) {
      String word = text.getTextBefore(length);
      int end = length;
      while (end > 0 && isWordJoiner(word.charAt(end - 1))) {
        end--;
      }
      left.getLast().initial.finishedWord = end == 0 ? null : word.substring(0, end);
    }
  }
}
