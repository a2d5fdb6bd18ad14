package org.keymix.writing.synthetic;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.logs.LogEvent;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Table;
import org.keymix.writing.copytask.BigramClasses;
import org.keymix.writing.copytask.ComponentRole;

/**
 * Generates logs in the format of Inputlog's copy task, for synthetic typists and a synthetic task.
 */
public final class SimulatedCopyTask {
  /**
   * The task texts: a sentence, two phrases of high-frequency bigrams and one of low-frequency
   * bigrams.
   */
  public enum CopyTaskLanguage {
    EN(
        "our old boat is resting near the pier",
        "nine honest sisters",
        "another stormy winter",
        "quirky jukebox rhythm"),
    NO(
        "vi padler over fjorden før det blir mørkt",
        "tre sterke hester",
        "mange lange dager",
        "sju kjølige fjøsdører");

    private final String sentence;
    private final String firstHfPhrase;
    private final String secondHfPhrase;
    private final String lfPhrase;

    CopyTaskLanguage(
        String sentence, String firstHfPhrase, String secondHfPhrase, String lfPhrase) {
      this.sentence = sentence;
      this.firstHfPhrase = firstHfPhrase;
      this.secondHfPhrase = secondHfPhrase;
      this.lfPhrase = lfPhrase;
    }
  }

  private static final double TYPO_PROBABILITY = 0.02;
  private static final double CORRECTION_PROBABILITY = 0.6;
  private static final int BETWEEN_COMPONENTS_MS = 5000;
  private static final int HOLD_MS = 10;

  /** A component that ends after {@code seconds} or, if that is 0, after {@code repetitions}. */
  private record SimulatedComponent(
      String title, ComponentRole role, String target, int seconds, int repetitions) {}

  private final IdfxWriter log;
  private final ToDoubleFunction<ComponentRole> intervalSampler;
  private final UniformRandomProvider random;
  private long time;

  private SimulatedCopyTask(
      IdfxWriter log,
      ToDoubleFunction<ComponentRole> intervalSampler,
      UniformRandomProvider random) {
    this.log = log;
    this.intervalSampler = intervalSampler;
    this.random = random;
  }

  /**
   * Returns the content of one idfx file.
   *
   * @param intervalSampler draws the typist's next interval in a component, in ms
   * @param random the generator for typing errors
   */
  public static String generateIdfx(
      String participant,
      CopyTaskLanguage language,
      ToDoubleFunction<ComponentRole> intervalSampler,
      UniformRandomProvider random) {
    IdfxWriter log =
        new IdfxWriter(
            Map.of("Participant", participant, "Text Language", language.name()),
            buildDefinitionXml(language));
    createComponents(language)
        .forEach(new SimulatedCopyTask(log, intervalSampler, random)::simulateComponent);
    return log.toString();
  }

  /** Returns the synthetic classes of the task's bigrams, as a table for {@code --bigrams}. */
  public static Table buildBigramTable() {
    List<String> languages = new ArrayList<>();
    List<String> bigrams = new ArrayList<>();
    List<String> classes = new ArrayList<>();
    for (CopyTaskLanguage language : CopyTaskLanguage.values()) {
      Map<String, String> classByBigram = new TreeMap<>();
      classifyBigrams(language.lfPhrase, BigramClasses.LF, classByBigram);
      classifyBigrams(
          language.firstHfPhrase + " " + language.secondHfPhrase, BigramClasses.HF, classByBigram);
      classByBigram.forEach((bigram, label) -> languages.add(language.name()));
      bigrams.addAll(classByBigram.keySet());
      classes.addAll(classByBigram.values());
    }
    return Table.EMPTY
        .with("language", Factor.of(languages))
        .with(ColumnNames.BIGRAM, Factor.of(bigrams))
        .with("class", Factor.of(classes));
  }

  private static void classifyBigrams(
      String phrase, String label, Map<String, String> classByBigram) {
    for (int i = 2; i <= phrase.length(); i++) {
      if (!phrase.substring(i - 2, i).contains(" ")) {
        classByBigram.put(phrase.substring(i - 2, i), label);
      }
    }
  }

  private static List<SimulatedComponent> createComponents(CopyTaskLanguage language) {
    return List.of(
        new SimulatedComponent("Two keys", ComponentRole.TAPPING, "fj".repeat(8), 15, 0),
        new SimulatedComponent("One sentence", ComponentRole.SENTENCE, language.sentence, 30, 0),
        new SimulatedComponent("Phrase 1", ComponentRole.HF_WORDS, language.firstHfPhrase, 0, 7),
        new SimulatedComponent("Phrase 2", ComponentRole.HF_WORDS, language.secondHfPhrase, 0, 7),
        new SimulatedComponent("Phrase 3", ComponentRole.LF_WORDS, language.lfPhrase, 0, 7),
        new SimulatedComponent(
            "Letter blocks", ComponentRole.CONSONANTS, "mvbrkz hlpscw gznftb rkdhjm", 0, 1));
  }

  private static String buildDefinitionXml(CopyTaskLanguage language) {
    StringBuilder xml = new StringBuilder("<copytask><language>" + language + "</language>\n");
    for (SimulatedComponent component : createComponents(language)) {
      xml.append("<task title=\"" + component.title() + "\"")
          .append(
              component.seconds() > 0
                  ? " unlimited=\"true\" timelimit=\"" + component.seconds() + "\""
                  : "")
          .append(
              component.repetitions() > 1 ? " repetition=\"" + component.repetitions() + "\"" : "")
          .append(component.role() == ComponentRole.HF_WORDS ? " synthesize=\"true\"" : "")
          .append("><target>" + component.target() + "</target></task>\n");
    }
    return xml.append("</copytask>").toString();
  }

  private void simulateComponent(SimulatedComponent component) {
    log.addFocusEvent(time, component.title());
    time += BETWEEN_COMPONENTS_MS;
    long end = component.seconds() > 0 ? time + 1000L * component.seconds() : Long.MAX_VALUE;
    String line = component.target() + (component.role() == ComponentRole.TAPPING ? "" : "\n");
    int pressCount =
        component.seconds() > 0 ? Integer.MAX_VALUE : component.repetitions() * line.length();
    for (int i = 0; i < pressCount && time < end; i++) {
      char targetCharacter = line.charAt(i % line.length());
      if (Character.isLetter(targetCharacter) && random.nextDouble() < TYPO_PROBABILITY) {
        pressKey(targetCharacter == 'x' ? 'z' : 'x', component);
        if (random.nextDouble() >= CORRECTION_PROBABILITY) {
          continue;
        }
        pressKey('\b', component);
      }
      pressKey(targetCharacter, component);
    }
  }

  private void pressKey(char key, SimulatedComponent component) {
    time += Math.max(HOLD_MS, Math.round(intervalSampler.applyAsDouble(component.role())));
    log.addCharacterEvent(time, time + HOLD_MS, key, LogEvent.UNKNOWN, LogEvent.UNKNOWN);
  }
}
