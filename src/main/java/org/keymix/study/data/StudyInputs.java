package org.keymix.study.data;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.keymix.study.LanguageFile;
import org.keymix.study.Option;
import org.keymix.study.Provenance;
import org.keymix.study.Settings;

/**
 * The data read before any model is compiled.
 *
 * @param settings the settings, with data-dependent defaults resolved
 * @param tasks the compositions, then the copy task; one of them may be absent
 */
public record StudyInputs(
    Settings settings,
    List<TaskData> tasks,
    Provenance provenance,
    WritingScores measures,
    List<String> notes) {

  /** Returns the files and directories that {@code settings} refers to. */
  public static List<Path> listInputPaths(Settings settings) {
    List<Path> paths = new ArrayList<>(settings.inputs());
    for (Option<?> option : Option.all()) {
      Object value = settings.find(option).orElse(null);
      if (value instanceof Path path) {
        paths.add(path);
      } else if (option.kind() == Option.Kind.FILES && value instanceof List<?> files) {
        files.forEach(file -> paths.add(((LanguageFile) file).path()));
      }
    }
    return paths;
  }
}
