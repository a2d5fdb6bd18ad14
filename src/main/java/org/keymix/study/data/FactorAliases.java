package org.keymix.study.data;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.keymix.model.design.Model;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.table.Labels;
import org.keymix.table.Table;
import org.keymix.table.read.ColumnRole;

/**
 * Names in formulas that refer to a factor with a different canonical name, as when the table
 * header has Subject and Location. Unresolved, an alias would cross a factor with itself.
 *
 * @param canonicalNames maps each alias to its canonical column name
 */
record FactorAliases(Map<String, String> canonicalNames) {
  private static final Pattern IDENTIFIER_PATTERN =
      Pattern.compile("`([^`]*)`|\\p{L}[\\p{L}\\p{Nd}_.]*");
  private static final List<ColumnRole> FACTOR_ROLES =
      List.of(ColumnRole.PARTICIPANT, ColumnRole.LOCATION, ColumnRole.COMPONENT);

  static FactorAliases of(Table table, Settings settings) {
    List<String> designFactors = settings.get(Option.BY);
    Map<String, String> columnsByRole = ColumnRequirements.parseColumnRoles(settings);
    Map<String, String> canonicalNames = new HashMap<>();
    for (String name : Model.listReferencedColumns(settings.get(Option.FORMULA), List.of())) {
      String key = Labels.toNameKey(name);
      List<String> candidates = new ArrayList<>();
      designFactors.stream()
          .filter(factor -> Labels.toNameKey(factor).equals(key))
          .forEach(candidates::add);
      for (ColumnRole role : FACTOR_ROLES) {
        if (key.equals(
                Labels.toNameKey(
                    columnsByRole.getOrDefault(role.getColumnName(), role.getColumnName())))
            || (table.has(name) && !role.findCandidates(List.of(name)).isEmpty())) {
          candidates.add(role.getColumnName());
        }
      }
      candidates.stream()
          .filter(canonicalName ->
              table.has(canonicalName)
                  && (canonicalName.equals(name)
                      || !table.has(name)
                      || haveSamePartition(table, name, canonicalName)))
          .findFirst()
          .filter(canonicalName -> !canonicalName.equals(name))
          .ifPresent(canonicalName -> canonicalNames.put(name, canonicalName));
    }
    return new FactorAliases(canonicalNames);
  }

  /** Returns {@code settings} with each alias in the formulas replaced by its canonical name. */
  Settings rewriteFormulas(Settings settings) {
    return canonicalNames.isEmpty()
        ? settings
        : settings.with(
            Option.FORMULA,
            settings.get(Option.FORMULA).stream().map(this::rewriteFormula).toList());
  }

  private String rewriteFormula(String formula) {
    return IDENTIFIER_PATTERN
        .matcher(formula)
        .replaceAll(match -> {
          String canonicalName =
              canonicalNames.get(match.group(1) == null ? match.group() : match.group(1));
          return Matcher.quoteReplacement(
              canonicalName == null
                  ? match.group()
                  : IDENTIFIER_PATTERN.matcher(canonicalName).matches()
                      ? canonicalName
                      : "`" + canonicalName + "`");
        });
  }

  Table removeAliasColumns(Table table) {
    return table.without(canonicalNames.keySet().toArray(String[]::new));
  }

  /** Returns whether the two columns partition the rows identically. */
  private static boolean haveSamePartition(Table table, String name, String canonicalName) {
    int levelCount = FactorCrossing.of(table, List.of(canonicalName)).cells().size();
    return FactorCrossing.of(table, List.of(name)).cells().size() == levelCount
        && FactorCrossing.of(table, List.of(name, canonicalName)).cells().size() == levelCount;
  }
}
