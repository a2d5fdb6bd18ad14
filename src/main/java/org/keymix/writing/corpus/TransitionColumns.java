package org.keymix.writing.corpus;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.keymix.table.ColumnNames;
import org.keymix.table.CsvOutput;
import org.keymix.table.read.RequiredColumns;
import org.keymix.writing.LogOptions;
import org.keymix.writing.TextDetail;
import org.keymix.writing.replay.ReplayedLog;
import org.keymix.writing.replay.TrackedWord;
import org.keymix.writing.replay.TransitionBuffer;

/** The columns of the transition table that derive from one log alone. */
public final class TransitionColumns implements LogTable {
  @FunctionalInterface
  interface LabelGetter {
    String getLabel(TransitionBuffer buffer, int row);
  }

  @FunctionalInterface
  interface ValueGetter {
    double getValue(TransitionBuffer buffer, int row);
  }

  sealed interface ColumnDefinition {
    String name();
  }

  /** {@code initialLevels} are levels even if no row has them. */
  record LabelColumn(String name, List<String> initialLevels, LabelGetter getter)
      implements ColumnDefinition {
    LabelColumn(String name, LabelGetter getter) {
      this(name, List.of(), getter);
    }
  }

  record ValueColumn(String name, ValueGetter getter) implements ColumnDefinition {}

  private static final List<ColumnDefinition> TRACKED_COLUMNS =
      List.of(
          createWordLabel("final_word", word -> word.text),
          createWordValue(ColumnNames.WORD_LENGTH, word -> word.length),
          createWordValue(ColumnNames.ZIPF, word -> word.zipf),
          createWordValue("word_id", word -> word.wordId),
          createWordValue("sentence_id", word -> word.sentenceId),
          createWordLabel("revised", word -> String.valueOf(word.revisionCount > 0)),
          new LabelColumn(
              "after_comma",
              (buffer, row) ->
                  buffer.alignment.getAfterComma(row) < 0
                      ? ""
                      : String.valueOf(buffer.alignment.getAfterComma(row) > 0)),
          new ValueColumn(
              "session_progress",
              (buffer, row) ->
                  Math.clamp(Math.rint(1e6 * buffer.time[row] / buffer.duration) / 1e6, 0.0, 1.0)));

  private final List<ColumnDefinition> columns = new ArrayList<>();

  public TransitionColumns(LogOptions options) {
    TextDetail detail = options.detail();
    columns.add(new LabelColumn(ColumnNames.LOCATION, (buffer, row) -> buffer.location[row].label));
    columns.add(new ValueColumn(ColumnNames.IKI, (buffer, row) -> buffer.iki[row]));
    columns.add(
        new LabelColumn(
            ColumnNames.EDIT,
            List.of(ColumnNames.FALSE, ColumnNames.TRUE),
            (buffer, row) -> buffer.edit[row] ? ColumnNames.TRUE : ColumnNames.FALSE));
    columns.add(new ValueColumn("time", (buffer, row) -> buffer.time[row]));
    columns.add(new LabelColumn(ColumnNames.BIGRAM, (buffer, row) -> buffer.bigram[row]));
    if (detail != TextDetail.WORDS) {
      columns.add(new LabelColumn("context", (buffer, row) -> buffer.context[row]));
    }
    columns.add(new LabelColumn("word", (buffer, row) -> buffer.word[row]));
    columns.add(
        new ValueColumn(
            "place_in_word", (buffer, row) -> toPositionOrNaN(buffer.positionInWord[row])));
    columns.add(
        new ValueColumn(
            "place_in_sentence", (buffer, row) -> toPositionOrNaN(buffer.positionInSentence[row])));
    columns.add(new ValueColumn(ColumnNames.PLACE_IN_SESSION, (_, row) -> row + 1));
    if (options.tracksCharacters()) {
      for (ColumnDefinition column : TRACKED_COLUMNS) {
        boolean isAvailable =
            options.frequencies() != null || !column.name().equals(ColumnNames.ZIPF);
        // A model's table keeps only the columns that it uses, to save memory.
        if (isAvailable
            && (detail != TextDetail.WORDS
                || options.requiredColumns().isRequested(column.name()))) {
          columns.add(column);
        }
      }
    }
  }

  /** Whether {@code columns} names a column that needs {@link LogOptions#tracksCharacters}. */
  public static boolean requiresTracking(RequiredColumns columns) {
    return TRACKED_COLUMNS.stream().anyMatch(column -> columns.isRequested(column.name()));
  }

  private static ValueColumn createWordValue(String name, ToDoubleFunction<TrackedWord> getter) {
    return new ValueColumn(
        name,
        (buffer, row) -> {
          TrackedWord word = buffer.alignment.getWord(row);
          return word == null ? Double.NaN : getter.applyAsDouble(word);
        });
  }

  private static LabelColumn createWordLabel(String name, Function<TrackedWord, String> getter) {
    return new LabelColumn(
        name,
        (buffer, row) -> {
          TrackedWord word = buffer.alignment.getWord(row);
          return word == null ? "" : getter.apply(word);
        });
  }

  List<ColumnDefinition> getDefinitions() {
    return columns;
  }

  @Override
  public List<String> getColumnNames() {
    return columns.stream().map(ColumnDefinition::name).toList();
  }

  @Override
  public void writeRows(ReplayedLog log, CsvOutput out) {
    TransitionBuffer buffer = log.replay().transitions;
    for (int row = 0; row < buffer.size; row++) {
      out.addNumber(buffer.trial[row]);
      for (ColumnDefinition column : columns) {
        switch (column) {
          case LabelColumn labels -> out.addText(labels.getter.getLabel(buffer, row));
          case ValueColumn values -> out.addNumber(values.getter.getValue(buffer, row));
        }
      }
      out.endRow();
    }
  }

  private static double toPositionOrNaN(short position) {
    return position < 0 ? Double.NaN : position;
  }
}
