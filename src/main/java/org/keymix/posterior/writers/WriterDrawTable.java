package org.keymix.posterior.writers;

import java.util.Arrays;
import java.util.List;
import org.keymix.model.Cell;
import org.keymix.model.design.Model;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.posterior.mcmc.PosteriorDraws;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/** Builds writer-draws.csv, with one row per participant, cell and draw. */
public final class WriterDrawTable {
  private static final int MIN_DRAW_COUNT = 100;
  private static final int MAX_DRAW_COUNT = 1000;

  /** The draws are thinned to this many rows, but not below {@link #MIN_DRAW_COUNT}. */
  private static final int TARGET_ROW_COUNT = 4_000_000;

  private WriterDrawTable() {}

  public static Table buildTable(PosteriorFit fit) {
    Model model = fit.getModel();
    PosteriorDraws draws = fit.getDraws();
    List<String> participants = model.getParticipants();
    List<DerivedQuantity> quantities = model.getFamily().getContrastedDerivedQuantities();
    int pairCount = participants.stream().mapToInt(name -> model.getCells(name).size()).sum();
    int drawCount =
        Math.min(
            draws.getEffectDrawCount(),
            Math.clamp(TARGET_ROW_COUNT / pairCount, MIN_DRAW_COUNT, MAX_DRAW_COUNT));
    int[] selectedDraws = new int[drawCount];
    Arrays.setAll(selectedDraws, k -> k * draws.getEffectDrawCount() / drawCount);
    int rowCount = pairCount * drawCount;
    int[] participantCodes = new int[rowCount];
    int[] cellCodes = new int[rowCount];
    double[] drawNumbers = new double[rowCount];
    Arrays.setAll(drawNumbers, row -> draws.getDrawIndex(selectedDraws[row % drawCount]) + 1);
    double[][] values = new double[quantities.size()][rowCount];
    int offset = 0;
    for (int p = 0; p < participants.size(); p++) {
      for (Cell cell : model.getCells(participants.get(p))) {
        Arrays.fill(participantCodes, offset, offset + drawCount, p);
        Arrays.fill(cellCodes, offset, offset + drawCount, model.getCells().indexOf(cell));
        double[][] eta = draws.computeParticipantPredictors(participants.get(p), cell);
        for (int q = 0; q < values.length; q++) {
          boolean isDefined =
              quantities.get(q).quantities().stream()
                  .allMatch(name -> model.hasQuantity(name, cell));
          double[] derived = PosteriorSummariser.computeDerivedDraws(quantities.get(q), eta);
          for (int k = 0; k < drawCount; k++) {
            values[q][offset + k] = isDefined ? derived[selectedDraws[k]] : Double.NaN;
          }
        }
        offset += drawCount;
      }
    }
    Table table =
        Table.EMPTY
            .with(ColumnNames.PARTICIPANT, new Factor(participants, participantCodes))
            .with(
                "level", new Factor(model.getCells().stream().map(Cell::label).toList(), cellCodes))
            .with(".draw", Numeric.of(drawNumbers));
    for (int q = 0; q < values.length; q++) {
      table = table.with(quantities.get(q).name(), Numeric.of(values[q]));
    }
    return table;
  }
}
