package org.keymix.writing.synthetic;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.ListSampler;
import org.apache.commons.rng.sampling.distribution.NormalizedGaussianSampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.keymix.logs.LogEvent;
import org.keymix.util.ClasspathResources;
import org.keymix.writing.synthetic.SimulatedLogs.IntervalMixture;
import org.keymix.writing.synthetic.SimulatedLogs.SimulatedCondition;

/**
 * Simulates the writing of one text in Word, with typing errors, revisions and dictionary look-ups.
 */
final class SimulatedTypist {
  private static final double FLUENT_SIGMA = 0.28;
  private static final double HESITATION_SIGMA = 0.7;
  private static final IntervalMixture CORRECTION_MIXTURE = new IntervalMixture(350, 1.0, 0.3);
  private static final String DOCUMENT_TITLE = "Essay.docx - Word";
  private static final String ADJACENT_KEYS = "qwertyuioplkjhgfdsazxcvbnmn";

  private final SimulatedCondition condition;
  private final UniformRandomProvider random;
  private final NormalizedGaussianSampler normal;
  private final double logIntervalEffect;
  private final double hesitationLogOddsEffect;
  private final double typoProbability;
  private final IdfxWriter log;
  private final StringBuilder text = new StringBuilder();
  private int caret;
  private long time = 2000;

  /**
   * Participant effects are drawn from {@code effectRandom}, so they are the same in every
   * condition.
   */
  SimulatedTypist(
      String participant,
      SimulatedCondition condition,
      UniformRandomProvider effectRandom,
      UniformRandomProvider random) {
    this.condition = condition;
    this.random = random;
    normal = ZigguratSampler.NormalizedGaussian.of(random);
    NormalizedGaussianSampler effectSampler = ZigguratSampler.NormalizedGaussian.of(effectRandom);
    logIntervalEffect = 0.15 * effectSampler.sample();
    hesitationLogOddsEffect = 0.4 * effectSampler.sample();
    typoProbability = 0.02 * StrictMath.exp(0.3 * effectSampler.sample());
    String language = condition.language().toUpperCase(Locale.ROOT);
    log = new IdfxWriter(Map.of("Participant", participant, "Text Language", language), "");
  }

  /** Returns the log of a text of {@code sentenceCount} sentences. */
  String generateLog(int sentenceCount) {
    List<String> sentencePool =
        new ArrayList<>(
            ClasspathResources.readText(
                    SimulatedTypist.class, "sentences/" + condition.language() + ".txt")
                .lines()
                .toList());
    ListSampler.shuffle(random, sentencePool);
    log.addFocusEvent(0, DOCUMENT_TITLE);
    for (int i = 0; i < sentenceCount; i++) {
      if (i > 0) {
        typeCharacter(i % 8 == 0 ? '\n' : ' ');
      }
      if (random.nextDouble() < 0.03) {
        simulateDictionaryLookup();
      }
      String sentence = sentencePool.get(i % sentencePool.size());
      int start = caret;
      typeWithErrors(sentence);
      if (random.nextDouble() < 0.1) {
        retypeWord(start + sentence.indexOf(' ') + 1);
      }
    }
    return log.toString();
  }

  private void typeWithErrors(String sentence) {
    for (int i = 0; i < sentence.length(); i++) {
      char c = sentence.charAt(i);
      int keyIndex = ADJACENT_KEYS.indexOf(c);
      if (keyIndex >= 0 && random.nextDouble() < typoProbability) {
        // The error is corrected after 0 to 2 further characters.
        int detectionLag = Math.min(random.nextInt(3), sentence.length() - i - 1);
        typeCharacter(ADJACENT_KEYS.charAt(keyIndex + 1));
        sentence
            .substring(i + 1, i + 1 + detectionLag)
            .chars()
            .forEach(next -> typeCharacter((char) next));
        eraseCharacters(detectionLag + 1);
      }
      typeCharacter(c);
    }
  }

  /** Clicks after the word at {@code start}, deletes and retypes it, and returns to the end. */
  private void retypeWord(int start) {
    int end = text.indexOf(" ", start);
    String word = text.substring(start, end);
    clickAt(end);
    eraseCharacters(word.length());
    typeWithErrors(word);
    clickAt(text.length());
  }

  private void simulateDictionaryLookup() {
    time += sampleInterval(condition.beforeSentence());
    log.addFocusEvent(time, "Dictionary - Browser");
    for (char c : "synonym\n".toCharArray()) {
      time += sampleInterval(condition.withinWord());
      log.addCharacterEvent(time, time + 80, c, LogEvent.UNKNOWN, 0);
    }
    time += 3000L + random.nextInt(9000);
    log.addFocusEvent(time, DOCUMENT_TITLE);
  }

  private void clickAt(int position) {
    log.addMouseEvent(time + 300, "movement");
    time += 900 + sampleInterval(CORRECTION_MIXTURE);
    log.addMouseEvent(time, "click");
    caret = position;
  }

  private void eraseCharacters(int count) {
    for (int i = 0; i < count; i++) {
      time += sampleInterval(i == 0 ? CORRECTION_MIXTURE : condition.withinWord());
      log.addCharacterEvent(time, time + 70, '\b', caret, text.length());
      text.deleteCharAt(--caret);
    }
  }

  private void typeCharacter(char c) {
    time += sampleInterval(selectMixture(c));
    if (Character.isUpperCase(c) || c == '?' || c == '!') {
      long shiftLeadMs = 70L + random.nextInt(120);
      log.addKeyEvent(time, time + shiftLeadMs + 60, "VK_LSHIFT", "", caret, text.length());
      time += shiftLeadMs;
    }
    log.addCharacterEvent(time, time + 55 + random.nextInt(50), c, caret, text.length());
    text.insert(caret++, c);
  }

  private IntervalMixture selectMixture(char c) {
    char last = caret == 0 ? '\n' : text.charAt(caret - 1);
    if (last == '\n' || (last == ' ' && ".?!".indexOf(text.charAt(caret - 2)) >= 0)) {
      return condition.beforeSentence();
    }
    if (last == ' ') {
      return condition.beforeWord();
    }
    return Character.isLetter(c) ? condition.withinWord() : condition.afterWord();
  }

  private long sampleInterval(IntervalMixture mixture) {
    double odds =
        mixture.hesitationProbability()
            / (1 - mixture.hesitationProbability())
            * StrictMath.exp(hesitationLogOddsEffect);
    boolean hesitates = random.nextDouble() < odds / (1 + odds);
    double shift =
        hesitates
            ? mixture.delta() + HESITATION_SIGMA * normal.sample()
            : FLUENT_SIGMA * normal.sample();
    return Math.round(mixture.fluentMs() * StrictMath.exp(logIntervalEffect + shift));
  }
}
