package org.keymix.study.fit;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.keymix.model.design.Model;
import org.keymix.run.Monitor;
import org.keymix.study.Analysis;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.study.data.DataReducer;
import org.keymix.study.data.InputReader;
import org.keymix.study.data.LevelOrdering;
import org.keymix.study.data.StudyInputs;
import org.keymix.study.data.TaskData;
import org.keymix.study.data.TaskDataBuilder;
import org.keymix.table.ColumnNames;
import org.keymix.table.RowSorter;
import org.keymix.table.Table;

/** Provides the rows that an analysis fits, so that simulations can apply the same processing. */
public final class ModelDataLoader {
  /** The lower trimming limit of compositions, in ms. */
  public static final double DEFAULT_MIN_IKI = TaskDataBuilder.DEFAULT_MIN_IKI;

  private ModelDataLoader() {}

  /** Applies the data reduction of {@code fit} to {@code intervals}. */
  public static Table reduceIntervals(Table intervals, Settings settings) {
    return new DataReducer(
            TaskDataBuilder.createTask(Analysis.Kind.DURATIONS, intervals, Map.of(), settings))
        .selectRowsToFit();
  }

  /** Orders the factor levels as --levels specifies. */
  public static Table applyLevelOrder(Table table, Settings settings) {
    return LevelOrdering.applyLevelOrder(table, settings, true);
  }

  /**
   * Rereads the inputs of results from {@code StoredStudyLoader.readUpToDate}, and returns the
   * leading model's columns with the rows sorted.
   */
  public static Table loadFittedRows(Results results) {
    Settings settings = results.settings();
    StudyInputs inputs =
        new InputReader(settings, results.mode(), settings.createWorkers(), Monitor.SILENT)
            .readInputs();
    TaskData task = inputs.tasks().getFirst();
    DataReducer reducer = new DataReducer(task);
    Analysis.Kind kind = results.main().kind();
    Model model =
        (kind == Analysis.Kind.EDITING || kind == Analysis.Kind.TRANSITION_COUNTS
                ? CountModelPlanner.createSinglePlan(task, reducer)
                : new IntervalModelPlanner(task, reducer, "").createSinglePlan())
            .getLeadingModel();
    List<String> columnNames =
        Stream.of(
                List.of(ColumnNames.PARTICIPANT),
                model.getSpec().factors(),
                Model.listReferencedColumns(
                    model.getSpec().formulas(), model.getSpec().covariates()),
                List.of(model.getResponseName()))
            .flatMap(List::stream)
            .distinct()
            .filter(model.getData()::has)
            .toList();
    Table columns = Table.EMPTY;
    for (String name : columnNames) {
      columns = columns.with(name, model.getData().column(name));
    }
    return RowSorter.sortTable(columns, columnNames, settings.createWorkers());
  }
}
