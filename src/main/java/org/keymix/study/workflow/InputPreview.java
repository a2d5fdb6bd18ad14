package org.keymix.study.workflow;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.model.Cell;
import org.keymix.run.Monitor;
import org.keymix.study.Analysis;
import org.keymix.study.Option;
import org.keymix.study.Provenance;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;
import org.keymix.study.data.DataWarnings;
import org.keymix.study.data.FactorCrossing;
import org.keymix.study.data.InputReader;
import org.keymix.study.data.LevelOrdering;
import org.keymix.study.data.LogSettings;
import org.keymix.study.data.StudyInputs;
import org.keymix.study.data.TaskData;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;
import org.keymix.writing.LogOptions;
import org.keymix.writing.TextDetail;
import org.keymix.writing.corpus.CorpusReader;
import org.keymix.writing.corpus.TransitionTableBuilder;

/**
 * A summary of the inputs before data reduction. Its examples contain typed text, so it may be
 * displayed but must not be written to a file.
 *
 * @param tasks the compositions, then the copy task; one of them may be absent
 * @param logs the participant and session of each log
 */
public record InputPreview(List<TaskPreview> tasks, List<Provenance.Log> logs, List<String> notes) {
  private static final String CONTEXT_COLUMN = "context";
  private static final int MAX_LISTED_LEVELS = 50;

  /**
   * The intervals of one task type.
   *
   * @param participantCount zero without a participant column
   * @param locations the locations, or the components of a copy task
   * @param columns the columns that may be factors, covariates or outcomes
   * @param componentTitles the titles that --component accepts
   */
  public record TaskPreview(
      boolean copyTask,
      int rowCount,
      int participantCount,
      List<LevelPreview> locations,
      List<ColumnPreview> columns,
      List<String> componentTitles) {}

  /**
   * A column without a role.
   *
   * @param derived whether keymix computed it for each interval
   * @param withinParticipants whether any participant has more than one of its values
   * @param levels empty if the column is derived or has too many values to list
   */
  public record ColumnPreview(
      String name,
      boolean numeric,
      boolean derived,
      boolean withinParticipants,
      int missingRowCount,
      List<LevelPreview> levels) {}

  /** The sample size of a level. Only locations of rows with a context column have examples. */
  public record LevelPreview(
      String name, int rowCount, int participantCount, List<TransitionExample> examples) {}

  /** One transition, with its context in the format of the transitions file. */
  public record TransitionExample(String context, String ikiMs) {}

  /**
   * Reads the inputs as an analysis does, but skips unreadable files.
   *
   * @param layoutListener receives the layout, even if this method then throws
   */
  public static InputPreview of(
      Settings requestedSettings, Monitor monitor, Consumer<InputLayout> layoutListener) {
    Settings settings = requestedSettings.with(Option.SKIP_UNREADABLE, true);
    InputReader reader = new InputReader(settings, RunMode.FIT, settings.createWorkers(), monitor);
    AtomicReference<InputLayout> layout = new AtomicReference<>(InputLayout.EMPTY);
    StudyInputs inputs;
    try {
      inputs = reader.readContent(logReader -> layout.set(InputLayout.of(logReader, settings)));
    } finally {
      layoutListener.accept(
          Objects.requireNonNull(layout.get()).withUnreadableFiles(reader.getSkippedFiles()));
    }
    List<String> notes = new ArrayList<>(inputs.notes());
    inputs.tasks().forEach(task -> notes.addAll(task.notes()));
    List<Provenance.Log> logs = inputs.provenance().logs();
    InputLayout finalLayout = Objects.requireNonNull(layout.get());
    return new InputPreview(
        inputs.tasks().stream().map(task -> previewTask(task, logs, finalLayout, monitor)).toList(),
        logs,
        notes);
  }

  private static TaskPreview previewTask(
      TaskData task, List<Provenance.Log> logs, InputLayout layout, Monitor monitor) {
    // Drop unused levels: compositions also carry the participants and sessions of the copy task.
    Table table =
        LevelOrdering.selectRowsAndDropLevels(
            task.table(), IntStream.range(0, task.table().rows()).toArray());
    List<String> roleColumns =
        List.of(
            ColumnNames.PARTICIPANT,
            ColumnNames.IKI,
            ColumnNames.LOCATION,
            ColumnNames.EDIT,
            ColumnNames.SOURCE,
            ColumnNames.LINE,
            task.getLocationColumn());
    List<String> candidateFactors = DataWarnings.findCandidateFactors(table, roleColumns);
    List<ColumnPreview> columns = new ArrayList<>();
    for (String name : table.without(roleColumns.toArray(String[]::new)).names()) {
      monitor.check();
      boolean isNumeric = table.column(name) instanceof Numeric;
      boolean isTableColumn =
          logs.isEmpty() && layout.tables().hasColumn(name) && !Dataset.isTypedText(name);
      if (isTableColumn || layout.design().hasColumn(name) || candidateFactors.contains(name)) {
        columns.add(previewColumn(table, name));
      } else if (isNumeric && !name.startsWith(".")) {
        int missingRowCount = table.numeric(name).missing().cardinality();
        columns.add(new ColumnPreview(name, true, true, true, missingRowCount, List.of()));
      }
    }
    return new TaskPreview(
        task.kind() == Analysis.Kind.COPY_TASK,
        table.rows(),
        table.has(ColumnNames.PARTICIPANT)
            ? table.labels(ColumnNames.PARTICIPANT).levels().size()
            : 0,
        table.has(task.getLocationColumn())
            ? previewLevels(
                table, task.getLocationColumn(), readRowsWithContext(task, logs, monitor))
            : List.of(),
        columns,
        task.componentTitles());
  }

  private static ColumnPreview previewColumn(Table table, String name) {
    Factor labels = table.labels(name);
    int[] completeRows =
        IntStream.range(0, table.rows()).filter(row -> !labels.isMissing(row)).toArray();
    Table columns = Table.EMPTY.with(name, labels);
    if (table.has(ColumnNames.PARTICIPANT)) {
      columns = columns.with(ColumnNames.PARTICIPANT, table.column(ColumnNames.PARTICIPANT));
    }
    Table complete = columns.select(completeRows);
    return new ColumnPreview(
        name,
        table.column(name) instanceof Numeric,
        /* derived= */ false,
        !FactorCrossing.findWithinParticipantFactors(complete, List.of(name)).isEmpty(),
        table.rows() - completeRows.length,
        labels.levels().size() > MAX_LISTED_LEVELS
            ? List.of()
            : previewLevels(complete, name, Table.EMPTY));
  }

  private static List<LevelPreview> previewLevels(Table table, String column, Table contexts) {
    FactorCrossing crossing = FactorCrossing.of(table, List.of(column));
    int[] sizes = crossing.countRowsPerCell();
    List<Cell> participantCells =
        table.has(ColumnNames.PARTICIPANT)
            ? FactorCrossing.crossWithParticipants(table, List.of(column)).cells()
            : List.of();
    List<LevelPreview> levels = new ArrayList<>();
    for (int cellIndex = 0; cellIndex < sizes.length; cellIndex++) {
      String name = crossing.cells().get(cellIndex).level(column);
      levels.add(
          new LevelPreview(
              name,
              sizes[cellIndex],
              (int)
                  participantCells.stream().filter(cell -> cell.level(column).equals(name)).count(),
              contexts.has(CONTEXT_COLUMN) && contexts.has(column)
                  ? selectExamples(contexts, column, name)
                  : List.of()));
    }
    return levels;
  }

  /**
   * Returns the transitions of one log with their contexts, or the task's table if no log applies.
   * Contexts for all logs would take more time and memory than the rest of the reading.
   */
  private static Table readRowsWithContext(
      TaskData task, List<Provenance.Log> logs, Monitor monitor) {
    Table table = task.table();
    // A design's session column displaces that of the logs.
    String renamedColumn = TransitionTableBuilder.LOG_COLUMN_PREFIX + ColumnNames.SESSION;
    String sessionColumn = table.has(renamedColumn) ? renamedColumn : ColumnNames.SESSION;
    if (task.kind() != Analysis.Kind.DURATIONS || !table.has(sessionColumn) || table.rows() == 0) {
      return table;
    }
    String session = table.labels(sessionColumn).label(table.rows() / 2);
    List<String> fileNames =
        logs.stream()
            .filter(log -> log.session().equals(session))
            .map(Provenance.Log::file)
            .toList();
    if (fileNames.isEmpty()) {
      return table;
    }
    Settings settings = task.settings();
    try (InputFileSet sources = settings.openFiles(settings.inputs())) {
      List<InputFile> logSources =
          sources.getFiles().stream()
              .filter(source -> fileNames.contains(source.getFileName()))
              .toList();
      LogOptions studyOptions = LogSettings.createLogOptions(settings, TextDetail.CONTEXT);
      LogOptions singleLogOptions =
          new LogOptions(
              null,
              studyOptions.requiredColumns(),
              "",
              studyOptions.window(),
              studyOptions.intervalEnd(),
              studyOptions.abbreviations(),
              studyOptions.detail(),
              studyOptions.skipUnreadable(),
              /* tracksCharacters= */ false,
              /* frequencies= */ null);
      return CorpusReader.readLogs(logSources, singleLogOptions, settings.createWorkers(), monitor)
          .transitions();
    }
  }

  /** Returns the rows at one third and two thirds of the rows of {@code level}. */
  private static List<TransitionExample> selectExamples(Table table, String column, String level) {
    Factor labels = table.labels(column);
    int[] rows =
        IntStream.range(0, table.rows()).filter(row -> labels.label(row).equals(level)).toArray();
    return IntStream.of(rows.length / 3, 2 * rows.length / 3)
        .distinct()
        .filter(i -> i < rows.length)
        .mapToObj(i -> table.select(new int[] {rows[i]}))
        .map(row ->
            new TransitionExample(
                row.labels(CONTEXT_COLUMN).label(0), row.labels(ColumnNames.IKI).label(0)))
        .toList();
  }
}
