package org.keymix.writing.replay;

import java.util.Arrays;

/**
 * Each change to the text, in order, with the caret and the length after it. Both are in UTF-16
 * units within the trial's text, and are estimates where that text is approximate.
 */
public final class EditTrace {
  private double[] times = new double[256];
  private int[] carets = new int[256];
  private int[] lengths = new int[256];
  private int[] lengthChanges = new int[256];
  private int size;

  EditTrace() {}

  void addChange(double time, int caret, int length, int lengthChange) {
    if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size);
      carets = Arrays.copyOf(carets, 2 * size);
      lengths = Arrays.copyOf(lengths, 2 * size);
      lengthChanges = Arrays.copyOf(lengthChanges, 2 * size);
    }
    times[size] = time;
    carets[size] = caret;
    lengths[size] = length;
    lengthChanges[size++] = lengthChange;
  }

  public int getChangeCount() {
    return size;
  }

  /** Returns the time in ms from the session's first action. */
  public double getTime(int index) {
    return times[index];
  }

  public int getCaret(int index) {
    return carets[index];
  }

  public int getLength(int index) {
    return lengths[index];
  }

  /** Returns the number of units inserted, or the negated number deleted. */
  public int getLengthChange(int index) {
    return lengthChanges[index];
  }
}
