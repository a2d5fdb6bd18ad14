package org.keymix.study.data;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.keymix.io.FileError;
import org.keymix.io.InputFile;
import org.keymix.model.Preset;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.table.Labels;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;
import org.keymix.table.read.RequiredColumns;
import org.keymix.table.read.RowCursor;
import org.keymix.util.ListTransforms;
import org.keymix.writing.corpus.DesignJoin;

/** Reads a study's tables into one table for the compositions and one for the copy task. */
final class StudyTableReader {
  private final Settings settings;
  private final List<String> notes;
  private final List<FileError> skipped;

  /** Reading appends to {@code notes} and {@code skipped}. */
  StudyTableReader(Settings settings, List<String> notes, List<FileError> skipped) {
    this.settings = settings;
    this.notes = notes;
    this.skipped = skipped;
  }

  List<Table> readTables(List<InputFile> sources) {
    List<InputFile> copyTaskSources =
        sources.size() < 2 ? List.of() : sources.stream().filter(this::hasComponentColumn).toList();
    List<InputFile> compositionSources =
        sources.stream().filter(source -> !copyTaskSources.contains(source)).toList();
    boolean hasBothTasks = !copyTaskSources.isEmpty() && !compositionSources.isEmpty();
    List<Table> tables = new ArrayList<>();
    if (!compositionSources.isEmpty()) {
      tables.add(
          readTable(
              compositionSources,
              getRequiredColumns(
                  settings, hasBothTasks ? List.of(ColumnNames.COMPONENT) : List.of())));
    }
    if (!copyTaskSources.isEmpty()) {
      tables.add(
          readTable(
              copyTaskSources,
              hasBothTasks
                  ? getRequiredCopyTaskColumns()
                  : getRequiredColumns(settings, List.of())));
    }
    return tables;
  }

  private Table readTable(List<InputFile> sources, RequiredColumns requiredColumns) {
    Dataset data;
    try {
      data = Dataset.readTables(sources, requiredColumns);
    } catch (InputException readError) {
      if (requiredColumns.requiresIntervals()
          && Preset.named(settings.get(Option.MODEL)).isCount()) {
        throw new InputException(
            readError.getMessage()
                + " If the table contains counts, name them in a formula, as in --formula 'edits | trials(total) ~ language + (1 | participant)'.",
            readError,
            readError.getFileName());
      }
      if (sources.size() == 1) {
        throw readError;
      }
      data = Dataset.readTables(filterReadableSources(sources, requiredColumns), requiredColumns);
    }
    notes.addAll(data.notes());
    Path design = settings.find(Option.DESIGN).orElse(null);
    return design == null
        ? data.table()
        : DesignJoin.joinDesign(
            data.table(),
            settings.resolveFile(design),
            ColumnRequirements.getRequiredLogColumns(settings),
            notes);
  }

  /** Reports all unreadable files in one error, or skips them with --skip-unreadable. */
  private List<InputFile> filterReadableSources(
      List<InputFile> sources, RequiredColumns requiredColumns) {
    List<InputFile> readable = new ArrayList<>();
    List<FileError> errors = new ArrayList<>();
    for (InputFile source : sources) {
      try {
        Dataset.readTables(List.of(source), requiredColumns);
        readable.add(source);
      } catch (InputException e) {
        errors.add(FileError.of(source, e));
      }
    }
    if (!errors.isEmpty() && (readable.isEmpty() || !settings.get(Option.SKIP_UNREADABLE))) {
      throw FileError.combineErrors(
          errors,
          readable.isEmpty() ? "" : "\nTo continue with the other tables, add --skip-unreadable.");
    }
    skipped.addAll(errors);
    return readable;
  }

  /** Returns the required columns, without the design table's factors and {@code excludedRoles}. */
  private static RequiredColumns getRequiredColumns(Settings settings, List<String> excludedRoles) {
    RequiredColumns studyColumns = ColumnRequirements.getRequiredColumns(settings);
    Map<String, String> roles = new HashMap<>(studyColumns.columnOverrides());
    excludedRoles.forEach(roles::remove);
    List<String> factors = new ArrayList<>(studyColumns.factors());
    settings
        .find(Option.DESIGN)
        .map(file -> DesignJoin.readColumnKeys(settings.resolveFile(file)))
        .ifPresent(keys -> factors.removeIf(name -> keys.contains(Labels.toNameKey(name))));
    return new RequiredColumns(
        roles, factors, studyColumns.variables(), studyColumns.requiresIntervals());
  }

  /** A copy task need not have the compositions' factors. */
  private RequiredColumns getRequiredCopyTaskColumns() {
    RequiredColumns studyColumns =
        getRequiredColumns(
            settings.resolveForCopyTask(), List.of(ColumnNames.LOCATION, ColumnNames.EDIT));
    return new RequiredColumns(
        studyColumns.columnOverrides(),
        settings.getCopyTaskOverrides().get(Option.BY).stream()
            .filter(studyColumns.factors()::contains)
            .toList(),
        ListTransforms.concatLists(studyColumns.factors(), studyColumns.variables()),
        studyColumns.requiresIntervals());
  }

  private boolean hasComponentColumn(InputFile source) {
    try (RowCursor rows = RowCursor.openTable(source)) {
      return rows.findColumn(
              ColumnRequirements.parseColumnRoles(settings)
                  .getOrDefault(ColumnNames.COMPONENT, ColumnNames.COMPONENT))
          >= 0;
    } catch (InputException ignored) {
      return false; // The error is reported when the table is read.
    }
  }
}
