package org.keymix.writing.corpus;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import org.keymix.table.ColumnNames;
import org.keymix.table.CsvOutput;
import org.keymix.util.ListTransforms;
import org.keymix.writing.LogOptions;
import org.keymix.writing.Revision;
import org.keymix.writing.replay.ReplayedLog;
import org.keymix.writing.replay.TrackedWord;

/** The tables of words, sentences and revisions. Only {@code final_word} holds typed text. */
public final class WritingTables {
  public static final List<String> FILE_NAMES =
      List.of("words.csv", "sentences.csv", "revisions.csv");

  private WritingTables() {}

  /** Returns the tables in the order of {@link #FILE_NAMES}. */
  public static List<LogTable> createTables(LogOptions options) {
    return List.of(createWordTable(options), createSentenceTable(), createRevisionTable());
  }

  private static LogTable createWordTable(LogOptions options) {
    RowTable<TrackedWord> table = new RowTable<>(WritingTables::getWords, word -> word.trial);
    table
        .addNumber("word_id", word -> word.wordId)
        .addNumber("sentence_id", word -> word.sentenceId)
        .addNumber("offset", word -> word.offset)
        .addText("final_word", word -> word.text)
        .addNumber(ColumnNames.WORD_LENGTH, word -> word.length);
    if (options.frequencies() != null) {
      table.addNumber(ColumnNames.ZIPF, word -> word.zipf);
    }
    return table
        .addTime("onset_pause", word -> word.onsetPause)
        .addTime("typing_time", word -> word.typingTime)
        .addNumber("revisions", word -> word.revisionCount)
        .addText("approximate", word -> String.valueOf(Double.isNaN(word.wordId)));
  }

  private static LogTable createSentenceTable() {
    return new RowTable<>(WritingTables::listSentences, words -> words.getFirst().trial)
        .addNumber("sentence_id", words -> words.getFirst().sentenceId)
        .addNumber("offset", words -> words.getFirst().offset)
        .addNumber("words", List::size)
        .addTime("onset_pause", words -> words.getFirst().onsetPause)
        .addTime("boundary_pause", words -> words.getFirst().boundaryPause)
        .addNumber(
            "revised_words",
            words -> (double) words.stream().filter(word -> word.revisionCount > 0).count());
  }

  private static LogTable createRevisionTable() {
    return new RowTable<>(log -> log.replay().actions.getRevisions(), Revision::trial)
        .addTime("time", Revision::time)
        .addTime("pause", Revision::pause)
        .addNumber("removed", Revision::removedCount)
        .addNumber("added", Revision::addedCount)
        .addNumber("distance", Revision::distance)
        .addText(
            "scope",
            revision ->
                revision.scope() == Revision.Scope.UNKNOWN
                    ? ""
                    : revision.scope().name().toLowerCase(Locale.ROOT));
  }

  private static List<TrackedWord> getWords(ReplayedLog log) {
    return log.replay().transitions.alignment.getWords();
  }

  private static List<List<TrackedWord>> listSentences(ReplayedLog log) {
    List<TrackedWord> words =
        getWords(log).stream().filter(word -> !Double.isNaN(word.sentenceId)).toList();
    return new ArrayList<>(ListTransforms.groupBy(words, word -> word.sentenceId).values());
  }

  private static final class RowTable<T> implements LogTable {
    private final Function<ReplayedLog, List<T>> rowGetter;
    private final ToIntFunction<T> trialGetter;
    private final Map<String, BiConsumer<T, CsvOutput>> writers = new LinkedHashMap<>();

    RowTable(Function<ReplayedLog, List<T>> rowGetter, ToIntFunction<T> trialGetter) {
      this.rowGetter = rowGetter;
      this.trialGetter = trialGetter;
    }

    RowTable<T> addText(String name, Function<T, String> getter) {
      writers.put(name, (row, out) -> out.addText(getter.apply(row)));
      return this;
    }

    RowTable<T> addNumber(String name, ToDoubleFunction<T> getter) {
      writers.put(name, (row, out) -> out.addNumber(getter.applyAsDouble(row)));
      return this;
    }

    /** Rounding removes the noise of subtracting fractional times. */
    RowTable<T> addTime(String name, ToDoubleFunction<T> getter) {
      return addNumber(name, row -> Math.rint(getter.applyAsDouble(row) * 1e4) / 1e4);
    }

    @Override
    public List<String> getColumnNames() {
      return List.copyOf(writers.keySet());
    }

    @Override
    public void writeRows(ReplayedLog log, CsvOutput out) {
      for (T row : rowGetter.apply(log)) {
        out.addNumber(trialGetter.applyAsInt(row));
        writers.values().forEach(writer -> writer.accept(row, out));
        out.endRow();
      }
    }
  }
}
