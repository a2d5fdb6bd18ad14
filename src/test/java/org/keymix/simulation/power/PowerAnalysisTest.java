package org.keymix.simulation.power;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Estimate;
import org.keymix.report.PowerReport;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.simulation.Criterion;
import org.keymix.simulation.Effect;
import org.keymix.simulation.Population;
import org.keymix.simulation.PowerPlan;
import org.keymix.simulation.PowerPlan.ReplicateKey;
import org.keymix.simulation.PowerResults;
import org.keymix.simulation.PowerResults.Row;
import org.keymix.simulation.Rate;
import org.keymix.simulation.Replicate;
import org.keymix.simulation.Replicate.Outcome;
import org.keymix.simulation.Scenario;
import org.keymix.simulation.Shard;
import org.keymix.simulation.SimulationCommandRunner;
import org.keymix.simulation.Size;
import org.keymix.study.Settings;

class PowerAnalysisTest {
  private static final String SMALL_POWER_COMMAND =
      "power --values @v.csv --model lognormal --by task --participants 4,8 --rows 10 --replicates 3 ";
  private static final Settings MODEL_SETTINGS =
      Settings.of().set("model", "lognormal").set("by", "task");

  private SimulationCommandRunner keymix;
  private Population population;

  @BeforeEach
  void createPopulation(@TempDir Path directory) throws IOException {
    keymix = new SimulationCommandRunner(directory);
    Path values = keymix.writeValuesFile("v.csv", "beta,a,6 beta,b,6.1 sigma,,0.4 sd_beta,,0.2");
    population = Population.ofValues(values, MODEL_SETTINGS, List.of());
  }

  private static PowerPlan createPlan(int replicates, Integer... participants) {
    return new PowerPlan(
        PowerPlan.grid(List.of(participants), List.of(10)),
        replicates,
        Criterion.EXCLUDES_ZERO,
        0.8);
  }

  @Test
  void powerBiasAndCoverageMatchNormalTheory() {
    PowerAnalysis power =
        new PowerAnalysis(population, Settings.of().set("draws", "400").set("chains", "2"));
    PowerResults results =
        power.runPlan(createPlan(150, 8, 40), keymix.directory(), Monitor.SILENT);
    for (Row row : results.rows()) {
      double se = 0.4 * Math.sqrt(2.0 / (10 * row.size().participants()));
      double expected = NormalDistribution.of(0, 1).cumulativeProbability(0.1 / se - 1.96);
      double convergedFraction = 1 - row.inconclusive() / 150.0;
      assertThat(row.truth().value()).isCloseTo(-0.1, within(1e-12));
      assertThat(row.rate(Criterion.EXCLUDES_ZERO).share() / convergedFraction)
          .isCloseTo(expected, within(3 * Math.sqrt(expected * (1 - expected) / 150)));
      assertThat(row.bias()).isCloseTo(0, within(3 * se / Math.sqrt(150)));
      assertThat(row.biasMcse()).isCloseTo(se / Math.sqrt(150), within(0.2 * se / Math.sqrt(150)));
      assertThat(row.width()).isCloseTo(2 * 1.96 * se, within(0.2 * se));
      assertThat(row.coverage().share()).isGreaterThan(0.89);
    }
    assertThat(results.smallest(results.scenario().truths().getFirst()).orElseThrow().size())
        .isEqualTo(new Size(40, 10));
    double achievedPower = results.rows().get(1).rate(Criterion.EXCLUDES_ZERO).share();
    for (double target : List.of(achievedPower, 0.6)) {
      PowerPlan other = new PowerPlan(results.plan().sizes(), 150, Criterion.EXCLUDES_ZERO, target);
      String sentence =
          PowerReport.summariseResults(power.runPlan(other, keymix.directory(), Monitor.SILENT))
              .getFirst();
      assertThat(sentence).contains("Reached with 40 participants");
      assertThat(sentence.contains("within Monte Carlo error")).isEqualTo(target == achievedPower);
    }
  }

  @Test
  void replicateMatchesSimulateAndFitWithSameSeed() throws IOException {
    PowerAnalysis power = new PowerAnalysis(population, Settings.of().set("min-iki", "300"));
    Size size = new Size(5, 20);
    String commonOptions = " --model lognormal --by task --seed " + power.deriveSeed(size, 3);
    keymix.runCommand(
        0, "simulate --values @v.csv --participants 5 --rows 20 --out @s.csv" + commonOptions);
    keymix.runCommand(0, "fit @s.csv --min-iki 300 --out @fit" + commonOptions);
    assertThat(
            power
                .runReplicate(size, 3, Workers.SERIAL, Monitor.SILENT)
                .outcomes()
                .getFirst()
                .estimate()
                .mean())
        .isEqualTo(keymix.readTable("fit/contrasts.csv").parseNumbers("mean").get(0));
  }

  @Test
  void inheritsPilotLocationsLevelOrderAndBayesFactorKind() throws IOException {
    keymix.writeValuesFile(
        "p.csv",
        "beta,a:before^paragraph,6 beta,b:before^paragraph,6.5 beta,a:within^word,5 beta,b:within^word,5.5 sigma,,0.3 sd_beta,,0.2 rows,,10");
    String model = " --model lognormal --by task";
    keymix.runCommand(0, "simulate --values @p.csv --participants 8 --out @pilot.csv" + model);
    keymix.runCommand(
        0,
        "fit @pilot.csv --locations before^paragraph,within^word --levels task=b,a --out @pilot"
            + model);
    keymix.runCommand(0, "report @pilot --bf-unit");
    keymix.runCommand(0, "power --from @pilot --replicates 2 --shard 1/1 --out @out");
    PowerResults results = ShardMerger.mergeShards(List.of(keymix.directory().resolve("out")));
    assertThat(results.scenario().settings()).contains("--bf-unit");
    assertThat(results.rows())
        .anyMatch(row -> row.truth().effect().contrast().equals("b - a"))
        .anyMatch(row -> row.truth().effect().contrast().equals("before paragraph - within word"))
        .allSatisfy(row -> assertThat(row.coverage().of()).isEqualTo(2))
        .allSatisfy(row -> assertThat(row.bias()).isCloseTo(0, within(0.3)));
  }

  @Test
  void mergeMatchesSingleRunAndReportsInvalidShards() throws IOException {
    keymix.runCommand(0, SMALL_POWER_COMMAND + "--out @whole --threads 2");
    keymix.runCommand(0, SMALL_POWER_COMMAND + "--out @parts --threads 1 --shard 1/4");
    keymix.runCommand(0, SMALL_POWER_COMMAND + "--out @parts --shard 4/4");
    assertThat(keymix.runCommand(2, "power --merge --out @parts"))
        .contains("shard 2/4 is missing; shard 3/4 is missing");
    keymix.runCommand(0, SMALL_POWER_COMMAND + "--out @parts --shard 2/4");
    keymix.runCommand(0, SMALL_POWER_COMMAND + "--out @other --shard 3/4");
    keymix.runCommand(0, "power --merge @parts @other --out @merged");
    try (Stream<Path> files = Files.walk(keymix.directory().resolve("merged"))) {
      assertThat(files.filter(Files::isRegularFile))
          .hasSizeGreaterThan(10)
          .allSatisfy(file ->
              assertThat(file)
                  .hasSameBinaryContentAs(
                      keymix
                          .directory()
                          .resolve("whole")
                          .resolve(keymix.directory().resolve("merged").relativize(file))));
    }
    keymix.runCommand(0, SMALL_POWER_COMMAND + "--out @other --shard 2/4");
    assertThat(keymix.runCommand(2, "power --merge @parts @other --out @merged"))
        .contains("shard 2/4 is duplicated");
    keymix.runCommand(0, SMALL_POWER_COMMAND + "--out @seed --shard 3/4 --seed 2");
    assertThat(keymix.runCommand(2, "power --merge @parts @seed --out @merged"))
        .contains("not shards of the same analysis");
    assertThat(keymix.runCommand(2, SMALL_POWER_COMMAND + "--out @whole --seed 2"))
        .contains("other values, settings");
  }

  @Test
  void resumesAfterCancellationTruncatedLineAndExtendedPlan() throws IOException {
    PowerAnalysis power = new PowerAnalysis(population, Settings.of().set("threads", "1"));
    Path out = keymix.directory().resolve("out");
    AtomicInteger progressCallCount = new AtomicInteger();
    Monitor cancellingMonitor =
        new Monitor() {
          @Override
          public void progress(String stage, double fraction) {
            progressCallCount.incrementAndGet();
          }

          @Override
          public boolean cancelled() {
            return progressCallCount.get() > 3;
          }
        };
    assertThatThrownBy(() -> power.runPlan(createPlan(4, 4), out, cancellingMonitor))
        .isInstanceOf(CancellationException.class);
    Path file = ReplicateCheckpoint.resolveFile(out, Shard.WHOLE);
    String text = Files.readString(file);
    Files.writeString(file, text.substring(0, text.length() - 20));
    assertThatThrownBy(() -> ShardMerger.mergeShards(List.of(out)))
        .hasMessageContaining("lacks 2 of its 4 studies");
    List<String> stages = new ArrayList<>();
    PowerResults resumed =
        power.runPlan(createPlan(4, 4, 6), out, (stage, fraction) -> stages.add(stage));
    assertThat(stages).hasSize(1 + 6).startsWith("Resuming with 2 of 8 studies done");
    assertThat(resumed)
        .isEqualTo(
            power.runPlan(
                createPlan(4, 4, 6), keymix.directory().resolve("fresh"), Monitor.SILENT));
  }

  @Test
  void nonConvergedFitsAreReportedAsInconclusive() throws IOException {
    assertThat(keymix.runCommand(0, SMALL_POWER_COMMAND + "--draws 10 --out @out"))
        .contains("6 of 6 fits did not converge");
    assertThat(keymix.readTable("out/power.csv").parseNumbers("not_converged").toArray())
        .containsExactly(3, 3);
    assertThat(keymix.readTable("out/power.csv").parseNumbers("bf01_3").toArray()).containsOnly(0);
    assertThat(keymix.readTable("out/replicates.csv").getRowCount()).isEqualTo(6);
    assertThat(keymix.readText("out/report.html")).contains("3 of 3 fits did not converge");
  }

  @Test
  void contrastInMillisecondsHasItsTrueValue() {
    PowerAnalysis power =
        new PowerAnalysis(
            population,
            Settings.of().set("contrast", "cost = median_ms[b - a]").set("draws", "200"));
    Row row = power.runPlan(createPlan(2, 40), keymix.directory(), Monitor.SILENT).rows().getLast();
    assertThat(row.truth().effect().parameter()).isEqualTo("median_ms");
    assertThat(row.truth().value()).isCloseTo(Math.exp(6.1) - Math.exp(6), within(1e-9));
    assertThat(row.bias()).isCloseTo(0, within(row.width()));
  }

  @ParameterizedTest
  @CsvSource({
    "-1, 0.05, 0.05, BF01_10, 1",
    "-1, 0.05, 0.2, BF01_10, 0",
    "-1, 0.05, 0.2, BF01_3, 1",
    "-1, 0.05, 0.5, BF01_3, 0",
    "0.1, 0.05, 0.05, BF01_3, 0",
    "-1, 20, 20, BF10_3, 0",
    "0.1, 20, 20, BF10_10, 1"
  })
  void criteriaFollowEvidenceRule(
      double lower, double bf10, double bf10Typical, Criterion criterion, double expectedRate) {
    Effect effect = new Effect("beta", "a - b", "", Contrast.Kind.MAIN);
    Size size = new Size(4, 10);
    Outcome outcome =
        new Outcome(
            effect,
            new Estimate(1, 1, lower, 2),
            new BayesFactor(bf10, false, 0),
            new BayesFactor(bf10Typical, false, 0));
    Scenario scenario =
        new Scenario("", "", List.of(), 0, List.of(), List.of(new Scenario.Truth(effect, 0)));
    PowerResults results =
        PowerResults.of(
            scenario,
            createPlan(1, 4),
            Map.of(new ReplicateKey(size, 1), new Replicate(size, 1, 0, "", List.of(outcome))));
    assertThat(results.rows().getFirst().rate(criterion).share()).isEqualTo(expectedRate);
  }

  @Test
  void rateDenominatorIncludesAllStudies() {
    Effect effect = new Effect("beta", "a - b", "", Contrast.Kind.MAIN);
    Size size = new Size(4, 10);
    Outcome correctSign =
        new Outcome(effect, new Estimate(2, 1, 0.5, 3), new BayesFactor(5, true, 0), null);
    Outcome wrongSign =
        new Outcome(effect, new Estimate(-3, 1, -4, -2), new BayesFactor(0.05, true, 0), null);
    Map<ReplicateKey, Replicate> finished =
        Map.of(
            new ReplicateKey(size, 1), new Replicate(size, 1, 0, "", List.of(correctSign)),
            new ReplicateKey(size, 2), new Replicate(size, 2, 0, "", List.of(wrongSign)),
            new ReplicateKey(size, 3), new Replicate(size, 3, 0, "R-hat", List.of(correctSign)),
            new ReplicateKey(size, 4), new Replicate(size, 4, 0, "No rows", List.of()));
    Scenario scenario =
        new Scenario("", "", List.of(), 0, List.of(), List.of(new Scenario.Truth(effect, 1)));
    Row row = PowerResults.of(scenario, createPlan(4, 4), finished).rows().getFirst();
    assertThat(row.rates().values())
        .extracting(Rate::share)
        .containsExactly(0.5, 0.25, 0.0, 0.0, 0.0);
    assertThat(row.inconclusive()).isEqualTo(2);
    assertThat(row.wrongSign()).isEqualTo(new Rate(1, 4));
    assertThat(row.coverage()).isEqualTo(new Rate(2, 3));
    assertThat(row.bias()).isCloseTo(-2 / 3.0, within(1e-12));
  }

  @Test
  void wilsonIntervalMatchesR() {
    // prop.test(8, 10, correct = FALSE)
    assertThat(new Rate(8, 10).lower()).isCloseTo(0.4901625, within(1e-6));
    assertThat(new Rate(8, 10).upper()).isCloseTo(0.9433178, within(1e-6));
  }

  @Test
  void remainingTimeExcludesResumedStudies() {
    AtomicLong nanos = new AtomicLong();
    List<String> stages = new ArrayList<>();
    RemainingTimeReporter timeReporter =
        new RemainingTimeReporter((stage, fraction) -> stages.add(stage), nanos::get, 100, 89);
    nanos.set(30_000_000_000L);
    timeReporter.recordCompletion();
    assertThat(stages).last().isEqualTo("90 of 100 studies done, about 5 min left");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --shard 5/4             | I from 1 to N
          --target 80             | between 0 and 1
          --criterion p           | Choose one of: excludes_zero
          --contrast x=a-c        | The levels are: a, b
          --min-iki 20000         | no rows are left
          --prior delta~normal(0,1) | delta
          --merge                 | takes its settings from the shards
          16                      | join numbers with commas
          """)
  void rejectsInvalidOptionsBeforeWritingOutput(String option, String expectedMessage) {
    assertThat(keymix.runCommand(2, SMALL_POWER_COMMAND + "--out @out " + option))
        .contains(expectedMessage);
    assertThat(keymix.directory().resolve("out")).doesNotExist();
  }

  @Property(tries = 50, seed = "1")
  void shardsPartitionStudiesEvenly(
      @ForAll @IntRange(min = 1, max = 30) int replicates,
      @ForAll @IntRange(min = 1, max = 12) int shardCount) {
    PowerPlan plan = createPlan(replicates, 4, 8, 16);
    List<List<ReplicateKey>> partitions =
        IntStream.rangeClosed(1, shardCount)
            .mapToObj(i -> plan.listStudies(new Shard(i, shardCount)))
            .toList();
    assertThat(partitions.stream().flatMap(List::stream))
        .containsExactlyInAnyOrderElementsOf(plan.listStudies(Shard.WHOLE));
    assertThat(partitions)
        .allMatch(partition -> Math.abs(partition.size() - 3.0 * replicates / shardCount) < 1);
  }
}
