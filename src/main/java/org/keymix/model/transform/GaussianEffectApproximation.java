package org.keymix.model.transform;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.Model;
import org.keymix.model.design.PooledDesign;
import org.keymix.model.design.PrecisionSparsity;

/**
 * A Gaussian approximation to the likelihood of the group effects around given points. Given cell
 * values c and a prior precision P, the effects are approximately N(Q^-1 r, Q^-1), with Q = H + P
 * and r = h - B (c - c0). It defines the sampler's coordinates only, and does not change the
 * posterior.
 */
public final class GaussianEffectApproximation {
  /** The maximum number of points over which the Hessian is averaged. */
  private static final int MAX_CURVATURE_POINTS = 12;

  private static final double POWER_PER_SD = 1.5;
  private static final double MIN_SD_FOR_POWER = 0.01;

  private final PrecisionSparsity blocks;
  private final List<double[][][]> information;
  private final double[] offset;
  private final List<CellCouplings> couplings;
  private final double[] meanPopulationValues;
  private final double[] populationSds;
  private final DispersionScaling dispersion;

  public GaussianEffectApproximation(
      Model model, StateLogLikelihood likelihood, List<ParameterPoint> points) {
    DesignMatrix design = model.getDesignMatrix();
    blocks = model.getPrecisionSparsity();
    List<double[]> states = new ArrayList<>();
    meanPopulationValues = new double[model.getPopulationLayout().getParameterCount()];
    double[] meanState = design.createState();
    int pointCount = Math.min(points.size(), MAX_CURVATURE_POINTS);
    for (int k = 0; k < pointCount; k++) {
      states.add(points.get(k * points.size() / pointCount).state());
      Vectors.addScaled(meanState, 1.0 / pointCount, states.get(k), meanState);
    }
    points.forEach(point ->
        Vectors.addScaled(
            meanPopulationValues,
            1.0 / points.size(),
            point.populationValues(),
            meanPopulationValues));
    populationSds = new double[meanPopulationValues.length];
    if (points.size() > 1) {
      Arrays.setAll(
          populationSds,
          j ->
              SampleStatistics.computeSd(
                  points.stream().mapToDouble(point -> point.populationValues()[j]).toArray()));
    }
    GroupCurvature curvature = GroupCurvature.of(model, likelihood, states);
    PooledDesign pooledDesign = curvature.pooledDesign();
    dispersion = DispersionScaling.of(model, likelihood, meanState);

    double[] score = design.createState();
    pooledDesign.getCoefficientMap().computeStateGradient(curvature.score(), score);
    offset = Arrays.copyOf(score, design.getEffectCount());
    information = blocks.createInformationMatrix();
    for (List<DesignMatrix.PredictorSlot> tier : blocks.getTiers()) {
      for (DesignMatrix.PredictorSlot a : tier) {
        tier.forEach(b ->
            addInformation(
                curvature,
                pooledDesign.getPooledSlot(a),
                pooledDesign.getPooledSlot(b),
                meanState));
      }
    }
    CrossedEffectsCorrection crossedCorrection =
        blocks.getLinks().isEmpty()
            ? null
            : new CrossedEffectsCorrection(
                model, curvature, createBlockFactors(), meanPopulationValues);
    couplings =
        CellCouplings.groupColumns(
            design.getFixedTerms().stream()
                .filter(fixedTerm -> fixedTerm.offset() != dispersion.stateIndex())
                .flatMap(fixedTerm ->
                    computeCouplingColumns(design, curvature, fixedTerm, states, crossedCorrection)
                        .stream())
                .toList());
  }

  private void addInformation(
      GroupCurvature curvature,
      DesignMatrix.PredictorSlot a,
      DesignMatrix.PredictorSlot b,
      double[] meanState) {
    for (int pool = 0; pool < a.index().length; pool++) {
      int row = a.index()[pool];
      int column = b.index()[pool];
      if (row < offset.length && column < offset.length) {
        double value = curvature.computeInformation(a, b, pool);
        blocks.addToEntry(information, row, column, value);
        offset[row] += value * meanState[column];
      }
    }
  }

  private List<CellCouplings.SparseColumn> computeCouplingColumns(
      DesignMatrix design,
      GroupCurvature curvature,
      DesignMatrix.FixedTermLayout fixedTerm,
      List<double[]> states,
      @Nullable CrossedEffectsCorrection crossedCorrection) {
    PooledDesign pooledDesign = curvature.pooledDesign();
    DesignMatrix.PredictorSlot fixedSlot = pooledDesign.getPooledSlot(fixedTerm.slot());
    int[][] poolsByCell = pooledDesign.partitionPools(fixedTerm.term().cells()).listItemsByPart();
    List<CellCouplings.SparseColumn> columns = new ArrayList<>();
    for (int termCellIndex = 0; termCellIndex < poolsByCell.length; termCellIndex++) {
      double[] column = new double[offset.length];
      for (DesignMatrix.GroupTermLayout groupTerm : design.getGroupTerms()) {
        for (DesignMatrix.PredictorSlot groupSlot : groupTerm.slots()) {
          DesignMatrix.PredictorSlot slot = pooledDesign.getPooledSlot(groupSlot);
          for (int pool : poolsByCell[termCellIndex]) {
            if (slot.index()[pool] < column.length) {
              column[slot.index()[pool]] += curvature.computeInformation(slot, fixedSlot, pool);
            }
          }
        }
      }
      if (crossedCorrection != null) {
        crossedCorrection.correctColumn(column);
      }
      int cellIndex = fixedTerm.offset() + termCellIndex;
      double[] values = states.stream().mapToDouble(state -> state[cellIndex]).toArray();
      double power = selectCouplingPower(fixedTerm, curvature, values);
      columns.add(CellCouplings.SparseColumn.of(cellIndex, values, power, column));
    }
    return columns;
  }

  /**
   * Coupling through the logarithm of a positive quantity would shift the effects without bound as
   * it approaches zero. The logarithm suits only the quantity's own effects, where the data
   * determine it closely; the spread of its cell's {@code values} shows whether they do.
   */
  private static double selectCouplingPower(
      DesignMatrix.FixedTermLayout fixedTerm, GroupCurvature curvature, double[] values) {
    if (!fixedTerm.term().isLogScale()) {
      return 0;
    }
    if (curvature.information()[fixedTerm.slot().quantity()].length == 0) {
      return 1;
    }
    double sd = SampleStatistics.computeSd(values);
    return sd > MIN_SD_FOR_POWER ? Math.min(1, POWER_PER_SD * sd) : 0;
  }

  /** Returns the mean of the points' population values. */
  public double[] getMeanPopulationValues() {
    return meanPopulationValues;
  }

  /** Returns the SD of the points' population value at {@code index}; zero for a single point. */
  double getPopulationSd(int index) {
    return populationSds[index];
  }

  DispersionScaling getDispersionScaling() {
    return dispersion;
  }

  /** Returns a new factorisation of each batch. */
  List<BlockLdlFactor> createBlockFactors() {
    List<BlockLdlFactor> factors = new ArrayList<>();
    for (PrecisionSparsity.BlockBatch batch : blocks.getBatches()) {
      factors.add(new BlockLdlFactor(batch, information.get(factors.size())));
    }
    return factors;
  }

  /** Writes the linear term {@code r} for the cell values in {@code state}. */
  void computeLinearTerm(double[] state, double[] r) {
    System.arraycopy(offset, 0, r, 0, r.length);
    for (int c = 0; c < couplings.size(); c++) {
      couplings.get(c).subtractShifts(state, r);
    }
  }

  /**
   * Backpropagates {@code linearTermGradient} to the cell values, adding to {@code stateGradient}.
   */
  void accumulateGradient(double[] state, double[] linearTermGradient, double[] stateGradient) {
    for (int c = 0; c < couplings.size(); c++) {
      couplings.get(c).accumulateGradient(state, linearTermGradient, stateGradient);
    }
  }
}
