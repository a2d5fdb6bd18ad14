package org.keymix.table.read;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.keymix.table.Labels;
import org.keymix.table.NumberSyntax;

/** Detects the header among a file's first rows, below any title rows. */
final class HeaderDetector {
  private HeaderDetector() {}

  /**
   * Returns the index of the first row with about as many non-empty fields as the data rows. Above
   * the first numeric row, a row with a name matching {@code isKnownColumn} takes precedence.
   */
  static int findHeaderIndex(List<FieldBuffer> rows, Predicate<String> isKnownColumn) {
    List<Integer> nonEmptyCounts = new ArrayList<>();
    for (FieldBuffer row : rows) {
      nonEmptyCounts.add(countMatchingFields(row, text -> !text.isEmpty()));
    }
    int typicalWidth = computeTypicalWidth(nonEmptyCounts);
    int headerIndex = -1;
    for (int i = 0; i < rows.size(); i++) {
      if (2 * nonEmptyCounts.get(i) <= typicalWidth) {
        continue;
      }
      boolean isDataRow =
          headerIndex >= 0 && countMatchingFields(rows.get(i), NumberSyntax::isNumber) > 0;
      if (!isDataRow && countMatchingFields(rows.get(i), isKnownColumn) > 0) {
        return i;
      }
      if (isDataRow && nonEmptyCounts.get(i) >= typicalWidth) {
        break;
      }
      if (headerIndex < 0
          || (nonEmptyCounts.get(headerIndex) < typicalWidth - 1
              && nonEmptyCounts.get(i) > nonEmptyCounts.get(headerIndex))) {
        headerIndex = i;
      }
    }
    return headerIndex;
  }

  /** The median of the second half of {@code widths}, which excludes title rows. */
  static int computeTypicalWidth(List<Integer> widths) {
    List<Integer> secondHalf = new ArrayList<>(widths.subList(widths.size() / 2, widths.size()));
    secondHalf.sort(null);
    return secondHalf.isEmpty() ? 0 : secondHalf.get(secondHalf.size() / 2);
  }

  /**
   * Whether each row starts with a row number that has no header field, as written by R's
   * write.table.
   */
  static boolean hasUnnamedRowNameColumn(FieldBuffer header, List<FieldBuffer> rows) {
    Set<String> seenRowNames = new HashSet<>();
    boolean hasLastFieldValue = false;
    for (FieldBuffer row : rows) {
      String name = row.getField(0);
      if (row.getFieldCount() != header.getFieldCount() + 1
          || !NumberSyntax.isNumber(name)
          || !seenRowNames.add(name)) {
        return false;
      }
      hasLastFieldValue |= !row.isBlankFrom(header.getFieldCount());
    }
    return hasLastFieldValue;
  }

  static int countMatchingFields(FieldBuffer row, Predicate<String> predicate) {
    int count = 0;
    for (int i = 0; i < row.getFieldCount(); i++) {
      count += predicate.test(Labels.trimWhitespace(row.getField(i))) ? 1 : 0;
    }
    return count;
  }
}
