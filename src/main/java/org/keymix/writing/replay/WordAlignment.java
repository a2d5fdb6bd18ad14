package org.keymix.writing.replay;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.keymix.writing.CharacterClasses;
import org.keymix.writing.LogOptions;
import org.keymix.writing.TextDetail;
import org.keymix.writing.WordFrequencies;
import org.keymix.writing.replay.CharacterTracker.TrackedCharacter;
import org.keymix.writing.replay.CharacterTracker.TransitionEnds;
import org.keymix.writing.replay.TextSegmenter.WordSpan;

/** The words of one session, and the word and final-text offset of each of its transitions. */
public final class WordAlignment {
  static final WordAlignment EMPTY = new WordAlignment(0);

  /** The counts behind the notes on missing values. */
  public record WordCoverage(
      long wordCount, long listedWordCount, long unassignedTransitionCount) {}

  private final List<TrackedWord> words = new ArrayList<>();
  private final @Nullable TrackedWord[] wordByRow;
  private final int[] finalOffsets;
  private final byte[] afterComma;

  private WordAlignment(int rowCount) {
    wordByRow = new TrackedWord[rowCount];
    finalOffsets = new int[rowCount];
    afterComma = new byte[rowCount];
  }

  /** Returns the words in text order or, if the text is approximate, in typing order. */
  public List<TrackedWord> getWords() {
    return words;
  }

  /** Returns the word that the transition begins, is in or ends; null if deleted or unknown. */
  public @Nullable TrackedWord getWord(int row) {
    return wordByRow[row];
  }

  /**
   * Returns the UTF-16 offset of the transition in the replayed text, even if that is approximate;
   * -1 if the characters on both sides were deleted.
   */
  public int getFinalOffset(int row) {
    return finalOffsets[row];
  }

  /** Returns 1 if the transition follows a comma and any spaces, else 0; -1 if unknown. */
  public int getAfterComma(int row) {
    return afterComma[row];
  }

  WordCoverage computeCoverage() {
    int unassignedCount = 0;
    for (TrackedWord word : wordByRow) {
      unassignedCount += word == null ? 1 : 0;
    }
    long listedCount = words.stream().filter(word -> !Double.isNaN(word.zipf)).count();
    return new WordCoverage(words.size(), listedCount, unassignedCount);
  }

  /**
   * Aligns the tracked characters with the words.
   *
   * @param finalText null if the text is approximate
   */
  static WordAlignment alignWords(
      CharacterTracker tracker,
      TransitionBuffer transitions,
      @Nullable String finalText,
      LogOptions options) {
    WordAlignment alignment = new WordAlignment(transitions.size);
    WordFactory factory = new WordFactory(options);
    if (finalText == null) {
      assignFinishedWords(tracker, factory);
    } else {
      alignment.assignFinalWords(tracker, finalText, factory, options);
    }
    List<TrackedCharacter> chain = new ArrayList<>();
    Set<Map.Entry<TrackedWord, Integer>> wordRevisions = new HashSet<>();
    for (TrackedCharacter character : tracker.characters) {
      TrackedWord word = resolveWord(character, chain);
      if (word == null) {
        continue;
      }
      if (!word.hasCharacters) {
        word.hasCharacters = true;
        word.trial = character.trial;
        setOnset(word, character, tracker, transitions);
        if (finalText == null) {
          alignment.words.add(word);
        }
      }
      countRevision(word, character.insertingRevision, wordRevisions);
      countRevision(word, character.deletingRevision, wordRevisions);
    }
    for (int row = 0; row < transitions.size; row++) {
      alignment.assignTransition(row, tracker.transitions.get(row), transitions.iki[row]);
    }
    return alignment;
  }

  private void assignFinalWords(
      CharacterTracker tracker, String text, WordFactory factory, LogOptions options) {
    List<WordSpan> spans = TextSegmenter.findWords(text);
    int[] sentenceIds =
        TextSegmenter.numberSentences(text, spans, new LocationClassifier(options.abbreviations()));
    TrackedWord[] wordByOffset = new TrackedWord[text.length()];
    for (WordSpan span : spans) {
      TrackedWord word = factory.createWord(text.substring(span.start(), span.end()));
      word.offset = span.start();
      word.sentenceId = sentenceIds[words.size()];
      words.add(word);
      word.wordId = words.size();
      Arrays.fill(wordByOffset, span.start(), span.end(), word);
    }
    for (TrackedCharacter character : tracker.characters) {
      if (character.finalOffset >= 0) {
        character.word = wordByOffset[character.finalOffset];
        character.isResolved = true;
      }
    }
  }

  private static void assignFinishedWords(CharacterTracker tracker, WordFactory factory) {
    // In reverse, so that a word typed over another is resolved first.
    for (TrackedCharacter character : tracker.characters.reversed()) {
      if (character.initial == character) {
        character.word = character.link == null ? null : character.link.word;
        if (character.word == null && character.finishedWord != null) {
          character.word = factory.createWord(character.finishedWord);
        }
        character.isResolved = true;
      }
    }
  }

  /** Follows the links to a resolved character, with path compression through {@code chain}. */
  private static @Nullable TrackedWord resolveWord(
      TrackedCharacter character, List<TrackedCharacter> chain) {
    TrackedCharacter last = character;
    while (!last.isResolved && last.link != null) {
      chain.add(last);
      last = last.link;
    }
    while (!chain.isEmpty()) {
      TrackedCharacter linked = chain.removeLast();
      linked.word = last.word;
      linked.isResolved = true;
    }
    return last.word;
  }

  private static void countRevision(
      TrackedWord word, int revision, Set<Map.Entry<TrackedWord, Integer>> counted) {
    if (revision != RevisionDetector.NO_REVISION && counted.add(Map.entry(word, revision))) {
      word.revisionCount++;
    }
  }

  private static void setOnset(
      TrackedWord word,
      TrackedCharacter first,
      CharacterTracker tracker,
      TransitionBuffer transitions) {
    int onsetRow = first.incomingRow;
    if (onsetRow < 0 || first.initial != first) {
      return;
    }
    word.onsetPause = transitions.iki[onsetRow];
    int row = onsetRow;
    while (row >= 0 && !tracker.transitions.get(row).from.isWordPart) {
      row = tracker.transitions.get(row).from.incomingRow;
    }
    if (row >= 0) {
      word.boundaryPause = transitions.time[onsetRow] - transitions.time[row] + word.onsetPause;
    }
  }

  private void assignTransition(int row, TransitionEnds ends, double iki) {
    TrackedCharacter from = ends.from;
    TrackedCharacter to = ends.to;
    TrackedWord word = to != null && (to.isWordPart || to.word != null) ? to.word : from.word;
    wordByRow[row] = word;
    afterComma[row] = ends.afterComma;
    if (to != null && to.finalOffset >= 0) {
      finalOffsets[row] = to.finalOffset;
    } else {
      finalOffsets[row] = from.finalOffset < 0 ? -1 : from.finalOffset + 1;
    }
    if (word != null && to != null && to.word == word && from.word == word) {
      word.typingTime = (Double.isNaN(word.typingTime) ? 0 : word.typingTime) + iki;
    }
  }

  /** Masks, measures and looks up each distinct spelling once. */
  private static final class WordFactory {
    private final Map<String, TrackedWord> prototypes = new HashMap<>();
    private final boolean masksText;
    private final @Nullable WordFrequencies frequencies;

    WordFactory(LogOptions options) {
      masksText = options.detail() == TextDetail.MASKED;
      frequencies = options.frequencies();
    }

    TrackedWord createWord(String spelling) {
      TrackedWord prototype = prototypes.computeIfAbsent(spelling, this::createPrototype);
      return new TrackedWord(prototype.text, prototype.length, prototype.zipf);
    }

    private TrackedWord createPrototype(String spelling) {
      String composed = Normalizer.normalize(spelling, Normalizer.Form.NFC);
      return new TrackedWord(
          masksText ? CharacterClasses.maskText(spelling) : spelling,
          composed.codePointCount(0, composed.length()),
          frequencies == null ? Double.NaN : frequencies.getZipf(spelling));
    }
  }
}
