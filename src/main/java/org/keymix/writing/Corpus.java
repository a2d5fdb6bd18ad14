package org.keymix.writing;

import java.util.List;
import java.util.stream.Stream;
import org.keymix.io.InputFile;
import org.keymix.table.Table;

/**
 * The logs among a study's files, replayed and joined to the design.
 *
 * @param transitions every transition, untrimmed, in session order
 * @param sessions in natural order of their names; empty if no file is a log
 * @param design one row per session: participant, session, then the design's columns
 * @param tables the files that are interval tables; all files if none is a log
 * @param skipped the name, line and cause for each unreadable file that was skipped
 * @param passedOver the files ignored because they are not logs, and those that the caller ignored
 * @param notes messages for the user, such as duplicate logs and design rows without a log
 */
public record Corpus(
    Table transitions,
    List<Session> sessions,
    Table design,
    List<InputFile> tables,
    List<String> skipped,
    List<String> passedOver,
    List<String> notes) {

  /** Returns a copy of this corpus with {@code files} prepended to {@link #passedOver}. */
  public Corpus alsoPassingOver(List<String> files) {
    List<String> ignoredFiles = Stream.concat(files.stream(), passedOver.stream()).toList();
    return new Corpus(transitions, sessions, design, tables, skipped, ignoredFiles, notes);
  }

  /** The intervals of all sessions that did not become transitions. */
  public Excluded excluded() {
    return sessions.stream().map(Session::excluded).reduce(Excluded.NONE, Excluded::plus);
  }
}
