package org.keymix.writing.corpus;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Table;
import org.keymix.table.read.RequiredColumns;
import org.keymix.writing.replay.TransitionBuffer;

/** Pseudonymises the participants and sessions of masked transitions. */
final class IdentifierMasker {

  private IdentifierMasker() {}

  /**
   * Returns {@code transitions} without identifying labels, and adds each change to {@code notes}.
   */
  static Table maskIdentifiers(
      Table transitions,
      SessionResolver resolver,
      RequiredColumns keptColumns,
      List<String> notes) {
    Table table = transitions;
    // Without a suffix, P1 of two masked files would be analysed as one participant.
    String hashSuffix = "-" + Integer.toString(hashIntervals(resolver) >>> 12, 32);
    table =
        table.with(
            ColumnNames.PARTICIPANT,
            pseudonymiseLevels(
                table.factor(ColumnNames.PARTICIPANT), "P", hashSuffix, "participants", notes));
    // File names often contain a person's name and a date.
    String prefixedName = TransitionTableBuilder.LOG_COLUMN_PREFIX + ColumnNames.SESSION;
    String sessionColumn = table.has(prefixedName) ? prefixedName : ColumnNames.SESSION;
    table =
        table.with(
            sessionColumn,
            pseudonymiseLevels(table.factor(sessionColumn), "S", hashSuffix, "sessions", notes));
    List<String> omittedColumns = new ArrayList<>(resolver.selectDesignColumns().names());
    resolver.getEntries().stream()
        .flatMap(entry -> entry.log().trials().stream())
        .flatMap(trial -> trial.keySet().stream())
        .distinct()
        .forEach(omittedColumns::add);
    Set<String> availableKeys =
        Stream.concat(omittedColumns.stream(), table.names().stream())
            .map(Labels::toNameKey)
            .collect(Collectors.toSet());
    for (String name : keptColumns.factors()) {
      if (!availableKeys.contains(Labels.toNameKey(name))) {
        throw new InputException(
            "There is no column %s for --by or --keep. %s"
                .formatted(
                    Labels.quoteValue(name),
                    omittedColumns.isEmpty()
                        ? "Give the design with --design."
                        : "Use one of: " + Labels.formatList(omittedColumns) + "."));
      }
    }
    omittedColumns.removeIf(keptColumns::isRequested);
    if (!omittedColumns.isEmpty()) {
      notes.add(
          "The masked file omits the columns "
              + Labels.formatList(omittedColumns)
              + ". Name those that the analysis needs with --by or --keep.");
    }
    return table;
  }

  private static int hashIntervals(SessionResolver resolver) {
    int hash = 1;
    for (SessionResolver.ResolvedLog entry : resolver.getEntries()) {
      TransitionBuffer buffer = entry.log().replay().transitions;
      for (int row = 0; row < buffer.size; row++) {
        hash = 31 * hash + Double.hashCode(buffer.iki[row]);
      }
    }
    return hash;
  }

  /** Numbers the levels in their existing order, so that a fit produces the same draws. */
  private static Factor pseudonymiseLevels(
      Factor labels, String prefix, String hashSuffix, String entityName, List<String> notes) {
    List<String> levels = labels.levels();
    List<String> pseudonyms = new ArrayList<>();
    List<String> mappings = new ArrayList<>();
    for (int i = 0; i < levels.size(); i++) {
      pseudonyms.add(prefix + (i + 1) + hashSuffix);
      mappings.add(pseudonyms.get(i) + " = " + levels.get(i));
    }
    notes.add(
        "The masked file numbers the " + entityName + ": " + String.join(", ", mappings) + ".");
    return labels.recode(Factor.of(pseudonyms));
  }
}
