package org.keymix.writing.replay;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.keymix.logs.LogAnomaly;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.FocusChange;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.TextContext;
import org.keymix.logs.LogEvent.TextReplacement;
import org.keymix.writing.ActionSequence;
import org.keymix.writing.ActionSequence.ActionKind;
import org.keymix.writing.Excluded;
import org.keymix.writing.LogOptions;
import org.keymix.writing.TextDetail;

/**
 * Replays one log's events in the writing window, and segments them into actions and transitions.
 */
public final class LogReplayer {
  // A click or shortcut followed by a focus change within this time is treated as its cause.
  private static final double WINDOW_SWITCH_THRESHOLD_MS = 1000;

  private static final int MAX_ANOMALY_NAME_COUNT = 20;
  private static final Pattern ANOMALY_NAME_PATTERN = Pattern.compile("[\\w/ -]{2,30}");

  public TransitionBuffer transitions;
  public ActionSequence actions = new ActionSequence();
  private final WritingWindowDetector windowDetector;
  private final ModifierOnsetTracker modifierTracker;
  private final StringBuilder finalText = new StringBuilder();
  private final Map<String, Integer> anomalyCounts = new TreeMap<>();
  private final PlausibilityCheck plausibilityCheck = new PlausibilityCheck();
  private final RevisionDetector revisionDetector;
  private @Nullable CharacterTracker tracker;
  private EditTrace editTrace = new EditTrace();
  private final WordAlignment.WordCoverage wordCoverage;
  private TextBuffer text;
  private String unreliableReason = "";
  private boolean complete = true;
  private int trialIndex;
  private double timeOrigin = Double.NaN;
  private boolean focusOutsideEditor;

  // The character at which the open interval began; empty if none is open.
  private String openCharacter = "";
  private double openIntervalStart;
  private boolean openIntervalHasRepeat;

  // Changes to the caret and the text since the last call of syncCaret.
  private boolean caretMoved;
  private boolean caretJumped;
  private int caretSteps;
  private boolean hasUnrecordedEdit;

  private int focusLeftCount;
  private int heldKeyCount;
  private int brokenLogCount;
  private int keyCount;
  private int otherWindowKeyCount;

  LogReplayer(List<LogEvent> events, WritingWindowDetector windowDetector, LogOptions options) {
    this.windowDetector = windowDetector;
    modifierTracker = new ModifierOnsetTracker(options.intervalEnd());
    revisionDetector = new RevisionDetector(new LocationClassifier(options.abbreviations()));
    tracker = options.tracksCharacters() ? new CharacterTracker() : null;
    text = new TextBuffer(tracker);
    int capacity = 0;
    for (LogEvent event : events) {
      capacity += event instanceof KeyPress press && press.insertsCharacter() ? 1 : 0;
    }
    transitions = new TransitionBuffer(capacity, options.abbreviations(), options.detail());
    focusOutsideEditor = !windowDetector.startsInWritingWindow();
    for (int i = 0; i < events.size(); i++) {
      LogEvent nextEvent = i + 1 < events.size() ? events.get(i + 1) : null;
      switch (events.get(i)) {
        case FocusChange focus -> handleFocus(focus);
        case KeyPress press when nextEvent != null && switchesWindow(press, nextEvent) -> {
          // The click that returns the focus may have moved the caret.
          caretJumped |= focusOutsideEditor && press.kind() == LogEvent.PressKind.JUMP;
          caretMoved |= caretJumped;
        }
        case KeyPress press when focusOutsideEditor ->
            otherWindowKeyCount += press.insertsCharacter() ? 1 : 0;
        case KeyPress press -> handlePress(press);
        case LogEvent.UntimedEvent event -> {
          if (!focusOutsideEditor
              || event instanceof LogEvent.FinalText
              || event instanceof LogEvent.FinalCharacterCount) {
            handleUntimedEvent(event);
          }
        }
      }
    }
    if (windowDetector.mayHaveChangedTitle()) {
      text.markIncomplete(
          "the text may have begun or ended under another window title; --window settles that");
    }
    finishText();
    transitions.resolveEditLocations();
    actions.trimToSize();
    actions.setRevisions(revisionDetector.finishRevisions());
    if (tracker != null) {
      transitions.alignment =
          WordAlignment.alignWords(
              tracker, transitions, unreliableReason.isEmpty() ? getFinalText() : null, options);
      editTrace = options.detail() == TextDetail.WORDS ? editTrace : tracker.trace;
    }
    wordCoverage = transitions.alignment.computeCoverage();
    tracker = null;
    text = new TextBuffer();
  }

  /** Frees the actions, and all columns but the intervals, which detect overlapping logs. */
  public void releaseRows() {
    transitions = transitions.selectIntervals();
    actions = new ActionSequence();
    editTrace = new EditTrace();
  }

  /** Is empty unless characters are tracked, at a detail other than {@link TextDetail#WORDS}. */
  public EditTrace getEditTrace() {
    return editTrace;
  }

  public WordAlignment.WordCoverage getWordCoverage() {
    return wordCoverage;
  }

  /** Returns the final text, with the texts of several trials on separate lines. */
  public String getFinalText() {
    return finalText.toString();
  }

  /** Returns why the replayed text may differ from the writer's text, or the empty string. */
  public String getUnreliableReason() {
    return unreliableReason;
  }

  /** Whether the log records all inserted text, even if not its position. */
  public boolean isComplete() {
    return complete;
  }

  public Excluded getExcluded() {
    return new Excluded(focusLeftCount, heldKeyCount, brokenLogCount);
  }

  /** Returns the number of anomalies by description, which contains no typed text. */
  public Map<String, Integer> getAnomalyCounts() {
    return Collections.unmodifiableMap(anomalyCounts);
  }

  /** Returns the number of characters typed in the writing window. */
  public int getKeyCount() {
    return keyCount;
  }

  public int getOtherWindowKeyCount() {
    return otherWindowKeyCount;
  }

  /** Returns the finding and its likely cause if no typist would produce this log. */
  Optional<String> describeImplausibility() {
    return plausibilityCheck.describeImplausibility(
        Arrays.copyOf(transitions.iki, transitions.size));
  }

  private boolean switchesWindow(KeyPress press, LogEvent next) {
    return next instanceof FocusChange focus
        && (press.kind() == LogEvent.PressKind.JUMP || press.kind() == LogEvent.PressKind.COMMAND)
        && focus.time() - press.time() < WINDOW_SWITCH_THRESHOLD_MS
        && windowDetector.isWritingWindow(focus) == focusOutsideEditor;
  }

  private void handleFocus(FocusChange focus) {
    boolean leavesEditor = !windowDetector.isWritingWindow(focus);
    if (leavesEditor && !focusOutsideEditor && actions.getActionCount() > 0) {
      focusLeftCount += discardOpenInterval(focus.time());
    }
    focusOutsideEditor = leavesEditor;
  }

  private void handleUntimedEvent(LogEvent.UntimedEvent event) {
    switch (event) {
      case TextReplacement replacement -> applyReplacement(replacement);
      case TextContext context -> {
        if (text.getLength() == 0 && keyCount == 0) {
          text.setPositionOffset(
              context.position()
                  - context.paragraph().length()
                  - (context.hasTrailingSpace() ? 1 : 0));
        }
        syncCaret(context.position(), LogEvent.UNKNOWN);
        if (!text.syncParagraph(context.paragraph(), context.hasTrailingSpace())) {
          countAnomaly(LogAnomaly.TEXT_MISMATCH, "");
        }
      }
      case LogEvent.UnknownEvent unknown -> handleUnknownEvent(unknown.anomaly(), unknown.name());
      case LogEvent.FinalText logged -> checkFinalText(logged.text());
      case LogEvent.FinalCharacterCount logged -> checkCharacterCount(logged.count());
      case LogEvent.PaneKey key -> {
        otherWindowKeyCount += key.isCharacter() ? 1 : 0;
        focusLeftCount += discardOpenInterval(Double.NaN);
      }
      case LogEvent.LogGap _ -> brokenLogCount += discardOpenInterval(Double.NaN);
      case LogEvent.TrialStart _ -> {
        discardOpenInterval(Double.NaN);
        finishText();
        finalText.append('\n');
        text = new TextBuffer(tracker);
        revisionDetector.startTrial();
        trialIndex++;
        plausibilityCheck.addCharacter('\n');
      }
    }
  }

  private void handlePress(KeyPress press) {
    switch (press.kind()) {
      case MODIFIER, LATCH -> modifierTracker.addModifier(press);
      case CHARACTER, REPEAT -> typeCharacter(press);
      case BACKSPACE, DELETE -> {
        checkCaret(press);
        recordAction(ActionKind.DELETE, press);
        syncCaret(press.position(), press.textLength());
        recordDeletion(press.kind() == LogEvent.PressKind.BACKSPACE);
        int removedCount =
            press.kind() == LogEvent.PressKind.BACKSPACE
                ? text.deleteBackward()
                : text.deleteForward();
        actions.recordTextChange(
            0, text.getUnreliableReason().isEmpty() ? Math.min(removedCount, 1) : 1);
      }
      case LEFT, RIGHT, JUMP -> {
        recordAction(ActionKind.MOVE, press);
        caretMoved = true;
        caretJumped |= press.kind() == LogEvent.PressKind.JUMP;
        caretSteps =
            press.kind() == LogEvent.PressKind.JUMP
                ? 0
                : caretSteps + (press.kind() == LogEvent.PressKind.LEFT ? -1 : 1);
      }
      case EDIT -> {
        recordAction(ActionKind.REPLACE, press);
        resolvePendingEdit();
        hasUnrecordedEdit = true;
      }
      case COMMAND -> recordAction(ActionKind.COMMAND, press);
      case UNKNOWN -> handleUnknownEvent(LogAnomaly.UNKNOWN_KEY, "");
    }
  }

  private void handleUnknownEvent(LogAnomaly anomaly, String name) {
    breakInterval(anomaly, name);
    text.markIncomplete(
        "the log has an event that cannot be replayed: " + anomaly.getDescription());
  }

  /** Breaks the interval if the position or length of {@code press} contradicts the replay. */
  private void checkCaret(KeyPress press) {
    if (!text.acceptsLength(press.textLength())) {
      breakInterval(LogAnomaly.LENGTH_MISMATCH, "");
    } else if (!text.acceptsPosition(press.position())) {
      breakInterval(LogAnomaly.POSITION_MISMATCH, "");
    }
  }

  private void checkFinalText(String loggedText) {
    if (!loggedText.replace("\r\n", "\n").replace('\r', '\n').equals(text.toString())) {
      transitions.endTypingRun(text);
      countAnomaly(LogAnomaly.FINAL_TEXT_MISMATCH, "");
      text.markIncomplete("the replay differs from the logger's final text");
    }
  }

  /** Detects changes after the last key. A line break may or may not be a paragraph mark. */
  private void checkCharacterCount(int loggedCount) {
    long minimumCount = text.toString().codePoints().filter(c -> c != '\n').count();
    if (text.isCaretKnown() && (loggedCount < minimumCount || loggedCount > text.getLength())) {
      transitions.endTypingRun(text);
      countAnomaly(LogAnomaly.LENGTH_MISMATCH, "");
      text.markIncomplete("the replay differs from Word's final character count");
    }
  }

  private void breakInterval(LogAnomaly anomaly, String name) {
    countAnomaly(anomaly, name);
    if (!openCharacter.isEmpty()) {
      brokenLogCount += discardOpenInterval(Double.NaN);
    }
  }

  private void countAnomaly(LogAnomaly anomaly, String name) {
    String namedKey = anomaly.getDescription() + " " + name;
    boolean showsName =
        ANOMALY_NAME_PATTERN.matcher(name).matches()
            && (anomalyCounts.size() < MAX_ANOMALY_NAME_COUNT
                || anomalyCounts.containsKey(namedKey));
    anomalyCounts.merge(showsName ? namedKey : anomaly.getDescription(), 1, Integer::sum);
  }

  private void typeCharacter(KeyPress press) {
    boolean isRepeat = press.kind() == LogEvent.PressKind.REPEAT;
    checkCaret(press);
    if (!caretMoved
        && !hasUnrecordedEdit
        && press.position() >= 0
        && press.position() != text.getPosition()) {
      // Some loggers record no clicks, so a changed caret position is the only evidence of one.
      recordAction(ActionKind.MOVE, press);
    }
    openIntervalHasRepeat |= isRepeat;
    recordAction(ActionKind.TYPE, press);
    syncCaret(press.position(), press.textLength());
    setChangeSource(revisionDetector.recordInsertion(text, press.text().length(), getActionTime()));
    transitions.typeCharacter(text, press.text());
    actions.recordTextChange(1, 0);
    if (!isRepeat) {
      plausibilityCheck.addCharacter(press.text().codePointAt(0));
    }
    keyCount++;
    openCharacter = press.text();
    openIntervalStart = press.time() - timeOrigin;
    openIntervalHasRepeat = isRepeat;
  }

  /** Records an action, which closes the open interval. */
  private void recordAction(ActionKind kind, KeyPress press) {
    double end = modifierTracker.consumeOnset(press);
    if (Double.isNaN(timeOrigin)) {
      timeOrigin = press.time();
    }
    if (!openCharacter.isEmpty()) {
      // With overlapping keys, a modifier's press may precede the previous character's press.
      end = (end - timeOrigin < openIntervalStart ? press.time() : end) - timeOrigin;
      if (openIntervalHasRepeat) {
        heldKeyCount++;
      } else if (end >= openIntervalStart) {
        transitions.addTransition(
            text, openCharacter, kind, press.text(), openIntervalStart, end, trialIndex);
        if (tracker != null) {
          tracker.addTransition(text, kind == ActionKind.TYPE);
        }
      } else {
        brokenLogCount++;
      }
      openCharacter = "";
    }
    if (kind != ActionKind.TYPE) {
      transitions.endTypingRun(text);
    }
    if (!Double.isNaN(timeOrigin)) {
      actions.addAction(kind, press.time() - timeOrigin);
      transitions.duration = Math.max(transitions.duration, getActionTime());
    }
  }

  private double getActionTime() {
    return actions.getActionCount() == 0 ? 0 : actions.getTime(actions.getActionCount() - 1);
  }

  private void setChangeSource(int revisionIndex) {
    if (tracker != null) {
      tracker.setChangeSource(getActionTime(), revisionIndex);
    }
  }

  private void recordDeletion(boolean isBackspace) {
    // In an approximate text, the key may remove a character that the buffer lacks.
    int count = Math.max(text.countUnitsToDelete(isBackspace), text.isCaretKnown() ? 0 : 1);
    if (count > 0) {
      setChangeSource(
          isBackspace
              ? revisionDetector.recordBackspace(text, count, getActionTime())
              : revisionDetector.recordRemoval(text, count, getActionTime()));
    }
  }

  /** Discards the open interval, and returns 1 if there was one, else 0. */
  private int discardOpenInterval(double time) {
    int discardedCount = openCharacter.isEmpty() ? 0 : 1;
    openCharacter = "";
    modifierTracker.resetOnsets();
    revisionDetector.recordBreak();
    transitions.endTypingRun(text);
    actions.addAction(ActionKind.BREAK, time - timeOrigin);
    return discardedCount;
  }

  /**
   * Moves the caret to the position of the next change, and checks {@code length} against the
   * buffer.
   */
  private void syncCaret(int position, int length) {
    resolvePendingEdit();
    boolean positionDiffers = position >= 0 && position != text.getPosition();
    if (positionDiffers) {
      text.moveCaretTo(position);
    } else if (position < 0 && caretMoved) {
      text.estimateCaretMove(caretJumped, caretSteps);
      revisionDetector.recordUnknownMove();
    }
    text.checkLength(length, positionDiffers);
    caretMoved = false;
    caretJumped = false;
    caretSteps = 0;
  }

  private void resolvePendingEdit() {
    if (hasUnrecordedEdit) {
      text.markIncomplete(
          "the log does not record all of the text: some was there before, pasted, cut or restored");
      hasUnrecordedEdit = false;
    }
  }

  private void applyReplacement(TextReplacement replacement) {
    int start = replacement.start();
    String oldText = text.getRange(start, replacement.end());
    String newText = replacement.text();
    int rangeLength = replacement.end() - start;
    if (rangeLength == oldText.length() + 1
        && newText.length() == rangeLength
        && newText.startsWith(oldText)) {
      return; // A selection that includes Word's last paragraph mark.
    }
    if (rangeLength == oldText.length() && newText.equals(oldText) && !hasUnrecordedEdit) {
      return; // Inputlog records a selection as text that replaces itself.
    }
    int caret = text.getPosition();
    // An autocorrection leaves the caret after it, and is not an action of the writer.
    boolean isAutocorrection =
        !openCharacter.isEmpty()
            && rangeLength > 0
            && !newText.isEmpty()
            && start + rangeLength <= caret;
    transitions.endTypingRun(text);
    if (!openCharacter.isEmpty() && !isAutocorrection) {
      brokenLogCount += discardOpenInterval(Double.NaN);
    }
    hasUnrecordedEdit = false;
    if (!text.acceptsPosition(start)) {
      countAnomaly(LogAnomaly.POSITION_MISMATCH, "");
    }
    syncCaret(start, LogEvent.UNKNOWN);
    setChangeSource(
        isAutocorrection || oldText.isEmpty()
            ? RevisionDetector.NO_REVISION
            : revisionDetector.recordRemoval(text, oldText.length(), getActionTime()));
    int removedCount = text.deleteAfterCaret(rangeLength);
    if (!replacement.oldText().isEmpty() && !replacement.oldText().equals(oldText)) {
      countAnomaly(LogAnomaly.TEXT_MISMATCH, "");
      text.markIncomplete("the log removes other text than it recorded there");
    }
    if (!isAutocorrection && !newText.isEmpty()) {
      setChangeSource(revisionDetector.recordInsertion(text, newText.length(), getActionTime()));
    }
    text.insertText(newText);
    actions.recordTextChange(newText.length(), removedCount);
    if (isAutocorrection) {
      text.moveCaretTo(caret + newText.length() - removedCount);
      revisionDetector.recordAutomaticChange(text.getCaretIndex());
    }
  }

  private void finishText() {
    transitions.endTypingRun(text);
    resolvePendingEdit();
    if (tracker != null) {
      tracker.finishText(text, finalText.length());
    }
    finalText.append(text);
    unreliableReason = unreliableReason.isEmpty() ? text.getUnreliableReason() : unreliableReason;
    complete &= text.isComplete();
  }
}
