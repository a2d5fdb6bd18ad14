package org.keymix.study.workflow;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.keymix.io.FileError;
import org.keymix.io.InputFile;
import org.keymix.logs.read.LogFileReader;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.writing.corpus.CorpusReader;
import org.keymix.writing.corpus.DesignGrid;

/**
 * How the input files were classified and matched. Unlike the rest of an {@link InputPreview}, it
 * is available when the inputs are rejected, which is when a user needs to correct it.
 *
 * @param grid null if there are no logs, or the design or the participant pattern is invalid
 * @param tables the tables of intervals or keys, and those that were not recognised
 * @param hasKeyTables whether some of {@code tables} were read as logs
 */
public record InputLayout(
    @Nullable DesignGrid grid,
    TableLayout tables,
    boolean hasKeyTables,
    TableLayout design,
    List<FileError> unreadableFiles,
    List<String> ignoredFiles) {
  public static final InputLayout EMPTY =
      new InputLayout(null, TableLayout.EMPTY, false, TableLayout.EMPTY, List.of(), List.of());

  /** The files of {@code reader} must still be open. */
  static InputLayout of(CorpusReader reader, Settings settings) {
    List<String> assignedColumns =
        settings.get(Option.COLUMN).stream()
            .map(text -> text.substring(text.indexOf('=') + 1))
            .toList();
    List<InputFile> keyTables = reader.listSourcesOfFormat(LogFileReader.KEY_TABLE_FORMAT);
    return new InputLayout(
        reader.buildGrid().orElse(null),
        TableLayout.readHeaders(
            Stream.concat(keyTables.stream(), reader.getTableCandidates().stream()).toList(),
            assignedColumns),
        !keyTables.isEmpty(),
        TableLayout.readHeaders(
            settings.find(Option.DESIGN).map(settings::resolveFile).stream().toList(),
            assignedColumns),
        reader.getSkippedFiles(),
        reader.getIgnoredFiles());
  }

  public InputLayout withGrid(DesignGrid newGrid) {
    return new InputLayout(newGrid, tables, hasKeyTables, design, unreadableFiles, ignoredFiles);
  }

  InputLayout withUnreadableFiles(List<FileError> errors) {
    return new InputLayout(
        grid,
        tables,
        hasKeyTables,
        design,
        Stream.concat(unreadableFiles.stream(), errors.stream()).distinct().toList(),
        ignoredFiles);
  }
}
