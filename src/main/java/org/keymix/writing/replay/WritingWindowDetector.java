package org.keymix.writing.replay;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.keymix.io.InputFile;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.FocusChange;
import org.keymix.logs.LogEvent.KeyPress;

/** Distinguishes the writing window from other windows, whose keys may be passwords. */
final class WritingWindowDetector {
  /**
   * Sentinel for the window before the first focus event. No normalised title contains an asterisk.
   */
  private static final String INITIAL_WINDOW_TITLE = "*";

  private static final String MAIN_DOCUMENT_TITLE = "wordlog maindoc";
  private static final Pattern TITLE_SUFFIX_PATTERN =
      Pattern.compile("(\\.\\w{3,4})?(\\s+[-\\[].*word)?");
  private static final Pattern UNSAVED_TITLE_PATTERN =
      Pattern.compile(
          "(do[ck]umento?|untitled|unbenannt|naamloos|sans titre|sans nom|sin título) ?\\d*( \\[.*])? - .*(word|wordpad|notepad|writer|editor|kladblok|bloc-notes|bloc de notas)");
  // A second window is a rival with a tenth of the first one's characters, within these bounds.
  private static final int MIN_RIVAL_KEY_COUNT = 15;
  private static final int MAX_RIVAL_KEY_COUNT = 200;

  private @Nullable String ambiguity;
  private final Predicate<String> titleMatcher;
  private final boolean possibleTitleChange;

  /** The time from one focus event to the next. */
  private static final class FocusPeriod {
    String title;
    int firstLength = LogEvent.UNKNOWN;
    int lastLength = LogEvent.UNKNOWN;
    int keyCount;
    boolean hasCaret;

    FocusPeriod(String title) {
      this.title = title;
    }
  }

  /**
   * Selects the window whose title contains {@code titleWords} or, if that is empty, the logger's
   * {@code mainDocument}, or else the document with most keys.
   */
  WritingWindowDetector(List<LogEvent> events, String titleWords, String mainDocument) {
    List<FocusPeriod> periods = splitFocusPeriods(events);
    String normalisedWords = normaliseTitle(titleWords);
    if (periods.size() > 1 && !normalisedWords.isEmpty()) {
      // Match at word boundaries, or "Word" would match "Enter password".
      titleMatcher =
          Pattern.compile("(?<!\\p{L})" + Pattern.quote(normalisedWords) + "(?!\\p{L})")
              .asPredicate();
      possibleTitleChange = false;
    } else {
      Map<String, String> finalTitles = findRenamedDocuments(periods);
      UnaryOperator<String> toDocument = title -> finalTitles.getOrDefault(title, title);
      periods.removeIf(period -> period.keyCount == 0);
      Map<String, Integer> keyCounts = new LinkedHashMap<>();
      Set<String> mainDocuments = new HashSet<>();
      Set<String> documentsWithCaret = new HashSet<>();
      String mainName = normaliseTitle(InputFile.of(mainDocument, "").getBaseName());
      for (FocusPeriod period : periods) {
        String document = toDocument.apply(period.title);
        if (period.title.equals(MAIN_DOCUMENT_TITLE) || isTitleOf(period.title, mainName)) {
          mainDocuments.add(document);
        }
        if (period.hasCaret) {
          documentsWithCaret.add(document);
        }
        period.title = document;
        keyCounts.merge(document, period.keyCount, Integer::sum);
      }
      // Inputlog records caret positions only in the document that it was started for.
      Set<String> candidates =
          !mainDocuments.isEmpty()
              ? mainDocuments
              : !documentsWithCaret.isEmpty() ? documentsWithCaret : keyCounts.keySet();
      List<Map.Entry<String, Integer>> ranking =
          keyCounts.entrySet().stream()
              .filter(entry -> candidates.contains(entry.getKey()))
              .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
              .toList();
      String writingDocument =
          ranking.isEmpty() ? INITIAL_WINDOW_TITLE : ranking.getFirst().getKey();
      titleMatcher =
          title ->
              toDocument.apply(title).equals(writingDocument)
                  || mainDocuments.contains(toDocument.apply(title));
      possibleTitleChange =
          mainDocuments.isEmpty() && detectPossibleTitleChange(periods, writingDocument);
      if (mainDocuments.isEmpty() && ranking.size() > 1) {
        int largestCount = ranking.getFirst().getValue();
        int secondCount = ranking.get(1).getValue();
        if (secondCount
            >= Math.clamp(largestCount / 10, MIN_RIVAL_KEY_COUNT, MAX_RIVAL_KEY_COUNT)) {
          ambiguity =
              "two windows received "
                  + largestCount
                  + " and "
                  + secondCount
                  + " characters, and the log names no main document. Which is the writing window? Give words of its title with --window, such as --window Word.";
        }
      }
    }
  }

  /** Returns the question for the user if two windows could each be the writing window. */
  Optional<String> describeAmbiguity() {
    return Optional.ofNullable(ambiguity);
  }

  private static boolean isTitleOf(String title, String documentName) {
    return !documentName.isEmpty()
        && title.startsWith(documentName)
        && TITLE_SUFFIX_PATTERN.matcher(title.substring(documentName.length())).matches();
  }

  /**
   * Maps titles to the last title of their document. A document was renamed if its title never
   * recurs, and the next new title of the same program replaces a default name or continues the
   * text.
   */
  private static Map<String, String> findRenamedDocuments(List<FocusPeriod> periods) {
    Map<String, Integer> lastIndexByTitle = new HashMap<>();
    Map<String, Integer> firstLengthByTitle = new HashMap<>();
    for (int i = 0; i < periods.size(); i++) {
      FocusPeriod period = periods.get(i);
      lastIndexByTitle.put(period.title, i);
      if (period.keyCount > 0) {
        firstLengthByTitle.putIfAbsent(period.title, period.firstLength);
      }
    }
    Map<String, String> previousTitleByProgram = new HashMap<>();
    Set<String> seenTitles = new HashSet<>();
    Map<String, Integer> lastLengthByTitle = new HashMap<>();
    SequencedMap<String, String> nextTitles = new LinkedHashMap<>();
    for (int i = 0; i < periods.size(); i++) {
      FocusPeriod period = periods.get(i);
      String oldTitle = previousTitleByProgram.put(getProgramName(period.title), period.title);
      if (seenTitles.add(period.title)
          && oldTitle != null
          && lastIndexByTitle.getOrDefault(oldTitle, i) < i) {
        int firstLength = firstLengthByTitle.getOrDefault(period.title, LogEvent.UNKNOWN);
        boolean isRenamed =
            (firstLength >= 0 && lastLengthByTitle.containsKey(oldTitle))
                ? firstLength > 0
                    && Math.abs(firstLength - lastLengthByTitle.getOrDefault(oldTitle, 0)) <= 1
                : UNSAVED_TITLE_PATTERN.matcher(oldTitle).matches();
        if (isRenamed) {
          nextTitles.put(oldTitle, period.title);
        }
      }
      if (period.hasCaret) {
        lastLengthByTitle.put(period.title, period.lastLength);
      }
    }
    Map<String, String> finalTitles = new HashMap<>();
    nextTitles
        .reversed()
        .forEach((oldTitle, newTitle) ->
            finalTitles.put(oldTitle, finalTitles.getOrDefault(newTitle, newTitle)));
    return finalTitles;
  }

  boolean startsInWritingWindow() {
    return titleMatcher.test(INITIAL_WINDOW_TITLE);
  }

  boolean isWritingWindow(FocusChange focus) {
    return titleMatcher.test(normaliseTitle(focus.title()));
  }

  /**
   * Whether the text may have begun or ended under another title, since saving changes the title.
   */
  boolean mayHaveChangedTitle() {
    return possibleTitleChange;
  }

  private static List<FocusPeriod> splitFocusPeriods(List<LogEvent> events) {
    FocusPeriod period = new FocusPeriod(INITIAL_WINDOW_TITLE);
    List<FocusPeriod> periods = new ArrayList<>(List.of(period));
    for (LogEvent event : events) {
      switch (event) {
        case FocusChange focus -> {
          period = new FocusPeriod(normaliseTitle(focus.title()));
          periods.add(period);
        }
        case KeyPress press when press.insertsCharacter() -> {
          period.firstLength = period.keyCount == 0 ? press.textLength() : period.firstLength;
          period.lastLength = press.textLength() + 1;
          period.keyCount++;
          period.hasCaret |= press.position() >= 0;
        }
        case KeyPress _, LogEvent.UntimedEvent _ -> {}
      }
    }
    return periods;
  }

  /** A window visited between two periods in the writing window is a different document. */
  private static boolean detectPossibleTitleChange(
      List<FocusPeriod> periods, String mostTypedTitle) {
    List<String> titles = periods.stream().map(period -> period.title).toList();
    int first = titles.indexOf(mostTypedTitle);
    int last = titles.lastIndexOf(mostTypedTitle);
    for (int i = 0; i < periods.size(); i++) {
      String title = titles.get(i);
      boolean maybeSameDocument =
          periods.get(i).hasCaret
              || title.equals(INITIAL_WINDOW_TITLE)
              || mostTypedTitle.equals(INITIAL_WINDOW_TITLE)
              || getProgramName(title).equals(getProgramName(mostTypedTitle));
      if (maybeSameDocument && (i < first || i > last)) {
        return true;
      }
    }
    return false;
  }

  /** Titles end in the program's name, as "Essay - Notepad" does. */
  private static String getProgramName(String title) {
    return title.substring(Math.max(0, title.lastIndexOf(" - ")));
  }

  /** Editors mark unsaved changes in the title, and browsers put invisible characters into it. */
  private static String normaliseTitle(String title) {
    StringBuilder normalised = new StringBuilder();
    for (int i = 0; i < title.length(); i++) {
      char c = title.charAt(i);
      if (c != '*' && c != '•' && c != '●' && Character.getType(c) != Character.FORMAT) {
        normalised.append(c);
      }
    }
    return normalised.toString().strip().toLowerCase(Locale.ROOT);
  }
}
