package org.keymix.writing.measures;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.keymix.io.InputFile;
import org.keymix.math.Partition;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.RowPartitioner;
import org.keymix.table.Table;
import org.keymix.util.NaturalOrder;
import org.keymix.writing.Abbreviations;
import org.keymix.writing.Corpus;
import org.keymix.writing.Session;

/**
 * A study's text measures and classic measures. A missing value always has a reason.
 *
 * @param texts a row per text and measure
 * @param classic a row per participant, condition and measure; empty without logs
 * @param notes messages for the user on the texts without measures and on the word lists used
 */
public record WritingMeasures(
    List<MeasureRow> texts, List<MeasureRow> classic, List<String> notes) {
  /**
   * One measure of a text, or of a participant's writing in a condition.
   *
   * @param session the log's name; empty without a log, or if the measure pools sessions
   * @param levels the level of each of {@link WritingMeasureOptions#factors}
   */
  public record MeasureRow(
      String participant, String session, List<String> levels, MeasureValue measure) {}

  /**
   * The inputs and word lists for the measures.
   *
   * @param factors the design columns that define a condition
   * @param finalTexts the user's final-text files, which override the replayed texts
   */
  public record WritingMeasureOptions(
      List<String> factors,
      List<InputFile> finalTexts,
      Abbreviations abbreviations,
      ClosedClassLexicon lexicon) {}

  /** One text: its participant and factors' levels, and its log if it has one. */
  private record TextUnit(List<String> levels, @Nullable Session session) {
    MeasureRow createRow(MeasureValue measure) {
      return new MeasureRow(
          levels.getFirst(),
          session == null ? "" : session.name(),
          levels.subList(1, levels.size()),
          measure);
    }
  }

  /** Measures the compositions among the logs. */
  public static WritingMeasures of(Corpus corpus, WritingMeasureOptions options) {
    List<Factor> keys = getKeyFactors(corpus.design(), options);
    List<TextUnit> units = new ArrayList<>();
    for (int i = 0; i < corpus.sessions().size(); i++) {
      if (corpus.sessions().get(i).copyTask().isEmpty()) {
        units.add(new TextUnit(getRowLevels(keys, i), corpus.sessions().get(i)));
      }
    }
    return measureTexts(units, options);
  }

  /** Measures the final texts for {@code intervals}, which must have a participant column. */
  public static WritingMeasures of(Table intervals, WritingMeasureOptions options) {
    List<Factor> keys = getKeyFactors(intervals, options);
    Partition crossing = RowPartitioner.partitionRows(intervals.rows(), keys);
    Comparator<TextUnit> byLevels =
        Comparator.comparing(unit -> String.join("\n", unit.levels()), NaturalOrder::compareLabels);
    return measureTexts(
        IntStream.range(0, crossing.getPartCount())
            .mapToObj(part -> new TextUnit(getRowLevels(keys, crossing.getFirstItem(part)), null))
            .sorted(byLevels)
            .toList(),
        options);
  }

  private static List<Factor> getKeyFactors(Table table, WritingMeasureOptions options) {
    List<Factor> keys = new ArrayList<>(List.of(table.labels(ColumnNames.PARTICIPANT)));
    options.factors().forEach(factor -> keys.add(table.labels(factor)));
    return keys;
  }

  private static List<String> getRowLevels(List<Factor> keys, int row) {
    return keys.stream().map(key -> key.label(row)).toList();
  }

  private static WritingMeasures measureTexts(List<TextUnit> units, WritingMeasureOptions options) {
    TextMeasures measures = new TextMeasures(options.abbreviations(), options.lexicon());
    FinalTextFiles files = new FinalTextFiles(options.finalTexts());
    Map<String, Integer> unitCountByName = new HashMap<>();
    units.forEach(unit ->
        listCandidateFileNames(unit).forEach(name -> unitCountByName.merge(name, 1, Integer::sum)));
    List<MeasureRow> texts = new ArrayList<>();
    Map<List<String>, ClassicMeasures> pooled = new LinkedHashMap<>();
    Map<String, Integer> textCountByLanguage = new TreeMap<>();
    List<String> unreliableTexts = new ArrayList<>();
    for (TextUnit unit : units) {
      Session session = unit.session();
      // A file name that matches two texts is ambiguous, and is not used.
      Optional<InputFile> file =
          files.claimFile(
              listCandidateFileNames(unit).stream()
                  .filter(name -> unitCountByName.getOrDefault(name, 0) == 1)
                  .toList());
      String text =
          file.map(source -> source.readText().strip())
              .orElse(session == null ? "" : session.text());
      String unreliableReason =
          file.isPresent()
              ? ""
              : session == null ? "it has no file of its final text" : session.doubt();
      measures
          .measureText(text, unreliableReason)
          .forEach(measureValue -> texts.add(unit.createRow(measureValue)));
      if (unreliableReason.isEmpty()) {
        textCountByLanguage.merge(measures.detectLanguage(text), 1, Integer::sum);
      } else {
        unreliableTexts.add(listCandidateFileNames(unit).getFirst());
      }
      if (session != null) {
        pooled.merge(
            unit.levels(),
            ClassicMeasures.of(session, text, unreliableReason),
            ClassicMeasures::poolWith);
      }
    }
    List<MeasureRow> classic = new ArrayList<>();
    pooled.forEach((levels, sums) ->
        sums.computeValues()
            .forEach(value -> classic.add(new TextUnit(levels, null).createRow(value))));
    return new WritingMeasures(
        List.copyOf(texts),
        List.copyOf(classic),
        buildNotes(units.size(), unreliableTexts, textCountByLanguage, files.getUnusedFileNames()));
  }

  /** Returns the possible base names of a text's file, most specific first. */
  private static List<String> listCandidateFileNames(TextUnit unit) {
    List<String> names = new ArrayList<>();
    if (unit.session() != null) {
      names.add(unit.session().name());
    }
    names.add(String.join("_", unit.levels()));
    names.add(unit.levels().getFirst());
    return names.stream().distinct().toList();
  }

  private static List<String> buildNotes(
      int textCount,
      List<String> unreliableTexts,
      Map<String, Integer> textCountByLanguage,
      List<String> unusedFiles) {
    List<String> notes = new ArrayList<>();
    if (!unreliableTexts.isEmpty()) {
      notes.add(
          unreliableTexts.size()
              + " of "
              + textCount
              + " texts have no text measures, because no log or file determines their final text: "
              + Labels.formatList(unreliableTexts)
              + ". Put the final texts in a directory, as .txt files with these names, and give it with --texts.");
    }
    if (!unusedFiles.isEmpty()) {
      notes.add(
          "These final texts match no unique log or participant name, and were not used: "
              + Labels.formatList(unusedFiles)
              + ".");
    }
    List<String> lists = new ArrayList<>();
    textCountByLanguage.forEach((language, count) -> {
      if (!language.isEmpty()) {
        lists.add(language + " (" + count + ")");
      }
    });
    if (!lists.isEmpty()) {
      notes.add(
          "Texts were measured with their best-matching closed-class list: "
              + Labels.formatList(lists)
              + ".");
    }
    return notes;
  }
}
