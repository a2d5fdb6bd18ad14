package org.keymix.study;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;

/**
 * A file for one language, or for all if {@code language} is empty. The option syntax is {@code
 * [LANGUAGE=]FILE}.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record LanguageFile(String language, Path path) {
  static LanguageFile parseOptionValue(String text) {
    String[] parts = text.split("=", 2);
    boolean hasLanguage =
        parts.length == 2 && parts[0].chars().noneMatch(c -> "/\\.".indexOf(c) >= 0);
    return hasLanguage
        ? new LanguageFile(parts[0].strip(), Path.of(parts[1].strip()))
        : new LanguageFile("", Path.of(text));
  }

  /**
   * Resolves the files of a per-language option.
   *
   * @hidden
   */
  public static Map<String, InputFile> getSourcesByLanguage(
      Settings settings, Option<List<LanguageFile>> option) {
    Map<String, InputFile> files = new TreeMap<>();
    for (LanguageFile file : settings.get(option)) {
      if (files.put(file.language, settings.resolveFile(file.path)) != null) {
        throw new InputException(
            option + " has two files for one language. Write each as LANGUAGE=FILE.");
      }
    }
    return files;
  }

  /** Formats this value in option syntax, with {@code pathText} as the path. */
  String formatWithPath(String pathText) {
    return language.isEmpty() && !pathText.contains("=") ? pathText : language + "=" + pathText;
  }
}
