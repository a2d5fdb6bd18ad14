package org.keymix.table.read;

import java.util.Arrays;
import org.keymix.table.Labels;

/** A reusable buffer for the fields of one row, so that reading allocates no strings. */
final class FieldBuffer {
  private char[] chars = new char[256];
  private int[] endOffsets = new int[16];
  private int fieldCount;
  private int lineNumber;

  void resetRow(int lineNumber) {
    this.lineNumber = lineNumber;
    fieldCount = 0;
  }

  void addField(char[] text, int offset, int length) {
    int start = getStartOffset(fieldCount);
    if (start + length > chars.length) {
      chars = Arrays.copyOf(chars, 2 * (start + length));
    }
    if (fieldCount == endOffsets.length) {
      endOffsets = Arrays.copyOf(endOffsets, 2 * fieldCount);
    }
    System.arraycopy(text, offset, chars, start, length);
    endOffsets[fieldCount++] = start + length;
  }

  void addField(String text) {
    addField(text.toCharArray(), 0, text.length());
  }

  int getLineNumber() {
    return lineNumber;
  }

  int getFieldCount() {
    return fieldCount;
  }

  char[] getChars() {
    return chars;
  }

  /**
   * The offset of a field in {@link #chars}. A {@code fieldIndex} past the last field denotes an
   * empty field.
   */
  int getStartOffset(int fieldIndex) {
    return fieldIndex == 0 ? 0 : getEndOffset(fieldIndex - 1);
  }

  int getEndOffset(int fieldIndex) {
    return fieldCount == 0 ? 0 : endOffsets[fieldIndex < fieldCount ? fieldIndex : fieldCount - 1];
  }

  String getField(int fieldIndex) {
    int start = getStartOffset(fieldIndex);
    return new String(chars, start, getEndOffset(fieldIndex) - start);
  }

  boolean equalsField(int fieldIndex, String text) {
    int start = getStartOffset(fieldIndex);
    boolean isEqual = getEndOffset(fieldIndex) - start == text.length();
    for (int i = 0; isEqual && i < text.length(); i++) {
      isEqual = chars[start + i] == text.charAt(i);
    }
    return isEqual;
  }

  long parseDigits(int fieldIndex) {
    int start = getStartOffset(fieldIndex);
    int end = getEndOffset(fieldIndex);
    long value = start < end && end - start <= 15 ? 0 : -1;
    for (int i = start; i < end && value >= 0; i++) {
      value = chars[i] >= '0' && chars[i] <= '9' ? 10 * value + chars[i] - '0' : -1;
    }
    return value;
  }

  /** Whether the trimmed field equals {@code text}, which must not be empty. */
  boolean equalsTrimmedField(int fieldIndex, String text) {
    int start = getStartOffset(fieldIndex);
    return start < getEndOffset(fieldIndex)
        && (chars[start] == text.charAt(0) || Labels.isBlank(chars[start]))
        && Labels.trimWhitespace(getField(fieldIndex)).equals(text);
  }

  /** Whether all fields from {@code fieldIndex} onward contain only whitespace. */
  boolean isBlankFrom(int fieldIndex) {
    for (int i = getStartOffset(fieldIndex), end = getEndOffset(fieldCount); i < end; i++) {
      if (!Labels.isBlank(chars[i])) {
        return false;
      }
    }
    return true;
  }
}
