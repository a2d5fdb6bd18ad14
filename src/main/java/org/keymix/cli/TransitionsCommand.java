package org.keymix.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Option.Stage;
import org.keymix.study.Settings;
import org.keymix.study.workflow.TransitionExporter;
import org.keymix.writing.Corpus;
import org.keymix.writing.Excluded;
import org.keymix.writing.Session;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix transitions}: exports the labelled intervals of raw logs. */
final class TransitionsCommand implements Command {
  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addInputParameters(spec, "LOG", "1..*", "Logs, or directories or zips of them.");
    CommandSpecs.addOutputOption(spec, "FILE.csv", true, "The output file for the transitions.");
    CommandSpecs.addOption(
        spec, "--texts-out", "DIR", Path.class, "The output directory for each log's final text.");
    CommandSpecs.addOption(
        spec,
        "--tables-out",
        "DIR",
        Path.class,
        "The output directory for words.csv, sentences.csv and revisions.csv.");
    CommandSpecs.addOption(
        spec,
        "--mask-text",
        "",
        boolean.class,
        "Write x for every letter, 0 for every digit and numbers for names, so that the file can be shared.");
    CommandSpecs.addOption(
        spec,
        "--keep",
        "a,b",
        String[].class,
        "Columns of the design or the trials that a masked file keeps, besides those of --by.");
    CommandSpecs.addStageOptions(spec, Stage.READING);
    CommandSpecs.addSettingOptions(spec, Option.BY, Option.THREADS);
    CommandSpecs.setExamples(
        spec,
        "keymix transitions logs --design design.csv --out transitions.csv --texts-out texts",
        "keymix transitions logs.zip --mask-text --out to-share.csv",
        "keymix transitions keys.csv --column time=rt --column key=response --out transitions.csv");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    Optional<Path> textsDirectory = invocation.findOptionValue("--texts-out", Path.class);
    Optional<Path> tablesDirectory = invocation.findOptionValue("--tables-out", Path.class);
    Corpus corpus =
        TransitionExporter.exportTransitions(
            buildSettingsWithKeptColumns(invocation),
            invocation.getOutputPath(),
            textsDirectory,
            tablesDirectory,
            invocation.hasOption("--mask-text"),
            /* retainsRows= */ false,
            invocation.getMonitor());
    List<Session> sessions = corpus.sessions();
    for (Session session : sessions) {
      invocation.printLine(formatSessionSummary(session, textsDirectory.isPresent()));
    }
    long participantCount = sessions.stream().map(Session::participant).distinct().count();
    invocation.printLine(
        String.format(
            Locale.ROOT,
            "Transitions: %,d. Logs: %,d. Participants: %,d.",
            sessions.stream().mapToLong(Session::transitions).sum(),
            sessions.size(),
            participantCount));
    Excluded excluded = corpus.excluded();
    if (excluded.total() > 0) {
      invocation.printLine(
          String.format(
              Locale.ROOT,
              "Intervals excluded: %,d with time in another window, %,d at repeats of a held key, %,d at gaps in a log.",
              excluded.focusLeft(),
              excluded.heldKey(),
              excluded.brokenLog()));
    }
    if (!corpus.passedOver().isEmpty()) {
      invocation.printLine("Files ignored (not logs): " + corpus.passedOver().size() + ".");
      corpus.passedOver().forEach(name -> invocation.printLine("  " + name));
    }
    corpus
        .tables()
        .forEach(table -> invocation.printLine("Not a log but a table of intervals: " + table));
    corpus.skipped().forEach(error -> invocation.printLine("Skipped: " + error));
    corpus.notes().forEach(note -> invocation.printLine("Note: " + note));
    invocation.printLine(
        "Written: "
            + invocation.getOutputPath()
            + tablesDirectory.map(directory -> " and " + directory).orElse("")
            + textsDirectory.map(directory -> " and " + directory).orElse(""));
    return Main.EXIT_SUCCESS;
  }

  /** A masked file keeps the columns of --by, so --keep extends that list. */
  private static Settings buildSettingsWithKeptColumns(Invocation invocation) {
    Settings settings = invocation.buildSettings();
    Optional<String[]> keptColumns = invocation.findOptionValue("--keep", String[].class);
    if (keptColumns.isEmpty()) {
      return settings;
    }
    if (!invocation.hasOption("--mask-text")) {
      throw new InputException(
          "--keep applies to a masked file. Add --mask-text, or remove --keep.");
    }
    return settings.with(
        Option.BY,
        Stream.concat(
                settings.get(Option.BY).stream(),
                Settings.of().set("by", keptColumns.get()).get(Option.BY).stream())
            .distinct()
            .toList());
  }

  private static String formatSessionSummary(Session session, boolean includesText) {
    String prefix =
        session.name()
            + " ("
            + session.format()
            + "): participant "
            + session.participant()
            + ", from "
            + session.identifiedBy();
    if (session.copyTask().isPresent()) {
      return prefix + "; a copy task has no transitions";
    }
    String approximationNote =
        includesText && !session.faithful()
            ? "; the text is approximate, as " + session.doubt()
            : "";
    return prefix + "; " + session.transitions() + " transitions" + approximationNote;
  }
}
