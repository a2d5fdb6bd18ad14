package org.keymix.writing;

import java.util.List;
import java.util.stream.Stream;
import org.keymix.table.Labels;

/** Maps the language names used by users and by Inputlog's workbook to ISO 639-1 codes. */
public final class LanguageCodes {
  private static final List<List<String>> ALIASES =
      Stream.of(
              "en eng english",
              "no nb nn nor norwegian norsk",
              "nl du dutch nederlands",
              "de ger german deutsch",
              "es spanish español",
              "fr french français",
              "pl polish polski",
              "sv se swedish svenska",
              "tr turkish türkçe",
              "cy welsh cymraeg")
          .map(names -> List.of(names.split(" ")))
          .toList();

  private LanguageCodes() {}

  /**
   * Returns all aliases of {@code language}, ISO 639-1 code first; for an unknown one, only its
   * folded name.
   */
  public static List<String> getAliases(String language) {
    String primarySubtag = Labels.foldLabel(language).split("[-_ ]", 2)[0];
    return ALIASES.stream()
        .filter(names -> names.contains(primarySubtag))
        .findFirst()
        .orElse(List.of(Labels.foldLabel(language)));
  }

  public static String toCode(String language) {
    return getAliases(language).getFirst();
  }
}
