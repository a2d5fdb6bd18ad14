package org.keymix.study.export;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Convergence;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.ResponseDifference;
import org.keymix.study.Analysis;
import org.keymix.study.ModelResult;
import org.keymix.study.Provenance;
import org.keymix.study.Reduction;
import org.keymix.study.Results;
import org.keymix.study.Score;
import org.keymix.study.SideBySide;
import org.keymix.study.SideBySide.Named;
import org.keymix.table.ColumnNames;
import org.keymix.table.CsvOutput;
import org.keymix.util.ListTransforms;

/** Writes results as tidy CSV files. Every row of a model has its convergence status. */
public final class ResultCsvWriter {

  public static final List<String> CONTRAST_COLUMNS =
      splitHeader(
          "parameter,contrast,within,mean,lower,upper,bf10,bf10_unit,sd,kind,bf10_narrow,bf10_wide,bf10_error,factor,"
              + "bf10_typical,bf10_bound,bf10_unit_bound,bf10_narrow_bound,bf10_wide_bound,bf10_typical_bound,"
              + "response_quantity,response_unit,response_mean,response_lower,response_upper");

  private final List<Named> studies;
  private final Path directory;

  /** With several studies, each row ends with its study's name. */
  private ResultCsvWriter(List<Named> studies, Path directory) {
    this.studies = studies;
    this.directory = directory;
  }

  public static void writeResults(Results results, Path directory) throws IOException {
    ResultCsvWriter writer = new ResultCsvWriter(List.of(new Named("", results)), directory);
    writer.writeEstimates();
    writer.writeParticipants();
    WriterCsvWriter.writeFiles(results, directory);
    writer.writeExclusions(results);
    writer.writeLogs(results);
    writer.writeScores("text-measures.csv", results.textMeasures());
    writer.writeScores("classic-measures.csv", results.classicMeasures());
    List<String> notes = ConsoleSummary.collectNotes(results);
    if (!notes.isEmpty()) {
      Files.writeString(directory.resolve("notes.txt"), String.join("\n", notes) + "\n");
    }
  }

  public static void writeSideBySide(List<Named> studies, Path directory) throws IOException {
    new ResultCsvWriter(studies, directory).writeEstimates();
  }

  private void writeEstimates() throws IOException {
    writeParameters();
    writeCells();
    writeContrasts();
    writeSlopes();
    writePredictions();
    writeConvergence();
    writeComparison();
  }

  private void writeParameters() throws IOException {
    writePerModelFile(
        "parameters.csv",
        splitHeader("model,parameter,level,mean,sd,lower,upper,rhat,ess_bulk,ess_tail,mcse"),
        ModelResult::parameters,
        (out, row) -> {
          Estimate estimate = row.estimate();
          out.addText(row.parameter())
              .addText(row.level())
              .addNumber(estimate.mean())
              .addNumber(estimate.sd());
          out.addNumber(estimate.lower())
              .addNumber(estimate.upper())
              .addNumber(row.diagnostics().rhat());
          out.addNumber(row.diagnostics().essBulk()).addNumber(row.diagnostics().essTail());
          out.addNumber(row.diagnostics().mcse());
        });
  }

  private void writeCells() throws IOException {
    List<String> factors =
        studies.stream()
            .flatMap(study -> study.results().models().stream())
            .flatMap(model -> model.cells().stream().limit(1))
            .flatMap(row -> row.cell().factors().stream())
            .distinct()
            .toList();
    writePerModelFile(
        "cells.csv",
        appendFactorColumns(splitHeader("model,quantity,level,mean,lower,upper"), factors),
        ModelResult::cells,
        (out, row) -> {
          writeEstimateFields(
              out.addText(row.quantity()).addText(row.cell().label()), row.estimate());
          factors.forEach(factor -> out.addText(row.cell().level(factor)));
        });
  }

  private void writeContrasts() throws IOException {
    writePerModelFile(
        "contrasts.csv",
        ListTransforms.concatLists(
            List.of("model"),
            ListTransforms.appendElement(CONTRAST_COLUMNS, "random_slope_missing")),
        model ->
            model.contrasts().rows().stream().map(row -> new ModelContrast(model, row)).toList(),
        (out, row) -> {
          writeContrastFields(out, row.contrast);
          out.addText(String.valueOf(row.model.lacksRandomSlope(row.contrast)));
        });
  }

  public static void writeContrastFields(CsvOutput out, Contrast row) {
    writeEstimateFields(
        out.addText(row.parameter()).addText(row.contrast()).addText(row.within()), row.estimate());
    writeBayesFactor(out, row.bf10());
    writeBayesFactor(out, row.bf10Unit());
    out.addNumber(row.estimate().sd());
    out.addText(row.kind().name().toLowerCase(Locale.ROOT));
    writeBayesFactor(out, row.bf10Narrow());
    writeBayesFactor(out, row.bf10Wide());
    BayesFactor bf10 = row.bf10();
    out.addNumber(bf10 == null || bf10.lowerBound() ? Double.NaN : bf10.error());
    out.addText(
        String.join(" x ", row.differences().stream().map(Contrast.Difference::factor).toList()));
    writeBayesFactor(out, row.bf10Typical());
    Stream.of(bf10, row.bf10Unit(), row.bf10Narrow(), row.bf10Wide(), row.bf10Typical())
        .forEach(bayesFactor -> writeBoundFlag(out, bayesFactor));
    ResponseDifference response = row.response();
    if (response == null) {
      out.addText("").addText("").addText("").addText("").addText("");
    } else {
      writeEstimateFields(
          out.addText(response.quantity()).addText(response.unit()), response.estimate());
    }
  }

  private record ModelContrast(ModelResult model, Contrast contrast) {}

  private static List<ModelContrast> listSlopeRows(ModelResult model) {
    return model.contrasts().rows().stream()
        .filter(row -> !row.covariate().isEmpty())
        .map(row -> new ModelContrast(model, row))
        .toList();
  }

  private void writeSlopes() throws IOException {
    if (hasRows(ResultCsvWriter::listSlopeRows)) {
      writePerModelFile(
          "slopes.csv",
          splitHeader(
              "model,parameter,contrast,within,mean,lower,upper,mean_per_sd,lower_per_sd,upper_per_sd,covariate_sd,random_slope_missing"),
          ResultCsvWriter::listSlopeRows,
          (out, row) -> {
            Contrast contrast = row.contrast;
            out.addText(contrast.parameter())
                .addText(contrast.contrast())
                .addText(contrast.within());
            writeEstimateFields(out, contrast.estimate());
            double covariateSd = row.model.getCovariateSd(contrast);
            writeEstimateFields(out, contrast.estimate().scaleBy(covariateSd));
            out.addNumber(covariateSd)
                .addText(String.valueOf(row.model.lacksRandomSlope(contrast)));
          });
    }
  }

  private void writePredictions() throws IOException {
    if (hasRows(ModelResult::predictions)) {
      writePerModelFile(
          "predictions.csv",
          splitHeader("model,covariate,value,quantity,level,mean,lower,upper"),
          ModelResult::predictions,
          (out, row) -> {
            out.addText(row.covariate()).addNumber(row.value()).addText(row.quantity());
            writeEstimateFields(out.addText(row.cell().label()), row.estimate());
          });
    }
  }

  private boolean hasRows(Function<ModelResult, List<?>> rowExtractor) {
    return studies.stream()
        .flatMap(study -> study.results().models().stream())
        .anyMatch(model -> !rowExtractor.apply(model).isEmpty());
  }

  private void writeParticipants() throws IOException {
    writePerModelFile(
        "participants.csv",
        splitHeader("model,participant,quantity,level,mean,lower,upper"),
        ModelResult::participants,
        (out, row) ->
            writeEstimateFields(
                out.addText(row.participant()).addText(row.quantity()).addText(row.cell().label()),
                row.estimate()));
  }

  private void writeConvergence() throws IOException {
    writePerModelFile(
        "convergence.csv",
        splitHeader(
            "model,chains,warmup,draws_per_chain,max_rhat,min_ess_bulk,min_ess_tail,divergences,approximation_error,problems"),
        model -> List.of(model.convergence()),
        (CsvOutput out, Convergence row) -> {
          out.addNumber(row.chains()).addNumber(row.warmup()).addNumber(row.drawsPerChain());
          out.addNumber(row.maxRhat()).addNumber(row.minEssBulk()).addNumber(row.minEssTail());
          out.addNumber(row.divergences()).addNumber(row.approximationError());
          out.addText(String.join(" ", row.problems()));
        });
  }

  private void writeComparison() throws IOException {
    if (studies.stream()
        .flatMap(study -> study.results().analyses().stream())
        .allMatch(analysis -> analysis.comparison().isEmpty())) {
      return;
    }
    try (CsvOutput out =
        createCsv(
            "comparison.csv",
            appendTrailingColumns(
                splitHeader(
                    "model,elpd,se,elpd_diff,se_diff,p_loo,high_k,analysis,k_threshold,elpd_diff_next,se_diff_next")))) {
      for (Named study : studies) {
        for (Analysis analysis : study.results().analyses()) {
          for (Comparison row : analysis.comparison()) {
            out.addText(row.model())
                .addNumber(row.elpd())
                .addNumber(row.se())
                .addNumber(row.elpdDiff());
            out.addNumber(row.seDiff())
                .addNumber(row.pLoo())
                .addNumber(row.highK())
                .addText(analysis.name())
                .addNumber(row.paretoKThreshold())
                .addNumber(
                    analysis
                        .findNextModel(row)
                        .map(next -> row.elpd() - next.elpd())
                        .orElse(Double.NaN))
                .addNumber(row.seDiffNext());
            endRow(out, study, study.results().model(row.model()).orElseThrow());
          }
        }
      }
    }
  }

  private void writeExclusions(Results results) throws IOException {
    try (CsvOutput out =
        createCsv(
            "exclusions.csv",
            splitHeader(
                "step,count,remaining,mean_percent,se_percent,participants_removed,analysis"))) {
      for (Analysis analysis : results.analyses()) {
        Reduction reduction = analysis.reduction();
        if (reduction == null) {
          continue;
        }
        int remaining = reduction.rowsRead();
        for (Reduction.Step step : reduction.steps()) {
          remaining -= step.removed();
          out.addText(step.name()).addNumber(step.removed()).addNumber(remaining);
          out.addNumber(step.percent().mean()).addNumber(step.percent().se());
          out.addText(String.join("; ", step.participantsRemoved()))
              .addText(analysis.name())
              .endRow();
        }
        out.addText("kept").addNumber(reduction.rowsKept()).addNumber(reduction.rowsKept());
        out.addText("").addText("").addText("").addText(analysis.name()).endRow();
      }
    }
  }

  private void writeLogs(Results results) throws IOException {
    if (!results.sources().logs().isEmpty()) {
      try (CsvOutput out =
          createCsv("logs.csv", splitHeader("file,format,participant,session,participant_from"))) {
        for (Provenance.Log log : results.sources().logs()) {
          out.addText(log.file())
              .addText(log.format())
              .addText(log.participant())
              .addText(log.session())
              .addText(log.identifiedBy())
              .endRow();
        }
      }
    }
  }

  private void writeScores(String name, List<Score> scores) throws IOException {
    if (scores.isEmpty()) {
      return;
    }
    List<String> header =
        appendFactorColumns(
            splitHeader("participant,session,measure,value,reason"),
            scores.getFirst().condition().factors());
    try (CsvOutput out = createCsv(name, header)) {
      for (Score score : scores) {
        out.addText(score.participant()).addText(score.session()).addText(score.measure());
        out.addNumber(score.value()).addText(score.reason());
        score.condition().levels().forEach(out::addText);
        out.endRow();
      }
    }
  }

  /** Writes a file whose rows start with the model name and end with the convergence status. */
  private <T> void writePerModelFile(
      String name,
      List<String> columns,
      Function<ModelResult, List<T>> rowExtractor,
      BiConsumer<CsvOutput, T> fieldWriter)
      throws IOException {
    try (CsvOutput out = createCsv(name, appendTrailingColumns(columns))) {
      for (Named study : studies) {
        for (ModelResult model : study.results().models()) {
          for (T row : rowExtractor.apply(model)) {
            fieldWriter.accept(out.addText(model.name()), row);
            endRow(out, study, model);
          }
        }
      }
    }
  }

  private List<String> appendTrailingColumns(List<String> columns) {
    return ListTransforms.concatLists(
        columns,
        studies.size() > 1
            ? List.of(ColumnNames.CONVERGED, SideBySide.STUDY_FACTOR)
            : List.of(ColumnNames.CONVERGED));
  }

  private void endRow(CsvOutput out, Named study, ModelResult model) {
    out.addText(String.valueOf(model.convergence().converged()));
    (studies.size() > 1 ? out.addText(study.name()) : out).endRow();
  }

  private static void writeEstimateFields(CsvOutput out, Estimate estimate) {
    out.addNumber(estimate.mean()).addNumber(estimate.lower()).addNumber(estimate.upper());
  }

  /** Writes the value of {@code bayesFactor}, which for a lower bound is that bound. */
  public static void writeBayesFactor(CsvOutput out, @Nullable BayesFactor bayesFactor) {
    out.addNumber(bayesFactor == null ? Double.NaN : bayesFactor.value());
  }

  /** Writes whether {@code bayesFactor} is only a lower bound; an empty field if it is null. */
  public static void writeBoundFlag(CsvOutput out, @Nullable BayesFactor bayesFactor) {
    out.addText(bayesFactor == null ? "" : String.valueOf(bayesFactor.lowerBound()));
  }

  /** A factor named like a fixed column, such as "level", is written as factor_level. */
  private List<String> appendFactorColumns(List<String> fixedColumns, List<String> factors) {
    List<String> header = new ArrayList<>(fixedColumns);
    factors.forEach(name ->
        header.add(appendTrailingColumns(fixedColumns).contains(name) ? "factor_" + name : name));
    return header;
  }

  private CsvOutput createCsv(String name, List<String> header) throws IOException {
    return CsvOutput.openFile(directory.resolve(name), header);
  }

  private static List<String> splitHeader(String header) {
    return List.of(header.split(","));
  }
}
