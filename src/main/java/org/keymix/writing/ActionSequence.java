package org.keymix.writing;

import java.util.Arrays;
import java.util.List;

/** The timed sequence of a writer's actions in the writing window. It stores no text. */
public final class ActionSequence {
  /** The effect of an action. */
  public enum ActionKind {
    /** A key produced a character. */
    TYPE,
    DELETE,
    /** Text was pasted, cut, overwritten or restored. */
    REPLACE,
    /** A click or a key moved the caret. */
    MOVE,
    /** A key that changes nothing, such as Escape. */
    COMMAND,
    /** The focus left the writing window, the log has a gap, or a trial ended. */
    BREAK
  }

  private ActionKind[] kinds = new ActionKind[256];
  private double[] onsets = new double[256];
  private int[] addedCounts = new int[256];
  private int[] removedCounts = new int[256];
  private int size;
  private List<Revision> revisions = List.of();

  public ActionSequence() {}

  public int getActionCount() {
    return size;
  }

  public ActionKind getKind(int index) {
    return kinds[index];
  }

  /**
   * Returns the time of the action's key press, in ms from the session's first action. A break
   * without a timestamp has the time of the preceding action.
   */
  public double getTime(int index) {
    return onsets[index];
  }

  /** Returns the number of characters that the action added; 0 if the log does not record it. */
  public int getAddedCount(int index) {
    return addedCounts[index];
  }

  /** Returns the number of characters that the action removed; 0 if the log does not record it. */
  public int getRemovedCount(int index) {
    return removedCounts[index];
  }

  public void addAction(ActionKind kind, double time) {
    if (size == kinds.length) {
      resizeArrays(2 * size);
    }
    kinds[size] = kind;
    onsets[size] = !Double.isNaN(time) ? time : size == 0 ? 0 : onsets[size - 1];
    size++;
  }

  /** Attributes added and removed characters to the last action, if there is one. */
  public void recordTextChange(int addedCount, int removedCount) {
    if (size > 0) {
      addedCounts[size - 1] += addedCount;
      removedCounts[size - 1] += removedCount;
    }
  }

  /** Returns the revisions that the actions form, in order. */
  public List<Revision> getRevisions() {
    return revisions;
  }

  public void setRevisions(List<Revision> revisions) {
    this.revisions = revisions;
  }

  public void trimToSize() {
    resizeArrays(size);
  }

  private void resizeArrays(int capacity) {
    kinds = Arrays.copyOf(kinds, capacity);
    onsets = Arrays.copyOf(onsets, capacity);
    addedCounts = Arrays.copyOf(addedCounts, capacity);
    removedCounts = Arrays.copyOf(removedCounts, capacity);
  }
}
