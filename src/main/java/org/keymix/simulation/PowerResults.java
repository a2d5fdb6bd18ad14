package org.keymix.simulation;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.keymix.math.SampleStatistics;
import org.keymix.posterior.Estimate;
import org.keymix.simulation.PowerPlan.ReplicateKey;
import org.keymix.simulation.Replicate.Outcome;
import org.keymix.simulation.Scenario.Truth;

/**
 * The results of a power analysis.
 *
 * @param rows one per contrast and size, ordered by contrast and then by size
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record PowerResults(
    Scenario scenario, PowerPlan plan, List<Replicate> replicates, List<Row> rows) {

  /**
   * The results for one contrast at one size. A study whose fit did not converge, or gave no
   * estimate of the contrast, counts as inconclusive in the denominator of every rate. Bias and
   * coverage are computed over all studies that gave an estimate.
   *
   * @param inconclusive the number of studies that did not converge or gave no estimate
   * @param rates one per criterion, in declaration order
   * @param wrongSign the rate of intervals that exclude zero and have the opposite sign to the true
   *     value
   * @param width the mean width of the 95% interval
   */
  public record Row(
      Truth truth,
      Size size,
      int inconclusive,
      Map<Criterion, Rate> rates,
      Rate wrongSign,
      Rate coverage,
      double bias,
      double biasMcse,
      double width) {

    public Rate rate(Criterion criterion) {
      return Objects.requireNonNull(rates.get(criterion));
    }
  }

  /**
   * Returns the smallest design at which the contrast meets the plan's criterion at the target
   * rate.
   */
  public Optional<Row> smallest(Truth truth) {
    return rows(truth).stream()
        .filter(row -> plan.criterion().isRightFor(truth.value()))
        .filter(row -> row.rate(plan.criterion()).share() >= plan.target())
        .findFirst();
  }

  public List<Row> rows(Truth truth) {
    int firstIndex = scenario.truths().indexOf(truth) * plan.sizes().size();
    return rows.subList(firstIndex, firstIndex + plan.sizes().size());
  }

  public int notConverged() {
    return (int) replicates.stream().filter(replicate -> !replicate.converged()).count();
  }

  /**
   * Summarises the replicates of a power analysis.
   *
   * @hidden
   */
  public static PowerResults of(
      Scenario scenario, PowerPlan plan, Map<ReplicateKey, Replicate> finished) {
    List<Replicate> replicates = new ArrayList<>();
    Map<EffectAndSize, OutcomeAccumulator> accumulators = new HashMap<>();
    for (Size size : plan.sizes()) {
      for (int number = 1; number <= plan.replicates(); number++) {
        Replicate replicate = Objects.requireNonNull(finished.get(new ReplicateKey(size, number)));
        replicates.add(replicate);
        for (Outcome outcome : replicate.outcomes()) {
          OutcomeAccumulator accumulator =
              accumulators.computeIfAbsent(
                  new EffectAndSize(outcome.effect(), size), key -> new OutcomeAccumulator());
          accumulator.estimates.add(outcome.estimate());
          if (replicate.converged()) {
            accumulator.convergedOutcomes.add(outcome);
          }
        }
      }
    }
    List<Row> rows = new ArrayList<>();
    for (Truth truth : scenario.truths()) {
      for (Size size : plan.sizes()) {
        OutcomeAccumulator accumulator =
            accumulators.getOrDefault(
                new EffectAndSize(truth.effect(), size), new OutcomeAccumulator());
        rows.add(accumulator.toRow(truth, size, plan.replicates()));
      }
    }
    return new PowerResults(scenario, plan, replicates, rows);
  }

  private record EffectAndSize(Effect effect, Size size) {}

  private static final class OutcomeAccumulator {
    final List<Estimate> estimates = new ArrayList<>();
    final List<Outcome> convergedOutcomes = new ArrayList<>();

    Row toRow(Truth truth, Size size, int studyCount) {
      double value = truth.value();
      int n = estimates.size();
      double[] errors = estimates.stream().mapToDouble(e -> e.mean() - value).toArray();
      Map<Criterion, Rate> rates = new EnumMap<>(Criterion.class);
      for (Criterion criterion : Criterion.values()) {
        rates.put(criterion, computeRate(criterion::isMet, studyCount));
      }
      return new Row(
          truth,
          size,
          studyCount - convergedOutcomes.size(),
          rates,
          computeRate(
              o -> o.estimate().lower() * value < 0 && o.estimate().upper() * value < 0,
              studyCount),
          new Rate((int) estimates.stream().filter(e -> e.covers(value)).count(), n),
          SampleStatistics.computeMean(errors),
          SampleStatistics.computeStandardError(errors),
          SampleStatistics.computeMean(
              estimates.stream().mapToDouble(e -> e.upper() - e.lower()).toArray()));
    }

    private Rate computeRate(Predicate<Outcome> predicate, int studyCount) {
      return new Rate((int) convergedOutcomes.stream().filter(predicate).count(), studyCount);
    }
  }
}
