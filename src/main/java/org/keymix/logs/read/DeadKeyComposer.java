package org.keymix.logs.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.keymix.logs.KeyMap;
import org.keymix.logs.LogAnomaly;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.read.InputlogEvent.Change;
import org.keymix.logs.read.InputlogEvent.Press;
import org.keymix.logs.read.InputlogEvent.Resolved;

/** Restores the accent of a letter that Inputlog records without it after a dead key. */
final class DeadKeyComposer {
  private static final String ACCENTS = "´`^¨~'\"¸˜ˇ";
  private static final String COMBINING_MARKS =
      "\u0301\u0300\u0302\u0308\u0303\u0301\u0308\u0327\u0303\u030c";
  private static final String UNKNOWN_ACCENT = "?";

  private final Map<String, Set<String>> typedCharacters = new HashMap<>();
  private final Map<Integer, String> deadKeysByEventIndex = new HashMap<>();

  private static boolean isAccent(String text) {
    return text.length() == 1 && ACCENTS.contains(text);
  }

  /** Records, as evidence of the layout, that {@code combination} typed {@code text}. */
  void addTypedCharacter(String combination, String text) {
    if (text.length() == 1 && KeyboardLayout.findKeyIndex(combination) >= 0) {
      typedCharacters.computeIfAbsent(combination, _ -> new HashSet<>()).add(text);
    }
  }

  /** Records that the press at {@code eventIndex} is of a character key but has no value. */
  void addDeadKey(int eventIndex, String combination) {
    deadKeysByEventIndex.put(eventIndex, combination);
  }

  /** Returns the layouts that agree with the recorded keys. */
  List<KeyboardLayout> inferLayouts(String language) {
    return KeyboardLayout.findMatchingLayouts(
        typedCharacters, Set.copyOf(deadKeysByEventIndex.values()), language);
  }

  /** Returns {@code events} with each accent on which all {@code layouts} agree applied. */
  List<InputlogEvent> composeEvents(List<InputlogEvent> events, List<KeyboardLayout> layouts) {
    List<InputlogEvent> composedEvents = new ArrayList<>(events.size());
    String accent = "";
    int deadKeyIndex = 0;
    for (int i = 0; i < events.size(); i++) {
      InputlogEvent event = events.get(i);
      InputlogEvent nextEvent = i + 1 < events.size() ? events.get(i + 1) : null;
      if (event instanceof Resolved(LogEvent.FocusChange _)) {
        accent = "";
      }
      if (!(event instanceof Press press)) {
        composedEvents.add(event);
        continue;
      }
      KeyPress key = press.key();
      String newAccent = findAccent(i, press, nextEvent, layouts);
      if (!newAccent.isEmpty()) {
        accent = accent.isEmpty() ? newAccent : UNKNOWN_ACCENT;
        deadKeyIndex = composedEvents.size();
        composedEvents.add(press.withKey(copyKey(key, PressKind.LATCH, "", 0)));
      } else if (accent.isEmpty()
          || key.kind() == PressKind.MODIFIER
          || key.kind() == PressKind.LATCH) {
        composedEvents.add(press);
      } else if (key.insertsCharacter() || key.kind() == PressKind.BACKSPACE) {
        composedEvents.add(press);
        boolean isSeparate =
            applyAccent(accent, press, composedEvents.subList(deadKeyIndex, composedEvents.size()));
        // Inputlog may report the additional character as an insertion.
        if (isSeparate
            && nextEvent instanceof Change change
            && change.start() == change.end()
            && change.getLengthDelta() == 1) {
          i++;
        }
        accent = "";
      } else {
        accent = UNKNOWN_ACCENT; // A click or a command may or may not cancel the accent.
        composedEvents.add(press);
      }
    }
    return composedEvents;
  }

  /** Returns the accent of {@code press}, {@link #UNKNOWN_ACCENT}, or empty for no dead key. */
  private String findAccent(
      int eventIndex,
      Press press,
      @Nullable InputlogEvent nextEvent,
      List<KeyboardLayout> layouts) {
    String combination = deadKeysByEventIndex.get(eventIndex);
    if (combination == null) {
      return !press.replayed() && isAccent(press.key().text()) && !(nextEvent instanceof Change)
          ? press.key().text()
          : "";
    }
    List<String> accents =
        layouts.stream().map(layout -> layout.lookUpAccent(combination)).distinct().toList();
    return accents.size() == 1 ? accents.getFirst() : UNKNOWN_ACCENT;
  }

  /**
   * Edits {@code sequence}, which runs from the dead key to {@code press}, and returns whether the
   * accent became a character before that of {@code press}.
   */
  private static boolean applyAccent(String accent, Press press, List<InputlogEvent> sequence) {
    KeyPress key = press.key();
    int lastIndex = sequence.size() - 1;
    boolean isComposed =
        key.insertsCharacter()
            && (key.text().length() > 1 || key.text().charAt(0) > 127 || isAccent(key.text()));
    if (isComposed) {
      return false;
    }
    if (accent.equals(UNKNOWN_ACCENT)) {
      sequence.add(
          lastIndex, new Resolved(new LogEvent.UnknownEvent(LogAnomaly.UNKNOWN_ACCENT, "")));
      return false;
    }
    if (key.kind() == PressKind.BACKSPACE) {
      // Backspace only cancels the accent.
      sequence.set(lastIndex, new Press(copyKey(key, PressKind.COMMAND, "", 0), false, false));
      return false;
    }
    String character = composeCharacter(accent, key.text());
    if (!character.isEmpty()) {
      sequence.set(lastIndex, press.withKey(copyKey(key, key.kind(), character, 0)));
      return false;
    }
    for (int i = 0; i <= lastIndex; i++) {
      if (sequence.get(i) instanceof Press member) {
        KeyPress memberKey = member.key();
        sequence.set(
            i,
            i == 0
                ? new Press(copyKey(memberKey, PressKind.CHARACTER, accent, 0), true, false)
                : member.withKey(copyKey(memberKey, memberKey.kind(), memberKey.text(), 1)));
      }
    }
    return true;
  }

  /** Returns empty if Windows types two characters, as it does for results outside Latin-1. */
  private static String composeCharacter(String accent, String text) {
    if (text.equals(" ")) {
      return accent;
    }
    String markedAccent = accent.equals("'") && text.equalsIgnoreCase("c") ? "¸" : accent;
    String character =
        KeyMap.composeCharacter(text + COMBINING_MARKS.charAt(ACCENTS.indexOf(markedAccent)));
    return character.length() == 1 && (character.charAt(0) <= 0xFF || accent.equals("ˇ"))
        ? character
        : "";
  }

  /** Adds {@code offset} to the position and the text length, where they are known. */
  private static KeyPress copyKey(KeyPress key, PressKind kind, String text, int offset) {
    return new KeyPress(
        kind,
        key.time(),
        key.releaseTime(),
        text,
        key.position() < 0 ? key.position() : key.position() + offset,
        key.textLength() < 0 ? key.textLength() : key.textLength() + offset);
  }
}
