package org.keymix.posterior.writers;

import org.keymix.math.Vectors;

/**
 * The sums of squares and products of x and y, after regression on the same predictors.
 *
 * @param rank the number of linearly independent predictors
 */
record ResidualSums(double xx, double xy, double yy, int rank) {
  private static final double RANK_TOLERANCE = 1e-9;

  /** {@code predictors} is indexed by [row][column]. Collinear columns are ignored. */
  static ResidualSums computeSums(double[][] predictors, double[] x, double[] y) {
    int count = predictors[0].length;
    double[][] gram = new double[count + 2][count + 2];
    double[] row = new double[count + 2];
    double[] norms = new double[count + 2];
    for (int i = 0; i < x.length; i++) {
      System.arraycopy(predictors[i], 0, row, 0, count);
      row[count] = x[i];
      row[count + 1] = y[i];
      for (int j = 0; j < row.length; j++) {
        if (row[j] != 0) {
          Vectors.addScaled(gram[j], row[j], row, gram[j]);
          norms[j] = gram[j][j];
        }
      }
    }
    int rank = 0;

    for (int j = 0; j < count; j++) {
      if (gram[j][j] > RANK_TOLERANCE * norms[j]) {
        rank++;

        for (int i = j + 1; i < row.length; i++) {
          if (gram[i][j] != 0) {
            Vectors.addScaled(gram[i], -gram[i][j] / gram[j][j], gram[j], gram[i]);
          }
        }
      }
    }
    double yy = gram[count + 1][count + 1];
    return new ResidualSums(
        gram[count][count],
        gram[count][count + 1],
        yy > RANK_TOLERANCE * norms[count + 1] ? yy : 0,
        rank);
  }
}
