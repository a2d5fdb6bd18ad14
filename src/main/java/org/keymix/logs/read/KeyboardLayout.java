package org.keymix.logs.read;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A Windows keyboard layout that has dead keys.
 *
 * @param languages the ISO 639-1 codes of the languages for which the layout is usual
 * @param unshifted the character of each key in {@link #KEY_NAMES}
 * @param shifted the same with Shift
 * @param otherAccents the accents of the dead keys that need AltGr or are digit keys
 */
record KeyboardLayout(
    String languages, String unshifted, String shifted, Map<String, String> otherAccents) {
  private static final List<String> KEY_NAMES =
      List.of(
          "VK_OEM_1",
          "VK_OEM_2",
          "VK_OEM_3",
          "VK_OEM_4",
          "VK_OEM_5",
          "VK_OEM_6",
          "VK_OEM_7",
          "VK_OEM_PERIOD");

  static final String SHIFT_PREFIX = "Shift+";
  static final String ALT_GR_PREFIX = "AltGr+";

  private static final Map<String, String> SWISS_ACCENTS =
      Map.of("AltGr+VK_OEM_4", "´", "AltGr+VK_OEM_6", "~");
  private static final Map<String, String> NORDIC_ACCENTS = Map.of("AltGr+VK_OEM_1", "~");
  private static final KeyboardLayout US_INTERNATIONAL =
      new KeyboardLayout("nl en", ";/`[\\]'.", ":?~{|}\">", Map.of("Shift+VK_6", "^"));
  private static final List<KeyboardLayout> LAYOUTS =
      List.of(
          US_INTERNATIONAL,
          new KeyboardLayout("de", "ü#öß^´ä.", "Ü'Ö?°`Ä:", Map.of()),
          new KeyboardLayout("de", "ü§¨'ä^ö.", "è°!?à`é:", SWISS_ACCENTS),
          new KeyboardLayout("fr", "è§¨'à^é.", "ü°!?ä`ö:", SWISS_ACCENTS),
          new KeyboardLayout(
              "fr", "$:ù)*^²;", "£/%°µ¨².", Map.of("AltGr+VK_2", "~", "AltGr+VK_7", "`")),
          new KeyboardLayout(
              "fr nl",
              "$:ù)µ^²;",
              "*/%°£¨³.",
              Map.of("AltGr+VK_OEM_3", "´", "AltGr+VK_OEM_5", "`", "AltGr+VK_OEM_PLUS", "~")),
          new KeyboardLayout("es ca", "`çñ'º¡´.", "^ÇÑ?ª¿¨:", Map.of("AltGr+VK_4", "~")),
          new KeyboardLayout(
              "es", "´}ñ'|¿{.", "¨]Ñ?°¡[:", Map.of("AltGr+VK_OEM_2", "`", "AltGr+VK_OEM_7", "^")),
          new KeyboardLayout("sv fi", "¨'ö´§åä.", "^*Ö`½ÅÄ:", NORDIC_ACCENTS),
          new KeyboardLayout("da", "¨'æ´½åø.", "^*Æ`§ÅØ:", NORDIC_ACCENTS),
          new KeyboardLayout(
              "no nb nn",
              "¨'ø\\|åæ.",
              "^*Ø`§ÅÆ:",
              Map.of("AltGr+VK_OEM_1", "~", "AltGr+VK_OEM_4", "´")),
          new KeyboardLayout("pt", "´~ç'\\«º.", "`^Ç?|»ª:", Map.of("AltGr+VK_OEM_PLUS", "¨")),
          new KeyboardLayout("pt", "ç;'´][~.", "Ç:\"`}{^>", Map.of("Shift+VK_6", "¨")));

  /**
   * Returns the layouts that agree with a log. {@code language} is often Inputlog's default, so it
   * is used only if no key identifies the layout.
   *
   * @param typedCharacters the characters that each key combination produced
   * @param deadKeys the key combinations that produced no character
   */
  static List<KeyboardLayout> findMatchingLayouts(
      Map<String, Set<String>> typedCharacters, Set<String> deadKeys, String language) {
    boolean hasDistinctiveKey =
        typedCharacters.keySet().stream().anyMatch(key -> !key.endsWith("VK_OEM_PERIOD"));
    List<KeyboardLayout> candidates =
        LAYOUTS.stream()
            .filter(layout -> hasDistinctiveKey || layout.isUsualFor(language))
            .filter(layout -> layout.producesAll(typedCharacters, true))
            .filter(layout ->
                deadKeys.stream()
                    .allMatch(key ->
                        key.startsWith(ALT_GR_PREFIX) || !layout.lookUpAccent(key).isEmpty()))
            .toList();
    // The logged state of Shift can be stale, so it only decides between candidates.
    List<KeyboardLayout> exactMatches =
        candidates.stream().filter(layout -> layout.producesAll(typedCharacters, false)).toList();
    return exactMatches.isEmpty() ? candidates : exactMatches;
  }

  /** Returns the index of {@code combination}'s key in {@link #KEY_NAMES}, or -1. */
  static int findKeyIndex(String combination) {
    return KEY_NAMES.indexOf(combination.replace(SHIFT_PREFIX, ""));
  }

  /** Returns the accent of {@code combination}, such as Shift+VK_OEM_7, or empty if it has none. */
  String lookUpAccent(String combination) {
    int index = findKeyIndex(combination);
    if (index < 0) {
      return otherAccents.getOrDefault(combination, "");
    }
    char character = (combination.startsWith(SHIFT_PREFIX) ? shifted : unshifted).charAt(index);
    String accents = equals(US_INTERNATIONAL) ? "`~'\"" : "´`^¨~";
    return accents.indexOf(character) >= 0 ? String.valueOf(character) : "";
  }

  private boolean isUsualFor(String language) {
    return List.of(languages.split(" ", -1)).stream()
        .anyMatch(language.toLowerCase(Locale.ROOT)::startsWith);
  }

  /** Ignores letter case, which Caps Lock changes. */
  private boolean producesAll(Map<String, Set<String>> typedCharacters, boolean ignoresShift) {
    return typedCharacters.entrySet().stream()
        .allMatch(entry -> {
          int index = findKeyIndex(entry.getKey());
          boolean hasShift = entry.getKey().startsWith(SHIFT_PREFIX);
          return entry.getValue().stream()
              .allMatch(character ->
                  ((ignoresShift || !hasShift)
                          && character.equalsIgnoreCase(unshifted.substring(index, index + 1)))
                      || ((ignoresShift || hasShift)
                          && character.equalsIgnoreCase(shifted.substring(index, index + 1))));
        });
  }
}
