package org.keymix.logs.read;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.keymix.logs.KeystrokeLog;

/**
 * A log format that is a table.
 *
 * @param requiredColumns the column names that identify the format, ignoring case and punctuation
 * @param reader passes each session to the consumer as soon as its last row is read
 */
record TabularLogFormat(
    List<String> requiredColumns, BiConsumer<LogRowCursor, Consumer<KeystrokeLog>> reader) {}
