package org.keymix.posterior.mcmc;

import java.util.Arrays;
import org.apache.commons.numbers.gamma.InverseErfc;

/**
 * Rank normalisation: replaces draws by the normal scores of their ranks. Ties get their mean rank.
 */
public final class RankNormaliser {
  // All parameters of a fit have the same draw count, so the latest scores are cached.
  private static volatile NormalScoreCache cachedScores = new NormalScoreCache(new double[0]);

  private record NormalScoreCache(double[] scoresByRank) {}

  private final double[] sortedDraws;
  private final int[] ranks;

  public RankNormaliser(double[] draws, double[] sortedDraws) {
    this.sortedDraws = sortedDraws;
    this.ranks = new int[draws.length];
    for (int i = 0; i < draws.length; i++) {
      ranks[i] = Arrays.binarySearch(sortedDraws, draws[i]);
    }
  }

  public double[] computeNormalScores() {
    return toDrawOrder(computeTiedScores(sortedDraws));
  }

  /**
   * Returns the scores of the distances from {@code centre}, which are sorted by merging outwards
   * from it.
   */
  public double[] computeFoldedScores(double centre) {
    int n = sortedDraws.length;
    int right = 0;
    while (right < n && sortedDraws[right] < centre) {
      right++;
    }
    int left = right - 1;
    double[] distances = new double[n];
    int[] sourceIndices = new int[n];
    for (int i = 0; i < n; i++) {
      boolean fromLeft =
          right == n || (left >= 0 && centre - sortedDraws[left] < sortedDraws[right] - centre);
      sourceIndices[i] = fromLeft ? left-- : right++;
      distances[i] = Math.abs(sortedDraws[sourceIndices[i]] - centre);
    }
    double[] scores = computeTiedScores(distances);
    double[] scoresByRank = new double[n];
    for (int i = 0; i < n; i++) {
      scoresByRank[sourceIndices[i]] = scores[i];
    }
    return toDrawOrder(scoresByRank);
  }

  /** Returns the zero-based rank of the draw at {@code drawIndex}. */
  public int getRank(int drawIndex) {
    return ranks[drawIndex];
  }

  private double[] toDrawOrder(double[] scoresByRank) {
    double[] values = new double[ranks.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = scoresByRank[ranks[i]];
    }
    return values;
  }

  private static double[] computeTiedScores(double[] ascending) {
    int n = ascending.length;
    double[] scores = getUntiedScores(n).clone();
    int tieStart = 0;
    for (int tieEnd = 1; tieEnd <= n; tieEnd++) {
      if (tieEnd == n || ascending[tieEnd] != ascending[tieStart]) {
        if (tieEnd - tieStart > 1) {
          Arrays.fill(scores, tieStart, tieEnd, computeBlomScore((tieStart + tieEnd + 1) / 2.0, n));
        }
        tieStart = tieEnd;
      }
    }
    return scores;
  }

  private static double[] getUntiedScores(int n) {
    double[] scores = cachedScores.scoresByRank();
    if (scores.length != n) {
      scores = new double[n];
      for (int i = 0; i < n / 2; i++) {
        scores[i] = computeBlomScore(i + 1, n);
        scores[n - 1 - i] = -scores[i];
      }
      cachedScores = new NormalScoreCache(scores);
    }
    return scores;
  }

  /** Blom's score: the normal quantile at (rank - 3/8) / (n + 1/4). */
  private static double computeBlomScore(double rank, int n) {
    return -Math.sqrt(2) * InverseErfc.value(2 * (rank - 0.375) / (n + 0.25));
  }
}
