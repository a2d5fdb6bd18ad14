package org.keymix.writing.replay;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.keymix.writing.Abbreviations;
import org.keymix.writing.ActionSequence.ActionKind;
import org.keymix.writing.CharacterClasses;
import org.keymix.writing.TextDetail;
import org.keymix.writing.TransitionLocation;

/** Column arrays of one session's transitions, classified during its replay. */
public final class TransitionBuffer {
  private static final int CONTEXT_LENGTH = 24;
  // Filled lazily by any thread. The data race is benign, because String is immutable.
  private static final String[] ASCII_BIGRAMS = new String[128 * 128];

  public int size;
  public double[] iki;
  public double[] time;
  public TransitionLocation[] location;
  public boolean[] edit;
  public int[] trial;
  public short[] positionInWord;
  public short[] positionInSentence;
  public String[] bigram;
  public String[] word;
  public String[] context;

  /** The time of the session's last action. */
  public double duration;

  /** Has rows only if characters are tracked. */
  public WordAlignment alignment = WordAlignment.EMPTY;

  private final LocationClassifier classifier;
  private final TextDetail detail;
  // Interned words, each with a flag for whether the writer ever finished it.
  private final Map<String, WordEntry> words = new HashMap<>();
  private final List<EditedPrefix> editedPrefixes = new ArrayList<>();
  private int firstUnassignedRow;
  private int precedingWordCount;
  private boolean wordCountStale = true;

  private static final class WordEntry {
    final String outputText;
    boolean finished;

    WordEntry(String outputText) {
      this.outputText = outputText;
    }
  }

  /** The letters before an edit, which may later occur as a complete word. */
  private record EditedPrefix(int row, WordEntry entry) {}

  TransitionBuffer(int capacity, Abbreviations abbreviations, TextDetail detail) {
    this(capacity, new LocationClassifier(abbreviations), detail);
  }

  private TransitionBuffer(int capacity, LocationClassifier classifier, TextDetail detail) {
    this.classifier = classifier;
    this.detail = detail;
    iki = new double[capacity];
    time = new double[capacity];
    location = new TransitionLocation[capacity];
    edit = new boolean[capacity];
    trial = new int[capacity];
    positionInWord = new short[capacity];
    positionInSentence = new short[capacity];
    bigram = new String[capacity];
    word = new String[capacity];
    context = new String[detail == TextDetail.WORDS ? 0 : capacity];
  }

  /** Returns a buffer in which only {@link #size} and {@link #iki} are set. */
  TransitionBuffer selectIntervals() {
    TransitionBuffer intervals = new TransitionBuffer(0, classifier, detail);
    intervals.size = size;
    intervals.iki = iki;
    return intervals;
  }

  /** Adds the transition from the character just typed to an action that is not yet applied. */
  void addTransition(
      TextBuffer text,
      String typed,
      ActionKind action,
      String next,
      double startTime,
      double endTime,
      int trialIndex) {
    int row = size++;
    // Rounding removes the noise of subtracting fractional times.
    iki[row] = Math.rint((endTime - startTime) * 1e4) / 1e4;
    time[row] = Math.rint(startTime * 1e4) / 1e4;
    trial[row] = trialIndex;
    edit[row] = action != ActionKind.TYPE && action != ActionKind.COMMAND;
    int nextCodePoint =
        action == ActionKind.TYPE
            ? next.codePointAt(0)
            : edit[row] ? LocationClassifier.EDIT : LocationClassifier.COMMAND;
    location[row] = classifier.classifyLocation(text, nextCodePoint);
    int letterCount = LocationClassifier.countLettersBefore(text);
    positionInWord[row] = (short) letterCount;
    if (wordCountStale) {
      precedingWordCount = classifier.countWordsBefore(text);
      wordCountStale = false;
    }
    positionInSentence[row] =
        (short) (precedingWordCount < 0 ? -1 : Math.min(precedingWordCount + 1, 32_000));
    bigram[row] = action == ActionKind.TYPE ? formatBigram(typed, next) : "";
    if (edit[row] && location[row] == TransitionLocation.WITHIN_WORD && letterCount > 0) {
      editedPrefixes.add(
          new EditedPrefix(row, internWord(LocationClassifier.getWordAtCaret(text, false))));
    }
    if (detail != TextDetail.WORDS) {
      String name = action.name().toLowerCase(Locale.ROOT);
      context[row] =
          formatForOutput(text.getTextBefore(CONTEXT_LENGTH))
              + "^"
              + (action == ActionKind.TYPE ? formatForOutput(next) : "[" + name + "]");
    }
  }

  /**
   * Inserts {@code character}, which ends the current word unless it is a letter or a word joiner.
   */
  void typeCharacter(TextBuffer text, String character) {
    int c = character.codePointAt(0);
    if (!CharacterClasses.isLetter(c) && !CharacterClasses.isWordJoiner(c)) {
      WordEntry finishedWord = internWord(LocationClassifier.getWordAtCaret(text, false));
      finishedWord.finished = true;
      assignWord(finishedWord);
    }
    text.insertText(character);
    if (!wordCountStale) {
      precedingWordCount = classifier.updateWordCount(text, precedingWordCount);
    }
  }

  /** Ends the run of typing. Must be called before any other change to the text or the caret. */
  void endTypingRun(TextBuffer text) {
    if (firstUnassignedRow < size) {
      assignWord(internWord(LocationClassifier.getWordAtCaret(text, true)));
    }
    wordCountStale = true;
  }

  /** Reclassifies edits after a complete word as after-word, once all finished words are known. */
  void resolveEditLocations() {
    for (EditedPrefix prefix : editedPrefixes) {
      if (prefix.entry.finished) {
        location[prefix.row] = TransitionLocation.AFTER_WORD;
      }
    }
    editedPrefixes.clear();
    words.clear();
  }

  private void assignWord(WordEntry entry) {
    Arrays.fill(word, firstUnassignedRow, size, entry.outputText);
    firstUnassignedRow = size;
  }

  private WordEntry internWord(String letters) {
    WordEntry cached = words.get(letters);
    if (cached == null) {
      cached =
          new WordEntry(detail == TextDetail.MASKED ? CharacterClasses.maskText(letters) : letters);
      words.put(letters, cached);
    }
    return cached;
  }

  private String formatBigram(String first, String second) {
    boolean ascii =
        first.length() + second.length() == 2 && (first.charAt(0) | second.charAt(0)) < 128;
    if (!ascii || detail == TextDetail.MASKED) {
      return formatForOutput((first + second).toLowerCase(Locale.ROOT));
    }
    int key = first.charAt(0) << 7 | second.charAt(0);
    String cached = ASCII_BIGRAMS[key];
    if (cached == null) {
      cached = formatForOutput((first + second).toLowerCase(Locale.ROOT));
      ASCII_BIGRAMS[key] = cached;
    }
    return cached;
  }

  private String formatForOutput(String text) {
    char[] visible = text.toCharArray();
    for (int i = 0; i < visible.length; i++) {
      visible[i] = CharacterClasses.toVisibleCharacter(visible[i]);
    }
    int startIndex = visible.length > 0 && Character.isLowSurrogate(visible[0]) ? 1 : 0;
    String unmasked = new String(visible, startIndex, visible.length - startIndex);
    return detail == TextDetail.MASKED ? CharacterClasses.maskText(unmasked) : unmasked;
  }
}
