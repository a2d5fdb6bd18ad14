package org.keymix.study.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.keymix.logs.read.LogFileReader;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.table.Labels;
import org.keymix.table.read.ColumnRole;
import org.keymix.table.read.RequiredColumns;
import org.keymix.util.ListTransforms;

/** Derives the required input columns from a study's settings. */
public final class ColumnRequirements {

  private ColumnRequirements() {}

  /** Parses the --column options into a map from role to column name. */
  static Map<String, String> parseColumnRoles(Settings settings) {
    List<String> validRoles =
        ListTransforms.concatLists(
            Arrays.stream(ColumnRole.values()).map(ColumnRole::getColumnName).toList(),
            ListTransforms.appendElement(LogFileReader.KEY_TABLE_ROLES, "file"));
    Map<String, String> roles = new LinkedHashMap<>();
    LevelOrdering.parseKeyValuePairs(settings, Option.COLUMN)
        .forEach((role, name) -> {
          if (!validRoles.contains(Labels.toNameKey(role))) {
            throw new InputException(
                "--column %s=%s: there is no role '%s'. Write --column ROLE=NAME, where the role is one of: %s."
                    .formatted(role, name, role, String.join(", ", validRoles)));
          }
          roles.put(Labels.toNameKey(role), name);
        });
    return roles;
  }

  /** Throws an input error if an option that names columns is malformed. */
  public static RequiredColumns getRequiredColumns(Settings settings) {
    if (!settings.get(Option.COVARIATE).isEmpty()
        && Preset.named(settings.get(Option.MODEL)).isCount()) {
      throw new InputException(
          "--covariate applies to intervals, not to counts. Write the covariate in --formula.");
    }
    if ((!settings.get(Option.OUTCOME).isEmpty() || settings.get(Option.WRITER_DRAWS))
        && Preset.named(settings.get(Option.MODEL)).isCount()) {
      throw new InputException(
          "--outcome and --writer-draws apply to models of intervals, not of counts. Remove them, or choose another --model.");
    }
    List<String> factors = new ArrayList<>();
    for (String name : settings.get(Option.BY)) {
      if (List.of(ColumnNames.PARTICIPANT, ColumnNames.IKI).contains(Labels.toNameKey(name))) {
        throw new InputException(
            "--by takes design factors, and '%s' is a reserved column. Remove it from --by."
                .formatted(name));
      }
      if (factors.stream()
          .anyMatch(factor -> Labels.toNameKey(factor).equals(Labels.toNameKey(name)))) {
        throw new InputException("--by names '%s' twice. Give it once.".formatted(name));
      }
      if (Labels.toNameKey(name).equals(ColumnNames.EDIT)
          && Preset.named(settings.get(Option.MODEL)).isCount()) {
        throw new InputException(
            "--by edit applies to intervals, since the count models already use edit. Remove it from --by.");
      }
      factors.add(name);
    }
    for (String name : LevelOrdering.parseKeyValuePairs(settings, Option.LEVELS).keySet()) {
      if (factors.stream()
          .noneMatch(factor -> Labels.toNameKey(factor).equals(Labels.toNameKey(name)))) {
        factors.add(name);
      }
    }
    factors.removeIf(name ->
        ColumnNames.isLocationFactor(Labels.toNameKey(name))
            || Labels.toNameKey(name).equals(ColumnNames.EDIT));
    List<String> variables =
        ListTransforms.concatLists(
            Model.listReferencedColumns(
                settings.get(Option.FORMULA), settings.get(Option.COVARIATE)),
            settings.get(Option.OUTCOME));
    return new RequiredColumns(
        parseColumnRoles(settings), factors, variables, !hasCustomCounts(settings));
  }

  /** Returns the union over compositions and copy task, whose logs use one design table. */
  static RequiredColumns getRequiredLogColumns(Settings settings) {
    RequiredColumns compositionColumns = getRequiredColumns(settings);
    RequiredColumns copyTaskColumns = getRequiredColumns(settings.resolveForCopyTask());
    return new RequiredColumns(
        compositionColumns.columnOverrides(),
        ListTransforms.concatLists(compositionColumns.factors(), copyTaskColumns.factors()),
        ListTransforms.concatLists(compositionColumns.variables(), copyTaskColumns.variables()),
        compositionColumns.requiresIntervals());
  }

  /** Returns whether a count model's formula names a user-supplied column as its response. */
  static boolean hasCustomCounts(Settings settings) {
    return Preset.named(settings.get(Option.MODEL)).isCount()
        && !settings.get(Option.FORMULA).isEmpty();
  }
}
