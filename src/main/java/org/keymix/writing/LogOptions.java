package org.keymix.writing;

import org.jspecify.annotations.Nullable;
import org.keymix.io.InputFile;
import org.keymix.table.read.RequiredColumns;

/**
 * Options for reading logs.
 *
 * @param design the table with a row for each participant or log file, or null
 * @param requiredColumns the user's {@code --column} options, and the design columns that will be
 *     used
 * @param participantPattern a regular expression for the participant in a file name, or empty
 * @param window words from the writing window's title, or empty for the window with most keys
 * @param skipUnreadable whether to continue without the unreadable files
 * @param tracksCharacters whether to follow each character to the final text, for the word columns
 * @param frequencies the word list for the zipf column, or null
 */
public record LogOptions(
    @Nullable InputFile design,
    RequiredColumns requiredColumns,
    String participantPattern,
    String window,
    IntervalEnd intervalEnd,
    Abbreviations abbreviations,
    TextDetail detail,
    boolean skipUnreadable,
    boolean tracksCharacters,
    @Nullable WordFrequencies frequencies) {}
