package org.keymix.model.design;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.keymix.math.Partition;
import org.keymix.math.Vectors;
import org.keymix.model.FixedEffect;
import org.keymix.model.Parameter;
import org.keymix.run.InputException;

/** Converts between the reported population parameters and the sampled values. */
public final class ReportedParameters {
  private static final String HESITANT_SIGMA_NAME = "sigma_hesitant";

  /** The source from which a reported parameter is computed. */
  private sealed interface ParameterSource {}

  /** A cell value of the state, or its exponential. */
  private record CellValue(int cell, boolean logScale) implements ParameterSource {}

  /**
   * The SD of one mixture component: sigma + gapMultiplier * gap. With tied sigmas, the other
   * component has the opposite multiplier.
   */
  private record ComponentSd(int sigmaIndex, int gapIndex, int gapMultiplier)
      implements ParameterSource {}

  /** The SD of column i of a term, or its correlation with an earlier column j. */
  private record CovarianceEntry(GroupCovariance.CovarianceLayout layout, int i, int j)
      implements ParameterSource {}

  private final List<Parameter> names = new ArrayList<>();
  private final List<ParameterSource> sources = new ArrayList<>();
  private final DesignMatrix design;
  private final PopulationParameterLayout population;
  private final boolean tiedSigmas;

  ReportedParameters(
      DesignMatrix design,
      PopulationParameterLayout population,
      ModelFrame frame,
      boolean tiedSigmas) {
    this.design = design;
    this.population = population;
    this.tiedSigmas = tiedSigmas;
    for (DesignMatrix.FixedTermLayout fixed : design.getFixedTerms()) {
      FixedEffect effect = fixed.term().effect();
      if (effect.formatName().equals("gap")) {
        addComponentSds(frame, fixed);
      } else if (!(tiedSigmas && effect.formatName().equals("sigma"))) {
        for (int cell = 0; cell < effect.cells().size(); cell++) {
          addParameter(
              effect.formatName(),
              effect.cells().get(cell).label(),
              new CellValue(fixed.offset() + cell, fixed.term().isLogScale()));
        }
      }
    }
    for (GroupCovariance.CovarianceLayout layout : population.getCovarianceLayouts()) {
      GroupTerm term = layout.termLayout().term();
      for (int i = 0; i < layout.getDimension(); i++) {
        addParameter(
            "sd_" + term.quantity(),
            population.formatLevelLabel(term, i),
            new CovarianceEntry(layout, i, i));
      }
      for (int i = 1; i < layout.getDimension(); i++) {
        for (int j = 0; j < i; j++) {
          addParameter(
              "cor_" + term.quantity(),
              population.formatLevelLabel(term, j, i),
              new CovarianceEntry(layout, i, j));
        }
      }
    }
  }

  private void addComponentSds(ModelFrame frame, DesignMatrix.FixedTermLayout gap) {
    DesignMatrix.FixedTermLayout sigma =
        design.getFixedTerms().stream()
            .filter(fixed -> fixed.term().effect().formatName().equals("sigma"))
            .findFirst()
            .orElseThrow();
    List<String> combinedFactors = new ArrayList<>(sigma.term().effect().factors());
    combinedFactors.addAll(gap.term().effect().factors());
    List<String> factors = frame.sortFactors(combinedFactors);
    Partition cells = frame.crossFactors(frame.createSinglePartPartition(), factors);
    for (int gapMultiplier : tiedSigmas ? List.of(-1, 1) : List.of(1)) {
      for (int cell = 0; cell < cells.getPartCount(); cell++) {
        int group = cells.getFirstItem(cell);
        if (gapMultiplier < 0 || gap.term().cells().getPartIndex(group) != Partition.NONE) {
          addParameter(
              gapMultiplier < 0 ? "sigma" : HESITANT_SIGMA_NAME,
              frame.getCell(factors, group).label(),
              new ComponentSd(
                  sigma.slot().index()[group], gap.slot().index()[group], gapMultiplier));
        }
      }
    }
  }

  private void addParameter(String name, String level, ParameterSource source) {
    names.add(new Parameter(name, level));
    sources.add(source);
  }

  List<Parameter> getNames() {
    return names;
  }

  /**
   * Computes the reported parameters from the population {@code values} and the {@code state} that
   * holds their cell values.
   */
  public double[] computeReportedValues(double[] values, double[] state) {
    double[] reported = new double[names.size()];
    for (int p = 0; p < reported.length; p++) {
      reported[p] =
          switch (sources.get(p)) {
            case CellValue(int cell, boolean logScale) ->
                logScale ? Math.exp(state[cell]) : state[cell];
            case ComponentSd(int sigmaIndex, int gapIndex, int gapMultiplier) ->
                Math.exp(state[sigmaIndex]) + gapMultiplier * Math.exp(state[gapIndex]);
            case CovarianceEntry entry when entry.i == entry.j ->
                values[entry.layout.firstSdIndex() + entry.i] / getCovariateSd(entry);
            case CovarianceEntry entry -> computeCorrelation(entry, values);
          };
    }
    return reported;
  }

  private static double computeCorrelation(CovarianceEntry entry, double[] values) {
    double[][] choleskyFactor = new GroupCovariance(entry.layout).computeCholeskyFactor(values);
    int firstSdIndex = entry.layout.firstSdIndex();
    return Vectors.computeDotProduct(choleskyFactor[entry.i], choleskyFactor[entry.j])
        / (values[firstSdIndex + entry.i] * values[firstSdIndex + entry.j]);
  }

  private static double getCovariateSd(CovarianceEntry entry) {
    return entry.layout.termLayout().term().columns().get(entry.i).sd();
  }

  /**
   * Returns a state with the {@code reported} parameters, and group effects drawn from their
   * covariances.
   */
  double[] drawState(double[] reported, UniformRandomProvider random) {
    double[] state = design.createState();
    for (int p = 0; p < reported.length; p++) {
      switch (sources.get(p)) {
        case CellValue value -> {
          requireConstraint(
              p,
              value.logScale ? reported[p] > 0 : Double.isFinite(reported[p]),
              value.logScale ? "above zero" : "a number");
          state[value.cell] = value.logScale ? Math.log(reported[p]) : reported[p];
        }
        case ComponentSd componentSd -> setComponentSd(p, componentSd, reported, state);
        case CovarianceEntry _ -> {}
      }
    }
    var gaussian = ZigguratSampler.NormalizedGaussian.of(random);
    for (GroupCovariance.CovarianceLayout layout : population.getCovarianceLayouts()) {
      double[][] choleskyFactor = computeCholeskyFactor(layout, reported);
      double[] z = new double[layout.getDimension()];
      int offset = layout.termLayout().offset();
      for (int levelOffset = offset;
          levelOffset < offset + layout.termLayout().term().getEffectCount();
          levelOffset += z.length) {
        for (int i = 0; i < z.length; i++) {
          z[i] = gaussian.sample();
          state[levelOffset + i] = Vectors.computeDotProduct(choleskyFactor[i], z);
        }
      }
    }
    return state;
  }

  private void setComponentSd(int p, ComponentSd componentSd, double[] reported, double[] state) {
    if (componentSd.gapMultiplier < 0) {
      requireConstraint(p, reported[p] > 0, "above zero");
      if (componentSd.gapIndex >= design.getVariableCount()) {
        state[componentSd.sigmaIndex] = Math.log(reported[p]);
      }
      return;
    }
    double fluentSd =
        tiedSigmas
            ? reported[
                sources.indexOf(new ComponentSd(componentSd.sigmaIndex, componentSd.gapIndex, -1))]
            : Math.exp(state[componentSd.sigmaIndex]);
    requireConstraint(p, reported[p] > fluentSd, "above sigma");
    double gap = (reported[p] - fluentSd) / (tiedSigmas ? 2 : 1);
    state[componentSd.gapIndex] = Math.log(gap);
    state[componentSd.sigmaIndex] = Math.log(reported[p] - gap);
  }

  /** The Cholesky factor of a term's covariance, from its reported SDs and correlations. */
  private double[][] computeCholeskyFactor(
      GroupCovariance.CovarianceLayout layout, double[] reported) {
    double[][] choleskyFactor = new double[layout.getDimension()][layout.getDimension()];
    for (int i = 0; i < choleskyFactor.length; i++) {
      for (int j = 0; j < i; j++) {
        int p = sources.indexOf(new CovarianceEntry(layout, i, j));
        choleskyFactor[i][j] =
            (reported[p] - Vectors.computeDotProduct(choleskyFactor[i], choleskyFactor[j]))
                / choleskyFactor[j][j];
        requireConstraint(
            p,
            Vectors.computeDotProduct(choleskyFactor[i], choleskyFactor[i]) < 1,
            "between -1 and 1, and consistent with the other correlations");
      }
      choleskyFactor[i][i] =
          Math.sqrt(1 - Vectors.computeDotProduct(choleskyFactor[i], choleskyFactor[i]));
    }
    for (int i = 0; i < choleskyFactor.length; i++) {
      CovarianceEntry entry = new CovarianceEntry(layout, i, i);
      int p = sources.indexOf(entry);
      requireConstraint(p, reported[p] >= 0, "zero or more");
      Vectors.addScaled(
          new double[choleskyFactor.length],
          reported[p] * getCovariateSd(entry),
          choleskyFactor[i],
          choleskyFactor[i]);
    }
    return choleskyFactor;
  }

  private void requireConstraint(int parameterIndex, boolean isSatisfied, String constraint) {
    if (!isSatisfied) {
      throw new InputException(
          "To simulate, %s must be %s.".formatted(names.get(parameterIndex), constraint));
    }
  }
}
