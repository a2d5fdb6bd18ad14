package org.keymix.simulation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.io.InputFile;
import org.keymix.model.ModelSpec;
import org.keymix.model.Parameter;
import org.keymix.model.design.Model;
import org.keymix.run.InputException;
import org.keymix.run.Seeds;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/**
 * A model with true parameter values and example participants, from which studies are simulated.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public final class Population {
  // A double represents integers exactly up to about this magnitude.
  private static final double MAX_RESPONSE = 1e15;

  private final ModelSpec spec;
  private final DesignTemplate template;
  private final Model model;
  private final Map<Parameter, Double> values;
  private final Settings settings;

  /**
   * Rejects missing or invalid {@code values}.
   *
   * @param model compiled with the template's example rows
   * @param settings the analysis settings for simulated studies; its inputs are the population's
   *     source files
   */
  Population(
      Model model, DesignTemplate template, Map<Parameter, Double> values, Settings settings) {
    this.spec = model.getSpec();
    this.template = template;
    this.model = model;
    this.values = values;
    this.settings = settings;
    List<String> missing =
        model.getParameters().stream()
            .filter(p -> !values.containsKey(p))
            .map(Parameter::toString)
            .toList();
    if (!missing.isEmpty()) {
      throw new InputException(
          "The model %s needs a value for %s. Add lines for them to the --values file, where an empty level matches all levels; or choose another --model."
              .formatted(spec.name(), Labels.formatList(missing)));
    }
    // Simulate once, so that invalid values such as a negative SD are rejected here and not in a
    // replicate.
    model.simulateResponses(toTrueValueArray(model), Seeds.createRandomStream(0, "check", 0));
  }

  /**
   * Loads the posterior means and participants of the completed fit or analysis in {@code
   * directory}.
   *
   * @param settings its model option may select a model of the analysis other than the leading one
   */
  public static Population ofFit(Path directory, Settings settings) {
    return PilotFitLoader.loadPopulation(directory, settings);
  }

  /**
   * Loads the values in {@code file}, a table with the columns parameter, level and value.
   *
   * @param settings the model, and as --by the factors whose levels the table joins with colons
   * @param betweenFactors the factors in which each participant has only one level
   */
  public static Population ofValues(Path file, Settings settings, List<String> betweenFactors) {
    return PopulationFileLoader.loadPopulation(
        InputFile.of(file), settings.withInputs(List.of(file)), betweenFactors);
  }

  /** Returns this population with the values in {@code file} overriding its current values. */
  public Population withValues(Path file) {
    Map<Parameter, Double> mergedValues = new HashMap<>(values);
    mergedValues.putAll(
        ParameterValues.readFile(InputFile.of(file), spec.name())
            .assignValues(model.getParameters()));
    List<Path> files = new ArrayList<>(settings.inputs());
    files.add(file);
    return new Population(model, template, mergedValues, settings.withInputs(files));
  }

  /** Returns the files that this population was read from. */
  public List<Path> inputs() {
    return settings.inputs();
  }

  /** Returns the number of example participants, or 1 if the model has no participants. */
  public int participants() {
    return template.getParticipantCount();
  }

  /**
   * Returns the true parameter values, as the results list them.
   *
   * @hidden
   */
  public List<Scenario.Value> getTrueValues() {
    return model.getParameters().stream()
        .map(p -> new Scenario.Value(p.name(), p.level(), getTrueValue(p)))
        .toList();
  }

  /**
   * Simulates an untrimmed study with new participants. Intervals are rounded to integer ms, as in
   * a log.
   */
  public Table simulate(Size size, long seed) {
    template.validateSize(size.participants(), size.rows());
    Model studyModel = sampleDesignModel(size, seed);
    UniformRandomProvider random = Seeds.createRandomStream(seed, "responses", 0);
    double[] responses = studyModel.simulateResponses(toTrueValueArray(studyModel), random);
    if (hasIntervalResponse()) {
      Arrays.setAll(responses, row -> Math.rint(responses[row]));
    }
    if (!Arrays.stream(responses).allMatch(response -> Math.abs(response) < MAX_RESPONSE)) {
      throw new InputException(
          "The values give responses above 1e15. Check that beta and delta are logs, such as 5 for 148 ms.");
    }
    Table table = studyModel.getData().with(studyModel.getResponseName(), Numeric.of(responses));
    if (!template.hasParticipants()) {
      return table;
    }
    Factor participantColumn = table.factor(ColumnNames.PARTICIPANT);
    return participantColumn.levels().size() == size.participants()
        ? table
        : table.select(
            IntStream.range(0, participantColumn.size())
                .filter(row -> participantColumn.code(row) < size.participants())
                .toArray());
  }

  /**
   * Whether the response is an interval rather than a count.
   *
   * @hidden
   */
  public boolean hasIntervalResponse() {
    return !spec.preset().isCount();
  }

  /**
   * Returns the model that defines the parameters.
   *
   * @hidden
   */
  public Model getModel() {
    return model;
  }

  /**
   * Returns the design from which studies are simulated.
   *
   * @hidden
   */
  public DesignTemplate getTemplate() {
    return template;
  }

  /**
   * Returns the settings of the population.
   *
   * @hidden
   */
  public Settings getSettings() {
    return settings;
  }

  /**
   * Returns the true value of {@code parameter}.
   *
   * @hidden
   */
  public double getTrueValue(Parameter parameter) {
    return Objects.requireNonNull(values.get(parameter), parameter.toString());
  }

  /**
   * Compiles the model for a sampled design. If {@code size} has too few participants to include
   * every term and cell, samples more; {@code simulate} drops the extra ones.
   */
  private Model sampleDesignModel(Size size, long seed) {
    int coveringCount = Math.max(size.participants(), template.getCoveringParticipantCount());
    if (size.participants() < coveringCount) {
      try {
        Model requestedModel = compileModel(size.participants(), size, seed);
        if (requestedModel.getParameters().equals(model.getParameters())) {
          return requestedModel;
        }
      } catch (InputException tooFewParticipants) {
        return compileModel(coveringCount, size, seed);
      }
    }
    return compileModel(coveringCount, size, seed);
  }

  private Model compileModel(int participantCount, Size size, long seed) {
    return Model.compileModel(
        spec,
        template.sampleDesign(
            participantCount, size.rows(), Seeds.createRandomStream(seed, "design", 0)));
  }

  private double[] toTrueValueArray(Model targetModel) {
    return targetModel.getParameters().stream().mapToDouble(this::getTrueValue).toArray();
  }
}
