package org.keymix.table.read;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.keymix.table.Labels;

/**
 * The columns that an analysis requires. They are matched ignoring case and whitespace, and renamed
 * to the names given here.
 *
 * @param columnOverrides the {@code --column} options, from role to column name
 * @param factors required columns, parsed as labels even if numeric
 * @param variables optional columns, parsed as valid numbers or else as labels
 * @param requiresIntervals whether {@code iki} is required; false for count models
 */
public record RequiredColumns(
    Map<String, String> columnOverrides,
    List<String> factors,
    List<String> variables,
    boolean requiresIntervals) {
  boolean isKnownColumn(String name) {
    String key = Labels.toNameKey(name);
    return ColumnRole.isRecognisedName(name)
        || List.of(columnOverrides.values(), factors, variables).stream()
            .anyMatch(
                names -> names.stream().anyMatch(other -> Labels.toNameKey(other).equals(key)));
  }

  /** Whether {@code name} is one of the factors or variables. */
  public boolean isRequested(String name) {
    String key = Labels.toNameKey(name);
    return Stream.concat(factors.stream(), variables.stream())
        .anyMatch(other -> Labels.toNameKey(other).equals(key));
  }
}
