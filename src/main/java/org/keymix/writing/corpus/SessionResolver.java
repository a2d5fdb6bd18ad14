package org.keymix.writing.corpus;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.keymix.io.InputFile;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.OverlapDetector;
import org.keymix.table.Table;
import org.keymix.util.CaretFormatter;
import org.keymix.util.NaturalOrder;
import org.keymix.writing.LogOptions;
import org.keymix.writing.Session;
import org.keymix.writing.replay.LogReplayer;
import org.keymix.writing.replay.ReplayedLog;

/** Resolves each log's participant and design row, and removes duplicate logs. */
final class SessionResolver {
  private static final String BY_DESIGN = "the design";
  private static final String BY_PATTERN = "the pattern";
  private static final String BY_METADATA = "the log";
  private static final String BY_NAME = "the file's name";

  private final @Nullable DesignTable design;
  private final @Nullable Pattern pattern;
  private final List<String> notes;
  private final List<String> requiredFactors;
  private List<ResolvedLog> entries = List.of();

  /** A log with its session name, its participant and the design rows that match it. */
  record ResolvedLog(
      ReplayedLog log, String name, String participant, String identifiedBy, List<Integer> rows) {
    String describeLog() {
      return log.source()
          + (name.endsWith(log.source().getBaseName()) ? "" : " (" + log.part() + ")");
    }
  }

  /** Creates a resolver without entries. */
  SessionResolver(LogOptions options, List<String> notes) {
    this.notes = notes;
    requiredFactors = options.requiredColumns().factors();
    InputFile table = options.design();
    design = table == null ? null : new DesignTable(table, options.requiredColumns(), notes);
    pattern = compilePattern(options.participantPattern());
  }

  SessionResolver(List<ReplayedLog> logs, LogOptions options, List<String> notes) {
    this(options, notes);
    List<ResolvedLog> distinct = removeDuplicates(matchLogs(logs));
    distinct.sort(Comparator.comparing(ResolvedLog::name, NaturalOrder::compareLabels));
    rejectOverlappingLogs(distinct);
    distinct = clearContradictedRows(distinct);
    requireIdentities(distinct);
    checkPatternSeparatesParticipants(distinct);
    entries = unifyParticipantSpellings(distinct);
    if (design != null) {
      design
          .describeUnusedRows(entries.stream().mapToInt(entry -> entry.rows.getFirst()), "log")
          .ifPresent(notes::add);
    }
  }

  /** Names and matches {@code logs}, in natural order of their files, without validation. */
  List<ResolvedLog> matchLogs(List<ReplayedLog> logs) {
    List<ReplayedLog> sorted = new ArrayList<>(logs);
    sorted.sort(Comparator.comparing(log -> log.source().getName(), NaturalOrder::compareLabels));
    List<String> names = SessionNames.assignNames(sorted);
    List<ResolvedLog> candidates = new ArrayList<>();
    for (int i = 0; i < sorted.size(); i++) {
      candidates.add(resolveParticipant(sorted.get(i), names.get(i)));
    }
    return candidates;
  }

  @Nullable DesignTable getDesign() {
    return design;
  }

  List<ResolvedLog> getEntries() {
    return entries;
  }

  List<Session> buildSessions() {
    List<Session> sessions = new ArrayList<>();
    for (ResolvedLog entry : entries) {
      ReplayedLog log = entry.log;
      LogReplayer replay = log.replay();
      sessions.add(
          new Session(
              entry.name,
              log.source().getName(),
              log.format(),
              entry.participant,
              entry.identifiedBy,
              replay.getFinalText(),
              log.copyTask().isPresent() ? "it is a copy task" : replay.getUnreliableReason(),
              replay.isComplete(),
              replay.actions,
              replay.transitions.size,
              replay.getExcluded(),
              replay.getOtherWindowKeyCount(),
              log.copyTask()));
    }
    return List.copyOf(sessions);
  }

  /** The design's factors and covariates, with one row for each entry. */
  Table selectDesignColumns() {
    return design == null
        ? Table.EMPTY
        : design
            .getColumns()
            .select(entries.stream().mapToInt(entry -> entry.rows.getFirst()).toArray());
  }

  /**
   * Returns the participant and session of each entry, its {@link #selectDesignColumns}, and any
   * required factor that has one level in every log, such as CyWrite's task.
   */
  Table buildDesignTable() {
    Table table =
        Table.EMPTY
            .with(
                ColumnNames.PARTICIPANT,
                Factor.of(entries.stream().map(ResolvedLog::participant).toList()))
            .with(ColumnNames.SESSION, Factor.of(entries.stream().map(ResolvedLog::name).toList()));
    table = TransitionTableBuilder.joinColumns(table, selectDesignColumns());
    for (String name : requiredFactors) {
      List<String> levels =
          entries.stream().map(entry -> entry.log.getConstantLevel(name)).toList();
      if (!table.has(name) && !levels.contains("")) {
        table = table.with(name, Factor.of(levels));
      }
    }
    return table;
  }

  private static @Nullable Pattern compilePattern(String pattern) {
    try {
      return pattern.isEmpty() ? null : Pattern.compile(pattern);
    } catch (PatternSyntaxException e) {
      throw new InputException(
          "--participant-pattern is not a regular expression: "
              + e.getDescription()
              + ". For names like P01_L2.idfx, \"(.+?)_\" takes the part before the underscore."
              + CaretFormatter.formatMarkedText(
                  pattern, Math.clamp(e.getIndex(), 0, pattern.length()), 1),
          e);
    }
  }

  private ResolvedLog resolveParticipant(ReplayedLog log, String name) {
    String participant =
        log.loggedParticipant().isEmpty() ? log.source().getBaseName() : log.loggedParticipant();
    String identifiedBy = log.loggedParticipant().isEmpty() ? BY_NAME : BY_METADATA;
    if (pattern != null) {
      participant = extractParticipant(pattern, log.source());
      identifiedBy = BY_PATTERN;
    }
    List<Integer> rows = design == null ? List.of() : design.findRowsForLog(log, name, participant);
    if (design != null && rows.size() == 1 && !design.getParticipant(rows.getFirst()).isEmpty()) {
      participant = design.getParticipant(rows.getFirst());
      identifiedBy =
          design.describeRow(rows.getFirst()).equals(participant) ? identifiedBy : BY_DESIGN;
    }
    return new ResolvedLog(log, name, participant, identifiedBy, rows);
  }

  /**
   * Returns the first group, or else the entire match, searching the file name and then the path.
   */
  private static String extractParticipant(Pattern pattern, InputFile source) {
    for (String name :
        List.of(source.getBaseName(), source.getFileName(), source.getName().replace('\\', '/'))) {
      Matcher matcher = pattern.matcher(name);
      if (matcher.find()) {
        String participant = matcher.group(Math.min(1, matcher.groupCount()));
        return participant == null ? "" : participant;
      }
    }
    return "";
  }

  List<ResolvedLog> removeDuplicates(List<ResolvedLog> candidates) {
    Map<Long, ResolvedLog> entryByFingerprint = new LinkedHashMap<>();
    List<ResolvedLog> distinct = new ArrayList<>();
    List<String> conflicts = new ArrayList<>();
    for (ResolvedLog entry : candidates) {
      // Very short logs of two participants can be identical by chance.
      if (entry.log.copyTask().isEmpty() && entry.log.replay().getKeyCount() < 5) {
        distinct.add(entry);
        continue;
      }
      ResolvedLog other = entryByFingerprint.putIfAbsent(entry.log.fingerprint(), entry);
      if (other == null) {
        continue;
      }
      if (hasIdentityConflict(entry, other)) {
        conflicts.add(other.describeLog() + " and " + entry.describeLog());
      }
      boolean hasHigherPriority = computePriority(entry) > computePriority(other);
      entryByFingerprint.put(entry.log.fingerprint(), hasHigherPriority ? entry : other);
      notes.add(
          (hasHigherPriority ? other : entry).describeLog()
              + " is the same log as "
              + (hasHigherPriority ? entry : other).describeLog()
              + ", and was excluded.");
    }
    throwIfAny(
        "These are the same log, but have different participants or rows in the design",
        conflicts,
        "Remove the incorrect file from the input.");
    distinct.addAll(entryByFingerprint.values());
    return distinct;
  }

  private static void rejectOverlappingLogs(List<ResolvedLog> logs) {
    throwIfAny(
        "These logs share a run of keys with identical intervals, as a log and its filtered or partial copy do, so they would count twice",
        OverlapDetector.findOverlaps(logs.size(), i -> getIntervals(logs.get(i).log)).stream()
            .map(overlap ->
                logs.get(overlap.first()).describeLog()
                    + " and "
                    + logs.get(overlap.second()).describeLog())
            .toList(),
        "Remove one of each pair from the input.");
  }

  private static double[] getIntervals(ReplayedLog log) {
    if (log.copyTask().isEmpty()) {
      return Arrays.copyOf(log.replay().transitions.iki, log.replay().transitions.size);
    }
    double[] times =
        log.copyTask().get().events().stream()
            .filter(KeyPress.class::isInstance)
            .mapToDouble(event -> ((KeyPress) event).time())
            .toArray();
    return IntStream.range(1, times.length).mapToDouble(i -> times[i] - times[i - 1]).toArray();
  }

  /**
   * Unmatches each log whose row, found by participant, is that of another session or task. A
   * column counts only if it matches some log: the design's sessions may be labelled independently
   * of the logs'.
   */
  List<ResolvedLog> clearContradictedRows(List<ResolvedLog> logs) {
    DesignTable table = design;
    if (table == null) {
      return logs;
    }
    List<Map<String, Boolean>> comparisons =
        logs.stream()
            .map(entry ->
                entry.rows.size() == 1
                        && !table.hasFileName(entry.rows.getFirst())
                        && entry.log.copyTask().isEmpty()
                    ? table.compareWithLog(entry.rows.getFirst(), entry.log, entry.name)
                    : Map.<String, Boolean>of())
            .toList();
    Set<String> keyColumns = new HashSet<>();
    comparisons.forEach(
        matches -> matches.keySet().stream().filter(matches::get).forEach(keyColumns::add));
    List<ResolvedLog> checked = new ArrayList<>();
    for (ResolvedLog entry : logs) {
      boolean isContradicted =
          comparisons.get(checked.size()).entrySet().stream()
              .anyMatch(match -> !match.getValue() && keyColumns.contains(match.getKey()));
      checked.add(
          isContradicted
              ? new ResolvedLog(
                  entry.log, entry.name, entry.participant, entry.identifiedBy, List.of())
              : entry);
    }
    return checked;
  }

  /**
   * Rejects a pattern that merges all logs although they name different participants, and otherwise
   * notes the merge.
   */
  private void checkPatternSeparatesParticipants(List<ResolvedLog> logs) {
    if (pattern == null
        || logs.size() < 2
        || logs.stream().map(entry -> Labels.foldIdentifier(entry.participant)).distinct().count()
            > 1) {
      return;
    }
    String message =
        "--participant-pattern %s gives all %d logs the one participant %s"
            .formatted(
                Labels.quoteValue(pattern.pattern()),
                logs.size(),
                Labels.quoteValue(logs.getFirst().participant));
    String remedy =
        "Check the pattern, and put it in double quotes: an unquoted ^ is removed by cmd.";
    if (logs.stream()
                .map(entry -> Labels.foldIdentifier(entry.log.loggedParticipant()))
                .filter(name -> !name.isEmpty())
                .distinct()
                .count()
            > 1
        || logs.getFirst().participant.chars().noneMatch(Character::isLetterOrDigit)) {
      throw new InputException(
          message
              + ". "
              + remedy
              + " If there is only one writer, use a design with the columns file and participant.");
    }
    notes.add(message + ". Is there only one writer? " + remedy);
  }

  private static boolean hasIdentityConflict(ResolvedLog a, ResolvedLog b) {
    if (a.rows.size() == 1 && b.rows.size() == 1) {
      return !a.rows.equals(b.rows);
    }
    return hasExplicitParticipant(a)
        && hasExplicitParticipant(b)
        && !a.participant.equalsIgnoreCase(b.participant);
  }

  private static boolean hasExplicitParticipant(ResolvedLog entry) {
    return !entry.identifiedBy.equals(BY_NAME) && !entry.participant.isEmpty();
  }

  /**
   * Of two duplicates, prefers a unique design row, then an explicit participant, then the shorter
   * name.
   */
  private static int computePriority(ResolvedLog entry) {
    return (entry.rows.size() == 1 ? 2000 : 0)
        + (hasExplicitParticipant(entry) ? 1000 : 0)
        - entry.name.length();
  }

  private void requireIdentities(List<ResolvedLog> candidates) {
    throwIfAny(
        "--participant-pattern finds no participant in the names of these logs",
        candidates.stream()
            .filter(entry -> entry.participant.isEmpty())
            .map(ResolvedLog::describeLog)
            .toList(),
        "Correct the pattern, or rename the files.");
    DesignTable table = design;
    if (table == null) {
      return;
    }
    List<String> unmatchedLogs = new ArrayList<>();
    List<String> ambiguousLogs = new ArrayList<>();
    for (ResolvedLog entry : candidates) {
      if (entry.rows.isEmpty()) {
        unmatchedLogs.add(
            entry.describeLog()
                + ": participant "
                + Labels.quoteValue(entry.participant)
                + ", from "
                + entry.identifiedBy);
      } else if (entry.rows.size() > 1) {
        List<String> lines = entry.rows.stream().map(row -> "" + table.getLineNumber(row)).toList();
        ambiguousLogs.add(entry.describeLog() + ": lines " + Labels.formatList(lines));
      }
    }
    if (!unmatchedLogs.isEmpty()) {
      unmatchedLogs.addAll(
          table.getNotes()); // A row may have been parsed as a title or a footnote.
    }
    throwIfAny(
        table.getSource() + " has no row for these logs",
        unmatchedLogs,
        table.hasFileNames()
            ? "Add their rows, or remove them from the input."
            : "Add their rows, or remove them from the input. If the participants are wrong, use"
                + " --participant-pattern, or give the design a column named file.");
    throwIfAny(
        table.getSource() + " has one row, which describes one session, for several logs",
        findSharedSessionRows(candidates, table),
        "Give each log its own row, with its name in a column named file. If the row applies to all of them, rename the column session.");
    throwIfAny(
        table.getSource() + " has more than one row for these logs",
        ambiguousLogs,
        "Give each log one row, with its name in a column named file.");
    throwIfAny(
        table.getSource() + " has one row for different files of the same name",
        findFileNameCollisions(candidates, table),
        "Give each its own row, with its directory in the file column, as in L1/P01.idfx.");
  }

  /** Lists the logs that share a row, found by participant, whose session matches none of them. */
  private static List<String> findSharedSessionRows(
      List<ResolvedLog> candidates, DesignTable table) {
    Map<Integer, List<String>> logsByRow = new LinkedHashMap<>();
    for (ResolvedLog entry : candidates) {
      int row = entry.rows.getFirst();
      if (entry.rows.size() == 1
          && !table.hasFileName(row)
          && entry.log.copyTask().isEmpty()
          && !table
              .compareWithLog(row, entry.log, entry.name)
              .getOrDefault(ColumnNames.SESSION, true)) {
        logsByRow.computeIfAbsent(row, _ -> new ArrayList<>()).add(entry.describeLog());
      }
    }
    return logsByRow.entrySet().stream()
        .filter(row -> row.getValue().size() > 1)
        .map(row ->
            String.join(" and ", row.getValue()) + ": line " + table.getLineNumber(row.getKey()))
        .toList();
  }

  private static List<String> findFileNameCollisions(
      List<ResolvedLog> candidates, DesignTable table) {
    Map<Integer, ResolvedLog> entryByRow = new HashMap<>();
    List<String> collisions = new ArrayList<>();
    for (ResolvedLog entry : candidates) {
      int row = entry.rows.getFirst();
      // A participant's copy task and composition may share a file name and a row.
      if (table.hasFileName(row) && entry.log.copyTask().isEmpty()) {
        ResolvedLog other = entryByRow.putIfAbsent(row, entry);
        if (other != null && !other.log.source().equals(entry.log.source())) {
          collisions.add(
              other.describeLog()
                  + " and "
                  + entry.describeLog()
                  + ": line "
                  + table.getLineNumber(row));
        }
      }
    }
    return collisions;
  }

  private List<ResolvedLog> unifyParticipantSpellings(List<ResolvedLog> candidates) {
    Factor participants =
        Labels.mergeSpellingVariants(
            Factor.of(candidates.stream().map(ResolvedLog::participant).toList()),
            mergedSpellings ->
                notes.add(
                    "Among the participants, spellings were joined: " + mergedSpellings + "."));
    List<ResolvedLog> unifiedEntries = new ArrayList<>();
    Set<String> fileNameParticipants = new HashSet<>();
    Set<String> collisions = new LinkedHashSet<>();
    for (ResolvedLog entry : candidates) {
      String participant = participants.label(unifiedEntries.size());
      unifiedEntries.add(
          new ResolvedLog(entry.log, entry.name, participant, entry.identifiedBy, entry.rows));
      if (entry.identifiedBy.equals(BY_NAME) && !fileNameParticipants.add(participant)) {
        collisions.add(participant);
      }
    }
    if (!collisions.isEmpty()) {
      notes.add(
          "Logs that name no participant and share a file name are treated as one participant: "
              + Labels.formatList(List.copyOf(collisions))
              + ". To separate them, use --participant-pattern or a design with a column named file.");
    }
    return unifiedEntries;
  }

  static void throwIfAny(String cause, List<String> items, String remedy) {
    if (!items.isEmpty()) {
      throw new InputException(cause + ":\n  " + String.join("\n  ", items) + "\n" + remedy);
    }
  }
}
