package org.keymix.study.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.run.InputException;
import org.keymix.study.Analysis;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.table.Labels;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;
import org.keymix.writing.corpus.TransitionTableBuilder;

/**
 * The unreduced rows of one task type, with the settings that apply to them.
 *
 * @param kind durations, a copy task, or user-supplied counts
 * @param sourceName the name of the input in messages
 * @param excludedCounts intervals excluded before the table was built, by reason and participant
 * @param componentTitles the titles that --component accepts; empty except for a copy task
 */
public record TaskData(
    Analysis.Kind kind,
    String sourceName,
    Table table,
    Map<String, Map<String, Integer>> excludedCounts,
    Settings settings,
    List<String> notes,
    List<String> componentTitles) {

  /** Returns the column that is crossed with the --by factors. The table may lack it. */
  public String getLocationColumn() {
    return kind == Analysis.Kind.COPY_TASK ? ColumnNames.COMPONENT : ColumnNames.LOCATION;
  }

  /** Returns the --by factors, without location or component. */
  public List<String> getConditionFactors() {
    return settings.get(Option.BY).stream()
        .filter(name -> !Labels.toNameKey(name).equals(getLocationColumn()))
        .toList();
  }

  /** Returns {@link #getConditionFactors} for counts and texts, which are not split by edit. */
  public List<String> getFactorsWithoutEdit() {
    return getConditionFactors().stream().filter(name -> !name.equals(ColumnNames.EDIT)).toList();
  }

  /** Returns the factors whose crossing defines the cells. */
  public List<String> getCellFactors() {
    return table.has(getLocationColumn())
        ? ListTransforms.appendElement(getConditionFactors(), getLocationColumn())
        : getConditionFactors();
  }

  /** Returns the columns that models use: participant, factors, formula variables and iki. */
  List<String> getModelledColumns() {
    List<String> names = new ArrayList<>(List.of(ColumnNames.PARTICIPANT));
    names.addAll(getCellFactors());
    names.addAll(
        Model.listReferencedColumns(settings.get(Option.FORMULA), settings.get(Option.COVARIATE)));
    if (!Preset.named(settings.get(Option.MODEL)).isCount()) {
      names.removeIf(ColumnNames.IKI::equals);
      names.add(ColumnNames.IKI);
    }
    return names.stream().distinct().filter(table::has).toList();
  }

  /**
   * Returns the columns that identify a row in output: keymix's join keys and the modelled columns.
   * Any other may identify a writer or contain typed text, and zipf and word_length together
   * identify a word.
   */
  public List<String> getIdentifierColumns() {
    return Stream.concat(
            Stream.of(
                ColumnNames.PARTICIPANT,
                ColumnNames.SESSION,
                TransitionTableBuilder.LOG_COLUMN_PREFIX + ColumnNames.SESSION,
                ColumnNames.PLACE_IN_SESSION),
            getModelledColumns().stream()
                .filter(name -> !List.of(ColumnNames.ZIPF, ColumnNames.WORD_LENGTH).contains(name)))
        .filter(table::has)
        .distinct()
        .toList();
  }

  public InputException createError(String message) {
    return new InputException(sourceName + ": " + message);
  }
}
