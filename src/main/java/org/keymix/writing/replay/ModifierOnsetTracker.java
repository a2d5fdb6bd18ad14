package org.keymix.writing.replay;

import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.writing.IntervalEnd;

/** Tracks the first press of a key sequence: a Shift that is still held, or a dead key. */
final class ModifierOnsetTracker {
  private final boolean enabled;
  private double latchOnset = Double.NaN;
  private double holdOnset = Double.NaN;
  // Release time of the modifiers held since holdOnset; infinite if the log does not record it.
  private double holdRelease;

  ModifierOnsetTracker(IntervalEnd intervalEnd) {
    enabled = intervalEnd == IntervalEnd.MODIFIER;
  }

  void addModifier(KeyPress press) {
    if (press.kind() == PressKind.LATCH) {
      if (Double.isNaN(latchOnset)) {
        latchOnset = isHeldAt(press.time()) ? holdOnset : press.time();
      }
      return;
    }
    double releaseTime =
        press.releaseTime() > press.time() ? press.releaseTime() : Double.POSITIVE_INFINITY;
    if (isHeldAt(press.time())) {
      // Of the auto-repeats of a held key, only the last has a release time.
      holdRelease =
          holdRelease == Double.POSITIVE_INFINITY
              ? releaseTime
              : Math.max(holdRelease, releaseTime);
    } else {
      holdOnset = press.time();
      holdRelease = releaseTime;
    }
  }

  /** Returns the onset of the key sequence that ends with {@code key}, and resets the tracker. */
  double consumeOnset(KeyPress key) {
    double onset = key.time();
    if (enabled && !Double.isNaN(latchOnset)) {
      onset = latchOnset;
    } else if (enabled && !Double.isNaN(holdOnset) && (isHeldAt(onset) || isCapital(key))) {
      // With sticky keys and on touch screens, a released Shift still produces a capital.
      onset = holdOnset;
    }
    resetOnsets();
    return onset;
  }

  void resetOnsets() {
    latchOnset = Double.NaN;
    holdOnset = Double.NaN;
  }

  private boolean isHeldAt(double time) {
    return !Double.isNaN(holdOnset) && holdRelease >= time;
  }

  private static boolean isCapital(KeyPress key) {
    return key.insertsCharacter() && Character.isUpperCase(key.text().codePointAt(0));
  }
}
