package org.keymix.writing;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.read.TextTable;

/** A word list on the Zipf scale: log10 of the frequency per billion words. */
public final class WordFrequencies {
  private static final Pattern WORD_COLUMN =
      Pattern.compile("words?|spelling|(word)?form|token|ortho|wort|woord|palabra|ord");

  /**
   * A word and an integer count. The word may contain a comma only if whitespace is the separator.
   */
  private static final Pattern WORD_COUNT_LINE =
      Pattern.compile("(\\S+(?=[ \\t]+\\d)(?<![,;])|[^\\s,;]+)(?:[ \\t]+|[,;] ?)(\\d{1,15})");

  private static final double MAX_ZIPF = 9;

  /** The scales in order of preference, each with a pattern for the key of its column's name. */
  private enum FrequencyScale {
    ZIPF(".*zipf.*", "Zipf values"),
    PER_MILLION("subtlwf|subtlex(wf)?|.*million.*|fpmw?|freqpm", "frequencies per million"),
    COUNT("(wf?)?freq(uency)?(count)?|w?counts?|n", "counts");

    final Pattern pattern;
    final String description;

    FrequencyScale(String regex, String description) {
      pattern = Pattern.compile(regex);
      this.description = description;
    }
  }

  private final Map<String, Double> zipfByWord = new HashMap<>();
  private final String description;
  private final List<String> notes;

  private WordFrequencies(TextTable table, Factor words, String column, FrequencyScale scale) {
    description =
        "the %s in the column %s of %s"
            .formatted(
                scale.description, Labels.quoteValue(column), table.getSource().getFileName());
    Numeric values = table.parseNumbers(column);
    notes = table.getNotes();
    Set<Map.Entry<String, Double>> seenRows = new HashSet<>();
    double total = 0;
    for (int row : IntStream.range(0, values.size()).filter(i -> !values.isMissing(i)).toArray()) {
      double value = values.get(row);
      if (scale == FrequencyScale.ZIPF ? value > MAX_ZIPF : value < 0) {
        throw table.createError(row, "the value is outside the range of " + description + ".");
      }
      if (scale == FrequencyScale.COUNT && value != Math.rint(value)) {
        throw table.createError(
            row,
            "the frequency is not an integer count. Rename the column %s to zipf or per_million, whichever it is."
                .formatted(Labels.quoteValue(column)));
      }
      total += value;
      // A list with a row per part of speech repeats the word's overall frequency.
      if (scale == FrequencyScale.COUNT || seenRows.add(Map.entry(words.label(row), value))) {
        zipfByWord.merge(
            toWordKey(words.label(row)),
            scale == FrequencyScale.ZIPF ? Math.pow(10, value) : value,
            Double::sum);
      }
    }
    convertToZipf(scale, total);
    if (zipfByWord.isEmpty()) {
      throw table.createHeaderError("no word has a frequency above 0. Check --frequencies.");
    }
  }

  private WordFrequencies(InputFile file, Map<String, Double> countByWord) {
    description = "the counts in " + file.getFileName();
    notes = List.of();
    zipfByWord.putAll(countByWord);
    convertToZipf(
        FrequencyScale.COUNT, countByWord.values().stream().mapToDouble(count -> count).sum());
  }

  private void convertToZipf(FrequencyScale scale, double total) {
    double perBillionFactor =
        switch (scale) {
          case ZIPF -> 1;
          case PER_MILLION -> 1e3;
          case COUNT -> 1e9 / total;
        };
    zipfByWord.values().removeIf(frequency -> frequency == 0);
    zipfByWord.replaceAll(
        (_, frequency) -> Math.rint(1e6 * Math.log10(frequency * perBillionFactor)) / 1e6);
  }

  /** Returns the counts by word key, or an empty map unless every line is a word and a count. */
  private static Map<String, Double> readHeaderlessCounts(InputFile file) {
    Map<String, Double> countByWord = new HashMap<>();
    try {
      if (InputFileSet.hasZipSignature(file)) {
        return Map.of();
      }
      try (BufferedReader reader = new BufferedReader(file.openText())) {
        for (String line = reader.readLine(); line != null; line = reader.readLine()) {
          Matcher matcher = WORD_COUNT_LINE.matcher(line.strip());
          if (matcher.matches()) {
            countByWord.merge(
                toWordKey(Labels.stripQuotes(matcher.group(1))),
                Double.parseDouble(matcher.group(2)),
                Double::sum);
          } else if (!line.isBlank()) {
            return Map.of();
          }
        }
      }
    } catch (IOException e) {
      throw file.createReadError(e);
    }
    return Map.copyOf(countByWord);
  }

  /** Reads a word list. Spellings that differ only in letter case are summed. */
  public static WordFrequencies readFile(InputFile file) {
    Map<String, Double> countByWord = readHeaderlessCounts(file);
    if (countByWord.values().stream().anyMatch(count -> count > 0)) {
      return new WordFrequencies(file, countByWord);
    }
    TextTable table =
        TextTable.readTable(file, name -> WORD_COLUMN.matcher(Labels.toNameKey(name)).matches());
    Optional<String> wordColumn = findColumn(table.getColumnNames(), WORD_COLUMN);
    for (FrequencyScale scale : FrequencyScale.values()) {
      Optional<String> column = findColumn(table.getColumnNames(), scale.pattern);
      if (wordColumn.isPresent() && column.isPresent()) {
        return new WordFrequencies(
            table, table.parseVerbatim(wordColumn.get()), column.get(), scale);
      }
    }
    throw table.createHeaderError(
        "--frequencies needs a column named word, and one named zipf, per_million or count. Add or rename them in the first row. Without a header, every line must be one word and an integer count.");
  }

  /** Returns the Zipf value of {@code word} in any letter case, or NaN if it is not listed. */
  public double getZipf(String word) {
    return zipfByWord.getOrDefault(toWordKey(word), Double.NaN);
  }

  /** Returns the table reader's notes, such as a last row that was dropped as a total. */
  public List<String> getNotes() {
    return notes;
  }

  /** Names the scale, column and file that were read. */
  public String getDescription() {
    return description;
  }

  private static Optional<String> findColumn(List<String> names, Pattern keyPattern) {
    return names.stream()
        .filter(name -> keyPattern.matcher(Labels.toNameKey(name)).matches())
        .findFirst();
  }

  private static String toWordKey(String word) {
    return Labels.foldLabel(word).replace('’', '\'');
  }
}
