package org.keymix.posterior.writers;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.keymix.math.Vectors;
import org.keymix.model.Cell;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.GroupCovariance;
import org.keymix.model.design.GroupCovariance.CovarianceLayout;
import org.keymix.model.design.Model;
import org.keymix.posterior.mcmc.PosteriorDraws;
import org.keymix.posterior.mcmc.PosteriorFit;

/** The population variance of a writer's mean deviation over cells, at each effect draw. */
final class TraitPrior {
  private final Model model;
  private final int drawCount;
  private final List<TermCovariance> terms = new ArrayList<>();

  /** The covariance of a group term's effects, indexed by [column][column][effect draw]. */
  private record TermCovariance(int offset, int end, double[][][] draws) {}

  TraitPrior(PosteriorFit fit) {
    model = fit.getModel();
    PosteriorDraws draws = fit.getDraws();
    drawCount = draws.getEffectDrawCount();
    for (CovarianceLayout layout : model.getPopulationLayout().getCovarianceLayouts()) {
      int dimension = layout.getDimension();
      GroupCovariance covariance = new GroupCovariance(layout);
      double[][][] entries = new double[dimension][dimension][drawCount];
      for (int s = 0; s < drawCount; s++) {
        double[][] factor = covariance.computeCholeskyFactor(draws.copyPopulationValues(s));
        for (int i = 0; i < dimension; i++) {
          for (int j = 0; j < dimension; j++) {
            entries[i][j][s] = Vectors.computeDotProduct(factor[i], factor[j]);
          }
        }
      }
      int offset = layout.termLayout().offset();
      int levelCount = layout.termLayout().term().levels().getPartCount();
      terms.add(new TermCovariance(offset, offset + dimension * levelCount, entries));
    }
  }

  /** Returns w' Σ w, where w weights the effects on {@code quantity} in the mean over cells. */
  double[] computeVariances(String participant, List<Cell> cells, int quantity) {
    SortedMap<Integer, Double> weights = new TreeMap<>();
    for (DesignMatrix.PredictorSlot slot : model.getCellIndex().getParticipantSlots()) {
      if (slot.quantity() == quantity) {
        for (Cell cell : cells) {
          int group = model.getCellIndex().getFirstGroup(participant, cell);
          weights.merge(slot.index()[group], slot.getMultiplier(group) / cells.size(), Double::sum);
        }
      }
    }
    double[] variances = new double[drawCount];
    for (TermCovariance term : terms) {
      for (Map.Entry<Integer, Double> first : weights.subMap(term.offset, term.end).entrySet()) {
        int column = (first.getKey() - term.offset) % term.draws.length;
        int levelOffset = first.getKey() - column;
        weights
            .subMap(levelOffset, levelOffset + term.draws.length)
            .forEach((index, weight) ->
                Vectors.addScaled(
                    variances,
                    first.getValue() * weight,
                    term.draws[column][index - levelOffset],
                    variances));
      }
    }
    return variances;
  }
}
