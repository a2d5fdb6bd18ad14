package org.keymix.study.data;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.table.read.RequiredColumns;
import org.keymix.util.LimitFormat;
import org.keymix.writing.Abbreviations;
import org.keymix.writing.IntervalEnd;
import org.keymix.writing.LogOptions;
import org.keymix.writing.TextDetail;
import org.keymix.writing.WordFrequencies;
import org.keymix.writing.corpus.TransitionColumns;

/** Derives the log-reading options from a study's settings. */
public final class LogSettings {
  private static final long MAX_TEXT_BYTES = 64L << 20;

  private LogSettings() {}

  public static LogOptions createLogOptions(Settings settings, TextDetail detail) {
    if (detail == TextDetail.MASKED && settings.isSet(Option.FREQUENCIES)) {
      throw new InputException(
          "A word's frequency and length identify it, so a masked file cannot have zipf. Remove --frequencies or --mask-text.");
    }
    RequiredColumns requiredColumns = ColumnRequirements.getRequiredLogColumns(settings);
    return new LogOptions(
        settings.find(Option.DESIGN).map(settings::resolveFile).orElse(null),
        requiredColumns,
        settings.find(Option.PARTICIPANT_PATTERN).orElse(""),
        settings.find(Option.WINDOW).orElse(""),
        settings.get(Option.INTERVAL_END).equals("character")
            ? IntervalEnd.CHARACTER
            : IntervalEnd.MODIFIER,
        settings
            .find(Option.ABBREVIATIONS)
            .map(file -> Abbreviations.parseList(settings.resolveFile(file).readText()))
            .orElseGet(() -> Abbreviations.of(Abbreviations.LANGUAGES)),
        detail,
        settings.get(Option.SKIP_UNREADABLE),
        detail != TextDetail.WORDS || TransitionColumns.requiresTracking(requiredColumns),
        settings
            .find(Option.FREQUENCIES)
            .map(settings::resolveFile)
            .map(WordFrequencies::readFile)
            .orElse(null));
  }

  /** Reads a study file, up to {@code MAX_TEXT_BYTES}. */
  public static String readTextFile(Path file) {
    InputFile source = InputFile.of(file);
    try (Reader in = source.openText()) {
      if (Files.size(file) > MAX_TEXT_BYTES) {
        throw source.createError(
            "the file is larger than the limit of "
                + LimitFormat.formatBytes(MAX_TEXT_BYTES)
                + ". Check the path.");
      }
      return in.readAllAsString();
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }
}
