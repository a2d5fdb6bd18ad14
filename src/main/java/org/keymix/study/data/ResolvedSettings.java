package org.keymix.study.data;

import java.util.ArrayList;
import java.util.List;
import org.keymix.model.Preset;
import org.keymix.study.Analysis.Kind;
import org.keymix.study.Option;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.table.Labels;
import org.keymix.table.Table;
import org.keymix.writing.copytask.ComponentRole;

/**
 * The settings of one task, with every data-dependent default resolved. They are computed once,
 * after the task's rows are read, and are final from then on.
 *
 * @param aliases the factor aliases that were replaced in the formulas
 * @param notes user-facing notes on inherited values that do not apply
 */
record ResolvedSettings(Settings settings, FactorAliases aliases, List<String> notes) {

  /** Resolves the formulas' factor names and the lower trimming limit for {@code table}. */
  static ResolvedSettings resolve(Kind kind, Table table, Settings requested) {
    FactorAliases aliases = FactorAliases.of(table, requested);
    double minIki =
        requested
            .find(Option.MIN_IKI)
            .orElse(
                kind == Kind.COPY_TASK
                    ? TaskDataBuilder.COPY_TASK_MIN_IKI
                    : TaskDataBuilder.DEFAULT_MIN_IKI);
    return new ResolvedSettings(
        EditResponse.addTrials(aliases.rewriteFormulas(requested)).with(Option.MIN_IKI, minIki),
        aliases,
        List.of());
  }

  /**
   * Resolves the settings of the copy task in {@code table}.
   *
   * @param standalone whether the study has no compositions
   */
  static ResolvedSettings resolveCopyTask(
      Table table, Settings requested, boolean standalone, RunMode mode) {
    Settings settings =
        standalone ? requested.resolveForStandaloneCopyTask() : requested.resolveForCopyTask();
    List<String> notes = new ArrayList<>();
    if (isInherited(Option.BY, requested, standalone)) {
      settings = settings.with(Option.BY, selectVaryingFactors(table, settings, notes));
    }
    if (isInherited(Option.LEVELS, requested, standalone)) {
      settings = settings.with(Option.LEVELS, selectComponentOrder(settings));
    }
    if (!settings.isSet(Option.FLUENT_ONLY)
        && (mode == RunMode.ANALYSE || Preset.named(settings.get(Option.MODEL)).isMixture())) {
      settings = settings.with(Option.FLUENT_ONLY, selectTappingComponents(table, settings));
    }
    ResolvedSettings resolved = resolve(Kind.COPY_TASK, table, settings);
    return new ResolvedSettings(resolved.settings(), resolved.aliases(), List.copyOf(notes));
  }

  /** Returns whether a copy task takes {@code option} from the compositions. */
  static boolean isInherited(Option<?> option, Settings requested, boolean standalone) {
    return !standalone && !requested.getCopyTaskOverrides().isSet(option);
  }

  /** Returns the settings that the study file records for the resolved {@code tasks}. */
  static Settings mergeTaskSettings(Settings requested, List<TaskData> tasks) {
    Settings settings = tasks.getFirst().settings();
    if (tasks.size() == 1) {
      return settings;
    }
    Settings copyTask = tasks.get(1).settings();
    Settings overrides =
        requested.getCopyTaskOverrides().with(Option.MIN_IKI, copyTask.get(Option.MIN_IKI));
    return settings.withCopyTask(
        copyTask.isSet(Option.FLUENT_ONLY)
            ? overrides.with(Option.FLUENT_ONLY, copyTask.get(Option.FLUENT_ONLY))
            : overrides);
  }

  private static List<String> selectVaryingFactors(
      Table table, Settings settings, List<String> notes) {
    List<String> varyingFactors = new ArrayList<>();
    for (String factor : settings.get(Option.BY)) {
      if (table.has(factor) && table.labels(factor).levels().size() > 1) {
        varyingFactors.add(factor);
      } else {
        notes.add(
            "The copy task is not split by %s, which does not vary in it."
                .formatted(Labels.quoteValue(factor)));
      }
    }
    return varyingFactors;
  }

  private static List<String> selectComponentOrder(Settings settings) {
    return settings.get(Option.LEVELS).stream()
        .filter(text -> Labels.toNameKey(text.split("=", 2)[0]).equals(ColumnNames.COMPONENT))
        .toList();
  }

  private static List<String> selectTappingComponents(Table table, Settings settings) {
    List<String> selectedComponents =
        settings.get(Option.LOCATIONS).stream().map(Labels::foldLabel).toList();
    return table.factor(ColumnNames.COMPONENT).levels().stream()
        .filter(level ->
            ComponentRole.isTapping(level)
                && (selectedComponents.isEmpty()
                    || selectedComponents.contains(Labels.foldLabel(level))))
        .toList();
  }
}
