package org.keymix.logs.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.keymix.logs.LogAnomaly;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.FocusChange;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.LogLimits;
import org.keymix.logs.MalformedLogException;
import org.keymix.logs.read.InputlogEvent.Change;
import org.keymix.logs.read.InputlogEvent.Press;
import org.keymix.logs.read.InputlogEvent.Resolved;

/**
 * Collects the events of a session in any Inputlog format, and resolves what depends on the
 * complete session: which window received a press, and whether its positions track the caret.
 */
final class InputlogEventCollector {
  private static final Pattern WORD_TITLE_PATTERN = Pattern.compile("\\bWord\\b|(?i:wordlog)");

  private List<InputlogEvent> events = new ArrayList<>();
  private final DeadKeyComposer deadKeys = new DeadKeyComposer();
  private final Map<String, WindowCaretState> caretStatesByTitle = new HashMap<>();

  /** Evidence from one window's presses on whether its positions track the caret. */
  private static final class WindowCaretState {
    boolean inWord;
    boolean isMainDocument;
    boolean hasPosition;
    boolean seenBeforeTextEnd;
    boolean movedLeft;

    void addEvidence(Press press) {
      KeyPress key = press.key();
      if (press.replayed() && key.position() >= 0) {
        hasPosition = true;
        seenBeforeTextEnd |= key.position() < key.textLength();
      }
      movedLeft |= key.kind() == PressKind.LEFT && key.position() > 0;
    }

    /** Outside Word, Inputlog reports the end of the text regardless of the caret position. */
    boolean isReliable() {
      return seenBeforeTextEnd || (hasPosition && inWord && (isMainDocument || !movedLeft));
    }
  }

  void addEvent(InputlogEvent event) {
    LogLimits.addEvent(events, event);
  }

  /** Adds a press that has no {@code replay} flag. */
  void addPress(KeyPress press) {
    addEvent(new Press(press, true, false));
  }

  void addUnknownEvent(LogAnomaly anomaly, String name) {
    addEvent(new Resolved(new LogEvent.UnknownEvent(anomaly, name)));
  }

  /** Records that {@code combination} typed {@code text}, which identifies the keyboard layout. */
  void addLayoutEvidence(String combination, String text) {
    deadKeys.addTypedCharacter(combination, text);
  }

  /** Marks the last press as a possible dead key; {@code combination} is as in Shift+VK_OEM_7. */
  void markDeadKey(String combination) {
    deadKeys.addDeadKey(events.size() - 1, combination);
  }

  /** Applies dead keys in the layout that the keys, or else {@code language}, identify. */
  void composeDeadKeys(String language) {
    events = deadKeys.composeEvents(events, deadKeys.inferLayouts(language));
  }

  /** Reports each dead key whose accent the next character lacks, for a log with no layout. */
  void reportDeadKeys() {
    events = deadKeys.composeEvents(events, List.of());
  }

  void addFocusChange(double time, String title) {
    addEvent(new Resolved(new FocusChange(time, title)));
  }

  void addReplacement(int start, int end, String text) {
    if (end < start) {
      throw new MalformedLogException(
          "a replacement has end "
              + end
              + ", which is less than its start "
              + start
              + ". Copy or export the log again.");
    }
    addEvent(new Change(start, end, text.replace("\r\n", "\n").replace('\r', '\n')));
  }

  /** Clears the position of the last press, whose row holds the position of the next event. */
  void clearLastPosition() {
    if (!events.isEmpty() && events.getLast() instanceof Press press) {
      events.set(events.size() - 1, press.withKey(press.key().withoutPosition()));
    }
  }

  /** Converts positions that were logged after the key, and returns whether they were. */
  boolean convertAfterKeyPositions() {
    return AfterKeyPositions.convertIfDetected(events);
  }

  /**
   * Returns the logger-independent events; if {@code usePositions} is false, all positions are
   * discarded.
   */
  List<LogEvent> resolveEvents(boolean usePositions) {
    if (usePositions) {
      reorderLateFocusEvents();
    }
    WindowCaretState state = getCaretState("");
    for (InputlogEvent event : events) {
      if (event instanceof Resolved(FocusChange focus)) {
        state = getCaretState(focus.title());
      } else if (event instanceof Press press) {
        state.addEvidence(press);
      } else if (event instanceof Change) {
        state.isMainDocument = true; // Changes are recorded for no other window.
      }
    }
    List<InputlogEvent> retainedEvents = new ArrayList<>(events.size() + 1);
    inferInitialFocus(retainedEvents);
    boolean isCaretReliable = usePositions && getCaretState("").isReliable();
    boolean typingStarted = false;
    for (InputlogEvent event : events) {
      if (event instanceof Resolved(FocusChange focus)) {
        isCaretReliable = usePositions && getCaretState(focus.title()).isReliable();
      }
      if (isCaretReliable || event instanceof Resolved) {
        retainedEvents.add(event);
      } else if (event instanceof Press(KeyPress key, _, _)) {
        if (usePositions && !typingStarted && key.insertsCharacter() && key.textLength() > 0) {
          retainedEvents.add(new Resolved(KeyPress.of(PressKind.EDIT, Double.NaN)));
        }
        retainedEvents.add(new Resolved(key.position() < 0 ? key : key.withoutPosition()));
      }
      typingStarted |= event instanceof Press press && press.key().insertsCharacter();
    }
    return new WordEditResolver(retainedEvents).resolveEvents();
  }

  /**
   * Inputlog 9 writes a focus event after the first event in the new window. If that is a key, both
   * have the same time.
   */
  private void reorderLateFocusEvents() {
    int pressIndex = -1;
    for (int i = 0; i < events.size(); i++) {
      if (events.get(i) instanceof Press) {
        pressIndex = i;
      } else if (events.get(i) instanceof Resolved(FocusChange focus)) {
        if (pressIndex >= 0
            && events.get(pressIndex) instanceof Press press
            && (press.key().time() > focus.time()
                || (press.key().time() == focus.time()
                    && WordEditResolver.isTextKey(press.key())))) {
          Collections.rotate(events.subList(pressIndex, i + 1), 1);
        }
        pressIndex = -1;
      }
    }
  }

  /** Attributes presses with reliable positions before the first focus event to the Word window. */
  private void inferInitialFocus(List<InputlogEvent> retainedEvents) {
    if (getCaretState("").isReliable()) {
      for (InputlogEvent event : events) {
        if (event instanceof Resolved(FocusChange focus) && getCaretState(focus.title()).inWord) {
          getCaretState(focus.title()).hasPosition = true;
          retainedEvents.add(new Resolved(new FocusChange(Double.NaN, focus.title())));
          return;
        }
      }
    }
  }

  private WindowCaretState getCaretState(String title) {
    WindowCaretState state = caretStatesByTitle.get(title);
    if (state == null) {
      state = new WindowCaretState();
      state.inWord = title.isEmpty() || WORD_TITLE_PATTERN.matcher(title).find();
      state.isMainDocument = title.equals("WordLog MainDoc");
      caretStatesByTitle.put(title, state);
    }
    return state;
  }
}
