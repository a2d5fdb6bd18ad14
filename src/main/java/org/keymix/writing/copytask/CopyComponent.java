package org.keymix.writing.copytask;

import java.text.Normalizer;
import java.util.List;
import java.util.stream.Collectors;
import org.keymix.logs.KeystrokeLog.XmlElement;
import org.keymix.table.Labels;
import org.keymix.table.NumberSyntax;
import org.keymix.writing.CharacterClasses;

/**
 * One screen of a copy task. Its role is inferred from its configuration, independently of
 * language.
 *
 * @param repeatedTarget the text to be typed repeatedly, including the space between repetitions
 * @param analysed false for practice, example and information screens
 */
record CopyComponent(String title, String repeatedTarget, ComponentRole role, boolean analysed) {
  /** Returns the components of Inputlog's {@code copytask} element, in order. */
  static List<CopyComponent> parseDefinition(XmlElement definition) {
    List<XmlElement> tasks =
        definition.children().stream().filter(child -> child.name().equals("task")).toList();
    // Inputlog's summary includes the high-frequency words and excludes the low-frequency ones.
    boolean classesDiffer =
        tasks.stream()
                .filter(task -> isAnalysed(task) && inferRole(task) == ComponentRole.WORDS)
                .map(task -> getBooleanAttribute(task, "synthesize"))
                .collect(Collectors.toSet())
                .size()
            == 2;
    return tasks.stream().map(task -> parseTask(task, classesDiffer)).toList();
  }

  private static CopyComponent parseTask(XmlElement task, boolean classesDiffer) {
    ComponentRole role = inferRole(task);
    if (role == ComponentRole.WORDS && classesDiffer) {
      role =
          getBooleanAttribute(task, "synthesize") ? ComponentRole.HF_WORDS : ComponentRole.LF_WORDS;
    }
    String repeatedTarget =
        role == ComponentRole.TAPPING ? findTappedPair(getTarget(task)) : getTarget(task) + " ";
    String title = Labels.trimWhitespace(task.attributes().getOrDefault("title", ""));
    return new CopyComponent(title, repeatedTarget, role, isAnalysed(task));
  }

  /**
   * Returns the text of the first child of {@code parent} called {@code name}, or the empty string.
   */
  static String getChildText(XmlElement parent, String name) {
    return parent.children().stream()
        .filter(child -> child.name().equals(name))
        .map(child -> Labels.trimWhitespace(child.text()))
        .findFirst()
        .orElse("");
  }

  private static ComponentRole inferRole(XmlElement task) {
    if (!findTappedPair(getTarget(task)).isEmpty()) {
      return ComponentRole.TAPPING;
    }
    if (getNumericAttribute(task, "repetition") > 1 && !getBooleanAttribute(task, "unlimited")) {
      return ComponentRole.WORDS;
    }
    boolean timed =
        getBooleanAttribute(task, "unlimited") || getNumericAttribute(task, "timelimit") > 0;
    return timed || hasVowel(getTarget(task)) ? ComponentRole.SENTENCE : ComponentRole.CONSONANTS;
  }

  /** The two letters of a target such as "dkdkdk...", or the empty string. */
  private static String findTappedPair(String target) {
    StringBuilder letters = new StringBuilder();
    target.codePoints().filter(CharacterClasses::isLetter).forEach(letters::appendCodePoint);
    for (int i = 2; i < letters.length(); i++) {
      if (letters.charAt(i) != letters.charAt(i - 2)) {
        return "";
      }
    }
    return letters.length() < 2 ? "" : letters.substring(0, 2);
  }

  private static boolean hasVowel(String target) {
    return Normalizer.normalize(Labels.foldLabel(target), Normalizer.Form.NFD)
        .chars()
        .anyMatch(c -> "aeiouæøıαεηιουωаеиоуыэюя".indexOf(c) >= 0);
  }

  private static String getTarget(XmlElement task) {
    return Normalizer.normalize(getChildText(task, "target"), Normalizer.Form.NFC)
        .replaceAll("\\s+", " ");
  }

  private static boolean isAnalysed(XmlElement task) {
    return !getBooleanAttribute(task, "practice")
        && !getBooleanAttribute(task, "example")
        && !getBooleanAttribute(task, "informational");
  }

  private static boolean getBooleanAttribute(XmlElement task, String name) {
    return Labels.parseBoolean(task.attributes().getOrDefault(name, "")) == 1;
  }

  private static double getNumericAttribute(XmlElement task, String name) {
    return NumberSyntax.parseNumber(
        Labels.trimWhitespace(task.attributes().getOrDefault(name, "")), '.');
  }
}
