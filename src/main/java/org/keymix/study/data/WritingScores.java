package org.keymix.study.data;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.keymix.io.InputFileSet;
import org.keymix.model.Cell;
import org.keymix.study.LanguageFile;
import org.keymix.study.Option;
import org.keymix.study.Score;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.writing.Abbreviations;
import org.keymix.writing.Corpus;
import org.keymix.writing.measures.ClosedClassLexicon;
import org.keymix.writing.measures.MeasureValue;
import org.keymix.writing.measures.WritingMeasures;

/** The text measures and classic measures of a study's compositions. */
public record WritingScores(List<Score> textScores, List<Score> classicScores, List<String> notes) {
  static final WritingScores EMPTY = new WritingScores(List.of(), List.of(), List.of());

  /** Computes the measures from the logs or, for a table, from the --texts files. */
  static WritingScores computeScores(TaskData task, Corpus corpus, Abbreviations abbreviations) {
    Settings settings = task.settings();
    boolean hasCompositionLogs =
        corpus.sessions().stream().anyMatch(log -> log.copyTask().isEmpty());
    if (!hasCompositionLogs && !settings.isSet(Option.TEXTS)) {
      return EMPTY;
    }
    if (!task.table().has(ColumnNames.PARTICIPANT)) {
      throw task.createError(
          "--texts needs a participant column, to match each text to its participant. Name it with --column participant=NAME.");
    }
    // A factor that varies within a log does not apply to its final text.
    List<String> factors =
        task.getFactorsWithoutEdit().stream()
            .filter(name -> !hasCompositionLogs || corpus.design().has(name))
            .toList();
    try (InputFileSet files = settings.openFiles(settings.find(Option.TEXTS).stream().toList())) {
      WritingMeasures.WritingMeasureOptions options =
          new WritingMeasures.WritingMeasureOptions(
              factors,
              files.getFiles(),
              abbreviations,
              new ClosedClassLexicon(
                  LanguageFile.getSourcesByLanguage(settings, Option.CLOSED_CLASS)));
      WritingMeasures measures =
          hasCompositionLogs
              ? WritingMeasures.of(corpus, options)
              : WritingMeasures.of(task.table(), options);
      return new WritingScores(
          toScores(measures.texts(), factors),
          toScores(measures.classic(), factors),
          measures.notes());
    }
  }

  /** Returns these scores without those of {@code participants}, whom data reduction removed. */
  public WritingScores excludeParticipants(List<String> participants) {
    Set<String> excluded = Set.copyOf(participants);
    Predicate<Score> isRetained = score -> !excluded.contains(score.participant());
    return new WritingScores(
        textScores.stream().filter(isRetained).toList(),
        classicScores.stream().filter(isRetained).toList(),
        notes);
  }

  private static List<Score> toScores(List<WritingMeasures.MeasureRow> rows, List<String> factors) {
    return rows.stream().map(row -> toScore(row, new Cell(factors, row.levels()))).toList();
  }

  private static Score toScore(WritingMeasures.MeasureRow row, Cell condition) {
    MeasureValue measure = row.measure();
    return new Score(
        row.participant(),
        condition.factors().contains(ColumnNames.SESSION)
            ? condition.level(ColumnNames.SESSION)
            : row.session(),
        condition,
        measure.name(),
        measure.label(),
        measure.value(),
        measure.reason());
  }
}
