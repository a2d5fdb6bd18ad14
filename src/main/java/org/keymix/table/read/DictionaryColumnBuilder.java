package org.keymix.table.read;

import java.util.Arrays;
import org.keymix.table.Labels;

/**
 * Dictionary-encodes a text column during reading: each row is a code into a pool of distinct
 * entries.
 */
final class DictionaryColumnBuilder {
  /**
   * Above this entry count values rarely repeat, so new entries are not added to the hash index.
   */
  static final int MAX_INDEXED_ENTRY_COUNT = 1 << 16;

  private final StringBuilder pool = new StringBuilder();
  private int[] endOffsets = new int[16];
  private int entryCount;
  private int[] slots = new int[64];
  private int[] hashes = new int[64];
  // Copies of the indexed entries, which compare faster as char arrays.
  private char[][] indexedEntries = new char[16][];
  private int[] codes = new int[64];
  private int rowCount;

  void addValue(char[] text, int start, int end) {
    if (rowCount == codes.length) {
      codes = Arrays.copyOf(codes, rowCount + rowCount / 2);
    }
    codes[rowCount++] = findOrAddEntry(text, start, end);
  }

  private int findOrAddEntry(char[] text, int start, int end) {
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = (hash + text[i]) * 0x9E3779B1;
    }
    hash ^= hash >>> 15;
    int mask = slots.length - 1;
    int slot = hash & mask;
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      if (hashes[slot] == hash && matchesEntry(indexedEntries[slots[slot] - 1], text, start, end)) {
        return slots[slot] - 1;
      }
    }
    return addEntry(text, start, end, hash, slot);
  }

  private int addEntry(char[] text, int start, int end, int hash, int slot) {
    if (entryCount == endOffsets.length) {
      endOffsets = Arrays.copyOf(endOffsets, entryCount + entryCount / 2);
    }
    endOffsets[entryCount++] = pool.append(text, start, end - start).length();
    if (entryCount <= MAX_INDEXED_ENTRY_COUNT) {
      if (entryCount > indexedEntries.length) {
        indexedEntries = Arrays.copyOf(indexedEntries, 2 * indexedEntries.length);
      }
      indexedEntries[entryCount - 1] = Arrays.copyOfRange(text, start, end);
      slots[slot] = entryCount;
      hashes[slot] = hash;
      if (2 * entryCount > slots.length) {
        growIndex();
      }
    }
    return entryCount - 1;
  }

  private static boolean matchesEntry(char[] entry, char[] text, int start, int end) {
    if (entry.length != end - start) {
      return false;
    }
    for (int i = 0; i < entry.length; i++) {
      if (entry[i] != text[start + i]) {
        return false;
      }
    }
    return true;
  }

  private void growIndex() {
    int[] oldSlots = slots;
    int[] oldHashes = hashes;
    slots = new int[2 * oldSlots.length];
    hashes = new int[slots.length];
    for (int oldSlot = 0; oldSlot < oldSlots.length; oldSlot++) {
      if (oldSlots[oldSlot] != 0) {
        int slot = oldHashes[oldSlot] & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = oldSlots[oldSlot];
        hashes[slot] = oldHashes[oldSlot];
      }
    }
  }

  private int getStartOffset(int entry) {
    return entry == 0 ? 0 : endOffsets[entry - 1];
  }

  /** The number of entries, which are ordered by first occurrence. */
  int getEntryCount() {
    return entryCount;
  }

  /** The unmodified text of {@code entry}. */
  String getRawText(int entry) {
    return pool.substring(getStartOffset(entry), endOffsets[entry]);
  }

  /** The text of {@code entry} without surrounding whitespace and quotes. */
  String getTrimmedText(int entry) {
    return Labels.stripQuotes(Labels.trimWhitespace(getRawText(entry)));
  }

  /** The entry code of each row. The caller must not modify the array. */
  int[] getCodes() {
    if (codes.length != rowCount) {
      codes = Arrays.copyOf(codes, rowCount);
    }
    return codes;
  }

  /** Removes the last row. No value may be added afterwards. */
  void removeLastRow() {
    rowCount--;
    if (findFirstRow(codes[rowCount]) == rowCount) {
      entryCount--;
    }
  }

  int findFirstRow(int entry) {
    int row = 0;
    while (codes[row] != entry) {
      row++;
    }
    return row;
  }
}
