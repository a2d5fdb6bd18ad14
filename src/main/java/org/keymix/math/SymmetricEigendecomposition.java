package org.keymix.math;

import java.util.function.DoubleUnaryOperator;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.decomposition.eig.SymmetricQRAlgorithmDecomposition_DDRM;

/** Computes functions of a symmetric matrix from its eigendecomposition. */
public final class SymmetricEigendecomposition {
  private final double[] eigenvalues;
  private final double[][] eigenvectors;

  /** Decomposes a symmetric {@code matrix}. A non-finite matrix is treated as the identity. */
  public SymmetricEigendecomposition(double[][] matrix) {
    int n = matrix.length;
    eigenvalues = new double[n];
    eigenvectors = new double[n][n];
    var eigen = new SymmetricQRAlgorithmDecomposition_DDRM(true);
    boolean converged = isFinite(matrix) && eigen.decompose(new DMatrixRMaj(matrix));
    for (int k = 0; k < n; k++) {
      if (converged) {
        eigenvalues[k] = eigen.getEigenvalue(k).real;
        eigenvectors[k] = eigen.getEigenVector(k).data;
      } else {
        eigenvalues[k] = 1;
        eigenvectors[k][k] = 1;
      }
    }
  }

  /** Returns V f(Λ) V'. */
  public double[][] applyFunction(DoubleUnaryOperator f) {
    int n = eigenvalues.length;
    double[][] result = new double[n][n];
    for (int k = 0; k < n; k++) {
      double value = f.applyAsDouble(eigenvalues[k]);
      for (int i = 0; i < n; i++) {
        Vectors.addScaled(result[i], value * eigenvectors[k][i], eigenvectors[k], result[i]);
      }
    }
    return result;
  }

  /** Returns the sum of f over the eigenvalues. */
  public double computeTrace(DoubleUnaryOperator f) {
    double sum = 0;
    for (double value : eigenvalues) {
      sum += f.applyAsDouble(value);
    }
    return sum;
  }

  private static boolean isFinite(double[][] matrix) {
    for (double[] row : matrix) {
      if (!Double.isFinite(Vectors.computeDotProduct(row, row))) {
        return false;
      }
    }
    return true;
  }
}
