package org.keymix.model.transform;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.keymix.math.Partition;
import org.keymix.math.Vectors;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.GroupCovariance;
import org.keymix.model.design.Model;
import org.keymix.model.design.PooledDesign;
import org.keymix.model.design.PrecisionSparsity;

/**
 * The information C between crossed grouping factors, which the block factorisation of Q omits.
 * Without it, the effects of each factor would absorb all of a change in a cell value; this
 * correction distributes the change among them.
 */
final class CrossedEffectsCorrection {
  private static final int MAX_ITERATIONS = 100;
  private static final double TOLERANCE = 1e-8;

  private record CrossInformationEntries(
      int[] firstIndices, int[] secondIndices, double[] values) {}

  private final List<CrossInformationEntries> links = new ArrayList<>();
  private final List<BlockLdlFactor> factors;

  CrossedEffectsCorrection(
      Model model,
      GroupCurvature curvature,
      List<BlockLdlFactor> factors,
      double[] populationValues) {
    this.factors = factors;
    double[] precision = new double[model.getPopulationLayout().getPrecisionLength()];
    model
        .getPopulationLayout()
        .getCovarianceLayouts()
        .forEach(
            layout -> new GroupCovariance(layout).updatePrecision(populationValues, precision));
    factors.forEach(factor -> factor.factorisePrecision(precision));
    for (PrecisionSparsity.TierLink link : model.getPrecisionSparsity().getLinks()) {
      Partition pairs = link.pairs();
      CrossInformationEntries entries =
          new CrossInformationEntries(
              new int[pairs.getPartCount()],
              new int[pairs.getPartCount()],
              new double[pairs.getPartCount()]);
      PooledDesign pooledDesign = curvature.pooledDesign();
      DesignMatrix.PredictorSlot first = pooledDesign.getPooledSlot(link.first());
      DesignMatrix.PredictorSlot second = pooledDesign.getPooledSlot(link.second());
      for (int pool = 0; pool < first.index().length; pool++) {
        int pair = pairs.getPartIndex(pooledDesign.getPools().getFirstItem(pool));
        if (pair != Partition.NONE) {
          entries.firstIndices[pair] = first.index()[pool];
          entries.secondIndices[pair] = second.index()[pool];
          entries.values[pair] += curvature.computeInformation(first, second, pool);
        }
      }
      links.add(entries);
    }
  }

  /**
   * Replaces {@code column} b by Q f, where (Q + C) f = b. Uses conjugate gradients preconditioned
   * by Q, which needs no multiplication by Q: its product with each search direction follows from
   * the residuals.
   */
  void correctColumn(double[] column) {
    int n = column.length;
    double[] residual = column.clone();
    double[] zero = new double[n];
    double[] preconditionedResidual = new double[n];
    double[] direction = new double[n];
    double[] blockProduct = new double[n];
    double[] fullProduct = new double[n];
    Arrays.fill(column, 0);
    double initialSquaredNorm = 0;
    double previousSquaredNorm = 1;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      factors.forEach(factor -> factor.solveEffects(residual, zero, preconditionedResidual));
      double squaredNorm = Vectors.computeDotProduct(residual, preconditionedResidual);
      initialSquaredNorm = iteration == 0 ? squaredNorm : initialSquaredNorm;
      if (!(squaredNorm > TOLERANCE * initialSquaredNorm)) {
        return;
      }
      Vectors.addScaled(
          preconditionedResidual, squaredNorm / previousSquaredNorm, direction, direction);
      Vectors.addScaled(residual, squaredNorm / previousSquaredNorm, blockProduct, blockProduct);
      System.arraycopy(blockProduct, 0, fullProduct, 0, n);
      links.forEach(entries -> addProduct(entries, direction, fullProduct));
      double stepLength = squaredNorm / Vectors.computeDotProduct(direction, fullProduct);
      Vectors.addScaled(column, stepLength, blockProduct, column);
      Vectors.addScaled(residual, -stepLength, fullProduct, residual);
      previousSquaredNorm = squaredNorm;
    }
  }

  private static void addProduct(CrossInformationEntries entries, double[] x, double[] sum) {
    for (int i = 0; i < entries.values.length; i++) {
      sum[entries.firstIndices[i]] += entries.values[i] * x[entries.secondIndices[i]];
      sum[entries.secondIndices[i]] += entries.values[i] * x[entries.firstIndices[i]];
    }
  }
}
