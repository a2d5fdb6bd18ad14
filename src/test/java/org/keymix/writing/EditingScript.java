package org.keymix.writing;

import java.util.ArrayList;
import java.util.List;

/** A writing session with its true text, from which the tests write a log in any format. */
public final class EditingScript {
  public enum EditingOperation {
    TYPE,
    SHIFT,
    BACKSPACE,
    DELETE,
    LEFT,
    CLICK,
    PASTE,
    /** Types over a selection. */
    OVERWRITE,
    /** Cuts a selection. */
    CUT,
    /** Presses Backspace on a selection. */
    DELETE_SELECTION,
    /** Pastes over a selection. */
    PASTE_OVER
  }

  /**
   * A step, with the text and caret before it. A selection extends from {@code caret} to {@code
   * end}.
   */
  public record EditingStep(
      EditingOperation operation, long time, String typed, String text, int caret, int end) {
    public String getTextBeforeCaret() {
      return text.substring(0, caret);
    }

    boolean replacesRange() {
      return operation.compareTo(EditingOperation.PASTE) >= 0;
    }

    boolean changesText() {
      return operation != EditingOperation.SHIFT
          && operation != EditingOperation.LEFT
          && operation != EditingOperation.CLICK;
    }
  }

  public final List<EditingStep> steps = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private int caret;
  private long time = 900;
  private long intervalMs = 100;

  /** Types {@code keys}, in which [b] is Backspace. */
  public static EditingScript of(String keys) {
    return new EditingScript().typeKeys(keys);
  }

  public String getText() {
    return text.toString();
  }

  public int getCaret() {
    return caret;
  }

  /** Sets the interval between subsequent steps to {@code ms}. */
  public EditingScript setInterval(long ms) {
    intervalMs = ms;
    return this;
  }

  public EditingScript typeKeys(String keys) {
    for (char c : keys.replace("[b]", "\b").toCharArray()) {
      if (c == '\b') {
        addStep(EditingOperation.BACKSPACE, "", caret);
        text.deleteCharAt(--caret);
      } else {
        addStep(EditingOperation.TYPE, "" + c, caret);
        text.insert(caret++, c);
      }
    }
    return this;
  }

  public EditingScript pressShift() {
    return addStep(EditingOperation.SHIFT, "", caret);
  }

  public EditingScript pressDelete() {
    addStep(EditingOperation.DELETE, "", caret);
    text.deleteCharAt(caret);
    return this;
  }

  public EditingScript pressLeft() {
    addStep(EditingOperation.LEFT, "", caret);
    caret--;
    return this;
  }

  public EditingScript clickAt(int position) {
    addStep(EditingOperation.CLICK, "", caret);
    caret = position;
    return this;
  }

  public EditingScript pasteText(String pasted) {
    addStep(EditingOperation.PASTE, pasted, caret);
    text.insert(caret, pasted);
    caret += pasted.length();
    return this;
  }

  public EditingScript overwriteRange(int start, int end, char c) {
    return replaceSelection(EditingOperation.OVERWRITE, start, end, "" + c);
  }

  /** Selects [{@code start}, {@code end}) with the mouse, and replaces it by {@code newText}. */
  public EditingScript replaceSelection(
      EditingOperation operation, int start, int end, String newText) {
    clickAt(start).addStep(operation, newText, end);
    text.replace(start, end, newText);
    caret += newText.length();
    return this;
  }

  private EditingScript addStep(EditingOperation operation, String typed, int end) {
    time += intervalMs;
    steps.add(new EditingStep(operation, time, typed, getText(), caret, end));
    return this;
  }
}
