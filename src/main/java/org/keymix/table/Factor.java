package org.keymix.table;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.keymix.util.NaturalOrder;

/**
 * A categorical column, stored as codes into an ordered list of levels. Missing labels are empty.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public final class Factor implements Column {
  /** The code of a missing label. */
  public static final int MISSING = -1;

  private final List<String> levels;
  private final int[] codes;

  /** Wraps the codes, which the caller must not change afterwards. */
  public Factor(List<String> levels, int[] codes) {
    this.levels = List.copyOf(levels);
    this.codes = codes;
  }

  /**
   * Returns a factor whose levels are the distinct labels in natural order.
   *
   * @hidden
   */
  public static Factor of(List<String> labels) {
    List<String> levels = new ArrayList<>(new HashSet<>(labels));
    levels.remove("");
    levels.sort(NaturalOrder::compareLabels);
    Map<String, Integer> codesByLevel = new HashMap<>();
    for (String level : levels) {
      codesByLevel.put(level, codesByLevel.size());
    }
    int[] codes = new int[labels.size()];
    int row = 0;
    for (String label : labels) {
      codes[row++] = codesByLevel.getOrDefault(label, MISSING);
    }
    return new Factor(levels, codes);
  }

  /**
   * Returns a factor of {@code rowCount} rows that all have {@code label}.
   *
   * @hidden
   */
  public static Factor createConstant(String label, int rowCount) {
    return label.isEmpty()
        ? of(List.of(label)).select(new int[rowCount])
        : new Factor(List.of(label), new int[rowCount]);
  }

  /**
   * Whether each of {@code keys} has the same label in {@code row} as in the row before it.
   *
   * @hidden
   */
  public static boolean repeatsPreviousRow(List<Factor> keys, int row) {
    for (Factor key : keys) {
      if (key.code(row) != key.code(row - 1)) {
        return false;
      }
    }
    return true;
  }

  /** Concatenates the rows of {@code parts}, and merges their levels in natural order. */
  static Factor concatFactors(List<Factor> parts) {
    Factor levels = of(parts.stream().flatMap(part -> part.levels.stream()).toList());
    int[] codes = new int[parts.stream().mapToInt(Factor::size).sum()];
    int row = 0;
    int offset = 0;
    for (Factor part : parts) {
      for (int code : part.codes) {
        codes[row++] = code == MISSING ? MISSING : levels.codes[offset + code];
      }
      offset += part.levels.size();
    }
    return new Factor(levels.levels, codes);
  }

  /**
   * Applies {@code rename} to each level. Levels with the same new name are merged, and all are
   * sorted in natural order.
   */
  public Factor relabel(UnaryOperator<String> rename) {
    return recode(of(levels.stream().map(rename).toList()));
  }

  /** Maps the level with code i to the label in row i of {@code byLevel}. */
  public Factor recode(Factor byLevel) {
    return byLevel.selectAllowingMissing(codes);
  }

  /**
   * Like {@link #select}, but an index of {@link #MISSING} in {@code rows} yields a missing label.
   */
  Factor selectAllowingMissing(int[] rows) {
    int[] selected = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      selected[i] = rows[i] == MISSING ? MISSING : codes[rows[i]];
    }
    return new Factor(levels, selected);
  }

  /** The levels in order. A level need not occur in any row. */
  public List<String> levels() {
    return levels;
  }

  public int code(int row) {
    return codes[row];
  }

  public String label(int row) {
    return isMissing(row) ? "" : levels.get(codes[row]);
  }

  /** The indices of the rows whose label is in {@code labels}. */
  public BitSet rowsWith(Collection<String> labels) {
    boolean[] levelMask = new boolean[1 + levels.size()];
    for (int code = 0; code < levels.size(); code++) {
      levelMask[1 + code] = labels.contains(levels.get(code));
    }
    return findRowsByMask(levelMask);
  }

  @Override
  public BitSet missing() {
    boolean[] levelMask = new boolean[1 + levels.size()];
    levelMask[0] = true;
    return findRowsByMask(levelMask);
  }

  private BitSet findRowsByMask(boolean[] levelMask) {
    BitSet rows = new BitSet(codes.length);
    for (int row = 0; row < codes.length; row++) {
      if (levelMask[codes[row] - MISSING]) {
        rows.set(row);
      }
    }
    return rows;
  }

  /** The row count of each level. */
  public int[] counts() {
    int[] counts = new int[levels.size()];
    for (int code : codes) {
      if (code != MISSING) {
        counts[code]++;
      }
    }
    return counts;
  }

  /** The row count of each level within {@code rows}. */
  public int[] counts(BitSet rows) {
    int[] counts = new int[levels.size()];
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      if (codes[row] != MISSING) {
        counts[codes[row]]++;
      }
    }
    return counts;
  }

  @Override
  public int size() {
    return codes.length;
  }

  @Override
  public boolean isMissing(int row) {
    return codes[row] == MISSING;
  }

  @Override
  public Factor select(int[] rows) {
    return selectAllowingMissing(rows);
  }
}
