package org.keymix.writing.replay;

import static org.keymix.writing.CharacterClasses.isWhitespace;

import java.util.ArrayList;
import java.util.List;
import org.keymix.writing.Revision;
import org.keymix.writing.Revision.Scope;

/** Groups the writer's changes into revisions. Each change is reported before it is applied. */
final class RevisionDetector {
  static final int NO_REVISION = -1;

  // Scan limits, which bound the time per revision.
  private static final int MAX_SPAN_LENGTH = 2000;
  private static final int CONTEXT_LENGTH = 24;

  private final LocationClassifier classifier;
  private final List<Revision> revisions = new ArrayList<>();
  private int trial;
  private double previousChangeTime = Double.NaN;
  // The buffer index after the previous change; -1 after a move to an unknown position.
  private int previousIndex;

  // The open revision.
  private boolean isOpen;
  private boolean endsAtRemovedCount;
  private boolean spansVisibleText;
  private double time;
  private double pause;
  private double distance;
  private int removedCount;
  private int addedCount;
  private Scope scope = Scope.WORD;

  RevisionDetector(LocationClassifier classifier) {
    this.classifier = classifier;
  }

  /** Records Backspace, which removes {@code count} units, and returns the revision's index. */
  int recordBackspace(TextBuffer text, int count, double changeTime) {
    int caret = text.getCaretIndex();
    if (!isOpen || addedCount > 0 || caret != previousIndex) {
      openRevision(text, 0, changeTime);
    }
    int removed = text.getCharBefore(1);
    if (removed == TextBuffer.UNKNOWN) {
      widenScope(Scope.UNKNOWN);
    } else if (!isWhitespace(removed)) {
      spansVisibleText = true;
    } else if (spansVisibleText) {
      widenScope(
          TextSegmenter.isAtSentenceStart(text, classifier) ? Scope.EARLIER : Scope.SENTENCE);
    }
    return addRemoval(count, Math.max(0, caret - count), changeTime);
  }

  /** Records the removal of {@code count} units after the caret; returns the revision's index. */
  int recordRemoval(TextBuffer text, int count, double changeTime) {
    int caret = text.getCaretIndex();
    boolean endsAtPreviousChange = caret + count == previousIndex;
    if (!isOpen || addedCount > 0 || (caret != previousIndex && !endsAtPreviousChange)) {
      openRevision(text, count, changeTime);
    } else if (endsAtPreviousChange) {
      scanSpan(text, count);
    }
    return addRemoval(count, caret, changeTime);
  }

  /** Records an insertion at the caret; returns the revision's index, or {@link #NO_REVISION}. */
  int recordInsertion(TextBuffer text, int count, double changeTime) {
    int caret = text.getCaretIndex();
    if (caret != previousIndex) {
      closeRevision();
      if (text.isCaretKnown() && text.countUnitsToLeadingEdge() > 0) {
        openRevision(text, 0, changeTime);
      }
    } else if (endsAtRemovedCount && addedCount >= removedCount) {
      closeRevision();
    }
    addedCount += count;
    previousIndex = caret + count;
    previousChangeTime = changeTime;
    return isOpen ? revisions.size() : NO_REVISION;
  }

  /** Records a change that is not the writer's, after which the caret is at {@code caretIndex}. */
  void recordAutomaticChange(int caretIndex) {
    previousIndex = caretIndex;
  }

  void recordUnknownMove() {
    previousIndex = -1;
  }

  void recordBreak() {
    closeRevision();
    previousChangeTime = Double.NaN;
  }

  void startTrial() {
    recordBreak();
    trial++;
    previousIndex = 0;
  }

  List<Revision> finishRevisions() {
    closeRevision();
    List<Revision> finished = List.copyOf(revisions);
    revisions.clear();
    return finished;
  }

  private void openRevision(TextBuffer text, int rangeLength, double changeTime) {
    closeRevision();
    isOpen = true;
    time = changeTime;
    pause = changeTime - previousChangeTime;
    removedCount = 0;
    addedCount = 0;
    spansVisibleText = false;
    scope = Scope.WORD;
    int edgeDistance = text.countUnitsToLeadingEdge();
    distance = text.isCaretKnown() ? Math.max(0, edgeDistance - rangeLength) : Double.NaN;
    boolean followsPreviousChange = text.getCaretIndex() + rangeLength == previousIndex;
    // Where text is being produced, only its length separates a correction from what follows.
    endsAtRemovedCount = followsPreviousChange || !(distance > 0);
    if (followsPreviousChange || text.isCaretKnown()) {
      scanSpan(text, followsPreviousChange ? rangeLength : edgeDistance);
    } else {
      scope = Scope.UNKNOWN;
    }
  }

  /**
   * Widens the scope by the word and sentence boundaries in {@code count} units after the caret.
   */
  private void scanSpan(TextBuffer text, int count) {
    if (count == 0) {
      return;
    }
    if (count > MAX_SPAN_LENGTH) {
      widenScope(Scope.EARLIER);
      return;
    }
    String span = text.getRange(text.getPosition(), text.getPosition() + count);
    int end = spansVisibleText ? span.length() : span.stripTrailing().length();
    TextBuffer scanned = new TextBuffer();
    scanned.insertText(text.getTextBefore(CONTEXT_LENGTH));
    for (int i = 0; i < end && scope != Scope.EARLIER; i++) {
      scanned.insertText(String.valueOf(span.charAt(i)));
      if (isWhitespace(span.charAt(i))) {
        widenScope(
            TextSegmenter.isAtSentenceStart(scanned, classifier) ? Scope.EARLIER : Scope.SENTENCE);
      }
    }
    spansVisibleText |= end > 0;
  }

  private void widenScope(Scope candidate) {
    if (scope != Scope.EARLIER && candidate.compareTo(scope) > 0) {
      scope = candidate;
    }
  }

  private int addRemoval(int count, int caretAfter, double changeTime) {
    removedCount += count;
    previousIndex = caretAfter;
    previousChangeTime = changeTime;
    return revisions.size();
  }

  private void closeRevision() {
    if (isOpen) {
      revisions.add(new Revision(trial, time, pause, removedCount, addedCount, distance, scope));
      isOpen = false;
    }
  }
}
