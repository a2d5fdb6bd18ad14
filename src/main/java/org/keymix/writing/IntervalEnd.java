package org.keymix.writing;

/** Where an interval ends when the next character takes more than one key. */
public enum IntervalEnd {
  /** At the first press of the key sequence: Shift, Caps Lock, AltGr or a dead key. */
  MODIFIER,
  /** At the press of the character key. */
  CHARACTER
}
