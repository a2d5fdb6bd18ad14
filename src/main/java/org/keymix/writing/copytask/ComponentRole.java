package org.keymix.writing.copytask;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.keymix.table.Labels;

/** What a component of a copy task measures. Its label is the level that models use. */
public enum ComponentRole {
  TAPPING("tapping"),
  SENTENCE("sentence"),
  HF_WORDS("HF words"),
  LF_WORDS("LF words"),
  /** Words of unknown frequency class. All their bigrams are included. */
  WORDS("words"),
  CONSONANTS("consonants");

  private final String label;

  ComponentRole(String label) {
    this.label = label;
  }

  public String getLabel() {
    return label;
  }

  public static List<String> getLabels() {
    return Arrays.stream(values()).map(ComponentRole::getLabel).toList();
  }

  /** Returns the role for a conventional name, such as "Typing speed" or "hf_bigrams". */
  public static Optional<ComponentRole> of(String name) {
    String key = Labels.toNameKey(name);
    if (startsWithAny(key, "tapping", "typingspeed") || key.equals("tap") || key.equals("speed")) {
      return Optional.of(TAPPING);
    }
    if (startsWithAny(key, "hf", "highfreq", "wordshf")) {
      return Optional.of(HF_WORDS);
    }
    if (startsWithAny(key, "lf", "lowfreq", "wordslf")) {
      return Optional.of(LF_WORDS);
    }
    if (startsWithAny(key, "sentence")) {
      return Optional.of(SENTENCE);
    }
    if (startsWithAny(key, "consonant")) {
      return Optional.of(CONSONANTS);
    }
    return key.equals("words") ? Optional.of(WORDS) : Optional.empty();
  }

  /** Whether {@code level} of the component column is tapping, which has no hesitations. */
  public static boolean isTapping(String level) {
    return of(level).equals(Optional.of(TAPPING));
  }

  private static boolean startsWithAny(String key, String... prefixes) {
    return Stream.of(prefixes).anyMatch(key::startsWith);
  }
}
