package org.keymix.writing.copytask;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.keymix.io.InputFile;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.NumberSyntax;
import org.keymix.table.Numeric;
import org.keymix.table.read.RowCursor;
import org.keymix.table.read.TextTable;
import org.keymix.writing.CharacterClasses;
import org.keymix.writing.LanguageCodes;

/**
 * The high-frequency (HF) and low-frequency (LF) bigrams of one language. As in Inputlog, these are
 * the top 30% and the bottom 50% of all letter pairs.
 *
 * @param defaultClass the class of a bigram that is not in {@code classes}, or empty for none
 */
public record BigramClasses(String origin, Map<String, String> classes, String defaultClass) {
  public static final String HF = "HF";
  public static final String LF = "LF";

  private static final double HF_FRACTION = 0.3;
  private static final double LF_FRACTION = 0.5;

  /** Rarer letters come from foreign names, and their pairs would dominate the bottom 50%. */
  private static final double MIN_LETTER_FRACTION = 1e-5;

  private static final List<String> ITEM_COLUMN_NAMES =
      List.of(ColumnNames.BIGRAM, "word", "spelling", "form", "token", "lemma");
  private static final List<String> VALUE_COLUMN_NAMES =
      List.of("class", "freqcount", "count", "freq");

  /** Returns HF, LF or the empty string. */
  String getFrequencyClass(String bigram) {
    return classes.getOrDefault(bigram, defaultClass);
  }

  String describeClasses(String language) {
    return "Bigram classes"
        + (language.isEmpty() ? "" : " for " + language)
        + " come from "
        + origin
        + ": "
        + Collections.frequency(classes.values(), HF)
        + " HF and "
        + Collections.frequency(classes.values(), LF)
        + " LF bigrams.";
  }

  /**
   * Reads classes, or derives them from counts of words or bigrams.
   *
   * @param sharedByLanguages whether other languages also use {@code file}, which must then have a
   *     sheet per language or a language column
   */
  static BigramClasses readFile(InputFile file, String language, boolean sharedByLanguages) {
    TextTable table;
    boolean hasLanguageSheet;
    try (RowCursor rows =
        RowCursor.openTable(
            file,
            name -> ITEM_COLUMN_NAMES.contains(Labels.toNameKey(name)),
            LanguageCodes.getAliases(language))) {
      hasLanguageSheet =
          rows.getSheetNames().stream()
              .map(LanguageCodes::toCode)
              .anyMatch(LanguageCodes.toCode(language)::equals);
      if (!hasLanguageSheet && rows.getSheetNames().size() > 1) {
        throw file.createError(
            "no sheet is named for the copy task's language "
                + Labels.quoteValue(language)
                + ", among "
                + Labels.formatList(rows.getSheetNames())
                + ". Save that language's sheet as a separate file, or use a word-frequency list, and give it as --bigrams "
                + (language.isEmpty() ? "" : language + "=")
                + "FILE.");
      }
      table = new TextTable(rows);
    }
    Optional<String> languageColumn = table.findColumn("language");
    if (sharedByLanguages && !hasLanguageSheet && languageColumn.isEmpty()) {
      throw file.createError(
          "the copy tasks are in several languages, and this file is for one. Give one for each, as"
              + " --bigrams "
              + language
              + "=FILE, or add a language column.");
    }
    IntStream rowIndices = IntStream.range(0, table.getRowCount());
    if (languageColumn.isPresent()) {
      Factor codes = table.parseLabels(languageColumn.get()).relabel(LanguageCodes::toCode);
      String code = LanguageCodes.toCode(language);
      boolean acceptsAllRows = code.isEmpty() && codes.levels().size() == 1;
      rowIndices = rowIndices.filter(row -> acceptsAllRows || codes.label(row).equals(code));
    }
    int[] rows = rowIndices.toArray();
    if (rows.length == 0 || table.getColumnNames().size() < 2) {
      throw table.createHeaderError(
          "there are no bigrams"
              + (language.isEmpty() ? "" : " for " + Labels.quoteValue(language))
              + ". Give the columns bigram and class (HF or LF), or word and frequency.");
    }
    return parseTable(table, rows);
  }

  private static BigramClasses parseTable(TextTable table, int[] rows) {
    List<String> names = new ArrayList<>(table.getColumnNames());
    table.findColumn("language").ifPresent(names::remove);
    String itemColumn = selectColumn(names, ITEM_COLUMN_NAMES);
    names.remove(itemColumn);
    String valueColumn = names.isEmpty() ? itemColumn : selectColumn(names, VALUE_COLUMN_NAMES);
    Factor items = table.parseVerbatim(itemColumn).relabel(Labels::foldLabel);
    String file = table.getSource().getFileName();
    if (table.parseNumbersOrLabels(valueColumn) instanceof Factor labels) {
      return new BigramClasses(file, parseListedClasses(table, rows, items, labels), "");
    }
    Numeric counts = table.parseNumbers(valueColumn);
    Map<String, Double> frequency = new TreeMap<>();
    double headerCount = NumberSyntax.parseNumber(valueColumn, '.');
    if (headerCount > 0) {
      frequency.put(Labels.foldLabel(itemColumn), headerCount); // The list has no header row.
    }
    for (int row : rows) {
      if (!(counts.get(row) >= 0)) {
        throw table.createError(
            row, "the frequency is missing or negative. Give counts, not logarithms.");
      }
      frequency.merge(items.label(row), counts.get(row), Double::sum);
    }
    return new BigramClasses("the frequencies in " + file, deriveClasses(frequency), LF);
  }

  /**
   * Returns the column whose name starts with the earliest of {@code prefixes}, else the first
   * column.
   */
  private static String selectColumn(List<String> names, List<String> prefixes) {
    return prefixes.stream()
        .flatMap(prefix -> names.stream().filter(name -> Labels.toNameKey(name).startsWith(prefix)))
        .findFirst()
        .orElse(names.getFirst());
  }

  private static Map<String, String> parseListedClasses(
      TextTable table, int[] rows, Factor bigrams, Factor labels) {
    Map<String, String> classes = new HashMap<>();
    for (int row : rows) {
      String bigram = bigrams.label(row);
      String label = Labels.toNameKey(labels.label(row));
      String frequencyClass =
          label.equals("hf") || label.startsWith("high")
              ? HF
              : label.equals("lf") || label.startsWith("low") ? LF : "";
      if (frequencyClass.isEmpty()
          && !Set.of("", "mf", "mid", "middle", "medium", "none").contains(label)) {
        throw table.createError(
            row,
            Labels.quoteValue(labels.label(row))
                + " is not a bigram class. Write HF or LF, or leave the cell empty.");
      }
      if (!frequencyClass.isEmpty() && bigram.codePointCount(0, bigram.length()) != 2) {
        throw table.createError(
            row, Labels.quoteValue(bigram) + " is not a bigram. Write two letters.");
      }
      if (!frequencyClass.isEmpty()
          && !classes.computeIfAbsent(bigram, absentKey -> frequencyClass).equals(frequencyClass)) {
        throw table.createError(
            row, Labels.quoteValue(bigram) + " is both HF and LF. Keep one of its rows.");
      }
    }
    if (classes.isEmpty()) {
      throw table.createHeaderError(
          "no bigram has the class HF or LF. Put these in a column named class.");
    }
    return classes;
  }

  /** Ranks all letter pairs by their count within words. Ties are assigned to the lower class. */
  private static Map<String, String> deriveClasses(Map<String, Double> frequency) {
    Map<String, Double> letterCounts = new TreeMap<>();
    Map<String, Double> pairCounts = new HashMap<>();
    frequency.forEach((word, count) -> {
      String previousLetter = "";
      for (int c : word.codePoints().toArray()) {
        String letter = CharacterClasses.isLetter(c) ? Character.toString(c) : "";
        if (!letter.isEmpty()) {
          letterCounts.merge(letter, count, Double::sum);
          pairCounts.merge(previousLetter + letter, count, Double::sum);
        }
        previousLetter = letter;
      }
    });
    double minLetterCount =
        MIN_LETTER_FRACTION * letterCounts.values().stream().mapToDouble(count -> count).sum();
    List<String> alphabet =
        letterCounts.keySet().stream()
            .filter(letter -> letterCounts.getOrDefault(letter, 0.0) > minLetterCount)
            .limit(1000)
            .toList();
    List<String> allPairs =
        alphabet.stream().flatMap(a -> alphabet.stream().map(b -> a + b)).toList();
    double[] sortedCounts =
        allPairs.stream()
            .mapToDouble(pair -> pairCounts.getOrDefault(pair, 0.0))
            .sorted()
            .toArray();
    Map<String, String> classes = new HashMap<>();
    for (String pair : allPairs) {
      double count = pairCounts.getOrDefault(pair, 0.0);
      boolean high =
          count
              > sortedCounts[
                  sortedCounts.length - 1 - (int) Math.round(HF_FRACTION * sortedCounts.length)];
      boolean low = count <= sortedCounts[(int) Math.ceil(LF_FRACTION * sortedCounts.length) - 1];
      classes.put(pair, high ? HF : low ? LF : "");
    }
    return classes;
  }
}
