package org.keymix.posterior.mcmc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.keymix.model.Cell;
import org.keymix.model.Parameter;
import org.keymix.model.design.Model;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Diagnostics;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.ParameterEstimate;
import org.keymix.posterior.ParticipantEstimate;
import org.keymix.run.Workers;

/** Summarises the draws of a fit by parameter, cell and participant. */
public final class PosteriorSummariser {

  private PosteriorSummariser() {}

  /**
   * Summarises each of the family's derived quantities in every cell that has it, ordered by
   * quantity.
   */
  public static List<CellEstimate> summariseCells(PosteriorFit fit) {
    Model model = fit.getModel();
    List<CellEstimate> rows = new ArrayList<>();
    for (Cell cell : model.getCells()) {
      rows.addAll(summariseCell(model, cell, fit.getDraws().computeCellPredictors(cell)));
    }
    List<String> order =
        model.getFamily().getDerivedQuantities().stream().map(DerivedQuantity::name).toList();
    rows.sort(Comparator.comparingInt(row -> order.indexOf(row.quantity())));
    return rows;
  }

  private static List<CellEstimate> summariseCell(Model model, Cell cell, double[][] eta) {
    List<CellEstimate> rows = new ArrayList<>();
    for (DerivedQuantity measure : model.getFamily().getDerivedQuantities()) {
      if (measure.quantities().stream().allMatch(quantity -> model.hasQuantity(quantity, cell))) {
        rows.add(
            new CellEstimate(measure.name(), cell, Estimate.of(computeDerivedDraws(measure, eta))));
      }
    }
    return rows;
  }

  /**
   * Evaluates {@code measure} at each draw of {@code eta}, which is indexed by [quantity][draw].
   */
  public static double[] computeDerivedDraws(DerivedQuantity measure, double[][] eta) {
    double[] values = new double[eta[0].length];
    double[] drawPredictors = new double[eta.length];
    for (int draw = 0; draw < values.length; draw++) {
      for (int quantity = 0; quantity < drawPredictors.length; quantity++) {
        drawPredictors[quantity] = eta[quantity][draw];
      }
      values[draw] = measure.transform().applyAsDouble(drawPredictors);
    }
    return values;
  }

  /** Summarises every population parameter. */
  public static List<ParameterEstimate> summariseParameters(PosteriorFit fit) {
    List<Parameter> parameters = fit.getModel().getParameters();
    List<Diagnostics> diagnostics = fit.getDiagnostics();
    List<ParameterEstimate> rows = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      Parameter parameter = parameters.get(i);
      Estimate estimate = Estimate.of(fit.getDraws().getParameterDraws(i));
      rows.add(
          new ParameterEstimate(parameter.name(), parameter.level(), estimate, diagnostics.get(i)));
    }
    return rows;
  }

  /** Summarises every participant in the cells where they have data. */
  public static List<ParticipantEstimate> summariseParticipants(PosteriorFit fit, Workers workers) {
    List<String> participants = fit.getModel().getParticipants();
    List<ParticipantEstimate> rows = new ArrayList<>();
    workers
        .mapIndices(participants.size(), i -> summariseParticipant(fit, participants.get(i)))
        .forEach(rows::addAll);
    return rows;
  }

  private static List<ParticipantEstimate> summariseParticipant(
      PosteriorFit fit, String participant) {
    List<ParticipantEstimate> rows = new ArrayList<>();
    for (Cell cell : fit.getModel().getCells(participant)) {
      double[][] eta = fit.getDraws().computeParticipantPredictors(participant, cell);
      for (CellEstimate row : summariseCell(fit.getModel(), cell, eta)) {
        rows.add(new ParticipantEstimate(participant, row.quantity(), cell, row.estimate()));
      }
    }
    return rows;
  }
}
