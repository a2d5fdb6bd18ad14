package org.keymix.cli;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.keymix.model.Preset;
import org.keymix.model.preset.PresetCatalog;
import org.keymix.run.InputException;
import org.keymix.simulation.Population;
import org.keymix.study.Option;
import picocli.CommandLine.Model.CommandSpec;

/** The options of simulate and power that specify the population to simulate from. */
final class PopulationOptions {
  private PopulationOptions() {}

  static void addOptions(CommandSpec spec) {
    CommandSpecs.addOption(
        spec,
        "--from",
        "DIR",
        Path.class,
        "A finished fit or analysis, whose posterior means and cell sizes are used as the true values.");
    CommandSpecs.addOption(
        spec,
        "--values",
        "FILE",
        Path.class,
        "A table with the columns parameter, level and value: all the true values, or with --from those to override.");
    CommandSpecs.addOption(
        spec,
        "--model",
        "NAME",
        String.class,
        "With --from, one of its models (default: the leading one). With --values alone, any model (default: %s if the values include rho, otherwise %s)."
            .formatted(PresetCatalog.DEFAULT_PRESET.label(), Preset.MIXTURE_MAXIMAL.label()));
    CommandSpecs.addOption(
        spec,
        "--between",
        "a,b",
        String.class,
        "With --values alone: the --by factors in which a participant has only one level.");
    CommandSpecs.addSettingOptions(
        spec, Option.BY, Option.LEVELS, Option.FORMULA, Option.FLUENT_ONLY, Option.TIED_SIGMAS);
  }

  static Population loadPopulation(Invocation invocation) {
    Optional<Path> fitDirectory = invocation.findOptionValue("--from", Path.class);
    Optional<Path> valuesFile = invocation.findOptionValue("--values", Path.class);
    if (fitDirectory.isEmpty()) {
      Path file =
          valuesFile.orElseThrow(() ->
              new InputException(
                  "No population was specified. Pass a finished fit with --from, or a file of parameter values with --values."));
      return Population.ofValues(
          file, invocation.buildSettings(), parseStringList(invocation, "--between"));
    }
    if (invocation.hasOption("--between")) {
      throw new InputException(
          "--between is fixed by the fit in " + fitDirectory.get() + ". Omit the option.");
    }
    Population population = Population.ofFit(fitDirectory.get(), invocation.buildSettings());
    return valuesFile.map(population::withValues).orElse(population);
  }

  static int getDefaultParticipantCount(Invocation invocation, Population population) {
    if (!invocation.hasOption("--from")) {
      throw new InputException("--participants is required unless --from is specified.");
    }
    return population.participants();
  }

  /**
   * Parses the comma-separated integers of {@code optionName}. Returns an empty list if the option
   * is absent.
   */
  static List<Integer> parseIntegerList(Invocation invocation, String optionName) {
    try {
      return parseStringList(invocation, optionName).stream().map(Integer::valueOf).toList();
    } catch (NumberFormatException e) {
      throw new InputException(
          "%s requires comma-separated integers, such as 20,40, but is '%s'."
              .formatted(
                  optionName, invocation.findOptionValue(optionName, String.class).orElse("")),
          e);
    }
  }

  private static List<String> parseStringList(Invocation invocation, String optionName) {
    return Arrays.stream(
            invocation.findOptionValue(optionName, String.class).orElse("").split(",", -1))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }
}
