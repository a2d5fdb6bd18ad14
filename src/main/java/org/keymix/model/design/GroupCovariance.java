package org.keymix.model.design;

import java.util.Arrays;

/**
 * The normal prior of one group term's effects, with covariance A A' and Cholesky factor A =
 * diag(sd) L. Its population values are the SDs, then the atanh of the partial correlations that L
 * is built from, row by row (Lewandowski, Kurowicka and Joe 2009). Not thread-safe: holds work
 * buffers.
 */
public final class GroupCovariance {
  /**
   * The indices of a term's values.
   *
   * @param firstSdIndex the index of its first SD among the population values
   * @param precisionOffset the offset of its precision matrix in the concatenated matrices of all
   *     terms
   */
  public record CovarianceLayout(
      DesignMatrix.GroupTermLayout termLayout,
      int firstSdIndex,
      int precisionOffset,
      double concentration) {
    public int getDimension() {
      return termLayout.slots().size();
    }

    /**
     * Returns the index of the partial correlation of row {@code i} with an earlier column {@code
     * j}.
     */
    public int getPartialCorrelationIndex(int i, int j) {
      return firstSdIndex + getDimension() + i * (i - 1) / 2 + j;
    }

    /** Under LKJ, a partial correlation in column j is beta(b, b) on (-1, 1); this is b. */
    public double computeBetaShape(int j) {
      return concentration + (getDimension() - 2 - j) / 2.0;
    }
  }

  private final CovarianceLayout layout;
  private final int dimension;
  private final int levelCount;
  private final double[][] choleskyFactor;
  private final double[][] inverseFactor;
  private final double[][] partialCorrelations;
  private final double[][] remainingNorms;
  private final double[][] symmetrisedGradient;
  private final double[][] partialProduct;

  public GroupCovariance(CovarianceLayout layout) {
    this.layout = layout;
    dimension = layout.getDimension();
    levelCount = layout.termLayout.term().levels().getPartCount();
    choleskyFactor = new double[dimension][dimension];
    inverseFactor = new double[dimension][dimension];
    partialCorrelations = new double[dimension][dimension];
    remainingNorms = new double[dimension][dimension];
    symmetrisedGradient = new double[dimension][dimension];
    partialProduct = new double[dimension][dimension];
  }

  /** Computes the Cholesky factor A from the population {@code values}. */
  public double[][] computeCholeskyFactor(double[] values) {
    for (int i = 0; i < dimension; i++) {
      double remainingNorm = values[layout.firstSdIndex + i];
      for (int j = 0; j < i; j++) {
        partialCorrelations[i][j] =
            StrictMath.tanh(values[layout.getPartialCorrelationIndex(i, j)]);
        remainingNorms[i][j] = remainingNorm;
        choleskyFactor[i][j] = partialCorrelations[i][j] * remainingNorm;
        remainingNorm *= Math.sqrt(1 - partialCorrelations[i][j] * partialCorrelations[i][j]);
      }
      choleskyFactor[i][i] = remainingNorm;
    }
    return choleskyFactor;
  }

  /**
   * Computes the term's precision matrix from the population {@code values}, and writes it to
   * {@code precision}.
   */
  public void updatePrecision(double[] values, double[] precision) {
    computeCholeskyFactor(values);
    for (int i = 0; i < dimension; i++) {
      for (int j = 0; j <= i; j++) {
        double sum = i == j ? 1 : 0;
        for (int k = j; k < i; k++) {
          sum -= choleskyFactor[i][k] * inverseFactor[k][j];
        }
        inverseFactor[i][j] = sum / choleskyFactor[i][i];
      }
    }
    for (int i = 0; i < dimension; i++) {
      for (int j = 0; j < dimension; j++) {
        double sum = 0;
        for (int k = Math.max(i, j); k < dimension; k++) {
          sum += inverseFactor[k][i] * inverseFactor[k][j];
        }
        precision[layout.precisionOffset + i * dimension + j] = sum;
      }
    }
  }

  /**
   * Returns the effects' log density, and adds its gradient to {@code stateGradient} and {@code
   * precisionGradient}.
   */
  public double computeLogDensity(
      double[] state, double[] precision, double[] stateGradient, double[] precisionGradient) {
    int offset = layout.termLayout.offset();
    double logDensity = 0;
    for (int i = 0; i < dimension; i++) {
      logDensity -= levelCount * Math.log(choleskyFactor[i][i]);
      for (int j = 0; j < dimension; j++) {
        double p = precision[layout.precisionOffset + i * dimension + j];
        double scatter = 0;
        for (int levelOffset = offset;
            levelOffset < offset + levelCount * dimension;
            levelOffset += dimension) {
          scatter += state[levelOffset + i] * state[levelOffset + j];
          stateGradient[levelOffset + i] -= p * state[levelOffset + j];
        }
        logDensity -= 0.5 * p * scatter;
        precisionGradient[layout.precisionOffset + i * dimension + j] -= 0.5 * scatter;
      }
    }
    return logDensity;
  }

  /**
   * Backpropagates {@code precisionGradient} to {@code valueGradient}, adds the gradient of the LKJ
   * log prior, and returns that log prior.
   */
  public double accumulateGradient(
      double[] values, double[] precision, double[] precisionGradient, double[] valueGradient) {
    int offset = layout.precisionOffset;
    for (int i = 0; i < dimension; i++) {
      for (int j = 0; j < dimension; j++) {
        symmetrisedGradient[i][j] =
            precisionGradient[offset + i * dimension + j]
                + precisionGradient[offset + j * dimension + i];
      }
    }
    // With G the gradient with respect to P = (A A')^-1, the gradient with respect to A is -P (G +
    // G') A^-T.
    for (int i = 0; i < dimension; i++) {
      Arrays.fill(partialProduct[i], 0);
      for (int j = 0; j < dimension; j++) {
        for (int k = 0; k <= j; k++) {
          partialProduct[i][j] += symmetrisedGradient[i][k] * inverseFactor[j][k];
        }
      }
    }
    double logPrior = 0;
    for (int i = 0; i < dimension; i++) {
      double logNormGradient = -levelCount;
      for (int j = i; j >= 0; j--) {
        double factorGradient = 0;
        for (int k = 0; k < dimension; k++) {
          factorGradient -= precision[offset + i * dimension + k] * partialProduct[k][j];
        }
        if (j < i) {
          double z = partialCorrelations[i][j];
          logPrior += layout.computeBetaShape(j) * Math.log(1 - z * z);
          valueGradient[layout.getPartialCorrelationIndex(i, j)] +=
              factorGradient * remainingNorms[i][j] * (1 - z * z)
                  - z * (logNormGradient + 2 * layout.computeBetaShape(j));
        }
        logNormGradient += factorGradient * choleskyFactor[i][j];
      }
      valueGradient[layout.firstSdIndex + i] += logNormGradient / values[layout.firstSdIndex + i];
    }
    return logPrior;
  }
}
