package org.keymix.writing.corpus;

import java.util.List;
import org.keymix.table.CsvOutput;
import org.keymix.writing.replay.ReplayedLog;

/**
 * A table whose rows derive from one log alone, so that {@link LogTableExporter} can stream it. The
 * exporter adds the participant, the session, and the trial and design columns.
 */
public interface LogTable {
  List<String> getColumnNames();

  /** Writes each row of {@code log} as its trial index, followed by {@link #getColumnNames}. */
  void writeRows(ReplayedLog log, CsvOutput out);
}
