package org.keymix.writing.copytask;

import static org.keymix.writing.copytask.CopyIntervalExtractor.EXCLUSION_REASON;
import static org.keymix.writing.copytask.CopyIntervalExtractor.LANGUAGE;
import static org.keymix.writing.copytask.CopyIntervalExtractor.MISTYPED;
import static org.keymix.writing.copytask.CopyIntervalExtractor.NOT_ANALYSED;
import static org.keymix.writing.copytask.CopyIntervalExtractor.NOT_LETTERS;
import static org.keymix.writing.copytask.CopyIntervalExtractor.TITLE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.keymix.logs.KeystrokeLog;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Table;
import org.keymix.util.NaturalOrder;
import org.keymix.writing.Corpus;
import org.keymix.writing.Session;
import org.keymix.writing.corpus.TransitionTableBuilder;

/**
 * The analysed intervals of a copy task: correctly typed target bigrams, restricted in the HF and
 * LF words to bigrams of that class.
 *
 * @param exclusionCounts the number of excluded intervals by reason, in order of application, and
 *     by participant
 * @param notes messages for the user on the components' roles and on checks that were not applied
 * @param titles the titles of all components, including those that are excluded
 */
public record CopyTask(
    Table table,
    Map<String, Map<String, Integer>> exclusionCounts,
    List<String> notes,
    List<String> titles) {
  private static final String OTHER_CLASS = "bigrams of another frequency class";
  private static final String NONE = "none";
  private static final Set<String> CORRECTNESS_COLUMN_KEYS =
      Set.of("correct", "iscorrect", "target", "istarget", "targeted", "targetbigram");

  /**
   * Returns all intervals of the copy-task logs, joined to the design, for {@link
   * #selectIntervals}.
   */
  public static Table extractIntervals(Corpus corpus) {
    List<Table> parts = new ArrayList<>();
    for (int i = 0; i < corpus.sessions().size(); i++) {
      Session session = corpus.sessions().get(i);
      KeystrokeLog log = session.copyTask().orElse(null);
      if (log != null && log.copyTask() != null) {
        Table sessionIntervals =
            CopyIntervalExtractor.extractIntervals(session.file(), log.events(), log.copyTask());
        int[] designRows = new int[sessionIntervals.rows()];
        Arrays.fill(designRows, i);
        Table part = corpus.design().select(designRows);
        for (String name : sessionIntervals.names()) {
          part =
              part.with(
                  part.has(name) && name.equals(CopyIntervalExtractor.REPETITION)
                      ? TransitionTableBuilder.LOG_COLUMN_PREFIX + name
                      : name,
                  sessionIntervals.column(name));
        }
        parts.add(part);
      }
    }
    return Table.concatTables(parts);
  }

  /**
   * Selects the analysed rows of {@code intervals}, from logs or from a user's table with a
   * component column.
   *
   * @param roles the user's overrides, from a component's title to a role or {@code none}
   */
  public static CopyTask selectIntervals(
      Table intervals, Map<String, String> roles, BigramFiles bigrams) {
    List<String> notes = new ArrayList<>();
    Factor component = assignRoles(intervals, roles, notes);
    String[] reasons = new String[intervals.rows()];
    Factor initialReasons =
        intervals.has(EXCLUSION_REASON)
            ? intervals.factor(EXCLUSION_REASON)
            : findMistypedRows(intervals, notes);
    for (int row = 0; row < reasons.length; row++) {
      reasons[row] = component.label(row).equals(NONE) ? NOT_ANALYSED : initialReasons.label(row);
    }
    excludeOtherFrequencyClasses(intervals, component, bigrams, reasons, notes);

    Map<String, Map<String, Integer>> exclusionCounts = new LinkedHashMap<>();
    for (String reason : List.of(NOT_ANALYSED, NOT_LETTERS, MISTYPED, OTHER_CLASS)) {
      exclusionCounts.put(reason, new TreeMap<>(NaturalOrder::compareLabels));
    }
    Factor participant =
        intervals.has(ColumnNames.PARTICIPANT)
            ? intervals.factor(ColumnNames.PARTICIPANT)
            : Factor.createConstant("all", intervals.rows());
    for (int row = 0; row < reasons.length; row++) {
      Map<String, Integer> counts = exclusionCounts.get(reasons[row]);
      if (counts != null) {
        counts.merge(participant.label(row), 1, Integer::sum);
      }
    }
    exclusionCounts.values().removeIf(Map::isEmpty);
    int[] includedRows =
        IntStream.range(0, reasons.length).filter(row -> reasons[row].isEmpty()).toArray();
    Table table =
        intervals
            .with(ColumnNames.COMPONENT, component)
            .without(TITLE, LANGUAGE, EXCLUSION_REASON)
            .select(includedRows);
    return new CopyTask(table, exclusionCounts, List.copyOf(notes), getTitles(intervals).levels());
  }

  private static Factor getTitles(Table intervals) {
    return intervals.factor(intervals.has(TITLE) ? TITLE : ColumnNames.COMPONENT);
  }

  private static Factor assignRoles(
      Table intervals, Map<String, String> roles, List<String> notes) {
    Factor defaultRoles = intervals.factor(ColumnNames.COMPONENT);
    Factor titles = getTitles(intervals);
    Map<String, String> roleByTitle = new HashMap<>();
    roles.forEach((title, role) -> roleByTitle.put(Labels.foldLabel(title), parseRoleLabel(role)));
    for (String title : roles.keySet()) {
      if (titles.levels().stream()
          .map(Labels::foldLabel)
          .noneMatch(Labels.foldLabel(title)::equals)) {
        throw new InputException(
            "--component: the copy task has no component "
                + Labels.quoteValue(title)
                + ". Use one of: "
                + Labels.formatList(titles.levels())
                + ".");
      }
    }
    Factor overrides =
        titles.relabel(title -> roleByTitle.getOrDefault(Labels.foldLabel(title), ""));
    List<String> labels = new ArrayList<>(intervals.rows());
    Map<String, Set<String>> titlesByRole = new TreeMap<>(NaturalOrder::compareLabels);
    for (int row = 0; row < intervals.rows(); row++) {
      labels.add((overrides.isMissing(row) ? defaultRoles : overrides).label(row));
      titlesByRole
          .computeIfAbsent(labels.get(row), label -> new TreeSet<>())
          .add(titles.label(row));
    }
    titlesByRole.remove("");
    List<String> descriptions = new ArrayList<>();
    titlesByRole.forEach((label, names) ->
        descriptions.add(
            String.join(", ", names)
                + ": "
                + ComponentRole.of(label)
                    .map(ComponentRole::getLabel)
                    .orElse(label.equals(NONE) ? "excluded" : "no known role")));
    notes.add(
        "The copy task's components have these roles, which --component TITLE=ROLE changes. "
            + String.join("; ", descriptions)
            + ".");
    return Factor.of(labels);
  }

  private static String parseRoleLabel(String role) {
    if (Labels.toNameKey(role).equals(NONE)) {
      return NONE;
    }
    return ComponentRole.of(role)
        .orElseThrow(() ->
            new InputException(
                "--component: there is no role "
                    + Labels.quoteValue(role)
                    + ". Use one of: "
                    + Labels.formatList(ComponentRole.getLabels())
                    + ", or none to exclude the component."))
        .getLabel();
  }

  /** In a user's table, only a boolean column identifies the correctly typed bigrams. */
  private static Factor findMistypedRows(Table intervals, List<String> notes) {
    List<String> columns = new ArrayList<>();
    for (String name : intervals.names()) {
      if (CORRECTNESS_COLUMN_KEYS.contains(Labels.toNameKey(name))
          && intervals.labels(name).levels().stream()
              .allMatch(level -> Labels.parseBoolean(level) >= 0)) {
        columns.add(name);
      }
    }
    notes.add(
        columns.isEmpty()
            ? "The copy-task table has no boolean column named correct or target, so all its rows were treated as correctly typed target bigrams."
            : "Copy-task rows are included only where these columns are true: "
                + Labels.formatList(columns)
                + ".");
    int[] codes = new int[intervals.rows()];
    for (String name : columns) {
      Factor correct =
          intervals
              .labels(name)
              .relabel(level -> Labels.parseBoolean(level) == 1 ? ColumnNames.TRUE : "");
      IntStream.range(0, codes.length).filter(correct::isMissing).forEach(row -> codes[row] = 1);
    }
    return Factor.of(List.of("", MISTYPED)).select(codes);
  }

  private static void excludeOtherFrequencyClasses(
      Table intervals,
      Factor component,
      BigramFiles bigrams,
      String[] reasons,
      List<String> notes) {
    Factor requiredClass = component.relabel(CopyTask::getRequiredClass);
    if (requiredClass.levels().isEmpty() || bigrams.isEmpty()) {
      if (!requiredClass.levels().isEmpty() || !bigrams.isEmpty()) {
        notes.add(
            bigrams.isEmpty()
                ? "No bigram classes were given (--bigrams), so all bigrams of the HF and LF words were kept."
                : "No component has the role HF words or LF words, so --bigrams had no effect.");
      }
      return;
    }
    Factor bigram =
        findColumn(intervals, ColumnNames.BIGRAM)
            .orElseThrow(() ->
                new InputException(
                    "--bigrams needs a column named bigram in the copy-task table. Add it, or omit the option."))
            .relabel(Labels::foldLabel);
    Factor language =
        intervals.has(LANGUAGE)
            ? intervals.factor(LANGUAGE)
            : findColumn(intervals, "language").orElse(Factor.createConstant("", intervals.rows()));
    Map<String, BigramClasses> classes = new HashMap<>();
    for (int row = 0; row < reasons.length; row++) {
      if (reasons[row].isEmpty() && !requiredClass.isMissing(row)) {
        BigramClasses languageClasses =
            classes.computeIfAbsent(
                language.label(row), name -> bigrams.readClasses(name, language.levels()));
        reasons[row] =
            languageClasses.getFrequencyClass(bigram.label(row)).equals(requiredClass.label(row))
                ? ""
                : OTHER_CLASS;
      }
    }
    new TreeMap<>(classes)
        .forEach((name, languageClasses) -> notes.add(languageClasses.describeClasses(name)));
  }

  private static String getRequiredClass(String component) {
    ComponentRole role = ComponentRole.of(component).orElse(ComponentRole.WORDS);
    return role == ComponentRole.HF_WORDS
        ? BigramClasses.HF
        : role == ComponentRole.LF_WORDS ? BigramClasses.LF : "";
  }

  private static Optional<Factor> findColumn(Table table, String key) {
    return table.names().stream()
        .filter(name -> !name.startsWith(".") && Labels.toNameKey(name).equals(key))
        .findFirst()
        .map(table::labels);
  }
}
