package org.keymix.study.export;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.keymix.model.Cell;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.ParticipantEstimate;
import org.keymix.posterior.WriterSummary;
import org.keymix.study.Design;
import org.keymix.study.ModelResult;
import org.keymix.study.Results;
import org.keymix.study.Score;
import org.keymix.table.ColumnNames;
import org.keymix.table.CsvOutput;
import org.keymix.util.ListTransforms;

/** Writes writers.csv, reliability.csv and associations.csv for the main analysis. */
public final class WriterCsvWriter {
  public static final String WRITERS_FILE = "writers.csv";
  public static final String RELIABILITY_FILE = "reliability.csv";
  public static final String ASSOCIATIONS_FILE = "associations.csv";

  private final ModelResult model;
  private final String converged;

  /** The factors with one level per writer. They are columns, and not part of column names. */
  private final List<String> betweenFactors;

  /** The numeric columns of writers.csv in order, each with its values by participant. */
  private final Map<ColumnKey, Map<String, Double>> columns = new LinkedHashMap<>();

  /** {@code source} separates an outcome from a measure of the same name. */
  private record ColumnKey(String source, String name, List<String> levels) {
    String formatName() {
      return String.join(".", ListTransforms.concatLists(List.of(name), levels)).replace(' ', '_');
    }
  }

  private WriterCsvWriter(Results results) {
    model = results.main().leading();
    converged = String.valueOf(model.convergence().converged());
    betweenFactors =
        results.main().design().factors().stream()
            .filter(factor -> !factor.withinParticipants())
            .map(Design.Variable::name)
            .toList();
  }

  static void writeFiles(Results results, Path directory) throws IOException {
    WriterCsvWriter writer = new WriterCsvWriter(results);
    if (!writer.model.participants().isEmpty()) {
      writer.addOutcomes();
      writer.addEstimates();
      writer.addScores("text", results.textMeasures());
      writer.addScores("classic", results.classicMeasures());
      writer.writeWideTable(directory.resolve(WRITERS_FILE));
    }
    if (!writer.model.writers().traits().isEmpty()) {
      writer.writeReliability(directory.resolve(RELIABILITY_FILE));
    }
    if (!writer.model.writers().outcomes().isEmpty()) {
      writer.writeAssociations(directory.resolve(ASSOCIATIONS_FILE));
    }
  }

  private Map<String, Double> getColumn(ColumnKey key) {
    return columns.computeIfAbsent(key, _ -> new HashMap<>());
  }

  private ColumnKey createKey(String source, String name, Cell cell) {
    List<String> withinFactors = new ArrayList<>(cell.factors());
    withinFactors.removeAll(betweenFactors);
    return new ColumnKey(source, name, cell.project(withinFactors).levels());
  }

  private void addOutcomes() {
    List<String> participants = model.writers().participants();
    for (WriterSummary.Outcome outcome : model.writers().outcomes()) {
      Map<String, Double> column = getColumn(new ColumnKey("outcome", outcome.name(), List.of()));
      for (int i = 0; i < participants.size(); i++) {
        column.put(participants.get(i), outcome.values().get(i));
      }
    }
  }

  private void addEstimates() {
    for (DerivedQuantity quantity :
        PresetDefinition.of(model.spec().preset()).family().getContrastedDerivedQuantities()) {
      for (ParticipantEstimate row : model.participants()) {
        if (row.quantity().equals(quantity.name())) {
          getColumn(createKey("model", row.quantity(), row.cell()))
              .put(row.participant(), row.estimate().mean());
          getColumn(createKey("model", row.quantity() + "_sd", row.cell()))
              .put(row.participant(), row.estimate().sd());
        }
      }
    }
  }

  /** Adds the mean of the defined values of each writer's texts in a condition. */
  private void addScores(String source, List<Score> scores) {
    ListTransforms.groupBy(scores, score -> createKey(source, score.measure(), score.condition()))
        .forEach((key, columnScores) ->
            ListTransforms.groupBy(columnScores, Score::participant)
                .forEach((participant, texts) ->
                    getColumn(key)
                        .put(
                            participant,
                            texts.stream()
                                .mapToDouble(Score::value)
                                .filter(Double::isFinite)
                                .average()
                                .orElse(Double.NaN))));
  }

  private void writeWideTable(Path file) throws IOException {
    Set<String> header = new LinkedHashSet<>(List.of(ColumnNames.PARTICIPANT));
    for (String name :
        ListTransforms.concatLists(
            betweenFactors, columns.keySet().stream().map(ColumnKey::formatName).toList())) {
      String uniqueName = name;
      for (int suffix = 2;
          uniqueName.equals(ColumnNames.CONVERGED) || !header.add(uniqueName);
          suffix++) {
        uniqueName = name + "_" + suffix;
      }
    }
    header.add(ColumnNames.CONVERGED);
    Map<String, Cell> firstCells = new LinkedHashMap<>();
    model.participants().forEach(row -> firstCells.putIfAbsent(row.participant(), row.cell()));
    try (CsvOutput out = CsvOutput.openFile(file, List.copyOf(header))) {
      firstCells.forEach((participant, cell) -> {
        out.addText(participant);
        betweenFactors.forEach(factor -> out.addText(cell.level(factor)));
        columns
            .values()
            .forEach(column -> out.addNumber(column.getOrDefault(participant, Double.NaN)));
        out.addText(converged).endRow();
      });
    }
  }

  private void writeReliability(Path file) throws IOException {
    try (CsvOutput out =
        CsvOutput.openFile(
            file, List.of("model", "parameter", "level", "reliability", ColumnNames.CONVERGED))) {
      for (WriterSummary.Trait trait : model.writers().traits()) {
        Map<String, Double> byLevel = new LinkedHashMap<>(Map.of("", trait.reliability()));
        trait.cells().forEach(cell -> byLevel.put(cell.cell().label(), cell.reliability()));
        byLevel.forEach((level, reliability) -> {
          out.addText(model.name()).addText(trait.parameter()).addText(level);
          out.addNumber(reliability).addText(converged).endRow();
        });
      }
    }
  }

  private void writeAssociations(Path file) throws IOException {
    String header =
        "model,outcome,parameter,writers,mean,sd,lower,upper,bf10,bf10_bound,bf10_typical,bf10_typical_bound,evidence,reliability,adjusted_for,converged";
    try (CsvOutput out = CsvOutput.openFile(file, List.of(header.split(",")))) {
      for (WriterSummary.Outcome outcome : model.writers().outcomes()) {
        for (WriterSummary.Association row : outcome.associations()) {
          Estimate estimate = row.correlation();
          out.addText(model.name()).addText(outcome.name()).addText(row.parameter());
          out.addNumber(row.writerCount()).addNumber(estimate.mean()).addNumber(estimate.sd());
          out.addNumber(estimate.lower()).addNumber(estimate.upper());
          for (var bayesFactor : List.of(row.bf10(), row.bf10Typical())) {
            ResultCsvWriter.writeBayesFactor(out, bayesFactor);
            ResultCsvWriter.writeBoundFlag(out, bayesFactor);
          }
          out.addText(row.classifyEvidence().name().toLowerCase(Locale.ROOT));
          out.addNumber(model.writers().getTrait(row.parameter()).reliability());
          out.addText(String.join(":", outcome.adjustedFor())).addText(converged).endRow();
        }
      }
    }
  }
}
