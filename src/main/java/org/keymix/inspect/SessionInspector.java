package org.keymix.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.keymix.io.AtomicOutput;
import org.keymix.io.InputFileSet;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.run.Monitors;
import org.keymix.run.Workers;
import org.keymix.study.Inspection;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.study.Storage;
import org.keymix.study.data.DataReducer;
import org.keymix.study.data.LogSettings;
import org.keymix.study.data.StudyInputs;
import org.keymix.study.data.TaskDataBuilder;
import org.keymix.study.workflow.StudyRequest;
import org.keymix.study.workflow.TransitionExporter;
import org.keymix.table.Labels;
import org.keymix.writing.Corpus;
import org.keymix.writing.Session;
import org.keymix.writing.TextDetail;
import org.keymix.writing.corpus.CorpusReader;
import org.keymix.writing.replay.LogReplayer;

/** Reads logs, estimates each session's hesitations, and writes the pages. */
public final class SessionInspector {
  private static final double READING_PROGRESS_FRACTION = 0.2;
  private static final Pattern UNSAFE_CHARACTER = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_-]");

  /** At up to 4 bytes a code point, the whole name stays below the usual limit of 255 bytes. */
  private static final int MAX_NAME_CODE_POINTS = 56;

  private final Optional<ReferenceStudy> study;
  private final Settings modelSettings;
  private final Workers workers;
  private final Monitor monitor;

  private record WrittenPage(Inspection.Page page, String indexRow) {}

  private SessionInspector(Settings settings, Optional<ReferenceStudy> study, Monitor monitor) {
    this.study = study;
    this.monitor = monitor;
    workers = settings.createWorkers();
    // A fixed draw count bounds the cost of each session.
    Settings defaults =
        Settings.of()
            .with(
                Option.MIN_IKI,
                settings.find(Option.MIN_IKI).orElse(TaskDataBuilder.DEFAULT_MIN_IKI))
            .with(Option.MAX_IKI, settings.get(Option.MAX_IKI))
            .with(Option.CHAINS, settings.get(Option.CHAINS))
            .with(Option.SEED, settings.get(Option.SEED))
            .with(
                Option.DRAWS,
                settings.find(Option.DRAWS).orElse(SamplerSettings.DEFAULT.minDrawsPerChain()));
    modelSettings = study.map(reference -> reference.inheritModel(defaults)).orElse(defaults);
    DataReducer.requireOrderedLimits(
        defaults.get(Option.MIN_IKI), defaults.get(Option.MAX_IKI), InputException::new);
  }

  /** Implements {@code Keymix.inspect}. */
  public static Inspection writePages(
      Settings requestedSettings,
      Optional<Path> resultsDirectory,
      Path outputDirectory,
      Monitor monitor) {
    if (Files.exists(outputDirectory.resolve(Storage.RESULTS_FILE))) {
      throw new InputException(
          outputDirectory
              + " contains an analysis, which the pages would replace. Give --out a separate directory.");
    }
    Settings expandedSettings = StudyRequest.of(requestedSettings).settings();
    Optional<ReferenceStudy> study = resultsDirectory.map(ReferenceStudy::new);
    Settings settings =
        study.map(reference -> reference.inheritOptions(expandedSettings)).orElse(expandedSettings);
    SessionInspector inspector = new SessionInspector(settings, study, monitor);
    AtomicOutput output =
        AtomicOutput.forDirectory(outputDirectory, StudyInputs.listInputPaths(settings))
            .requireWritable();
    CorpusReader reader =
        new CorpusReader(LogSettings.createLogOptions(settings, TextDetail.PROCESS));
    try (InputFileSet sources = settings.openFiles(settings.inputs())) {
      Corpus corpus =
          TransitionExporter.readCompositions(
              reader, sources, settings, monitor.between(0, READING_PROGRESS_FRACTION));
      return inspector.writeOutput(corpus, reader.getReplays(), output);
    }
  }

  private Inspection writeOutput(Corpus corpus, List<LogReplayer> replays, AtomicOutput output) {
    List<Session> sessions = corpus.sessions();
    int[] indices =
        IntStream.range(0, sessions.size())
            .filter(i -> sessions.get(i).copyTask().isEmpty())
            .toArray();
    List<String> fileNames =
        assignFileNames(IntStream.of(indices).mapToObj(i -> sessions.get(i).name()).toList());
    String entryFile = indices.length > 1 ? SessionIndex.FILE_NAME : fileNames.getFirst();
    output.requireWritable(entryFile).requireWritable(fileNames.toArray(String[]::new));
    List<String> notes = collectNotes(corpus);
    List<WrittenPage> pages = new ArrayList<>();
    Monitor pageMonitor = monitor.between(READING_PROGRESS_FRACTION, 1);
    AtomicInteger completedCount = new AtomicInteger();
    output.writeDirectory(directory -> {
      pages.addAll(
          workers.mapIndices(
              indices.length,
              workers.getThreadCount(),
              i -> {
                monitor.check();
                WrittenPage page =
                    writePage(
                        inspectSession(sessions.get(indices[i]), replays.get(indices[i])),
                        directory,
                        fileNames.get(i));
                pageMonitor.progress(
                    "Writing the pages",
                    (double) completedCount.incrementAndGet() / indices.length);
                return page;
              }));
      if (pages.size() > 1) {
        writeFile(
            directory.resolve(entryFile),
            SessionIndex.renderHtml(pages.stream().map(WrittenPage::indexRow).toList(), notes));
      }
      monitor.check();
    });
    return new Inspection(entryFile, pages.stream().map(WrittenPage::page).toList(), notes);
  }

  private InspectedSession inspectSession(Session session, LogReplayer replay) {
    SessionEstimates estimates =
        study
            .flatMap(reference -> reference.findEstimates(session.name(), replay.transitions))
            .orElseGet(() ->
                SessionFitter.fitSession(
                    replay.transitions, modelSettings, workers, Monitors.withoutProgress(monitor)));
    return new InspectedSession(
        session,
        replay.getEditTrace(),
        replay.transitions,
        PauseMark.selectMarks(replay.transitions, estimates),
        estimates,
        modelSettings);
  }

  private WrittenPage writePage(InspectedSession inspected, Path directory, String fileName) {
    SessionPage page = new SessionPage(inspected, study);
    writeFile(directory.resolve(fileName), page.renderHtml());
    return new WrittenPage(
        new Inspection.Page(
            inspected.session().name(),
            fileName,
            page.hasOnlyConvergedValues(),
            List.copyOf(page.listWarnings())),
        SessionIndex.renderRow(inspected, fileName));
  }

  /**
   * Returns file names that are distinct on a case-insensitive file system. The prefix excludes the
   * index, hidden files and Windows device names.
   */
  static List<String> assignFileNames(List<String> sessionNames) {
    Set<String> usedKeys = new HashSet<>();
    List<String> fileNames = new ArrayList<>();
    for (String sessionName : sessionNames) {
      int[] codePoints =
          UNSAFE_CHARACTER
              .matcher(Normalizer.normalize(sessionName, Normalizer.Form.NFC))
              .replaceAll("_")
              .codePoints()
              .limit(MAX_NAME_CODE_POINTS)
              .toArray();
      String baseName = "session-" + new String(codePoints, 0, codePoints.length);
      String name = baseName;
      for (int suffix = 2; !usedKeys.add(name.toUpperCase(Locale.ROOT)); suffix++) {
        name = baseName + "-" + suffix;
      }
      fileNames.add(name + ".html");
    }
    return fileNames;
  }

  private static List<String> collectNotes(Corpus corpus) {
    List<String> notes = new ArrayList<>(corpus.notes());
    corpus.sessions().stream()
        .filter(session -> session.copyTask().isPresent())
        .forEach(session -> notes.add(session.name() + " is a copy task, so it has no page."));
    corpus.tables().forEach(table -> notes.add(table + " is a table, so it has no page."));
    corpus.skipped().forEach(error -> notes.add("Skipped: " + error));
    if (!corpus.passedOver().isEmpty()) {
      notes.add("Files ignored (not logs): " + Labels.formatList(corpus.passedOver()) + ".");
    }
    return List.copyOf(notes);
  }

  private static void writeFile(Path file, String html) {
    try {
      // Unlike Files.writeString, this replaces an unpaired surrogate instead of throwing.
      Files.write(file, html.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
