package org.keymix.logs.read;

import static org.keymix.logs.LogEvent.UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.logs.LogAnomaly;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.read.InputlogEvent.Change;
import org.keymix.logs.read.InputlogEvent.DocumentEvent;
import org.keymix.logs.read.InputlogEvent.Press;
import org.keymix.logs.read.InputlogEvent.Resolved;
import org.keymix.logs.read.InputlogEvent.Selection;

/**
 * Resolves each press's effect on a document with caret positions. Inputlog 9 does not record the
 * removal of a selection, so it is inferred from the selection and the next key's text length.
 */
final class WordEditResolver {
  private static final Selection NO_SELECTION = new Selection(UNKNOWN, UNKNOWN);

  private final List<InputlogEvent> events;
  private final List<LogEvent> resolvedEvents;
  private Selection selection = NO_SELECTION;
  private int textLength = UNKNOWN;
  private int nextLengthIndex;
  private PaneState paneState = PaneState.CLOSED;

  /** Whether keys go to one of Word's own panes, such as Find, which has no focus event. */
  private enum PaneState {
    CLOSED,
    /** A click or a shortcut may have opened or closed a pane. */
    UNCERTAIN,
    OPEN
  }

  /**
   * What the log records after a press.
   *
   * @param caret the position of the first selection event if that is empty, else {@code UNKNOWN}
   * @param nextKey the next key with a text length, if the length before the press is known too
   */
  private record Outcome(List<Change> changes, int caret, @Nullable KeyPress nextKey) {}

  WordEditResolver(List<InputlogEvent> events) {
    this.events = events;
    resolvedEvents = new ArrayList<>(events.size());
  }

  List<LogEvent> resolveEvents() {
    int index = 0;
    while (index < events.size()) {
      int end = index + 1;
      switch (events.get(index)) {
        case Resolved(LogEvent event) -> resolvedEvents.add(event);
        case Change change -> addChange(change);
        case Selection newSelection -> selection = newSelection;
        case Press press -> {
          while (end < events.size() && events.get(end) instanceof DocumentEvent) {
            end++;
          }
          resolvePress(press, events.subList(index + 1, end), findNextKeyWithLength(end));
        }
      }
      index = end;
    }
    return resolvedEvents;
  }

  /** Returns null if there is none, or if another edit precedes it. */
  private @Nullable KeyPress findNextKeyWithLength(int fromIndex) {
    for (nextLengthIndex = Math.max(nextLengthIndex, fromIndex);
        nextLengthIndex < events.size();
        nextLengthIndex++) {
      InputlogEvent event = events.get(nextLengthIndex);
      if (event instanceof Press press && press.key().textLength() >= 0) {
        return press.key();
      }
      if (event instanceof Change change && change.getLengthDelta() != 0) {
        return null;
      }
    }
    return null;
  }

  private void resolvePress(
      Press press, List<InputlogEvent> documentEvents, @Nullable KeyPress nextKey) {
    KeyPress key = press.key();
    textLength = key.textLength() >= 0 ? key.textLength() : textLength;
    List<Change> changes = new ArrayList<>(0);
    Selection firstSelection = null;
    Selection lastSelection = null;
    for (InputlogEvent event : documentEvents) {
      if (event instanceof Change change) {
        changes.add(change);
      } else if (event instanceof Selection newSelection) {
        firstSelection = firstSelection == null ? newSelection : firstSelection;
        lastSelection = newSelection;
      }
    }
    int caret =
        firstSelection != null && firstSelection.start() == firstSelection.end()
            ? firstSelection.start()
            : UNKNOWN;
    Outcome outcome = new Outcome(changes, caret, textLength < 0 ? null : nextKey);
    if (isPaneKey(press, outcome)) {
      paneState = PaneState.OPEN;
      resolvedEvents.add(new LogEvent.PaneKey(key.insertsCharacter()));
    } else {
      Change inferredChange = inferChange(press, outcome);
      if (inferredChange == null) {
        addAsLogged(press, outcome);
      } else {
        resolvedEvents.add(key.withKind(PressKind.EDIT));
        addChange(inferredChange);
      }
      if (isTextKey(key) || key.kind() == PressKind.EDIT || inferredChange != null) {
        selection = NO_SELECTION;
      }
      if (isTextKey(key)) {
        paneState = PaneState.CLOSED;
      } else if (key.kind() == PressKind.COMMAND || key.kind() == PressKind.JUMP) {
        paneState = PaneState.UNCERTAIN;
      }
    }
    selection = lastSelection == null ? selection : lastSelection;
  }

  /** A key in a pane is logged as the document's, but changes neither its length nor its text. */
  private boolean isPaneKey(Press press, Outcome outcome) {
    KeyPress key = press.key();
    if (paneState == PaneState.CLOSED
        || !isTextKey(key)
        || !press.replayed()
        || key.textLength() < 0) {
      return false;
    }
    KeyPress nextKey = outcome.nextKey();
    if (nextKey == null) {
      return paneState == PaneState.OPEN;
    }
    boolean overwrites =
        key.insertsCharacter()
            && (outcome.caret() == key.position() + 1
                || (paneState != PaneState.OPEN && nextKey.position() == key.position() + 1));
    return nextKey.textLength() == textLength
        && !overwrites
        && (key.insertsCharacter() || paneState == PaneState.OPEN)
        && outcome.changes().stream().allMatch(change -> change.getLengthDelta() == 0);
  }

  /** Returns the change that {@code press} made, or null if the logged events are to be applied. */
  private @Nullable Change inferChange(Press press, Outcome outcome) {
    KeyPress key = press.key();
    KeyPress nextKey = outcome.nextKey();
    boolean hasSelection = hasSelectionAt(key);
    // A selection may include Word's final paragraph mark, which cannot be removed.
    int start = hasSelection ? selection.start() : key.position();
    int end =
        !hasSelection
            ? start
            : textLength < 0 ? selection.end() : Math.min(selection.end(), textLength);
    if (start < 0 || end < start) {
      return null;
    }
    if (press.onlyRemoves()
        && (hasSelection || !press.replayed() || key.kind() == PressKind.EDIT)) {
      return inferRemoval(start, end, outcome);
    }
    boolean isMenuCommand =
        key.kind() == PressKind.JUMP && key.position() < 0 && !outcome.changes().isEmpty();
    if (!hasSelection
        || !(key.insertsCharacter() || key.kind() == PressKind.EDIT || isMenuCommand)) {
      return null;
    }
    List<String> candidates = new ArrayList<>();
    if (key.insertsCharacter()) {
      candidates.add(key.text());
    } else {
      outcome.changes().stream()
          .filter(change -> change.start() == start)
          .forEach(change -> candidates.add(change.text()));
      candidates.add("");
    }
    for (String text : candidates) {
      Change change = new Change(start, end, text);
      boolean matchesCaret = outcome.caret() == start + text.length();
      boolean isConfirmed =
          nextKey == null
              ? key.insertsCharacter() || (matchesCaret && !isMenuCommand)
              : nextKey.textLength() == textLength + change.getLengthDelta()
                  && (key.insertsCharacter() || matchesCaret);
      if (isConfirmed) {
        return change;
      }
    }
    return null;
  }

  /** Word may remove a space beside the selection too, and Ctrl+Backspace needs no selection. */
  private @Nullable Change inferRemoval(int start, int end, Outcome outcome) {
    KeyPress nextKey = outcome.nextKey();
    if (nextKey == null) {
      return end > start ? new Change(start, end, "") : null;
    }
    int removedCount = textLength - nextKey.textLength();
    if (end > start && removedCount == end - start) {
      return new Change(start, end, "");
    }
    int caret = outcome.caret();
    boolean isLogged = outcome.changes().stream().anyMatch(change -> change.getLengthDelta() != 0);
    boolean isAdjacent = caret >= 0 && (caret == start || caret + removedCount == end);
    boolean hasPlausibleLength = end > start ? removedCount == end - start + 1 : removedCount > 0;
    return !isLogged && isAdjacent && hasPlausibleLength
        ? new Change(caret, caret + removedCount, "")
        : null;
  }

  private boolean hasSelectionAt(KeyPress key) {
    return selection.end() > selection.start()
        && (key.position() < 0
            || (key.position() >= selection.start() && key.position() <= selection.end()));
  }

  private void addAsLogged(Press press, Outcome outcome) {
    KeyPress key = resolvePressKind(press, outcome.changes());
    resolvedEvents.add(key);
    if (textLength >= 0 && isTextKey(key)) {
      textLength = Math.max(0, textLength + (key.insertsCharacter() ? key.text().length() : -1));
    }
    boolean isEdit = key.kind() == PressKind.EDIT;
    for (Change change : outcome.changes()) {
      // After an edit, Inputlog 9 reports the character at the caret as a replacement of itself.
      if (isEdit
          && change.text().length() == 1
          && change.getLengthDelta() == 0
          && outcome.caret() == change.start()) {
        continue;
      }
      // An insertion after a typed character is an autocorrection, of which only the length is
      // exact.
      boolean isAutocorrection = key.insertsCharacter() && change.start() == change.end();
      if (isAutocorrection || (isEdit && leavesSelectedText(press.key(), change))) {
        resolvedEvents.add(new LogEvent.UnknownEvent(LogAnomaly.TEXT_MISMATCH, ""));
      }
      addChange(change);
    }
  }

  /** Whether {@code change} alters the length but does not replace all of the selection. */
  private boolean leavesSelectedText(KeyPress key, Change change) {
    return hasSelectionAt(key)
        && change.getLengthDelta() != 0
        && (change.start() > selection.start()
            || change.end()
                < Math.min(selection.end(), Math.max(textLength, selection.start() + 1)));
  }

  private static KeyPress resolvePressKind(Press press, List<Change> changes) {
    KeyPress key = press.key();
    if (!isTextKey(key)) {
      return key;
    }
    if (!changes.isEmpty() && (!press.replayed() || changes.getFirst().text().equals(key.text()))) {
      return key.withKind(PressKind.EDIT);
    }
    if (press.replayed()) {
      return key;
    }
    return key.withKind(key.insertsCharacter() ? PressKind.COMMAND : PressKind.JUMP);
  }

  private void addChange(Change change) {
    resolvedEvents.add(change.toReplacement());
    textLength = textLength < 0 ? UNKNOWN : textLength + change.getLengthDelta();
  }

  static boolean isTextKey(KeyPress key) {
    return key.insertsCharacter()
        || key.kind() == PressKind.BACKSPACE
        || key.kind() == PressKind.DELETE;
  }
}
