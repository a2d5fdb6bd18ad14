package org.keymix.posterior.mcmc;

import java.util.Arrays;
import java.util.List;
import org.keymix.math.Vectors;
import org.keymix.model.Cell;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.Model;

/**
 * Posterior draws, concatenated by chain. Group effects are thinned to evenly spaced draws of each
 * chain and stored in single precision, so that their memory is bounded for any chain length.
 */
public final class PosteriorDraws {
  private static final int TRANSPOSE_BLOCK_SIZE = 64;

  private final Model model;
  private final DesignMatrix design;
  private final double[][] populationValues;
  private final double[][] populationGradients;
  private final double[][] parameters;

  /** The state entries after the group effects, indexed by [entry][draw]. */
  private final double[][] cellValues;

  private final float[][] effects;

  /** The index among all draws of each effect draw. */
  private final int[] effectDrawIndices;

  PosteriorDraws(Model model, List<MarkovChain> chains) {
    this.model = model;
    design = model.getDesignMatrix();
    List<double[]> populationDraws =
        chains.stream().flatMap(chain -> chain.getPopulationDraws().stream()).toList();
    List<double[]> gradientDraws =
        chains.stream().flatMap(chain -> chain.getGradientDraws().stream()).toList();
    double[] state = design.createState();
    populationValues =
        new double[model.getPopulationLayout().getParameterCount()][populationDraws.size()];
    populationGradients = new double[populationValues.length][populationDraws.size()];
    parameters = new double[model.getParameters().size()][populationDraws.size()];
    cellValues = new double[state.length - design.getEffectCount()][populationDraws.size()];
    for (int draw = 0; draw < populationDraws.size(); draw++) {
      model.getPopulationLayout().computeCellValues(populationDraws.get(draw), state);
      setColumn(populationValues, draw, populationDraws.get(draw), 0);
      setColumn(populationGradients, draw, gradientDraws.get(draw), 0);
      setColumn(
          parameters,
          draw,
          model.getReportedParameters().computeReportedValues(populationDraws.get(draw), state),
          0);
      setColumn(cellValues, draw, state, design.getEffectCount());
    }

    float[][] effectsByDraw =
        chains.stream().flatMap(chain -> chain.getEffectDraws().stream()).toArray(float[][]::new);
    int effectDrawsPerChain = effectsByDraw.length / chains.size();
    effectDrawIndices = new int[effectsByDraw.length];
    Arrays.setAll(
        effectDrawIndices,
        k ->
            k / effectDrawsPerChain * (populationDraws.size() / chains.size())
                + k % effectDrawsPerChain * chains.getFirst().getThinningInterval());
    effects = new float[design.getEffectCount()][effectsByDraw.length];
    for (int blockStart = 0; blockStart < effects.length; blockStart += TRANSPOSE_BLOCK_SIZE) {
      transposeEffects(
          effectsByDraw, blockStart, Math.min(blockStart + TRANSPOSE_BLOCK_SIZE, effects.length));
    }
  }

  private static void setColumn(double[][] matrix, int column, double[] source, int offset) {
    for (int i = 0; i < matrix.length; i++) {
      matrix[i][column] = source[offset + i];
    }
  }

  private void transposeEffects(float[][] effectsByDraw, int from, int to) {
    for (int draw = 0; draw < effectsByDraw.length; draw++) {
      for (int i = from; i < to; i++) {
        effects[i][draw] = effectsByDraw[draw][i];
      }
    }
  }

  /** Returns the number of draws over all chains. */
  public int getDrawCount() {
    return populationValues[0].length;
  }

  /** Returns the number of draws, over all chains, with stored group effects. */
  public int getEffectDrawCount() {
    return effectDrawIndices.length;
  }

  /** Returns the index among all draws of {@code effectDrawIndex}. */
  public int getDrawIndex(int effectDrawIndex) {
    return effectDrawIndices[effectDrawIndex];
  }

  /** Returns the elements of {@code draws} at which the group effects are stored. */
  public double[] selectEffectDraws(double[] draws) {
    return Arrays.stream(effectDrawIndices).mapToDouble(draw -> draws[draw]).toArray();
  }

  /** Returns the population values at {@code effectDrawIndex}. */
  public double[] copyPopulationValues(int effectDrawIndex) {
    return Vectors.copyColumn(
        populationValues, effectDrawIndices[effectDrawIndex], new double[populationValues.length]);
  }

  /**
   * Returns the draws at {@code index} of {@link Model#parameters}. The array is shared: do not
   * modify it.
   */
  public double[] getParameterDraws(int index) {
    return parameters[index];
  }

  /**
   * Returns the draws of a coefficient of {@link Model#getFixedEffects}, on the scale of its prior.
   */
  public double[] getCoefficientDraws(int index) {
    return populationValues[index];
  }

  /**
   * Returns the gradient of the log posterior with respect to the population value at {@code
   * index}.
   */
  public double[] getGradientDraws(int index) {
    return populationGradients[index];
  }

  /**
   * Returns the linear predictors of {@code cell} with all group effects zero, indexed by
   * [quantity][draw].
   */
  public double[][] computeCellPredictors(Cell cell) {
    int group = model.getCellIndex().getFirstGroup(cell);
    double[][] eta = new double[model.getFamily().getQuantities().size()][];
    for (DesignMatrix.FixedTermLayout fixedTerm : design.getFixedTerms()) {
      if (fixedTerm.term().isCellValueTerm()) {
        eta[fixedTerm.slot().quantity()] = getCellValueDraws(fixedTerm, group).clone();
      }
    }
    return eta;
  }

  /**
   * Returns the draws of {@code fixedTerm} in the cell of {@code group}. The array is shared: do
   * not modify it.
   */
  public double[] getCellValueDraws(DesignMatrix.FixedTermLayout fixedTerm, int group) {
    return cellValues[fixedTerm.slot().index()[group] - effects.length];
  }

  /**
   * Returns the linear predictors of {@code participant} in {@code cell}, indexed by
   * [quantity][effect draw].
   */
  public double[][] computeParticipantPredictors(String participant, Cell cell) {
    double[][] eta = new double[model.getFamily().getQuantities().size()][effectDrawIndices.length];
    addSlotDraws(
        model.getCellIndex().getParticipantSlots(),
        model.getCellIndex().getFirstGroup(participant, cell),
        eta);
    return eta;
  }

  /**
   * Writes the linear predictors of {@code group} to {@code eta}, indexed by [quantity][effect
   * draw]. Shorter rows receive evenly spaced draws.
   */
  public void computeGroupPredictors(int group, double[][] eta) {
    for (double[] quantity : eta) {
      Arrays.fill(quantity, 0);
    }
    addSlotDraws(design.getSlots(), group, eta);
  }

  private void addSlotDraws(List<DesignMatrix.PredictorSlot> slots, int group, double[][] eta) {
    for (DesignMatrix.PredictorSlot slot : slots) {
      int index = slot.index()[group];
      double multiplier = slot.getMultiplier(group);
      double[] sum = eta[slot.quantity()];
      if (index < effects.length && sum.length == effectDrawIndices.length) {
        addScaledDraws(effects[index], multiplier, sum);
      } else if (index >= effects.length && sum.length == getDrawCount()) {
        Vectors.addScaled(sum, multiplier, cellValues[index - effects.length], sum);
      } else {
        addThinnedDraws(index, multiplier, sum);
      }
    }
  }

  private void addThinnedDraws(int index, double multiplier, double[] sum) {
    for (int k = 0; k < sum.length; k++) {
      sum[k] += multiplier * getStateValue(index, k * effectDrawIndices.length / sum.length);
    }
  }

  private double getStateValue(int index, int effectDrawIndex) {
    return index < effects.length
        ? effects[index][effectDrawIndex]
        : cellValues[index - effects.length][effectDrawIndices[effectDrawIndex]];
  }

  private static void addScaledDraws(float[] draws, double multiplier, double[] sum) {
    for (int k = 0; k < draws.length; k++) {
      sum[k] += multiplier * draws[k];
    }
  }

  /** Returns all linear predictors at {@code effectDrawIndex}, indexed by [quantity][group]. */
  public double[][] computePredictorsAtDraw(int effectDrawIndex) {
    double[] state = design.createState();
    Arrays.setAll(state, i -> getStateValue(i, effectDrawIndex));
    return design.createLinearMap().computePredictors(state);
  }
}
