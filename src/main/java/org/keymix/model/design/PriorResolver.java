package org.keymix.model.design;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.keymix.model.ModelSpec;
import org.keymix.model.Parameter;
import org.keymix.model.Prior;
import org.keymix.model.PriorStatement;
import org.keymix.model.formula.Formula.FormulaVariable;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.model.preset.QuantityDefaults;
import org.keymix.model.preset.SlopeDefaults;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.util.CaretFormatter;
import org.keymix.util.NameSuggester;

/**
 * Resolves each prior to the user's or the default. The most specific parameter name takes
 * precedence.
 */
final class PriorResolver {
  private static final double DEFAULT_LKJ_CONCENTRATION = 2;

  private final Map<String, String> userPriors = new LinkedHashMap<>();
  private final Set<String> knownNames = new LinkedHashSet<>();
  private final Set<String> resolvedPriors = new LinkedHashSet<>();
  private final PresetDefinition definition;
  private final double betaScale;
  private final List<String> covariateColumns;

  /**
   * {@code betaScale} is the typical magnitude of beta: 500 ms for the Gaussian model, otherwise 1.
   */
  PriorResolver(ModelSpec spec, double betaScale) {
    this.definition = PresetDefinition.of(spec.preset());
    this.betaScale = betaScale;
    covariateColumns = Model.listReferencedColumns(List.of(), spec.covariates());
    for (String text : spec.priors()) {
      PriorStatement statement = PriorStatement.parseStatement(text);
      if (userPriors.put(statement.target(), statement.distribution()) != null) {
        throw new InputException(
            "There are two priors for '%s'. Keep one.".formatted(statement.target()));
      }
    }
  }

  /** The prior of a quantity's value in a cell. */
  Prior resolveCellPrior(String quantity, String level) {
    Prior defaultPrior = definition.getDefaults(quantity).cellPrior();
    return resolvePrior(
        defaultPrior, quantity, new Parameter(quantity, level).toString(), quantity);
  }

  /** The prior of a covariate's slope, per SD, or of an additive factor's coefficients. */
  Prior resolveSlopePrior(String quantity, String term, List<FormulaVariable> variables) {
    String name = quantity + "_" + term;
    return resolvePrior(
        Prior.ofNormal(0, findCovariateScale(quantity, variables).orElse(getUnitScale(quantity))),
        name,
        name,
        "slope");
  }

  private double getUnitScale(String quantity) {
    return quantity.equals("beta") ? betaScale : 1;
  }

  /**
   * Returns the prior scale of a slope on {@code variables}, if --covariate names one of their
   * columns.
   */
  private Optional<Double> findCovariateScale(String quantity, List<FormulaVariable> variables) {
    return SlopeDefaults.findPriorScale(quantity)
        .filter(_ ->
            variables.stream().anyMatch(variable -> covariateColumns.contains(variable.column())))
        .map(scale -> scale * getUnitScale(quantity));
  }

  /** The prior of a group term's SD. */
  Prior resolveSdPrior(
      String quantity, List<String> group, String level, List<FormulaVariable> variables) {
    QuantityDefaults defaults = definition.getDefaults(quantity);
    boolean isErrorStratum = group.size() > 1 && group.contains(ColumnNames.PARTICIPANT);
    Prior defaultPrior =
        findCovariateScale(quantity, variables)
            .map(Prior::ofHalfNormal)
            .orElse(isErrorStratum ? defaults.stratumSdPrior() : defaults.sdPrior());
    String name = "sd_" + quantity;
    String specificName = new Parameter(name, level).toString();
    return resolvePrior(defaultPrior, specificName, specificName, name);
  }

  /** The LKJ concentration of a quantity's correlations. */
  double resolveLkjConcentration(String quantity) {
    String name = "cor_" + quantity;
    knownNames.addAll(List.of(name, "cor"));
    String text = userPriors.getOrDefault(name, userPriors.getOrDefault("cor", "")).strip();
    double concentration = DEFAULT_LKJ_CONCENTRATION;
    if (!text.isEmpty()) {
      boolean isLkj = text.toLowerCase(Locale.ROOT).startsWith("lkj(") && text.endsWith(")");
      double[] arguments =
          isLkj ? Prior.parseArguments(text, text.substring(4, text.length() - 1)) : new double[0];
      if (arguments.length != 1 || !(arguments[0] > 0)) {
        throw new InputException(
            "Cannot read the prior '%s'. For correlations write lkj(2), or another positive number."
                    .formatted(text)
                + CaretFormatter.formatMarkedText(text, 0, text.length()));
      }
      concentration = arguments[0];
    }
    resolvedPriors.add(new PriorStatement(name, Prior.formatCall("lkj", concentration)).toString());
    return concentration;
  }

  /**
   * Returns the priors in use. Rejects a user prior whose name matches no parameter of the model.
   */
  List<String> validateAndListPriors(String modelName) {
    for (String name : userPriors.keySet()) {
      if (!knownNames.contains(name)) {
        throw new InputException(
            "The model %s has no parameter '%s' to give a prior. %s"
                    .formatted(
                        modelName,
                        name,
                        NameSuggester.suggestName(name, new ArrayList<>(knownNames)))
                + CaretFormatter.formatMarkedText(
                    name + " ~ " + userPriors.get(name), 0, name.length()));
      }
    }
    return List.copyOf(resolvedPriors);
  }

  private Prior resolvePrior(
      Prior defaultPrior, String displayName, String specificName, String generalName) {
    knownNames.addAll(List.of(generalName, specificName));
    String text = userPriors.getOrDefault(specificName, userPriors.get(generalName));
    Prior prior = text == null ? defaultPrior : Prior.parsePrior(text, defaultPrior.positive());
    String target = userPriors.containsKey(specificName) ? specificName : displayName;
    resolvedPriors.add(new PriorStatement(target, prior.toString()).toString());
    return prior;
  }
}
