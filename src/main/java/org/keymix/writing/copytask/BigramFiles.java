package org.keymix.writing.copytask;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;
import org.keymix.table.Labels;
import org.keymix.writing.LanguageCodes;

/** The user's bigram class files, each for one language or the default for all. */
public final class BigramFiles {
  public static final BigramFiles NONE = new BigramFiles(Map.of());

  private final Map<String, InputFile> files = new TreeMap<>();

  /** Takes the file for each language. The empty key gives the default file. */
  public BigramFiles(Map<String, InputFile> byLanguage) {
    byLanguage.forEach((language, file) -> files.put(LanguageCodes.toCode(language), file));
  }

  boolean isEmpty() {
    return files.isEmpty();
  }

  /** Reads the classes for {@code language}, one of {@code studyLanguages}. */
  BigramClasses readClasses(String language, List<String> studyLanguages) {
    InputFile languageFile = files.get(LanguageCodes.toCode(language));
    if (languageFile != null) {
      return BigramClasses.readFile(languageFile, language, false);
    }
    InputFile defaultFile = files.get("");
    if (defaultFile != null) {
      long defaultLanguageCount =
          studyLanguages.stream()
              .map(LanguageCodes::toCode)
              .distinct()
              .filter(code -> !files.containsKey(code))
              .count();
      return BigramClasses.readFile(defaultFile, language, defaultLanguageCount > 1);
    }
    if (studyLanguages.isEmpty() && files.size() == 1) {
      Map.Entry<String, InputFile> singleEntry = files.entrySet().iterator().next();
      return BigramClasses.readFile(singleEntry.getValue(), singleEntry.getKey(), false);
    }
    throw new InputException(
        "--bigrams: no file is given for the copy task's language "
            + Labels.quoteValue(language)
            + ". Add --bigrams "
            + (language.isEmpty() ? "" : language + "=")
            + "FILE.");
  }
}
