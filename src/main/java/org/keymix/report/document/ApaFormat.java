package org.keymix.report.document;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Estimate;

/** Formats numbers in APA style. Prose and tables both use it, so their rounding agrees. */
public enum ApaFormat {
  /** A duration: {@code 2,398 [2,001, 2,836]}. */
  MS,
  /** A count or a text measure, with decimals if it is below 100. */
  AMOUNT,
  /** {@code .62 [.53, .71]}. */
  PROBABILITY,
  /** A fraction from 0 to 1: {@code 62% [53, 71]}. */
  PERCENT,
  /** A parameter or a difference: {@code 0.48 [0.34, 0.63]}. */
  EFFECT,
  /**
   * A value in arbitrary units, with decimals to suit its interval: {@code 0.00031 [0.00012,
   * 0.00050]}.
   */
  SLOPE;

  /** The placeholder for a table cell without a value. */
  public static final String MISSING_VALUE = "—";

  private static final double MIN_BAYES_FACTOR = 0.01;

  /** An effect whose limits are both below this, such as a slope per unit, gets more decimals. */
  private static final double SMALL_EFFECT_LIMIT = 0.005;

  /** Formats the mean with its 95% interval. */
  public String formatEstimate(Estimate estimate) {
    if (roundsToZeroOrOne(estimate)) {
      return formatMean(estimate);
    }
    int decimals = chooseDecimals(estimate);
    return formatMean(estimate)
        + " ["
        + formatDigits(estimate.lower(), decimals)
        + ", "
        + formatDigits(estimate.upper(), decimals)
        + "]";
  }

  /** Formats only the mean, with the same decimals as {@code formatEstimate}. */
  public String formatMean(Estimate estimate) {
    if (roundsToZeroOrOne(estimate)) {
      boolean low = estimate.mean() < 0.5;
      return this == PERCENT ? (low ? "< 0.1%" : "> 99.9%") : (low ? "< .001" : "> .999");
    }
    return formatRoundedMean(estimate);
  }

  private String formatRoundedMean(Estimate estimate) {
    return formatDigits(estimate.mean(), chooseDecimals(estimate)) + (this == PERCENT ? "%" : "");
  }

  public String formatValue(double value) {
    if (Double.isNaN(value)) {
      return MISSING_VALUE;
    }
    Estimate point = new Estimate(value, 0, value, value);
    // Unlike an estimated fraction, an observed one can be exactly 0 or 1.
    return value == 0 || value == 1 ? formatRoundedMean(point) : formatMean(point);
  }

  /**
   * Returns whether a fraction and both its limits round to 0 or to 1, which would imply certainty.
   */
  private boolean roundsToZeroOrOne(Estimate estimate) {
    boolean nearZero = Math.max(estimate.mean(), estimate.upper()) < 0.0005;
    boolean nearOne = Math.min(estimate.mean(), estimate.lower()) > 0.9995;
    return (this == PROBABILITY || this == PERCENT) && (nearZero || nearOne);
  }

  /**
   * Returns the default number of decimals, or one more if the limits would round to equal values.
   */
  private int chooseDecimals(Estimate estimate) {
    int defaultDecimals = chooseDefaultDecimals(estimate);
    boolean limitsRoundEqual =
        formatDigits(estimate.lower(), defaultDecimals)
            .equals(formatDigits(estimate.upper(), defaultDecimals));
    boolean extraDigitSeparates =
        !formatDigits(estimate.lower(), defaultDecimals + 1)
            .equals(formatDigits(estimate.upper(), defaultDecimals + 1));
    return limitsRoundEqual && extraDigitSeparates && defaultDecimals < (this == PERCENT ? 1 : 3)
        ? defaultDecimals + 1
        : defaultDecimals;
  }

  private int chooseDefaultDecimals(Estimate estimate) {
    double magnitude = Math.abs(estimate.mean());
    double width = estimate.upper() - estimate.lower();
    double minAbsoluteLimit = Math.min(Math.abs(estimate.lower()), Math.abs(estimate.upper()));
    return switch (this) {
      case MS -> 0;
      case SLOPE -> estimate.countSignificantDecimals();
      case AMOUNT -> magnitude >= 100 ? 0 : magnitude >= 10 ? 1 : 2;
      case PROBABILITY ->
          minAbsoluteLimit < 0.005 || estimate.upper() >= 0.995 || (width > 0 && width < 0.02)
              ? 3
              : 2;
      case PERCENT ->
          (magnitude > 0 && magnitude < 0.095) || (magnitude > 0.99 && magnitude < 1) ? 1 : 0;
      // A non-zero limit must not round to zero, because its sign determines the conclusion.
      case EFFECT ->
          Math.max(Math.abs(estimate.lower()), Math.abs(estimate.upper())) < SMALL_EFFECT_LIMIT
                  && magnitude > 0
              ? estimate.countSignificantDecimals()
              : magnitude >= 100 || width >= 30
                  ? 0
                  : minAbsoluteLimit > 0 && minAbsoluteLimit < 0.005 ? 3 : 2;
    };
  }

  private String formatDigits(double value, int decimals) {
    String text = formatNumber(this == PERCENT ? 100 * value : value, decimals);
    return this == PROBABILITY && text.startsWith("0.") ? text.substring(1) : text;
  }

  /** Formats {@code value} with thousands separators and a Unicode minus sign. */
  public static String formatNumber(double value, int decimals) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? MISSING_VALUE : value > 0 ? "∞" : "−∞";
    }
    BigDecimal rounded = BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP);
    StringBuilder text = new StringBuilder(rounded.abs().toPlainString());
    for (int i = text.length() - (decimals > 0 ? decimals + 1 : 0) - 3; i > 0; i -= 3) {
      text.insert(i, ',');
    }
    return rounded.signum() < 0 ? "−" + text : text.toString();
  }

  /** Formats {@code value}, such as a setting, with all its significant decimals. */
  public static String formatExact(double value) {
    return formatNumber(value, Math.max(0, BigDecimal.valueOf(value).stripTrailingZeros().scale()));
  }

  /** Whether {@link #formatBayesFactor} gives an inequality instead of a value. */
  public static boolean isShownAsBound(BayesFactor bayesFactor) {
    return bayesFactor.lowerBound()
        || bayesFactor.value() > BayesFactor.MAX_REPORTED_VALUE
        || bayesFactor.value() < MIN_BAYES_FACTOR;
  }

  /** Formats a Bayes factor, such as {@code 6.45}, {@code > 100} or {@code < 0.01}. */
  public static String formatBayesFactor(@Nullable BayesFactor bayesFactor) {
    if (bayesFactor == null) {
      return MISSING_VALUE;
    }
    double value = Math.min(bayesFactor.value(), BayesFactor.MAX_REPORTED_VALUE);
    int decimals = value >= BayesFactor.MAX_REPORTED_VALUE ? 0 : value >= 10 ? 1 : 2;
    if (bayesFactor.lowerBound() && value < MIN_BAYES_FACTOR) {
      // A bound has one significant digit, which two decimals would show as zero.
      return "> " + formatExact(value);
    }
    if (bayesFactor.lowerBound() || bayesFactor.value() > value) {
      double unit = Math.pow(10, decimals);
      return "> " + formatExact(Math.floor(value * unit) / unit);
    }
    return value < MIN_BAYES_FACTOR ? "< 0.01" : formatNumber(value, decimals);
  }
}
