package org.keymix.study.workflow;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.keymix.io.OutputManifest;
import org.keymix.io.RealPaths;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.Preset;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.contrast.ContrastEstimator;
import org.keymix.posterior.contrast.EffectDraws;
import org.keymix.posterior.contrast.GradientDraws;
import org.keymix.run.InputException;
import org.keymix.run.Workers;
import org.keymix.study.ModelResult;
import org.keymix.study.Results;
import org.keymix.study.SideBySide;
import org.keymix.study.SideBySide.Named;
import org.keymix.study.export.ResultCsvWriter;
import org.keymix.table.ColumnNames;
import org.keymix.table.CsvOutput;
import org.keymix.util.ListTransforms;

/** Compares completed studies using only their stored results. */
public final class StudyComparator {
  /** Above this study count, there are too many pairwise differences to read. */
  private static final int MAX_STUDIES_FOR_DIFFERENCES = 4;

  private StudyComparator() {}

  public static SideBySide compareStudies(List<Path> directories, Workers workers) {
    List<Path> distinctDirectories =
        directories.stream().map(RealPaths::resolveRealPath).distinct().toList();
    if (distinctDirectories.size() < 2 || distinctDirectories.size() < directories.size()) {
      throw new InputException(
          "compare needs two or more different directories of finished analyses, each given once.");
    }
    List<String> names = computeUniqueNames(distinctDirectories);
    List<Named> studies =
        workers.mapIndices(
            directories.size(),
            i -> {
              Results results = StoredStudyLoader.readUpToDate(directories.get(i), workers);
              return new Named(
                  names.get(i),
                  StoredStudyLoader.recomputeContrasts(results, results.settings(), workers));
            });
    List<String> notes = new ArrayList<>();
    notes.add(
        "The elpd is not comparable across data sets: use the elpd differences between models within each study.");
    List<Contrast> differences = new ArrayList<>();
    if (studies.size() > MAX_STUDIES_FOR_DIFFERENCES) {
      notes.add("Differences between studies are computed for up to four studies.");
    } else {
      for (int i = 0; i < studies.size(); i++) {
        for (int j = i + 1; j < studies.size(); j++) {
          differences.addAll(computeDifferences(studies.get(i), studies.get(j), workers));
        }
      }
    }
    List<Preset> presets =
        studies.stream().map(study -> study.results().main().leading().spec().preset()).toList();
    if (!presets.stream().allMatch(presets.getFirst()::hasSameQuantitiesAs)) {
      notes.add(
          "The leading models define their estimates differently, and differences are computed only between studies with the same kind. To compare all, fit them with the same --model.");
    }
    if (!differences.isEmpty()) {
      notes.add(
          "Differences between studies treat their posteriors as independent. Where the studies share data, the intervals are too wide and the Bayes factors too small.");
    }
    return new SideBySide(studies, differences, notes);
  }

  /**
   * Writes the studies' concatenated CSV files and {@code differences.csv} to {@code directory}.
   */
  public static void writeComparison(SideBySide comparison, Path directory) throws IOException {
    ResultCsvWriter.writeSideBySide(comparison.studies(), directory);
    if (comparison.differences().isEmpty()) {
      return;
    }
    List<String> header =
        ListTransforms.appendElement(ResultCsvWriter.CONTRAST_COLUMNS, ColumnNames.CONVERGED);
    try (CsvOutput out = CsvOutput.openFile(directory.resolve("differences.csv"), header)) {
      for (Contrast row : comparison.differences()) {
        ResultCsvWriter.writeContrastFields(out, row);
        Contrast.Difference pair = row.differences().getFirst();
        boolean converged =
            comparison.studies().stream()
                .filter(study -> List.of(pair.first(), pair.second()).contains(study.name()))
                .allMatch(study -> study.results().main().leading().convergence().converged());
        out.addText(String.valueOf(converged)).endRow();
      }
    }
  }

  /** Returns the shortest unique path suffixes: "a/out" and "b/out", or just "a" and "b". */
  private static List<String> computeUniqueNames(List<Path> directories) {
    for (int depth = 1; ; depth++) {
      List<String> names = new ArrayList<>();
      for (Path directory : directories) {
        int nameCount = directory.getNameCount();
        names.add(
            depth > nameCount
                ? directory.toString()
                : OutputManifest.toPortablePath(directory.subpath(nameCount - depth, nameCount)));
      }
      if (names.stream().distinct().count() == names.size()) {
        return names;
      }
    }
  }

  private static List<Contrast> computeDifferences(Named first, Named second, Workers workers) {
    ModelResult a = first.results().main().leading();
    ModelResult b = second.results().main().leading();
    Preset preset = a.spec().preset();
    if (!preset.hasSameQuantitiesAs(b.spec().preset())) {
      return List.of();
    }
    List<EffectDraws> combinedEffects = new ArrayList<>();
    for (EffectDraws firstDraws : a.effects()) {
      for (EffectDraws secondDraws : b.effects()) {
        if (firstDraws.effect().formatName().equals(secondDraws.effect().formatName())
            && firstDraws.effect().covariate().isEmpty()
            && firstDraws.effect().cells().equals(secondDraws.effect().cells())
            && firstDraws.effect().logScale() == secondDraws.effect().logScale()
            && !firstDraws.effect().factors().contains(SideBySide.STUDY_FACTOR)) {
          combinedEffects.add(
              combineEffectDraws(first.name(), firstDraws, second.name(), secondDraws));
        }
      }
    }
    if (combinedEffects.isEmpty()) {
      return List.of();
    }
    return ContrastEstimator.estimateContrasts(combinedEffects, preset, List.of(), workers)
        .rows()
        .stream()
        .filter(row ->
            row.differences().size() == 1
                && row.differences().getFirst().factor().equals(SideBySide.STUDY_FACTOR))
        .toList();
  }

  /** Combines one effect of two studies, with the study as an additional factor. */
  private static EffectDraws combineEffectDraws(
      String firstName, EffectDraws first, String secondName, EffectDraws second) {
    FixedEffect a = first.effect();
    FixedEffect b = second.effect();
    List<String> factors =
        ListTransforms.concatLists(List.of(SideBySide.STUDY_FACTOR), a.factors());
    int cellCount = a.cells().size();
    int offset = a.priors().size();
    List<Cell> combinedCells = new ArrayList<>();
    double[][] weights = new double[2 * cellCount][offset + b.priors().size()];
    for (int cell = 0; cell < weights.length; cell++) {
      boolean inFirst = cell < cellCount;
      combinedCells.add(
          new Cell(
              factors,
              ListTransforms.concatLists(
                  List.of(inFirst ? firstName : secondName),
                  a.cells().get(cell % cellCount).levels())));
      double[] cellWeights = (inFirst ? a : b).weights()[cell % cellCount];
      System.arraycopy(cellWeights, 0, weights[cell], inFirst ? 0 : offset, cellWeights.length);
    }
    int chainCount = Math.min(first.chains(), second.chains());
    int drawsPerChain = Math.min(getDrawsPerChain(first), getDrawsPerChain(second));
    int[] firstIndices = new int[chainCount * drawsPerChain];
    int[] secondIndices = new int[firstIndices.length];
    for (int draw = 0; draw < firstIndices.length; draw++) {
      int chain = draw / drawsPerChain;
      int iteration = draw % drawsPerChain;
      firstIndices[draw] = chain * getDrawsPerChain(first) + iteration;
      // Studies with the same seed use the same random numbers, so reverse the second study's
      // draws.
      secondIndices[draw] = (chain + 1) * getDrawsPerChain(second) - 1 - iteration;
    }
    double[][] draws =
        Stream.concat(
                selectDraws(first.coefficients(), firstIndices),
                selectDraws(second.coefficients(), secondIndices))
            .toArray(double[][]::new);
    GradientDraws firstGradients = first.gradients();
    GradientDraws secondGradients = second.gradients();
    GradientDraws gradients =
        firstGradients == null || secondGradients == null
            ? null
            : firstGradients
                .selectDraws(firstIndices)
                .concatParameters(secondGradients.selectDraws(secondIndices));
    return new EffectDraws(
        new FixedEffect(
            a.quantity(),
            "",
            factors,
            combinedCells,
            weights,
            ListTransforms.concatLists(a.priors(), b.priors()),
            0,
            a.logScale()),
        chainCount,
        draws,
        gradients);
  }

  private static Stream<double[]> selectDraws(double[][] coefficients, int[] drawIndices) {
    return Arrays.stream(coefficients)
        .map(draws -> Arrays.stream(drawIndices).mapToDouble(i -> draws[i]).toArray());
  }

  private static int getDrawsPerChain(EffectDraws draws) {
    return draws.coefficients()[0].length / draws.chains();
  }
}
