package org.keymix.inspect;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.keymix.inspect.SessionEstimates.CellValues;
import org.keymix.model.design.Model;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Components;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.posterior.predictive.ComponentDensityEstimator;
import org.keymix.posterior.predictive.HesitationClassifier;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.study.Analysis;
import org.keymix.study.Settings;
import org.keymix.study.data.DataReducer;
import org.keymix.study.data.TaskData;
import org.keymix.study.data.TaskDataBuilder;
import org.keymix.study.fit.IntervalModelPlanner;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.writing.replay.TransitionBuffer;

/** Fits a mixture to one session alone. Without a participant column, it has no group effects. */
final class SessionFitter {
  /** Below this, the priors rather than the data would separate the components. */
  static final int MIN_INTERVAL_COUNT = 100;

  private static final String TOO_SHORT_REASON =
      "The session is too short for a model, which needs %d intervals after the exclusions."
          .formatted(MIN_INTERVAL_COUNT);

  private SessionFitter() {}

  /** Returns unfitted estimates, with the reason, if the intervals cannot be modelled. */
  static SessionEstimates fitSession(
      TransitionBuffer transitions, Settings settings, Workers workers, Monitor monitor) {
    if (transitions.size < MIN_INTERVAL_COUNT) {
      return SessionEstimates.createUnfitted(transitions.size, TOO_SHORT_REASON);
    }
    try {
      TaskData task =
          TaskDataBuilder.createTask(
              Analysis.Kind.DURATIONS, buildTable(transitions), Map.of(), settings);
      DataReducer reducer = new DataReducer(task);
      if (reducer.getReduction().rowsKept() < MIN_INTERVAL_COUNT) {
        return SessionEstimates.createUnfitted(transitions.size, TOO_SHORT_REASON);
      }
      Model model =
          new IntervalModelPlanner(task, reducer, "").createSinglePlan().getLeadingModel();
      PosteriorFit fit =
          PosteriorFit.samplePosterior(model, settings.getSampling(), workers, monitor);
      return summariseFit(fit, transitions.size, workers, monitor);
    } catch (InputException e) {
      return SessionEstimates.createUnfitted(
          transitions.size, "No model could be fitted. " + e.getMessage());
    }
  }

  private static Table buildTable(TransitionBuffer transitions) {
    int size = transitions.size;
    return Table.EMPTY
        .with(
            ColumnNames.LOCATION,
            Factor.of(Arrays.stream(transitions.location, 0, size).map(l -> l.label).toList()))
        .with(ColumnNames.IKI, Numeric.of(Arrays.copyOf(transitions.iki, size)))
        .with(
            ColumnNames.EDIT,
            new Factor(
                List.of(ColumnNames.FALSE, ColumnNames.TRUE),
                IntStream.range(0, size).map(row -> transitions.edit[row] ? 1 : 0).toArray()))
        .with(
            ColumnNames.PLACE_IN_SESSION,
            Numeric.of(IntStream.rangeClosed(1, size).asDoubleStream().toArray()));
  }

  private static SessionEstimates summariseFit(
      PosteriorFit fit, int transitionCount, Workers workers, Monitor monitor) {
    double[] rowProbabilities =
        HesitationClassifier.of(fit, workers, monitor).computeRowProbabilities();
    Numeric transitionNumbers = fit.getModel().getData().numeric(ColumnNames.PLACE_IN_SESSION);
    double[] probabilities = SessionEstimates.createMissingValues(transitionCount);
    for (int row = 0; row < rowProbabilities.length; row++) {
      probabilities[(int) transitionNumbers.get(row) - 1] = rowProbabilities[row];
    }
    List<CellEstimate> estimates = PosteriorSummariser.summariseCells(fit);
    List<Components> components = ComponentDensityEstimator.estimateComponents(fit, workers);
    return new SessionEstimates(
        SessionEstimates.Source.SESSION,
        fit.getModel().getSpec().name(),
        fit.getConvergence().converged(),
        probabilities,
        components.stream()
            .map(row -> CellValues.of(row.cell(), row.rows(), estimates, components))
            .toList(),
        "");
  }
}
