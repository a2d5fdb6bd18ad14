package org.keymix.model.transform;

import java.util.List;
import org.keymix.math.SymmetricEigendecomposition;
import org.keymix.math.Vectors;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.LinearMap;
import org.keymix.model.design.Model;
import org.keymix.model.design.PooledDesign;
import org.keymix.model.family.Likelihood;

/**
 * A quadratic approximation of each pool's log-likelihood in its local coefficients, averaged over
 * states. Without covariates, these are a group's predictors.
 *
 * @param score the gradient, indexed by [coefficient][pool]
 * @param information the negative Hessian, indexed by [coefficient with group effects][any
 *     coefficient][pool]; positive semi-definite over the coefficients with group effects
 */
record GroupCurvature(PooledDesign pooledDesign, double[][] score, double[][][] information) {
  private static final double FINITE_DIFFERENCE_STEP = 1e-5;

  static GroupCurvature of(Model model, StateLogLikelihood stateLikelihood, List<double[]> states) {
    PooledDesign pooledDesign = stateLikelihood.getPooledDesign();
    double unit = model.getGroupedFamily().getBetaScale();
    int[] varyingIndices =
        model.getDesignMatrix().getGroupTerms().stream()
            .flatMap(groupTerm -> groupTerm.slots().stream())
            .mapToInt(slot -> pooledDesign.getPooledSlot(slot).quantity())
            .distinct()
            .toArray();
    LinearMap map = pooledDesign.getCoefficientMap();
    Likelihood likelihood = stateLikelihood.createPoolLikelihood();
    double[][] score = map.allocatePredictors();
    double[][] gradient = map.allocatePredictors();
    double[][] perturbedGradient = map.allocatePredictors();
    double[][][] information = new double[score.length][0][];
    for (int q : varyingIndices) {
      information[q] = map.allocatePredictors();
    }
    for (double[] state : states) {
      double[][] eta = map.computePredictors(state);
      likelihood.computeLogLikelihood(eta, gradient);
      for (int q = 0; q < score.length; q++) {
        Vectors.addScaled(score[q], 1.0 / states.size(), gradient[q], score[q]);
      }
      for (int q : varyingIndices) {
        double step = FINITE_DIFFERENCE_STEP * (q == 0 ? unit : 1);
        double[] original = eta[q];
        eta[q] = original.clone();
        for (int g = 0; g < original.length; g++) {
          eta[q][g] += step;
        }
        likelihood.computeLogLikelihood(eta, perturbedGradient);
        eta[q] = original;
        for (int r = 0; r < score.length; r++) {
          Vectors.addScaled(gradient[r], -1, perturbedGradient[r], perturbedGradient[r]);
          Vectors.addScaled(
              information[q][r], 1 / step / states.size(), perturbedGradient[r], information[q][r]);
        }
      }
    }
    projectToPositiveSemidefinite(information, varyingIndices, unit);
    return new GroupCurvature(pooledDesign, score, information);
  }

  /**
   * Sets the negative eigenvalues of each pool's information to zero. They are common in small
   * groups and offset the curvature of other groups, so the result is rescaled to the original
   * total.
   */
  private static void projectToPositiveSemidefinite(
      double[][][] information, int[] varyingIndices, double unit) {
    int n = varyingIndices.length;
    int poolCount = n == 0 ? 0 : information[varyingIndices[0]][0].length;
    double[] units = new double[n];
    double[] originalTotal = new double[n];
    double[] projectedTotal = new double[n];
    for (int a = 0; a < n; a++) {
      units[a] = varyingIndices[a] == 0 ? unit : 1;
    }
    double[][] matrix = new double[n][n];
    for (int g = 0; g < poolCount; g++) {
      for (int a = 0; a < n; a++) {
        for (int b = 0; b < n; b++) {
          matrix[a][b] =
              (information[varyingIndices[a]][varyingIndices[b]][g]
                      + information[varyingIndices[b]][varyingIndices[a]][g])
                  / 2
                  * units[a]
                  * units[b];
        }
      }
      double[][] projected =
          isPositiveDefinite(matrix)
              ? matrix
              : new SymmetricEigendecomposition(matrix).applyFunction(value -> Math.max(value, 0));
      for (int a = 0; a < n; a++) {
        originalTotal[a] += matrix[a][a];
        projectedTotal[a] += projected[a][a];
        for (int b = 0; b < n; b++) {
          information[varyingIndices[a]][varyingIndices[b]][g] =
              projected[a][b] / (units[a] * units[b]);
        }
      }
    }
    for (int a = 0; a < n; a++) {
      for (int b = 0; b < n; b++) {
        double[] entries = information[varyingIndices[a]][varyingIndices[b]];
        Vectors.addScaled(
            entries,
            Math.sqrt(
                    computeRescalingFactor(originalTotal[a], projectedTotal[a])
                        * computeRescalingFactor(originalTotal[b], projectedTotal[b]))
                - 1,
            entries,
            entries);
      }
    }
  }

  private static double computeRescalingFactor(double originalTotal, double projectedTotal) {
    return originalTotal > projectedTotal / 4 && projectedTotal > 0
        ? originalTotal / projectedTotal
        : 0.25;
  }

  private static boolean isPositiveDefinite(double[][] matrix) {
    double[][] reduced = new double[matrix.length][];
    for (int i = 0; i < matrix.length; i++) {
      reduced[i] = matrix[i].clone();
      for (int j = 0; j < i; j++) {
        Vectors.addScaled(reduced[i], -reduced[i][j] / reduced[j][j], reduced[j], reduced[i]);
      }
      if (!(reduced[i][i] > 0)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns the information between the pooled slots {@code a} and {@code b} in {@code pool};
   * {@code a} must have group effects.
   */
  double computeInformation(DesignMatrix.PredictorSlot a, DesignMatrix.PredictorSlot b, int pool) {
    return information[a.quantity()][b.quantity()][pool]
        * a.getMultiplier(pool)
        * b.getMultiplier(pool);
  }
}
