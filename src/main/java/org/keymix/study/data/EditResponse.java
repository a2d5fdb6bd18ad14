package org.keymix.study.data;

import java.util.Arrays;
import org.keymix.model.Preset;
import org.keymix.model.formula.Formula;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/** Makes {@code edit ~ ...} a binomial model in which each transition is one trial. */
final class EditResponse {
  private static final String TRIALS_COLUMN = "one_transition";

  private EditResponse() {}

  static boolean isSelected(Settings settings) {
    return Preset.named(settings.get(Option.MODEL)) == Preset.BINOMIAL
        && settings.get(Option.FORMULA).stream()
            .anyMatch(text -> Formula.parseFormula(text).target().equals(ColumnNames.EDIT));
  }

  static Settings addTrials(Settings settings) {
    return isSelected(settings)
        ? settings.with(
            Option.FORMULA,
            settings.get(Option.FORMULA).stream()
                .map(text ->
                    text.replaceFirst(
                        "^\\s*`?edit`?\\s*~", "edit | trials(" + TRIALS_COLUMN + ") ~"))
                .toList())
        : settings;
  }

  /** Recodes the edit column as 0 and 1, and adds the column of trials. */
  static Table convertToCounts(Table table) {
    if (!table.has(ColumnNames.EDIT) || !(table.column(ColumnNames.EDIT) instanceof Factor edit)) {
      return table;
    }
    double[] counts = new double[table.rows()];
    Arrays.setAll(
        counts,
        row -> edit.isMissing(row) ? Double.NaN : edit.label(row).equals(ColumnNames.TRUE) ? 1 : 0);
    double[] trials = new double[table.rows()];
    Arrays.fill(trials, 1);
    return table.with(ColumnNames.EDIT, Numeric.of(counts)).with(TRIALS_COLUMN, Numeric.of(trials));
  }
}
