package org.keymix.writing.measures;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.keymix.io.InputFile;
import org.keymix.table.Labels;
import org.keymix.util.NaturalOrder;

/** The user's files of final texts, each named after its log or its participant. */
final class FinalTextFiles {
  private final Map<String, InputFile> files = new TreeMap<>(NaturalOrder::compareLabels);
  private final Set<InputFile> usedFiles = new HashSet<>();

  /** Indexes the .txt files among {@code sources}. */
  FinalTextFiles(List<InputFile> sources) {
    for (InputFile file : sources) {
      if (file.getExtension().equals("txt")) {
        InputFile duplicate = files.put(Labels.foldLabel(file.getBaseName()), file);
        if (duplicate != null) {
          throw file.createError(duplicate + " has the same name. Name each text after its log.");
        }
      }
    }
  }

  /** The files that no call of {@link #claimFile} has returned. */
  List<String> getUnusedFileNames() {
    return files.values().stream()
        .filter(file -> !usedFiles.contains(file))
        .map(InputFile::getFileName)
        .toList();
  }

  /**
   * Returns the first unused file that matches one of {@code names}, ignoring case, and marks it as
   * used.
   */
  Optional<InputFile> claimFile(List<String> names) {
    for (String name : names) {
      InputFile file = files.get(Labels.foldLabel(name));
      if (file != null && usedFiles.add(file)) {
        return Optional.of(file);
      }
    }
    return Optional.empty();
  }
}
