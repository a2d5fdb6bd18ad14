package org.keymix.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.posterior.ParameterEstimate;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.simulation.power.ShardMerger;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.table.Factor;
import org.keymix.table.read.TextTable;

class SimulateTest {
  private static final String LOGNORMAL_VALUES = "beta,a,5 beta,b,6 sigma,,0.3 sd_beta,,0.1";

  private SimulationCommandRunner keymix;

  @BeforeEach
  void createRunner(@TempDir Path directory) {
    keymix = new SimulationCommandRunner(directory);
  }

  private static double computeMean(
      TextTable table, String column, String factor, String level, boolean log) {
    Factor labels = table.parseLabels(factor);
    double[] values = table.parseNumbers(column).toArray();
    return IntStream.range(0, values.length)
        .filter(row -> labels.label(row).equals(level))
        .mapToDouble(row -> log ? Math.log(values[row]) : values[row])
        .average()
        .orElseThrow();
  }

  private static Map<String, Integer> countRowsByCell(
      TextTable table, String first, String second) {
    Map<String, Integer> sizes = new TreeMap<>();
    Factor a = table.parseLabels(first);
    Factor b = table.parseLabels(second);
    IntStream.range(0, table.getRowCount())
        .forEach(row -> sizes.merge(a.label(row) + " " + b.label(row), 1, Integer::sum));
    return sizes;
  }

  @ParameterizedTest
  @CsvSource({"'', MIXTURE_MAXIMAL", "'rho,,-3 sd_sigma,,0.1 sd_rho,,0.5', MIXTURE_ROBUST"})
  void valuesDetermineTheDefaultMixture(
      String extraValues, Preset expected, @TempDir Path directory) throws IOException {
    String lines =
        "parameter,level,value beta,a,5 beta,b,6 delta,,1 theta,,0 sigma,,0.3 sigma_hesitant,,0.6 sd_beta,,0.1 sd_delta,,0.1 sd_theta,,0.2 "
            + extraValues;
    Path file = Files.writeString(directory.resolve("values.csv"), lines.replace(' ', '\n'));
    Population population = Population.ofValues(file, Settings.of().set("by", "task"), List.of());
    assertThat(population.getModel().getSpec().preset()).isEqualTo(expected);
  }

  // A mixture's mean log is beta + p delta, less 0.27 (1 - p) r with a fast component, and a log
  // link's mean is exp(beta + sd^2 / 2).
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gaussian            | beta,a,300 beta,b,500 sigma,,50 sd_beta,,10 | iki | false | 500 | 3
          lognormal           | beta,a,5 beta,b,6 sigma,,0.3 sd_beta,,0.1 | iki | true | 6 | 0.03
          lognormal-unequal   | beta,a,5 beta,b,6 sigma,a,0.3 sigma,b,0.5 sd_beta,,0.1 | iki | true | 6 | 0.03
          mixture-constrained | beta,,5 delta,a,1 delta,b,2 theta,,0 sigma,,0.3 sigma_hesitant,,0.6 sd_beta,,0.1 sd_theta,,0.2 | iki | true | 6 | 0.05
          mixture             | beta,a,5 beta,b,6 delta,,1 theta,,0 sigma,,0.3 sigma_hesitant,,0.6 sd_beta,,0.1 sd_theta,,0.2 | iki | true | 6.5 | 0.04
          mixture-maximal     | beta,a,5 beta,b,6 delta,,1 theta,,0 sigma,,0.3 sigma_hesitant,,0.6 sd_beta,,0.1 sd_delta,,0.05 sd_theta,,0.2 | iki | true | 6.5 | 0.04
          mixture-robust      | beta,a,5 beta,b,6 delta,,1 theta,,0 sigma,,0.3 sigma_hesitant,,0.6 rho,,0 sd_beta,,0.1 sd_delta,,0.05 sd_theta,,0.2 sd_sigma,,0.1 sd_rho,,0.2 | iki | true | 6.432 | 0.04
          binomial            | beta,a,-2 beta,b,0 trials,,40 sd_beta,,0.1 | count | false | 20 | 0.3
          negbinomial         | beta,a,1 beta,b,3 shape,,10 sd_beta,,0.1 | count | false | 20.19 | 0.6
          """)
  void everyModelSimulatesFromValues(
      String model,
      String values,
      String response,
      boolean log,
      double expectedMean,
      double tolerance)
      throws IOException {
    keymix.writeValuesFile("v.csv", values);
    keymix.runCommand(
        0,
        "simulate --values @v.csv --by task --participants 200 --rows 30 --out @s.csv --model "
            + model);
    TextTable table = keymix.readTable("s.csv");
    assertThat(countRowsByCell(table, "participant", "task"))
        .hasSize(400)
        .allSatisfy((cell, n) -> assertThat(n).isEqualTo(30));
    assertThat(computeMean(table, response, "task", "b", log))
        .isCloseTo(expectedMean, within(tolerance));
  }

  @Test
  void assignsGroupsRoundRobinWithSpecifiedCellSizes() throws IOException {
    keymix.writeValuesFile(
        "v.csv",
        "beta,x:before^word,5 beta,x:within^word,4 beta,y:before^word,5 beta,y:within^word,3 sigma,,0.3 sd_beta,,0.1 rows,before^word,2 rows,within\u00a0word,5 rows,y:within^word,7");
    String command =
        "simulate --values @v.csv --model lognormal --by group --between group --out @s.csv --participants ";
    keymix.runCommand(0, command + 3);
    assertThat(countRowsByCell(keymix.readTable("s.csv"), "participant", "group"))
        .isEqualTo(Map.of("p1 x", 7, "p2 y", 9, "p3 x", 7));
    assertThat(keymix.readTable("s.csv").parseNumbers("iki").toArray())
        .as("untrimmed")
        .satisfies(iki -> assertThat(Arrays.stream(iki).min().orElseThrow()).isLessThan(50));
    keymix.runCommand(0, command + 1);
    assertThat(keymix.readTable("s.csv").getRowCount()).isEqualTo(7);
  }

  @Test
  void simulatesFromFitWithoutInputAndAppliesValueOverrides() throws IOException {
    keymix.writeValuesFile("v.csv", LOGNORMAL_VALUES + " rows,a,40 rows,b,60");
    keymix.runCommand(
        0,
        "simulate --values @v.csv --model lognormal --by task --participants 20 --out @pilot.csv");
    keymix.runCommand(0, "fit @pilot.csv --model lognormal --by task --min-iki 0 --out @pilot");
    Files.delete(keymix.directory().resolve("pilot.csv"));
    keymix.writeValuesFile("change.csv", "beta,a,7");
    String command = "simulate --from @pilot --values @change.csv --participants 300 --out ";
    keymix.runCommand(0, command + "@new.csv");
    TextTable table = keymix.readTable("new.csv");
    assertThat(countRowsByCell(table, "participant", "task"))
        .hasSize(600)
        .containsEntry("p300 a", 40)
        .containsEntry("p1 b", 60);
    assertThat(computeMean(table, "iki", "task", "a", true)).isCloseTo(7, within(0.03));
    assertThat(computeMean(table, "iki", "task", "b", true))
        .isCloseTo(
            keymix.readTable("pilot/parameters.csv").parseNumbers("mean").get(1), within(0.03));
    keymix.runCommand(0, command + "@again.csv");
    keymix.runCommand(0, command + "@other.csv --seed 2");
    assertThat(keymix.readText("new.csv"))
        .isEqualTo(keymix.readText("again.csv"))
        .isNotEqualTo(keymix.readText("other.csv"));
    assertThat(keymix.runCommand(2, "simulate --from @pilot --model mixture --out @x.csv"))
        .contains("Choose among: lognormal");
    assertThat(keymix.runCommand(2, "power --from @pilot --out @pilot")).contains("contains a fit");
    keymix.runCommand(
        0,
        "simulate --values @pilot/parameters.csv --model lognormal --by task --participants 2 --out @x.csv");
  }

  @Test
  void readsCovariatesAndTrialsFromUnchangedFitInput() throws IOException {
    StringBuilder counts = new StringBuilder("participant,age,edits,total\n");
    Random random = new Random(1);
    for (int p = 0; p < 30; p++) {
      counts.append(
          "w%s,%s,%s,1000\n"
              .formatted(p, p % 2 == 0 ? 10 : 20, (p % 2 == 0 ? 490 : 90) + random.nextInt(20)));
    }
    Path input = Files.writeString(keymix.directory().resolve("counts.csv"), counts);
    keymix.runCommand(
        0, "fit @counts.csv --model binomial --formula edits|trials(total)~age --out @pilot");
    keymix.runCommand(0, "simulate --from @pilot --participants 90 --out @new.csv");
    assertThat(computeMean(keymix.readTable("new.csv"), "edits", "age", "10", false))
        .isCloseTo(500, within(10.0));
    assertThat(computeMean(keymix.readTable("new.csv"), "edits", "age", "20", false))
        .isCloseTo(100, within(10.0));
    assertThat(keymix.runCommand(0, "power --from @pilot --replicates 2 --shard 1/1 --out @power"))
        .contains("finished");
    assertThat(ShardMerger.mergeShards(List.of(keymix.directory().resolve("power"))).rows())
        .singleElement()
        .satisfies(
            row -> assertThat(row.truth().value()).isCloseTo(-Math.log(9) / 10, within(0.005)));
    Files.writeString(input, counts + "w99,10,1,2\n");
    assertThat(keymix.runCommand(2, "simulate --from @pilot --out @new.csv"))
        .contains("has changed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          beta,a,5 beta,b,6 sigma,,0.3                       | needs a value for
          beta,a,5 beta,b,6 sigma,,-1 sd_beta,,0.1           | sigma must be above zero
          beta,a,5 beta,b,6 sigma,,1 sd_beta,,0.1 sgima,,1   | line 6: the model has no sgima
          beta,a,5 beta,b,6 sigma,,1 sd_beta,,0.1 beta,a,4   | line 2 give beta[a] different values
          beta,a,5 beta,b,fast sigma,,1 sd_beta,,0.1         | line 3
          beta,a,5 beta,b,6 sigma,,1 sd_beta,,0.1 rows,,2.5  | must be an integer
          beta,a,150 beta,b,900 sigma,,1 sd_beta,,0.1        | beta and delta are logs
          beta,a,150 beta,b,200 sigma,,1 sd_beta,,0.1        | beta and delta are logs
          beta,a:b:c,5 sigma,,1 sd_beta,,0.1                 | has 3 parts
          beta,a,5 sigma,,1 sd_beta,,0.1                     | fewer than two levels
          beta,a,5 beta,b,6 sigma,,1 sd_beta,,0.1 rows,,9e6  | the limit is
          """)
  void rejectsInvalidValuesWithCause(String values, String expectedMessage) throws IOException {
    keymix.writeValuesFile("v.csv", values);
    assertThat(
            keymix.runCommand(
                2,
                "simulate --values @v.csv --model lognormal --by task --participants 5 --out @s.csv"))
        .contains(expectedMessage);
    assertThat(keymix.directory().resolve("s.csv")).doesNotExist();
  }

  @Test
  void localisedValuesFileProducesSameTable() throws IOException {
    keymix.writeValuesFile("plain.csv", LOGNORMAL_VALUES);
    Files.writeString(
        keymix.directory().resolve("excel.csv"),
        "\uFEFFParameter;Level;Value\r\nSigma;;0,3\r\n;;\r\nBeta; b ;6\r\nbeta;a;5\r\nSD_beta;;0,1\r\n");
    for (String name : List.of("plain", "excel")) {
      keymix.runCommand(
          0,
          "simulate --model lognormal --by task --participants 3 --values @%s.csv --out @%s-out.csv"
              .formatted(name, name));
    }
    assertThat(keymix.readText("excel-out.csv")).isEqualTo(keymix.readText("plain-out.csv"));
    assertThat(
            keymix.runCommand(
                2,
                "simulate --model lognormal --by task --participants 3 --values @plain.csv --out @plain.csv"))
        .contains("is an input");
  }

  @Test
  void generatingModelHasHigherElpd() throws IOException {
    keymix.runCommand(0, "recovery --out @check");
    TextTable comparison = keymix.readTable("check/comparison.csv");
    double[] differences = comparison.parseNumbers("elpd_diff").toArray();
    // Published: -324.5 (SE 30.4) and -6.1 (SE 2.2), on other draws from the same processes.
    assertThat(differences[1]).isCloseTo(-324.5, within(3 * Math.sqrt(2) * 30.4));
    assertThat(differences[2]).isCloseTo(-6.1, within(3 * Math.sqrt(2) * 2.2)).isNegative();
    assertThat(keymix.readText("check/report.html")).contains("True and Recovered Values");
    assertThat(keymix.directory().resolve("check/figures/recovery.png")).isNotEmptyFile();
  }

  @Test
  @Tag("long")
  void recoveryHasNominalCoverageAndNoBiasUnderVaguePriors() {
    int seedCount = 120;
    // The default N(0, 1) prior shrinks a true theta of -2.2 towards zero, which also biases delta
    // and sigma.
    ModelSpec vaguePriorSpec =
        ModelSpec.of(Preset.MIXTURE, List.of("condition"))
            .withFormulas(List.of("iki ~ 1", "delta ~ 1", "sigma ~ 1"))
            .withPriors(List.of("theta ~ normal(0, 20)", "delta ~ normal(0, 20)"));
    Map<String, Double> zScoreSums = new TreeMap<>();
    int coveredCount = 0;
    int nonConvergedCount = 0;
    for (int seed = 0; seed < seedCount; seed++) {
      Settings settings = Settings.of().with(Option.SEED, (long) seed).with(Option.DRAWS, 300);
      List<Recovery.DataSet> sets =
          Recovery.of(Recovery.DEFAULT_ROWS, settings, Monitor.SILENT).dataSets();
      for (int i = 0; i < 2; i++) {
        Recovery.Fitted generatingFit = sets.get(i).fits().get(i);
        for (ParameterEstimate p : generatingFit.parameters()) {
          coveredCount += p.estimate().covers(sets.get(i).truth(generatingFit, p)) ? 1 : 0;
        }
      }
      Recovery.DataSet bimodal = sets.getFirst();
      PosteriorFit fit =
          PosteriorFit.samplePosterior(
              Model.compileModel(vaguePriorSpec, bimodal.data()),
              settings.getSampling(),
              Workers.SERIAL,
              Monitor.SILENT);
      if (!fit.getConvergence().converged()) {
        nonConvergedCount++;
        continue;
      }
      for (ParameterEstimate p : PosteriorSummariser.summariseParameters(fit)) {
        double error = p.estimate().mean() - bimodal.truth(bimodal.fits().getFirst(), p);
        zScoreSums.merge(p.parameter() + p.level(), error / p.estimate().sd(), Double::sum);
      }
    }
    assertThat(nonConvergedCount).isLessThanOrEqualTo(seedCount / 50);
    assertThat(coveredCount / (10.0 * seedCount)).isBetween(0.91, 0.99);
    int convergedCount = seedCount - nonConvergedCount;
    assertThat(zScoreSums)
        .hasSize(6)
        .allSatisfy((name, sum) -> assertThat(sum / convergedCount).isCloseTo(0, within(0.5)));
  }
}
