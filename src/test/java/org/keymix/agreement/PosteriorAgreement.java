package org.keymix.agreement;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.keymix.cli.CommandResult;
import org.keymix.model.Parameter;

/**
 * Compares a posterior with a reference. They agree if they have the same parameters, every mean is
 * within 0.2 reference SDs, and every SD is within 20%.
 */
final class PosteriorAgreement {
  /** The reference posteriors that validation/stan computes, and their simulated input tables. */
  static final Path FIXTURES = Path.of("src", "test", "resources", "stan");

  private PosteriorAgreement() {}

  /**
   * Runs {@code command} through the CLI and asserts exit status 0, which requires all models to
   * converge.
   */
  static void runKeymix(String command, Path input, Path outputDirectory, String... options) {
    List<String> args =
        new ArrayList<>(List.of(command, input.toString(), "--out", outputDirectory.toString()));
    args.addAll(List.of(options));
    CommandResult.of(args.toArray()).assertExitStatus(0);
  }

  static void assertMatchesReference(Path outputDirectory, String model, ResultRows reference) {
    ResultRows actualRows =
        ResultRows.readCsv(outputDirectory.resolve("parameters.csv")).filterBy("model", model);
    assertThat(reference.rowIndices()).as("the reference for %s", model).isNotEmpty();
    assertThat(findDisagreements(actualRows, reference)).as(model).isEmpty();
  }

  static List<String> findDisagreements(ResultRows actualRows, ResultRows reference) {
    List<String> disagreements = new ArrayList<>();
    Map<Parameter, MeanAndSd> unmatched = readMoments(actualRows);
    readMoments(reference)
        .forEach((parameter, expected) -> {
          MeanAndSd actual = unmatched.remove(parameter);
          if (actual == null) {
            disagreements.add(parameter + " is missing");
          } else if (!actual.matchesReference(expected)) {
            disagreements.add(parameter + " is " + actual + " and should be " + expected);
          }
        });
    unmatched
        .keySet()
        .forEach(parameter -> disagreements.add(parameter + " is not in the reference"));
    return disagreements;
  }

  private static Map<Parameter, MeanAndSd> readMoments(ResultRows posterior) {
    Map<Parameter, MeanAndSd> moments = new LinkedHashMap<>();
    for (ResultRows row : posterior.splitRows()) {
      moments.put(new Parameter(row.getText("parameter"), row.getText("level")), MeanAndSd.of(row));
    }
    return moments;
  }

  private record MeanAndSd(double mean, double sd) {
    /**
     * The heavy tail of shape makes its moments unstable, so they are derived from its log
     * quantiles.
     */
    static MeanAndSd of(ResultRows row) {
      if (!row.getText("parameter").equals("shape")) {
        return new MeanAndSd(row.getNumber("mean"), row.getNumber("sd"));
      }
      double lower = Math.log(row.getNumber("lower"));
      double upper = Math.log(row.getNumber("upper"));
      return new MeanAndSd((lower + upper) / 2, (upper - lower) / (2 * 1.96));
    }

    boolean matchesReference(MeanAndSd reference) {
      return Math.abs(mean - reference.mean) <= 0.2 * reference.sd
          && Math.abs(sd - reference.sd) <= 0.2 * reference.sd;
    }

    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%.5g (SD %.3g)", mean, sd);
    }
  }
}
