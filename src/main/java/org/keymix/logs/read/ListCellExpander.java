package org.keymix.logs.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.keymix.io.InputFile;
import org.keymix.table.Labels;
import org.keymix.table.NumberSyntax;
import org.keymix.table.read.TextTable;

/**
 * Expands a table with one row per trial, and lists of keys and times in cells, to one row per
 * press.
 */
final class ListCellExpander {
  private static final Pattern QUOTED_ITEM =
      Pattern.compile("'((?:[^'\\\\]|\\\\.){0,40})'|\"((?:[^\"\\\\]|\\\\.){0,40})\"");
  // Python 2 prefixes strings with u.
  private static final Pattern QUOTED_LIST_START = Pattern.compile("\\[\\s*u?['\"]");
  // NumPy 2 writes a scalar as np.float64(0.5) or np.str_('a').
  private static final Pattern NUMPY_SCALAR =
      Pattern.compile("np\\.\\w{1,12}\\(('[^']{0,40}'|[^()]{0,40})\\)");
  private static final Pattern KEYS_NAME =
      Pattern.compile("(?i)(.*?)(keys|keydata|key|responses?)");
  // A mean interval below this value, with decimals, implies seconds rather than ms.
  private static final double MAX_SECONDS_PER_KEY = 20;

  private ListCellExpander() {}

  /** Returns the expanded table, or empty if {@code source} has no pair of list columns. */
  static Optional<TextTable> expandTable(
      InputFile source, List<String> header, Map<String, String> overrides) {
    List<List<String>> pairs = new ArrayList<>();
    for (String keyName : header) {
      var matcher = KEYS_NAME.matcher(keyName);
      String prefix = matcher.matches() ? matcher.group(1) : "";
      if (overrides.containsKey("key")
          ? keyName.equalsIgnoreCase(overrides.get("key"))
          : matcher.matches()) {
        String override = overrides.getOrDefault("time", overrides.getOrDefault("seconds", ""));
        header.stream()
            .filter(name ->
                override.isEmpty()
                    ? name.matches(
                        "(?i)" + Pattern.quote(prefix) + "(rts?|times?|timedata|timestamps)")
                    : name.equalsIgnoreCase(override))
            .forEach(timeName -> pairs.add(List.of(keyName, timeName)));
      }
    }
    if (pairs.isEmpty()) {
      return Optional.empty();
    }
    TextTable table =
        TextTable.readTable(source, name -> pairs.stream().anyMatch(pair -> pair.contains(name)));
    pairs.removeIf(pair ->
        table.parseVerbatim(pair.getFirst()).levels().stream()
                .noneMatch(cell -> cell.length() > 3 && cell.contains(","))
            || table.parseVerbatim(pair.getLast()).levels().stream()
                .noneMatch(cell ->
                    cell.contains(",")
                        && (cell.strip().startsWith("[") || !NumberSyntax.isNumber(cell))));
    // PsychoPy repeats a component's columns under the name of its loop: trials.key_resp.keys.
    List<String> keyNames = pairs.stream().map(List::getFirst).toList();
    pairs.removeIf(pair ->
        keyNames.stream()
            .anyMatch(name -> name.endsWith(".keys") && pair.getFirst().endsWith("." + name)));
    if (pairs.size() > 1) {
      throw table.createHeaderError(
          "several columns contain lists of keys. Specify one pair with --column key=NAME --column time=NAME.");
    }
    return pairs.stream().findFirst().map(pair -> expandRows(table, pair, overrides));
  }

  private static TextTable expandRows(
      TextTable table, List<String> pair, Map<String, String> overrides) {
    var keyCells = table.parseVerbatim(pair.getFirst());
    var timeCells = table.parseVerbatim(pair.getLast());
    List<String> names =
        table.getColumnNames().stream()
            .distinct()
            .filter(name ->
                !pair.contains(name)
                    && !name.isBlank()
                    && KeyTableReader.STANDARD_COLUMN_NAMES.values().stream()
                        .noneMatch(standard -> standard.contains(Labels.toNameKey(name))))
            .toList();
    var columns = names.stream().map(table::parseLabels).toList();
    var trials =
        table
            .findColumn(overrides.getOrDefault("trial", "trial"))
            .map(table::parseLabels)
            .filter(labels ->
                IntStream.range(0, table.getRowCount()).noneMatch(labels::isMissing)
                    && labels.levels().size() == table.getRowCount());
    StringBuilder text =
        new StringBuilder(
            formatRow(Stream.concat(Stream.of("key", "time", "trial"), names.stream()).toList()));
    List<double[]> timeLists =
        IntStream.range(0, table.getRowCount())
            .mapToObj(row ->
                splitList(timeCells.label(row)).stream()
                    .mapToDouble(item -> NumberSyntax.parseNumber(item.strip(), '.'))
                    .toArray())
            .toList();
    boolean isSeconds =
        overrides.containsKey("seconds")
            || pair.getFirst().endsWith(".keys")
            || areSeconds(timeLists);
    IntStream.Builder sourceRows = IntStream.builder();
    for (int row = 0; row < table.getRowCount(); row++) {
      List<String> keys = splitList(keyCells.label(row));
      double[] times = timeLists.get(row);
      if (keys.size() != times.length || Arrays.stream(times).anyMatch(Double::isNaN)) {
        throw table.createError(
            row,
            "the list of "
                + keys.size()
                + " keys needs as many numeric times. Correct or remove the row.");
      }
      for (int i = 0; i < times.length; i++) {
        List<String> fields =
            new ArrayList<>(
                List.of(
                    keys.get(i),
                    String.format(Locale.ROOT, "%.4f", times[i] * (isSeconds ? 1000 : 1)),
                    trials.isPresent() ? trials.get().label(row) : String.valueOf(row + 1)));
        for (var column : columns) {
          fields.add(column.label(row));
        }
        text.append(formatRow(fields));
        sourceRows.add(row);
      }
    }
    TextTable expanded =
        TextTable.readTable(InputFile.of(table.getSource().getName(), text.toString()));
    expanded.copyLineNumbers(table, sourceRows.build().toArray());
    return expanded;
  }

  /** Infers one unit for all trials, since a single short trial is ambiguous. */
  private static boolean areSeconds(List<double[]> timeLists) {
    double duration = 0;
    long intervalCount = 0;
    for (double[] times : timeLists) {
      if (times.length > 1) {
        duration += times[times.length - 1] - times[0];
        intervalCount += times.length - 1;
      }
    }
    return duration > 0
        && duration < MAX_SECONDS_PER_KEY * intervalCount
        && timeLists.stream().flatMapToDouble(Arrays::stream).anyMatch(time -> time % 1 != 0);
  }

  private static List<String> splitList(String rawCell) {
    // Outside brackets, a leading or trailing blank is the space key.
    String cell =
        rawCell.strip().matches("(?s)\\[.*]")
            ? NUMPY_SCALAR.matcher(rawCell.strip()).replaceAll("$1")
            : rawCell;
    if (List.of("", "[]", "None", "NA", "null").contains(cell.strip())) {
      return List.of();
    }
    if (QUOTED_LIST_START.matcher(cell).lookingAt()) {
      return QUOTED_ITEM
          .matcher(cell)
          .results()
          .map(item ->
              item.group()
                  .substring(1, item.group().length() - 1)
                  .replace("\\n", "\n")
                  .replaceAll("\\\\(['\"\\\\])", "$1"))
          .toList();
    }
    String items =
        cell.startsWith("[") && cell.endsWith("]") ? cell.substring(1, cell.length() - 1) : cell;
    return List.of(items.split(items.contains(", ") ? ", " : ",", -1));
  }

  static String formatRow(List<String> fields) {
    return fields.stream()
        .map(field -> '"' + field.replace("\"", "\"\"") + '"')
        .collect(Collectors.joining("\t", "", "\n"));
  }
}
