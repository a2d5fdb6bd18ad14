package org.keymix.posterior.mcmc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.keymix.math.Vectors;
import org.keymix.model.design.Model;
import org.keymix.posterior.Convergence;
import org.keymix.posterior.Diagnostics;

/**
 * Checks a fit's diagnostics against the limits of Vehtari et al. (2021), and reports the failures.
 */
record ConvergenceChecker(
    Model model,
    PosteriorDraws draws,
    List<Diagnostics> diagnostics,
    SamplerSettings settings,
    int divergenceCount) {
  private static final double RHAT_LIMIT = Convergence.RHAT_LIMIT;
  private static final double FIXED_DRAWS_RHAT_LIMIT = 1.05;
  private static final double ESS_LIMIT = Convergence.ESS_LIMIT;
  static final double MAX_DIVERGENT_FRACTION = 0.001;

  /**
   * From this draw count per chain, sampling stops early if the ESS projected at the draw limit is
   * below half of {@code ESS_LIMIT}.
   */
  private static final int MIN_DRAWS_BEFORE_EARLY_STOP = 4000;

  /** In shorter chains, one excursion into a tail can give a low ESS. */
  static final int MIN_DRAWS_BEFORE_RESTART = 2000;

  /**
   * A restart discards the draws and repeats warm-up, so chains restart only if they would need
   * more draws each than this to reach {@code ESS_LIMIT}.
   */
  private static final int MAX_PROJECTED_DRAWS = 6000;

  private static final String REMEDIES =
      " Try a simpler model (--model, --formula), or exclude cells with few rows (--locations).";

  /** Returns whether the fit misses a limit, and has not collapsed. */
  boolean needsMoreDraws() {
    return (!meetsRhatLimit() || !meetsEssLimit()) && !hasCollapsedChain();
  }

  /** Returns whether the ESS is so low that it makes a restart cheaper than longer chains. */
  boolean isMixingSlowly() {
    return getDrawsPerChain() >= MIN_DRAWS_BEFORE_RESTART
        && !isNearConvergence()
        && computeMinEss() * MAX_PROJECTED_DRAWS / getDrawsPerChain() < ESS_LIMIT;
  }

  /** Names the limit that the fit misses, with the worst parameter and its value. */
  String describeShortfall() {
    int maxRhatIndex = findWorstParameter(Diagnostics::rhat);
    return meetsRhatLimit()
        ? String.format(
            Locale.ROOT,
            "the effective sample size of %s is %.0f (minimum %.0f)",
            model.getParameters().get(findMinEssParameter()),
            Math.floor(computeMinEss()),
            ESS_LIMIT)
        : String.format(
            Locale.ROOT,
            "R-hat of %s is %.3f (limit %.2f)",
            model.getParameters().get(maxRhatIndex),
            diagnostics.get(maxRhatIndex).rhat(),
            getRhatLimit());
  }

  private int findMinEssParameter() {
    return findWorstParameter(d -> -Math.min(d.essBulk(), d.essTail()));
  }

  /**
   * Returns whether a short extension should meet the limits, in which case the draw and step
   * limits are doubled.
   */
  boolean isNearConvergence() {
    return computeMinEss() >= ESS_LIMIT / 2
        && diagnostics.stream().allMatch(d -> d.rhat() < 2 * RHAT_LIMIT - 1);
  }

  boolean isEssTargetUnreachable() {
    return getDrawsPerChain() >= MIN_DRAWS_BEFORE_EARLY_STOP
        && computeMinEss() * SamplerSettings.MAX_DRAWS_PER_CHAIN / getDrawsPerChain()
            < ESS_LIMIT / 2;
  }

  private double computeMinEss() {
    return diagnostics.stream()
        .mapToDouble(d -> Math.min(d.essBulk(), d.essTail()))
        .min()
        .orElseThrow();
  }

  Convergence assessConvergence(int warmupIterations, double approximationError) {
    int maxRhatIndex = findWorstParameter(Diagnostics::rhat);
    int minEssIndex = findMinEssParameter();
    double rhat = diagnostics.get(maxRhatIndex).rhat();
    List<String> problems = new ArrayList<>();
    if (hasCollapsedChain()) {
      problems.add(
          "The fluent component has collapsed onto one repeated value, so its sigma is near zero. The intervals may come from a low-resolution clock, or a cell may have very few rows. Exclude such cells (--locations), keep sigma away from zero with --prior 'sigma ~ lognormal(-1, 0.2)', or use --model lognormal.");
    } else if (model.getSpec().preset().isMixture() && hasSeparatedChains()) {
      problems.add(
          String.format(
                  Locale.ROOT,
                  "The chains are in different modes: their draws of %s are separated (R-hat %.2f), so the data support more than one decomposition into components, and no single estimate describes them.",
                  model.getParameters().get(maxRhatIndex),
                  rhat)
              + REMEDIES);
    } else if (!meetsRhatLimit()) {
      problems.add(
          String.format(
                  Locale.ROOT,
                  "The chains have not mixed for %s: R-hat is %.3f after %,d draws each, and should be below %.2f.",
                  model.getParameters().get(maxRhatIndex),
                  rhat,
                  getDrawsPerChain(),
                  getRhatLimit())
              + (settings.drawsPerChain() == null
                  ? REMEDIES
                  : " Increase --draws, or omit it so that sampling is extended automatically."));
    } else if (!meetsEssLimit()) {
      Diagnostics minEssDiagnostics = diagnostics.get(minEssIndex);
      problems.add(
          String.format(
                  Locale.ROOT,
                  "%s has an effective sample size of %.0f after %,d draws per chain, below the minimum of %.0f.",
                  model.getParameters().get(minEssIndex),
                  Math.min(minEssDiagnostics.essBulk(), minEssDiagnostics.essTail()),
                  getDrawsPerChain(),
                  ESS_LIMIT)
              + REMEDIES);
    }
    if (divergenceCount > MAX_DIVERGENT_FRACTION * draws.getDrawCount()) {
      problems.add(
          String.format(
                  Locale.ROOT,
                  "%,d of the %,d transitions were divergent even with a smaller step size, so part of the posterior may not have been sampled.",
                  divergenceCount,
                  draws.getDrawCount())
              + REMEDIES);
    }
    return new Convergence(
        settings.chainCount(),
        warmupIterations,
        getDrawsPerChain(),
        rhat,
        diagnostics.get(findWorstParameter(d -> -d.essBulk())).essBulk(),
        diagnostics.get(findWorstParameter(d -> -d.essTail())).essTail(),
        divergenceCount,
        approximationError,
        List.copyOf(problems));
  }

  /** Returns whether the second half of any chain is at a singularity, with sigma near zero. */
  private boolean hasCollapsedChain() {
    double[] means = new double[diagnostics.size()];
    int halfLength = (getDrawsPerChain() + 1) / 2;
    for (int chain = 1; chain <= settings.chainCount(); chain++) {
      int end = chain * getDrawsPerChain();
      Arrays.setAll(
          means,
          p -> Vectors.sumRange(draws.getParameterDraws(p), end - halfLength, end) / halfLength);
      if (model.isCollapsed(means)) {
        return true;
      }
    }
    return false;
  }

  private int getDrawsPerChain() {
    return draws.getDrawCount() / settings.chainCount();
  }

  private double getRhatLimit() {
    return settings.drawsPerChain() == null ? RHAT_LIMIT : FIXED_DRAWS_RHAT_LIMIT;
  }

  private boolean meetsRhatLimit() {
    return diagnostics.stream().allMatch(d -> d.rhat() < getRhatLimit());
  }

  private boolean meetsEssLimit() {
    return settings.drawsPerChain() != null || computeMinEss() >= ESS_LIMIT;
  }

  /**
   * Returns whether the central 80% intervals of two chains are disjoint for the parameter with the
   * highest R-hat.
   */
  private boolean hasSeparatedChains() {
    if (meetsRhatLimit()) {
      return false;
    }
    double[] values = draws.getParameterDraws(findWorstParameter(Diagnostics::rhat));
    int n = getDrawsPerChain();
    double maxLowerQuantile = Double.NEGATIVE_INFINITY;
    double minUpperQuantile = Double.POSITIVE_INFINITY;
    for (int chain = 0; chain < settings.chainCount(); chain++) {
      double[] sorted = Arrays.copyOfRange(values, chain * n, (chain + 1) * n);
      Arrays.sort(sorted);
      maxLowerQuantile = Math.max(maxLowerQuantile, sorted[n / 10]);
      minUpperQuantile = Math.min(minUpperQuantile, sorted[n - 1 - n / 10]);
    }
    return maxLowerQuantile > minUpperQuantile;
  }

  /** Returns the index of the parameter with the highest {@code severity}; NaN ranks highest. */
  private int findWorstParameter(ToDoubleFunction<Diagnostics> severity) {
    return IntStream.range(0, diagnostics.size())
        .boxed()
        .max(Comparator.comparingDouble(p -> severity.applyAsDouble(diagnostics.get(p))))
        .orElseThrow();
  }
}
