package org.keymix.model.transform;

import java.util.Arrays;
import org.keymix.math.ElementwiseProductSum;
import org.keymix.math.Vectors;
import org.keymix.model.design.PrecisionSparsity;

/**
 * The square-root-free Cholesky factorisation Q = L D L' of one batch of blocks, where Q is the
 * observed information plus the prior precision, and the map u = Q^-1 r + L^-T D^-1/2 z. Every
 * operation loops over the batch's lanes. Not thread-safe.
 */
final class BlockLdlFactor {
  /**
   * A running product of SDs is added to a log sum at this bound, before it can underflow or
   * overflow.
   */
  private static final double MIN_PRODUCT = 1e-150;

  /** A column of the factor. Two-dimensional arrays are indexed by [entry in the column][lane]. */
  private static final class FactorColumn {
    final int[] effectIndices;
    final int[] precisionIndices;
    final double[][] information;

    /** L D; entry 0 is D. */
    final double[][] reduced;

    /** L; entry 0 is 1 / D. */
    final double[][] lower;

    /**
     * The gradient with respect to Q, with the diagonal doubled so that it is a symmetric matrix.
     */
    final double[][] gradientQ;

    final double[] sd;
    final double[] z;
    final double[] u;
    final double[] gradientR;

    // L^-1 r and L^-1 gradientU, and each divided by D.
    final double[] r;
    final double[] gradientY;
    final double[] scaledR;
    final double[] scaledGradientY;

    // The sums of products that compute each array above from other columns.
    final ElementwiseProductSum[] reducedProducts;
    final ElementwiseProductSum[] gradientQProducts;
    final ElementwiseProductSum pivotProducts = new ElementwiseProductSum();
    final ElementwiseProductSum rProducts = new ElementwiseProductSum();
    final ElementwiseProductSum uProducts = new ElementwiseProductSum();
    final ElementwiseProductSum gradientYProducts = new ElementwiseProductSum();
    final ElementwiseProductSum gradientRProducts = new ElementwiseProductSum();

    FactorColumn(int[] effectIndices, int[] precisionIndices, double[][] information) {
      this.effectIndices = effectIndices;
      this.precisionIndices = precisionIndices;
      this.information = information;
      int laneCount = effectIndices.length;
      reduced = new double[information.length][laneCount];
      lower = new double[information.length][laneCount];
      gradientQ = new double[information.length][laneCount];
      sd = new double[laneCount];
      z = new double[laneCount];
      u = new double[laneCount];
      gradientR = new double[laneCount];
      r = new double[laneCount];
      gradientY = new double[laneCount];
      scaledR = new double[laneCount];
      scaledGradientY = new double[laneCount];
      reducedProducts = new ElementwiseProductSum[information.length];
      gradientQProducts = new ElementwiseProductSum[information.length];
      for (int entryIndex = 0; entryIndex < information.length; entryIndex++) {
        reducedProducts[entryIndex] = new ElementwiseProductSum();
        gradientQProducts[entryIndex] = new ElementwiseProductSum();
      }
    }
  }

  private final FactorColumn[] columns;

  BlockLdlFactor(PrecisionSparsity.BlockBatch batch, double[][][] information) {
    PrecisionSparsity.SparsityPattern pattern = batch.pattern();
    columns = new FactorColumn[information.length];
    for (int j = 0; j < columns.length; j++) {
      columns[j] =
          new FactorColumn(batch.effects()[j], pattern.precisionIndices()[j], information[j]);
    }
    for (int j = 0; j < columns.length; j++) {
      registerProducts(columns[j], pattern.subdiagonalRows()[j], pattern);
    }
  }

  /**
   * Adds {@code column} to the product sums of the {@code rows} below its diagonal, and vice versa.
   */
  private void registerProducts(
      FactorColumn column, int[] rows, PrecisionSparsity.SparsityPattern pattern) {
    for (int a = 1; a <= rows.length; a++) {
      FactorColumn row = columns[rows[a - 1]];
      row.rProducts.addProduct(column.lower[a], column.r);
      row.gradientYProducts.addProduct(column.lower[a], column.gradientY);
      column.uProducts.addProduct(column.lower[a], row.u);
      column.gradientRProducts.addProduct(column.lower[a], row.gradientR);
      column.pivotProducts.addProduct(column.lower[a], column.gradientQ[a]);
      column.gradientQProducts[a].addProduct(column.scaledGradientY, row.u);
      column.gradientQProducts[a].addProduct(column.scaledR, row.gradientR);
      for (int b = 1; b <= rows.length; b++) {
        int minRow = rows[Math.min(a, b) - 1];
        int entryIndex = pattern.findEntryIndex(rows[Math.max(a, b) - 1], minRow);
        column.gradientQProducts[a].addProduct(
            columns[minRow].gradientQ[entryIndex], column.lower[b]);
        if (b <= a) {
          columns[minRow].reducedProducts[entryIndex].addProduct(
              column.lower[a], column.reduced[b]);
        }
      }
    }
  }

  /**
   * Factorises Q for the prior {@code precision}, and returns the log-Jacobian of u with respect to
   * z.
   */
  double factorisePrecision(double[] precision) {
    double logJacobian = 0;
    for (FactorColumn column : columns) {
      logJacobian += factoriseColumn(column, precision);
    }
    return logJacobian;
  }

  private static double factoriseColumn(FactorColumn column, double[] precision) {
    double logJacobian = 0;
    for (int entryIndex = 0; entryIndex < column.reduced.length; entryIndex++) {
      double[] entry = column.reduced[entryIndex];
      System.arraycopy(column.information[entryIndex], 0, entry, 0, entry.length);
      if (column.precisionIndices[entryIndex] >= 0) {
        addConstant(precision[column.precisionIndices[entryIndex]], entry);
      }
      column.reducedProducts[entryIndex].subtractFrom(entry);
      if (entryIndex == 0) {
        invertPivots(entry, column.lower[0], column.sd);
        logJacobian = computeLogProduct(column.sd);
      } else {
        multiplyElementwise(entry, column.lower[0], column.lower[entryIndex]);
      }
    }
    return logJacobian;
  }

  /** Computes u from r and z. All three arrays are indexed by effect. */
  void solveEffects(double[] allR, double[] allZ, double[] allU) {
    for (FactorColumn column : columns) {
      gatherLanes(allR, column.effectIndices, column.r);
      column.rProducts.subtractFrom(column.r);
    }
    for (int j = columns.length - 1; j >= 0; j--) {
      FactorColumn column = columns[j];
      initialiseEffects(column, allZ);
      column.uProducts.subtractFrom(column.u);
      scatterLanes(column.u, column.effectIndices, allU);
    }
  }

  private static void initialiseEffects(FactorColumn column, double[] allZ) {
    for (int i = 0; i < column.effectIndices.length; i++) {
      column.z[i] =
          column.effectIndices[i] == PrecisionSparsity.NO_EFFECT
              ? 0
              : allZ[column.effectIndices[i]];
      column.scaledR[i] = column.r[i] * column.sd[i] * column.sd[i];
      column.u[i] = column.scaledR[i] + column.z[i] * column.sd[i];
    }
  }

  /** Writes to {@code allZ} the z for which u - Q^-1 r equals {@code deviations}. */
  void standardiseEffects(double[] deviations, double[] allZ) {
    for (int j = columns.length - 1; j >= 0; j--) {
      FactorColumn column = columns[j];
      gatherLanes(deviations, column.effectIndices, column.u);
      Arrays.fill(column.z, 0);
      column.uProducts.subtractFrom(column.z);
      for (int i = 0; i < column.z.length; i++) {
        column.z[i] = (column.u[i] - column.z[i]) / column.sd[i];
      }
      scatterLanes(column.z, column.effectIndices, allZ);
    }
  }

  /**
   * The reverse-mode pass of the latest factorisation and solve. From the gradient with respect to
   * u, writes those with respect to r and z, and adds to {@code precisionGradient}, including the
   * log-Jacobian's term.
   */
  void backpropagateGradient(
      double[] allGradientU,
      double[] allGradientR,
      double[] allGradientZ,
      double[] precisionGradient) {
    for (FactorColumn column : columns) {
      gatherLanes(allGradientU, column.effectIndices, column.gradientY);
      column.gradientYProducts.subtractFrom(column.gradientY);
    }
    for (int j = columns.length - 1; j >= 0; j--) {
      FactorColumn column = columns[j];
      initialiseGradients(column, allGradientZ);
      column.gradientRProducts.subtractFrom(column.gradientR);
      scatterLanes(column.gradientR, column.effectIndices, allGradientR);
      accumulatePrecisionGradient(column, precisionGradient);
    }
  }

  private static void initialiseGradients(FactorColumn column, double[] allGradientZ) {
    for (int i = 0; i < column.effectIndices.length; i++) {
      double gradientZ = column.gradientY[i] * column.sd[i];
      if (column.effectIndices[i] != PrecisionSparsity.NO_EFFECT) {
        allGradientZ[column.effectIndices[i]] = gradientZ;
      }
      column.scaledGradientY[i] = gradientZ * column.sd[i];
      column.gradientR[i] = column.scaledGradientY[i];
    }
  }

  private static void accumulatePrecisionGradient(FactorColumn column, double[] precisionGradient) {
    for (int entryIndex = column.gradientQ.length - 1; entryIndex >= 0; entryIndex--) {
      double[] entry = column.gradientQ[entryIndex];
      if (entryIndex > 0) {
        Arrays.fill(entry, 0);
        column.gradientQProducts[entryIndex].subtractFrom(entry);
      } else {
        initialisePivotGradient(column, entry);
        column.pivotProducts.subtractFrom(entry);
      }
      if (column.precisionIndices[entryIndex] >= 0) {
        precisionGradient[column.precisionIndices[entryIndex]] +=
            Vectors.sumRange(entry, 0, entry.length) * (entryIndex == 0 ? 0.5 : 1);
      }
    }
  }

  // Using L'u = y - u and L' gradientR = gradientY / D - gradientR for this column, twice the
  // gradient with respect to D is this expression minus L' gradientQ.
  private static void initialisePivotGradient(FactorColumn column, double[] output) {
    for (int i = 0; i < output.length; i++) {
      output[i] =
          -(column.sd[i] * column.sd[i]
              + column.scaledGradientY[i] * column.u[i]
              + column.scaledR[i] * column.gradientR[i]);
    }
  }

  private static void invertPivots(double[] pivots, double[] inverse, double[] sd) {
    for (int i = 0; i < pivots.length; i++) {
      inverse[i] = 1 / pivots[i];
      sd[i] = Math.sqrt(inverse[i]);
    }
  }

  private static double computeLogProduct(double[] values) {
    double log = 0;
    double product = 1;
    for (double value : values) {
      product *= value;
      if (product < MIN_PRODUCT || product > 1 / MIN_PRODUCT) {
        log += Math.log(product);
        product = 1;
      }
    }
    return log + Math.log(product);
  }

  private static void gatherLanes(double[] effectValues, int[] effectIndices, double[] laneValues) {
    for (int i = 0; i < effectIndices.length; i++) {
      laneValues[i] =
          effectIndices[i] == PrecisionSparsity.NO_EFFECT ? 0 : effectValues[effectIndices[i]];
    }
  }

  private static void scatterLanes(
      double[] laneValues, int[] effectIndices, double[] effectValues) {
    for (int i = 0; i < effectIndices.length; i++) {
      if (effectIndices[i] != PrecisionSparsity.NO_EFFECT) {
        effectValues[effectIndices[i]] = laneValues[i];
      }
    }
  }

  private static void addConstant(double constant, double[] output) {
    for (int i = 0; i < output.length; i++) {
      output[i] += constant;
    }
  }

  private static void multiplyElementwise(double[] a, double[] b, double[] output) {
    for (int i = 0; i < output.length; i++) {
      output[i] = a[i] * b[i];
    }
  }
}
