package org.keymix.logs.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogLimits;
import org.keymix.logs.MalformedLogException;
import org.keymix.table.Labels;
import org.keymix.table.read.ColumnRole;
import org.keymix.table.read.RowCursor;

/**
 * Reads a logger's table with the columns that a researcher added: a participant, a trial, and
 * conditions that are constant within a trial.
 */
final class AddedColumnReader {
  // The loggers' own optional columns, which describe a row or repeat the text.
  private static final Pattern NATIVE_COLUMN =
      Pattern.compile(
          "(?i)|id|eventid|keystroke_id|sentence|\\w+_key|is_\\w+|pause|border|[st]t(seg|id)|strokes|dur|edstr|lsdist|draft|dist(cur|ttid)");

  private final TabularLogFormat format;
  private final LogRowCursor rows;
  private final List<String> header;
  private final String nativeParticipantName;
  private final String nativeGroupName;
  private final int participantColumn;
  private final int trialColumn;
  private final int[] conditionColumns;
  private final Set<Integer> varyingColumns = new HashSet<>();
  private final Map<List<String>, Map<Integer, String>> firstValuesByGroup = new HashMap<>();

  /**
   * Creates a reader for {@code format}, whose reader separates logs and trials by the columns
   * {@code nativeParticipantName} and {@code nativeGroupName}; the latter may be empty.
   */
  AddedColumnReader(
      TabularLogFormat format,
      RowCursor cursor,
      Map<String, String> overrides,
      String nativeParticipantName,
      String nativeGroupName) {
    this.format = format;
    this.nativeParticipantName = nativeParticipantName;
    this.nativeGroupName = nativeGroupName;
    rows = new LogRowCursor(cursor, format.requiredColumns().getFirst());
    header = cursor.getHeader();
    List<Integer> requiredColumns =
        format.requiredColumns().stream().map(cursor::findColumn).toList();
    List<String> addedNames =
        IntStream.range(0, header.size())
            .filter(column -> !requiredColumns.contains(column))
            .mapToObj(header::get)
            .filter(name -> !NATIVE_COLUMN.matcher(name).matches())
            .toList();
    participantColumn =
        findColumn(
            overrides.get("participant"),
            nativeGroupName.isEmpty()
                ? ColumnRole.PARTICIPANT.findCandidates(addedNames)
                : List.of());
    List<String> trialNames = KeyTableReader.STANDARD_COLUMN_NAMES.getOrDefault("trial", List.of());
    trialColumn =
        findColumn(
            overrides.get("trial"),
            addedNames.stream().filter(n -> trialNames.contains(Labels.toNameKey(n))).toList());
    conditionColumns =
        addedNames.stream()
            .mapToInt(header::indexOf)
            .filter(column -> column != participantColumn && column != trialColumn)
            .toArray();
  }

  /** Returns -1 if there is no such column, or if the format's reader already groups by it. */
  private int findColumn(@Nullable String override, List<String> candidates) {
    String name = override != null ? override : candidates.stream().findFirst().orElse("");
    return name.isEmpty()
            || name.equalsIgnoreCase(nativeParticipantName)
            || name.equalsIgnoreCase(nativeGroupName)
        ? -1
        : rows.cursor.findColumn(name);
  }

  void readSessions(List<String> factorNames, Consumer<KeystrokeLog> logConsumer) {
    if (participantColumn < 0 && trialColumn < 0 && conditionColumns.length == 0) {
      format.reader().accept(rows, logConsumer);
      return;
    }
    Map<List<String>, KeystrokeLog> sessions = new LinkedHashMap<>();
    Set<String> participants = new HashSet<>();
    String previousParticipant = "";
    rows.splitIntoSegments(
        List.of(participantColumn, trialColumn), () -> recordConditions(factorNames));
    while (rows.nextSegment()) {
      String participant = rows.getSegmentKey().getFirst();
      String trial = rows.getSegmentKey().getLast();
      if (!participants.add(participant) && !participant.equals(previousParticipant)) {
        throw new MalformedLogException(
            "the rows of this participant are not contiguous. Sort the rows by participant and time.");
      }
      previousParticipant = participant;
      firstValuesByGroup.clear();
      format.reader().accept(rows, log -> appendSegment(sessions, log, participant, trial));
    }
    for (KeystrokeLog log : sessions.values()) {
      for (Map<String, String> trial : log.trials()) {
        varyingColumns.forEach(column -> trial.remove(header.get(column)));
      }
      logConsumer.accept(log);
    }
  }

  private void recordConditions(List<String> factorNames) {
    Map<Integer, String> firstValues =
        firstValuesByGroup.computeIfAbsent(
            List.of(
                rows.getLabel(nativeParticipantName),
                nativeGroupName.isEmpty() ? "" : rows.getLabel(nativeGroupName)),
            _ -> new LinkedHashMap<>());
    for (int column : conditionColumns) {
      String value = LogFieldParser.parseLabel(rows.getField(column));
      if (!value.isEmpty()
          && !firstValues.computeIfAbsent(column, _ -> value).equalsIgnoreCase(value)) {
        if (KeyTableReader.isNamedFactor(header.get(column), factorNames)) {
          throw new MalformedLogException(KeyTableReader.describeConflict(header.get(column)));
        }
        varyingColumns.add(column);
      }
    }
  }

  private void appendSegment(
      Map<List<String>, KeystrokeLog> sessions,
      KeystrokeLog segment,
      String addedParticipant,
      String addedTrial) {
    String participant = addedParticipant.isEmpty() ? segment.participant() : addedParticipant;
    String sessionId = segment.sessionId().isEmpty() ? participant : segment.sessionId();
    KeystrokeLog session =
        sessions.computeIfAbsent(
            List.of(participant, sessionId),
            _ ->
                new KeystrokeLog(
                    segment.format(),
                    sessionId,
                    participant,
                    Map.of(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    null));
    if (!session.trials().isEmpty()) {
      session.events().add(new LogEvent.TrialStart());
    }
    segment.events().forEach(event -> LogLimits.addEvent(session.events(), event));
    for (Map<String, String> trial : segment.trials()) {
      String group =
          nativeGroupName.isEmpty() ? "" : trial.getOrDefault("trial", segment.sessionId());
      Map<String, String> attributes = new LinkedHashMap<>(trial);
      firstValuesByGroup
          .getOrDefault(List.of(segment.participant(), group), Map.of())
          .forEach((column, value) -> attributes.put(header.get(column), value));
      if (!addedTrial.isEmpty()) {
        attributes.put("trial", addedTrial);
      }
      session.trials().add(attributes);
    }
  }
}
