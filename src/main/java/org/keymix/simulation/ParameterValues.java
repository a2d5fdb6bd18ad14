package org.keymix.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.keymix.io.InputFile;
import org.keymix.model.Parameter;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.read.TextTable;

/**
 * User-specified population values, in the columns of parameters.csv. A line matches every level
 * that contains its parts: {@code L2} matches {@code L2:before word}, and an empty level matches
 * all. The most specific matching line takes precedence.
 */
final class ParameterValues {
  record ValueEntry(String parameter, List<String> level, double value, int line) {
    boolean matchesParameter(Parameter target) {
      int matchedCount = 0;
      for (String part : splitLevel(target.level())) {
        matchedCount +=
            matchedCount < level.size() && level.get(matchedCount).equalsIgnoreCase(part) ? 1 : 0;
      }
      return parameter.equalsIgnoreCase(target.name()) && matchedCount == level.size();
    }
  }

  private final InputFile source;
  private final List<ValueEntry> entries;

  private ParameterValues(InputFile source, List<ValueEntry> entries) {
    this.source = source;
    this.entries = entries;
  }

  /**
   * If the file has a model column, as parameters.csv does, reads only the lines for {@code model}.
   */
  static ParameterValues readFile(InputFile source, String model) {
    TextTable table = TextTable.readTable(source);
    Factor parameters = table.parseVerbatim(table.requireColumn("parameter"));
    Factor levels =
        table
            .findColumn("level")
            .map(table::parseVerbatim)
            .orElse(Factor.createConstant("", table.getRowCount()));
    Factor models =
        table
            .findColumn("model")
            .map(table::parseVerbatim)
            .orElse(Factor.createConstant(model, table.getRowCount()));
    Numeric values =
        table.parseNumbers(
            table
                .findColumn("value")
                .or(() -> table.findColumn("mean"))
                .orElseGet(() -> table.requireColumn("value")));
    List<ValueEntry> entries = new ArrayList<>();
    for (int row = 0; row < table.getRowCount(); row++) {
      if (Labels.trimWhitespace(models.label(row)).equalsIgnoreCase(model)) {
        if (parameters.isMissing(row) || !Double.isFinite(values.get(row))) {
          throw table.createError(
              row, "it needs both a parameter and a value. Fill them in, or delete the line.");
        }
        String name = Labels.trimWhitespace(parameters.label(row));
        entries.add(
            new ValueEntry(
                name, splitLevel(levels.label(row)), values.get(row), table.getLineNumber(row)));
      }
    }
    if (entries.isEmpty()) {
      throw source.createError(
          "it has no values for the model %s. Add them, or choose another --model."
              .formatted(model));
    }
    return new ParameterValues(source, entries);
  }

  /** Returns whether a line of {@code source}, for any model, names {@code parameter}. */
  static boolean hasParameter(InputFile source, String parameter) {
    TextTable table = TextTable.readTable(source);
    return table.parseVerbatim(table.requireColumn("parameter")).levels().stream()
        .anyMatch(name -> Labels.trimWhitespace(name).equalsIgnoreCase(parameter));
  }

  InputFile getSource() {
    return source;
  }

  List<ValueEntry> getEntries() {
    return entries;
  }

  /**
   * Returns the values of the {@code parameters} that match a line. Rejects a line that matches
   * none.
   */
  Map<Parameter, Double> assignValues(List<Parameter> parameters) {
    Map<Parameter, ValueEntry> entriesByParameter = new HashMap<>();
    List<ValueEntry> longestFirst = new ArrayList<>(entries);
    longestFirst.sort(Comparator.comparingInt(entry -> -entry.level().size()));
    for (ValueEntry entry : longestFirst) {
      for (Parameter parameter : findTargetParameters(entry, parameters)) {
        ValueEntry previous = entriesByParameter.putIfAbsent(parameter, entry);
        if (previous != null
            && previous.level().size() == entry.level().size()
            && previous.value() != entry.value()) {
          throw source.createError(
              entry.line(),
              "this line and line %s give %s different values. Delete one, or add a line with the full level."
                  .formatted(previous.line(), parameter));
        }
      }
    }
    Map<Parameter, Double> values = new HashMap<>();
    entriesByParameter.forEach((parameter, entry) -> values.put(parameter, entry.value()));
    return values;
  }

  /**
   * Returns the parameters that {@code entry} sets. An exact level match, such as participant,
   * excludes longer levels that contain it.
   */
  private List<Parameter> findTargetParameters(ValueEntry entry, List<Parameter> parameters) {
    List<Parameter> matches = parameters.stream().filter(entry::matchesParameter).toList();
    if (matches.isEmpty()) {
      List<String> levels =
          parameters.stream()
              .filter(p -> p.name().equalsIgnoreCase(entry.parameter()))
              .map(Parameter::toString)
              .toList();
      List<String> available =
          levels.isEmpty() ? parameters.stream().map(Parameter::name).distinct().toList() : levels;
      throw source.createError(
          entry.line(),
          "the model has no %s. It has %s. Correct the line, or choose another --model."
              .formatted(
                  new Parameter(entry.parameter(), String.join(":", entry.level())),
                  String.join(", ", available)));
    }
    List<Parameter> exactMatches =
        matches.stream().filter(p -> splitLevel(p.level()).size() == entry.level().size()).toList();
    return exactMatches.isEmpty() ? matches : exactMatches;
  }

  private static List<String> splitLevel(String level) {
    return level.isBlank()
        ? List.of()
        : Arrays.stream(level.replace('\u00a0', ' ').split(":", -1))
            .map(Labels::trimWhitespace)
            .toList();
  }
}
