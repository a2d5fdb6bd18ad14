package org.keymix.inspect;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.keymix.inspect.SessionEstimates.CellValues;
import org.keymix.io.AtomicOutput;
import org.keymix.io.InputFile;
import org.keymix.model.Cell;
import org.keymix.posterior.CellEstimate;
import org.keymix.run.InputException;
import org.keymix.study.Analysis;
import org.keymix.study.ModelResult;
import org.keymix.study.Option;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.study.Storage;
import org.keymix.study.workflow.AnalysisPipeline;
import org.keymix.table.ColumnNames;
import org.keymix.table.Table;
import org.keymix.table.read.TextTable;
import org.keymix.util.ListTransforms;
import org.keymix.writing.corpus.TransitionTableBuilder;
import org.keymix.writing.replay.TransitionBuffer;

/** The finished analysis that --from names. */
final class ReferenceStudy {
  /** The options that determine which intervals exist and are retained. */
  private static final List<Option<?>> INHERITED_OPTIONS =
      List.of(Option.INTERVAL_END, Option.MIN_IKI, Option.MAX_IKI);

  private static final String LOG_NAME_COLUMN = ".log";

  private final Results results;
  private final ModelResult model;

  /** The rows of hesitations.csv; empty if they cannot be assigned to sessions. */
  private final Table hesitations;

  ReferenceStudy(Path directory) {
    results = Storage.read(directory);
    Analysis analysis = results.main();
    model =
        analysis.models().stream()
            .filter(candidate ->
                analysis.kind() == Analysis.Kind.DURATIONS && candidate.spec().preset().isMixture())
            .findFirst()
            .orElseThrow(() ->
                new InputException(
                    directory
                        + " has no mixture model of composition intervals. Give --from another analysis, or remove it."));
    Path file = directory.resolve(AnalysisPipeline.HESITATIONS_FILE);
    // With --sample, the file lacks most of a session's intervals.
    hesitations =
        AtomicOutput.isUnmodifiedOutput(file) && !results.settings().isSet(Option.SAMPLE)
            ? readHesitations(file, model.spec().factors())
            : Table.EMPTY;
  }

  ModelResult getModel() {
    return model;
  }

  /** Returns {@code settings} with the study's interval definition and trimming limits. */
  Settings inheritOptions(Settings settings) {
    for (Option<?> option : INHERITED_OPTIONS) {
      settings = inheritOption(settings, option);
    }
    return settings;
  }

  private <T> Settings inheritOption(Settings settings, Option<T> option) {
    T value = results.settings().get(option);
    if (settings.isSet(option) && !settings.get(option).equals(value)) {
      throw new InputException(
          "The study of --from used %s %s, and values under %s would not be comparable. Remove %s."
              .formatted(
                  option,
                  Option.formatValue(value),
                  Option.formatValue(settings.get(option)),
                  option));
    }
    return settings.with(option, value);
  }

  /** Returns {@code settings} with the study's type of mixture. */
  Settings inheritModel(Settings settings) {
    return settings
        .with(Option.MODEL, model.spec().preset().label())
        .with(Option.TRUNCATED, model.spec().truncation() != null)
        .with(Option.TIED_SIGMAS, model.spec().tiedSigmas());
  }

  /**
   * Returns the study's own estimates, if it has a session named {@code sessionName} whose
   * intervals all equal those of {@code transitions}.
   */
  Optional<SessionEstimates> findEstimates(String sessionName, TransitionBuffer transitions) {
    if (hesitations.rows() == 0) {
      return Optional.empty();
    }
    Table rows =
        hesitations.select(
            hesitations.factor(LOG_NAME_COLUMN).rowsWith(List.of(sessionName)).stream().toArray());
    double[] probabilities = SessionEstimates.createMissingValues(transitions.size);
    Map<Cell, Integer> intervalCounts = new LinkedHashMap<>();
    List<String> factors = model.spec().factors();
    for (int row = 0; row < rows.rows(); row++) {
      int index = (int) rows.numeric(ColumnNames.PLACE_IN_SESSION).get(row) - 1;
      if (index < 0
          || index >= transitions.size
          || transitions.iki[index] != rows.numeric(ColumnNames.IKI).get(row)) {
        return Optional.empty();
      }
      probabilities[index] = rows.numeric(ColumnNames.HESITATION_PROBABILITY).get(row);
      intervalCounts.merge(getCell(rows, factors, row), 1, Integer::sum);
    }
    if (intervalCounts.isEmpty()) {
      return Optional.empty();
    }
    List<CellEstimate> estimates =
        selectParticipantEstimates(rows.factor(ColumnNames.PARTICIPANT).label(0));
    return Optional.of(
        new SessionEstimates(
            SessionEstimates.Source.STUDY,
            model.name(),
            model.convergence().converged(),
            probabilities,
            intervalCounts.entrySet().stream()
                .map(entry ->
                    CellValues.of(entry.getKey(), entry.getValue(), estimates, model.components()))
                .toList(),
            ""));
  }

  /** Returns the values of the typical writer in every cell. */
  List<CellValues> listTypicalValues() {
    return model.components().stream()
        .map(row -> CellValues.of(row.cell(), row.rows(), model.cells(), model.components()))
        .toList();
  }

  /** Returns every participant's posterior mean of {@code quantity} in {@code cell}, sorted. */
  double[] listParticipantMeans(String quantity, Cell cell) {
    return model.participants().stream()
        .filter(row -> row.quantity().equals(quantity) && row.cell().equals(cell))
        .mapToDouble(row -> row.estimate().mean())
        .sorted()
        .toArray();
  }

  private List<CellEstimate> selectParticipantEstimates(String participant) {
    return model.participants().isEmpty()
        ? model.cells()
        : model.participants().stream()
            .filter(row -> row.participant().equals(participant))
            .map(row -> new CellEstimate(row.quantity(), row.cell(), row.estimate()))
            .toList();
  }

  private static Cell getCell(Table rows, List<String> factors, int row) {
    return new Cell(factors, factors.stream().map(name -> rows.factor(name).label(row)).toList());
  }

  private static Table readHesitations(Path file, List<String> factors) {
    TextTable text = TextTable.readTable(InputFile.of(file));
    List<String> columns = text.getColumnNames();
    // A design column named session displaces the log's, and may be one of the factors.
    String prefixedName = TransitionTableBuilder.LOG_COLUMN_PREFIX + ColumnNames.SESSION;
    String sessionColumn = columns.contains(prefixedName) ? prefixedName : ColumnNames.SESSION;
    List<String> labelColumns = ListTransforms.appendElement(factors, ColumnNames.PARTICIPANT);
    List<String> numberColumns =
        List.of(ColumnNames.PLACE_IN_SESSION, ColumnNames.IKI, ColumnNames.HESITATION_PROBABILITY);
    if (!columns.contains(sessionColumn)
        || !columns.containsAll(ListTransforms.concatLists(labelColumns, numberColumns))) {
      return Table.EMPTY;
    }
    Table table = Table.EMPTY.with(LOG_NAME_COLUMN, text.parseVerbatim(sessionColumn));
    for (String name : labelColumns) {
      table = table.with(name, text.parseVerbatim(name));
    }
    for (String name : numberColumns) {
      table = table.with(name, text.parseNumbers(name));
    }
    return table;
  }
}
