package org.keymix.model;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.numbers.gamma.LogGamma;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.statistics.distribution.GammaDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;
import org.keymix.run.InputException;
import org.keymix.table.NumberSyntax;
import org.keymix.util.CaretFormatter;

/**
 * The prior of one parameter, in Stan's notation. A positive parameter's prior is truncated at zero
 * and renormalised, so that {@code normal(0, 1)} is then half-normal.
 *
 * @param shape the degrees of freedom of a t, or the shape of a gamma or inverse gamma
 */
public record Prior(
    DistributionKind kind, double shape, double location, double scale, boolean positive) {
  /** The distributions that a prior can have. */
  public enum DistributionKind {
    NORMAL,
    STUDENT_T,
    LOGNORMAL,
    GAMMA,
    INV_GAMMA
  }

  private static final Pattern CALL_PATTERN = Pattern.compile("\\s*([\\w-]+)\\s*\\((.*)\\)\\s*");
  private static final String SUPPORTED_DISTRIBUTIONS =
      "normal(mean, sd), student_t(df, mean, scale), cauchy(location, scale), lognormal(mu, sigma),"
          + " exponential(rate), gamma(shape, rate) or inv_gamma(shape, scale)";

  public static Prior ofNormal(double mean, double sd) {
    return new Prior(DistributionKind.NORMAL, 0, mean, sd, false);
  }

  public static Prior ofHalfNormal(double sd) {
    return new Prior(DistributionKind.NORMAL, 0, 0, sd, true);
  }

  public static Prior ofHalfStudentT(double df, double scale) {
    return new Prior(DistributionKind.STUDENT_T, df, 0, scale, true);
  }

  /** Parses a distribution such as {@code normal(5, 2)}. */
  public static Prior parsePrior(String text, boolean positive) {
    Matcher callMatcher = CALL_PATTERN.matcher(text);
    if (!callMatcher.matches()) {
      throw createSyntaxError(text, 0, text.length());
    }
    String name = callMatcher.group(1).toLowerCase(Locale.ROOT).replace('-', '_');
    double[] a = parseArguments(text, callMatcher.group(2));
    boolean isHalf = name.startsWith("half_");
    Prior prior =
        switch ((isHalf ? name.substring("half_".length()) : name) + a.length) {
          case "normal2", "n2" -> new Prior(DistributionKind.NORMAL, 0, a[0], a[1], positive);
          case "student_t3", "t3" ->
              new Prior(DistributionKind.STUDENT_T, a[0], a[1], a[2], positive);
          case "cauchy2" -> new Prior(DistributionKind.STUDENT_T, 1, a[0], a[1], positive);
          case "lognormal2" -> new Prior(DistributionKind.LOGNORMAL, 0, a[0], a[1], true);
          case "exponential1" -> new Prior(DistributionKind.GAMMA, 1, 0, 1 / a[0], true);
          case "gamma2" -> new Prior(DistributionKind.GAMMA, a[0], 0, 1 / a[1], true);
          case "inv_gamma2" -> new Prior(DistributionKind.INV_GAMMA, a[0], 0, a[1], true);
          default -> throw createSyntaxError(text, 0, text.length());
        };
    boolean hasShape =
        prior.kind != DistributionKind.NORMAL && prior.kind != DistributionKind.LOGNORMAL;
    if (!(prior.scale > 0) || Double.isInfinite(prior.scale) || (hasShape && !(prior.shape > 0))) {
      throw new InputException(
          "The prior '%s' needs its scale, rate, shape and degrees of freedom above zero."
                  .formatted(text.strip())
              + CaretFormatter.formatMarkedText(
                  text, callMatcher.start(2), callMatcher.group(2).length()));
    }
    if ((prior.positive || isHalf) && !positive) {
      throw new InputException(
          "The prior '%s' allows only positive values, but this parameter can be negative. Use normal, student_t or cauchy."
                  .formatted(text.strip())
              + CaretFormatter.formatMarkedText(text, callMatcher.start(1), name.length()));
    }
    return prior;
  }

  public static double[] parseArguments(String text, String argumentList) {
    List<String> parts = List.of(argumentList.split(",", -1));
    double[] values = new double[parts.size()];
    int start = text.indexOf('(') + 1;
    for (int i = 0; i < values.length; i++) {
      try {
        values[i] = Double.parseDouble(parts.get(i).strip());
      } catch (NumberFormatException e) {
        values[i] = Double.NaN;
      }
      if (!Double.isFinite(values[i])) {
        throw createSyntaxError(text, start, parts.get(i).length());
      }
      start += parts.get(i).length() + 1;
    }
    return values;
  }

  private static InputException createSyntaxError(String text, int start, int length) {
    return new InputException(
        "Cannot read the prior '%s'. Write %s, with a point for decimals."
                .formatted(text.strip(), SUPPORTED_DISTRIBUTIONS)
            + CaretFormatter.formatMarkedText(text, start, length));
  }

  /** Returns the unnormalised log density, for {@code x} in the support. */
  public double computeLogKernel(double x) {
    double z = ((kind == DistributionKind.LOGNORMAL ? Math.log(x) : x) - location) / scale;
    return switch (kind) {
      case NORMAL -> -0.5 * z * z;
      case STUDENT_T -> -0.5 * (shape + 1) * Math.log(1 + z * z / shape);
      case LOGNORMAL -> -0.5 * z * z - Math.log(x);
      case GAMMA -> (shape - 1) * Math.log(z) - z;
      case INV_GAMMA -> -(shape + 1) * Math.log(z) - 1 / z;
    };
  }

  public double computeLogDensityDerivative(double x) {
    double z = ((kind == DistributionKind.LOGNORMAL ? Math.log(x) : x) - location) / scale;
    return switch (kind) {
      case NORMAL -> -z / scale;
      case STUDENT_T -> -(shape + 1) * z / (shape + z * z) / scale;
      case LOGNORMAL -> -(z / scale + 1) / x;
      case GAMMA -> ((shape - 1) / z - 1) / scale;
      case INV_GAMMA -> (1 / z - shape - 1) / x;
    };
  }

  /** The normalised density. */
  public double computeDensity(double x) {
    if (positive && (x < 0 || (x == 0 && !isTruncatedAtZero()))) {
      return 0;
    }
    double logConstant =
        switch (kind) {
          case NORMAL, LOGNORMAL -> 0.5 * Math.log(2 * Math.PI);
          case STUDENT_T ->
              0.5 * Math.log(shape * Math.PI)
                  + LogGamma.value(shape / 2)
                  - LogGamma.value((shape + 1) / 2);
          case GAMMA, INV_GAMMA -> LogGamma.value(shape);
        };
    return Math.exp(computeLogKernel(x) - logConstant) / (scale * computeSupportMass());
  }

  /** Returns the quantile at cumulative probability {@code p}. */
  public double computeQuantile(double p) {
    double upperTailMass = (1 - p) * computeSupportMass();
    return switch (kind) {
      case NORMAL ->
          NormalDistribution.of(location, scale).inverseSurvivalProbability(upperTailMass);
      case STUDENT_T ->
          location + scale * TDistribution.of(shape).inverseSurvivalProbability(upperTailMass);
      case LOGNORMAL ->
          Math.exp(NormalDistribution.of(location, scale).inverseCumulativeProbability(p));
      case GAMMA -> GammaDistribution.of(shape, scale).inverseCumulativeProbability(p);
      case INV_GAMMA -> scale / GammaDistribution.of(shape, 1).inverseSurvivalProbability(p);
    };
  }

  public double drawSample(UniformRandomProvider random) {
    return computeQuantile(random.nextDouble(Double.MIN_NORMAL, 1));
  }

  private boolean isTruncatedAtZero() {
    return positive && (kind == DistributionKind.NORMAL || kind == DistributionKind.STUDENT_T);
  }

  private double computeSupportMass() {
    if (!isTruncatedAtZero()) {
      return 1;
    }
    if (location == 0) {
      return 0.5;
    }
    return kind == DistributionKind.NORMAL
        ? NormalDistribution.of(location, scale).survivalProbability(0)
        : TDistribution.of(shape).survivalProbability(-location / scale);
  }

  /** Formats the prior in the syntax that {@link #parsePrior} accepts. */
  @Override
  public String toString() {
    String halfPrefix = isTruncatedAtZero() && location == 0 ? "half_" : "";
    return switch (kind) {
      case NORMAL -> halfPrefix + formatCall("normal", location, scale);
      case STUDENT_T -> halfPrefix + formatCall("student_t", shape, location, scale);
      case LOGNORMAL -> formatCall("lognormal", location, scale);
      case GAMMA -> formatCall("gamma", shape, 1 / scale);
      case INV_GAMMA -> formatCall("inv_gamma", shape, scale);
    };
  }

  public static String formatCall(String name, double... arguments) {
    StringBuilder text = new StringBuilder(name).append('(');
    for (int i = 0; i < arguments.length; i++) {
      text.append(i == 0 ? "" : ", ").append(NumberSyntax.formatPlain(arguments[i]));
    }
    return text.append(')').toString();
  }
}
