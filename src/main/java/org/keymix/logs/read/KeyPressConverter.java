package org.keymix.logs.read;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.keymix.logs.KeyMap;
import org.keymix.logs.KeyMap.Keystroke;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.LogLimits;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;

/** Converts the rows of a key table to press events. */
final class KeyPressConverter {
  private final Factor keys;
  private final Numeric times;
  private final double msPerTimeUnit;
  private final @Nullable Numeric releaseTimes;
  private final @Nullable Numeric positions;
  // Some loggers record letters in lower case only, so case must be inferred from Shift.
  private final boolean caseless;
  private final boolean hasPhysicalKeyNames;
  private final boolean hasExplicitSpaces;
  private final Map<String, Keystroke> keystrokeCache = new HashMap<>();

  KeyPressConverter(
      Factor keys,
      Numeric times,
      double msPerTimeUnit,
      @Nullable Numeric releaseTimes,
      @Nullable Numeric positions) {
    this.keys = keys;
    this.times = times;
    this.msPerTimeUnit = msPerTimeUnit;
    this.releaseTimes = releaseTimes;
    this.positions = positions;
    caseless =
        keys.levels().stream()
            .noneMatch(k -> k.length() == 1 && Character.isUpperCase(k.charAt(0)));
    List<String> texts = keys.levels().stream().map(name -> KeyMap.lookUpKey(name).text()).toList();
    hasPhysicalKeyNames =
        caseless
            && texts.stream()
                .noneMatch(text -> !text.isEmpty() && KeyMap.US_SHIFTED.contains(text));
    hasExplicitSpaces = texts.contains(" ");
  }

  /**
   * Whether positions are recorded after the key, in which case Backspace has a lower position than
   * the preceding character.
   */
  boolean arePositionsAfterKey(List<List<Integer>> trialRows) {
    double votes = 0;
    for (List<Integer> rows : trialRows) {
      for (int i = 1; positions != null && i < rows.size(); i++) {
        double positionDelta = positions.get(rows.get(i)) - positions.get(rows.get(i - 1));
        if (Math.abs(positionDelta) == 1
            && getKeystroke(rows.get(i)).kind() == PressKind.BACKSPACE
            && getKeystroke(rows.get(i - 1)).kind() == PressKind.CHARACTER) {
          votes -= positionDelta;
        }
      }
    }
    return votes > 0;
  }

  /**
   * Appends one trial to {@code events}; {@code afterKeyFactor} is 1 if positions are recorded
   * after the key, otherwise 0.
   */
  void appendTrialEvents(List<Integer> rows, int afterKeyFactor, List<LogEvent> events) {
    ModifierState shift = new ModifierState();
    ModifierState control = new ModifierState();
    int positionBase = LogEvent.UNKNOWN;
    for (int row : rows) {
      double time = times.get(row) * msPerTimeUnit;
      double releaseTime =
          releaseTimes == null ? Double.NaN : releaseTimes.get(row) * msPerTimeUnit;
      String name = getKeyName(row);
      if (!KeyMap.isKnownKey(name)) {
        LogLimits.addEvent(events, KeyMap.createUnknownKeyEvent(name));
        continue;
      }
      Keystroke key =
          control.isActiveAt(time) ? KeyMap.lookUpKeyWithControl(name) : getKeystroke(row);
      PressKind kind = key.kind();
      String text =
          caseless && shift.isActiveAt(time) ? key.text().toUpperCase(Locale.ROOT) : key.text();
      if (hasPhysicalKeyNames && shift.isActiveAt(time)) {
        text = KeyMap.applyUsShift(text);
      }
      int position = LogEvent.UNKNOWN;
      if (positions != null && positions.get(row) >= 0) {
        int lengthDelta = kind == PressKind.BACKSPACE ? -1 : text.length();
        position =
            Math.max(
                0,
                (int) Math.min(positions.get(row), LogLimits.MAX_POSITION)
                    - afterKeyFactor * lengthDelta);
        // A first character at position 1 indicates one-based positions.
        positionBase =
            positionBase < 0 && kind == PressKind.CHARACTER
                ? (position == 1 ? 1 : 0)
                : positionBase;
        position -= Math.min(position, Math.max(positionBase, 0));
        if (shift.isActiveAt(time)
            && (kind == PressKind.LEFT || kind == PressKind.RIGHT || kind == PressKind.JUMP)) {
          kind =
              PressKind
                  .EDIT; // The next key may replace a selection, which the table does not record.
        }
      }
      LogLimits.addEvent(
          events, new KeyPress(kind, time, releaseTime, text, position, LogEvent.UNKNOWN));
      if (kind != PressKind.MODIFIER) {
        shift.releaseIfOneShot();
        control.releaseIfOneShot();
      } else if (getKeystroke(row).isShortcutModifier()) {
        control.recordPress(releaseTime);
      } else if (Labels.toNameKey(name).contains("shift")) {
        shift.recordPress(releaseTime);
      }
    }
  }

  /** A modifier that is active until its release time or, if that is NaN, for one key. */
  private static final class ModifierState {
    private double activeUntil = Double.NEGATIVE_INFINITY;

    void recordPress(double releaseTime) {
      activeUntil = releaseTime;
    }

    boolean isActiveAt(double time) {
      return Double.isNaN(activeUntil) || time <= activeUntil;
    }

    void releaseIfOneShot() {
      activeUntil = Double.isNaN(activeUntil) ? Double.NEGATIVE_INFINITY : activeUntil;
    }
  }

  /**
   * Returns the key name in {@code row}. An empty name is a space trimmed by a spreadsheet or R,
   * unless the table has explicit spaces.
   */
  private String getKeyName(int row) {
    String name = keys.label(row);
    if (name.length() == 1 || name.equals("\r\n")) {
      return name.substring(name.length() - 1);
    }
    String label = LogFieldParser.parseLabel(name);
    return label.isEmpty() && !hasExplicitSpaces ? " " : label;
  }

  Keystroke getKeystroke(int row) {
    return keystrokeCache.computeIfAbsent(getKeyName(row), KeyMap::lookUpKey);
  }
}
