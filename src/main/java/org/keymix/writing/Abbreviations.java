package org.keymix.writing;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.keymix.util.ClasspathResources;

/** Case-insensitive set of abbreviations, whose final full stop does not end a sentence. */
public final class Abbreviations {
  /** The languages with a bundled list: English, Norwegian, Dutch, German and Spanish. */
  public static final List<String> LANGUAGES = List.of("en", "no", "nl", "de", "es");

  private final Set<String> entries = new HashSet<>();

  private Abbreviations() {}

  /**
   * Returns the union of the bundled lists for {@code languages}, a subset of {@link #LANGUAGES}.
   */
  public static Abbreviations of(List<String> languages) {
    Abbreviations combined = new Abbreviations();
    for (String language : languages) {
      combined.addEntries(
          ClasspathResources.readText(Abbreviations.class, "abbreviations/" + language + ".txt"));
    }
    return combined;
  }

  /** Parses entries separated by line breaks or commas. The final full stop is optional. */
  public static Abbreviations parseList(String list) {
    Abbreviations parsed = new Abbreviations();
    parsed.addEntries(list);
    return parsed;
  }

  /** Whether {@code text}, which ends in a full stop, is an entry. */
  public boolean containsEntry(String text) {
    return entries.contains(text.toLowerCase(Locale.ROOT));
  }

  private void addEntries(String list) {
    for (String line : list.lines().filter(text -> !text.startsWith("#")).toList()) {
      for (String item : line.replace(';', ',').replace('\t', ',').split(",", -1)) {
        String entry = item.strip().toLowerCase(Locale.ROOT);
        if (!entry.isEmpty()) {
          entry = entry.endsWith(".") ? entry : entry + ".";
          entries.add(entry);
          // For an entry such as "z. B.", also match the unspaced form "z.B." and the prefix "z.".
          entries.add(entry.replace(" ", ""));
          for (int i = entry.indexOf(". "); i >= 0; i = entry.indexOf(". ", i + 1)) {
            entries.add(entry.substring(0, i + 1));
          }
        }
      }
    }
  }
}
