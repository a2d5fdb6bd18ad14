package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.jspecify.annotations.Nullable;
import org.keymix.model.FixedEffect;
import org.keymix.model.Prior;
import org.keymix.run.InputException;

/**
 * The layout and priors of the population values: every fixed coefficient on the scale of its
 * prior, then the values of each group term's {@link GroupCovariance}.
 */
public final class PopulationParameterLayout {
  private static final int MAX_PARAMETER_COUNT = 600;

  /**
   * One population value.
   *
   * @param prior null for a partial correlation, which has the LKJ prior of its covariance
   * @param typicalScale the typical magnitude of the value
   * @param levelCount for an SD, the number of grouping levels; otherwise 0
   */
  public record PopulationEntry(@Nullable Prior prior, double typicalScale, int levelCount) {
    public boolean isPositive() {
      return prior != null && prior.positive();
    }
  }

  /** A nonzero weight of a coefficient in a cell value of the state. */
  private record CoefficientWeight(int cell, int coefficient, double value) {}

  private final List<PopulationEntry> entries = new ArrayList<>();
  private final List<GroupCovariance.CovarianceLayout> covariances = new ArrayList<>();
  private final List<CoefficientWeight> weights = new ArrayList<>();
  private final DesignMatrix design;
  private final int coefficientCount;
  private final int precisionLength;

  PopulationParameterLayout(DesignMatrix design, PriorResolver priors, double betaScale) {
    this.design = design;
    for (DesignMatrix.FixedTermLayout fixed : design.getFixedTerms()) {
      FixedEffect effect = fixed.term().effect();
      for (int cell = 0; cell < effect.cells().size(); cell++) {
        for (int j = 0; j < effect.priors().size(); j++) {
          if (effect.weights()[cell][j] != 0) {
            weights.add(
                new CoefficientWeight(
                    fixed.offset() + cell, entries.size() + j, effect.weights()[cell][j]));
          }
        }
      }
      effect
          .priors()
          .forEach(prior ->
              entries.add(
                  new PopulationEntry(prior, fixed.slot().quantity() == 0 ? betaScale : 1, 0)));
    }
    coefficientCount = entries.size();
    int precisionOffset = 0;
    for (DesignMatrix.GroupTermLayout random : design.getGroupTerms()) {
      GroupTerm term = random.term();
      int dimension = term.columns().size();
      int firstSdIndex = entries.size();
      for (int i = 0; i < dimension; i++) {
        Prior prior =
            priors.resolveSdPrior(
                term.quantity(),
                term.group(),
                formatLevelLabel(term, i),
                term.columns().get(i).variables());
        entries.add(
            new PopulationEntry(
                prior,
                term.quantity().equals("beta") ? betaScale : 1,
                term.levels().getPartCount()));
      }
      for (int i = 0; i < dimension * (dimension - 1) / 2; i++) {
        entries.add(new PopulationEntry(null, 1, 0));
      }
      covariances.add(
          new GroupCovariance.CovarianceLayout(
              random,
              firstSdIndex,
              precisionOffset,
              dimension > 1 ? priors.resolveLkjConcentration(term.quantity()) : 1));
      precisionOffset += dimension * dimension;
    }
    precisionLength = precisionOffset;
    if (entries.size() > MAX_PARAMETER_COUNT) {
      throw new InputException(
          "The model would have %d population parameters, and the limit is %d. Use fewer factors or slopes."
              .formatted(entries.size(), MAX_PARAMETER_COUNT));
    }
  }

  /**
   * Formats the shortest label for {@code columns} of {@code term} that is unique among the SDs of
   * its quantity.
   */
  String formatLevelLabel(GroupTerm term, int... columns) {
    List<GroupTerm> sameQuantityTerms =
        design.getGroupTerms().stream()
            .map(DesignMatrix.GroupTermLayout::term)
            .filter(other -> other.quantity().equals(term.quantity()))
            .toList();
    List<GroupTerm> sameGroupTerms =
        sameQuantityTerms.stream().filter(other -> other.group().equals(term.group())).toList();
    List<String> parts = new ArrayList<>();
    if (sameGroupTerms.size() < sameQuantityTerms.size()) {
      parts.add(term.formatGroupLabel());
    }
    if (sameGroupTerms.size() > 1 || !term.isIntercept()) {
      for (int column : columns) {
        parts.add(term.columns().get(column).label());
      }
    }
    return String.join(":", parts);
  }

  public List<PopulationEntry> getEntries() {
    return entries;
  }

  public List<GroupCovariance.CovarianceLayout> getCovarianceLayouts() {
    return covariances;
  }

  public int getParameterCount() {
    return entries.size();
  }

  /** Returns the total length of all terms' concatenated precision matrices. */
  public int getPrecisionLength() {
    return precisionLength;
  }

  /** Writes the cell values into the state. A positive coefficient enters as its log. */
  public void computeCellValues(double[] values, double[] state) {
    Arrays.fill(state, design.getEffectCount(), design.getVariableCount(), 0);
    for (int i = 0; i < weights.size(); i++) {
      CoefficientWeight weight = weights.get(i);
      double value = values[weight.coefficient];
      state[weight.cell] +=
          weight.value * (entries.get(weight.coefficient).isPositive() ? Math.log(value) : value);
    }
  }

  /**
   * Backpropagates the cell values' {@code stateGradient} to the coefficients, adding to {@code
   * valueGradient}.
   */
  public void accumulateGradient(double[] values, double[] stateGradient, double[] valueGradient) {
    for (int i = 0; i < weights.size(); i++) {
      CoefficientWeight weight = weights.get(i);
      int j = weight.coefficient;
      valueGradient[j] +=
          weight.value * stateGradient[weight.cell] / (entries.get(j).isPositive() ? values[j] : 1);
    }
  }

  /**
   * Sets the coefficients in {@code values} from the cell values in {@code state}, by one sweep of
   * coordinate-wise least squares.
   */
  public void fitCoefficientsToCells(double[] state, double[] values) {
    double[] residual = state.clone();
    for (int j = 0; j < coefficientCount; j++) {
      double product = 0;
      double norm = 0;
      int coefficient = j;
      List<CoefficientWeight> coefficientWeights =
          weights.stream().filter(weight -> weight.coefficient == coefficient).toList();
      for (CoefficientWeight weight : coefficientWeights) {
        product += weight.value * residual[weight.cell];
        norm += weight.value * weight.value;
      }
      for (CoefficientWeight weight : coefficientWeights) {
        residual[weight.cell] -= weight.value * product / norm;
      }
      values[j] = entries.get(j).isPositive() ? Math.exp(product / norm) : product / norm;
    }
  }

  /**
   * Returns the log prior of all values except the correlations, and adds its gradient to {@code
   * valueGradient}.
   */
  public double computeLogPrior(double[] values, double[] valueGradient) {
    double logPrior = 0;
    for (int j = 0; j < values.length; j++) {
      Prior prior = entries.get(j).prior;
      if (prior != null) {
        logPrior += prior.computeLogKernel(values[j]);
        valueGradient[j] += prior.computeLogDensityDerivative(values[j]);
      }
    }
    return logPrior;
  }

  double[] drawFromPrior(UniformRandomProvider random) {
    double[] values = new double[getParameterCount()];
    for (int j = 0; j < values.length; j++) {
      Prior prior = entries.get(j).prior;
      values[j] = prior == null ? 0 : prior.drawSample(random);
    }
    for (GroupCovariance.CovarianceLayout layout : covariances) {
      for (int i = 1; i < layout.getDimension(); i++) {
        for (int j = 0; j < i; j++) {
          double b =
              BetaDistribution.of(layout.computeBetaShape(j), layout.computeBetaShape(j))
                  .createSampler(random)
                  .sample();
          values[layout.getPartialCorrelationIndex(i, j)] = 0.5 * Math.log(b / (1 - b));
        }
      }
    }
    return values;
  }
}
