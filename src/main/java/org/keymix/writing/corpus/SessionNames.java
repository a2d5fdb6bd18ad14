package org.keymix.writing.corpus;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.keymix.io.InputFile;
import org.keymix.table.Labels;
import org.keymix.writing.replay.ReplayedLog;

/**
 * Names each session after its file, adding its part and parent directories only to disambiguate.
 */
final class SessionNames {
  private static final int MAX_NAME_LENGTH = 200;

  private SessionNames() {}

  /** Returns names that are unique even on a case-insensitive file system. */
  static List<String> assignNames(List<ReplayedLog> logs) {
    Map<InputFile, Integer> sessionCounts = new HashMap<>();
    logs.forEach(log -> sessionCounts.merge(log.source(), 1, Integer::sum));
    List<String> names = new ArrayList<>();
    for (ReplayedLog log : logs) {
      boolean hasMultipleSessions = sessionCounts.getOrDefault(log.source(), 1) > 1;
      names.add(
          sanitiseFileName(
              log.source().getBaseName() + (hasMultipleSessions ? "_" + log.part() : "")));
    }
    for (int depth = 1; depth <= 4; depth++) {
      Map<String, Set<String>> directoriesByName = new HashMap<>();
      for (int i = 0; i < logs.size(); i++) {
        InputFile source = logs.get(i).source();
        String directory =
            source
                .getName()
                .substring(0, source.getName().length() - source.getFileName().length());
        directoriesByName
            .computeIfAbsent(Labels.foldLabel(names.get(i)), key -> new HashSet<>())
            .add(directory);
      }
      for (int i = 0; i < logs.size(); i++) {
        if (directoriesByName.getOrDefault(Labels.foldLabel(names.get(i)), Set.of()).size() > 1) {
          String[] pathSegments = logs.get(i).source().getName().split("[/\\\\]", -1);
          if (pathSegments.length > depth) {
            names.set(
                i,
                sanitiseFileName(
                    pathSegments[pathSegments.length - 1 - depth] + "_" + names.get(i)));
          }
        }
      }
    }
    Set<String> usedNames = new HashSet<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      for (int suffix = 2; !usedNames.add(Labels.foldLabel(names.get(i))); suffix++) {
        names.set(i, name + "_" + suffix);
      }
    }
    return names;
  }

  /**
   * A part comes from file content, and must not allow path traversal out of the text directory.
   */
  private static String sanitiseFileName(String name) {
    StringBuilder sanitised = new StringBuilder();
    name.codePoints()
        .limit(MAX_NAME_LENGTH)
        .forEach(
            c -> sanitised.appendCodePoint(c < ' ' || "/\\:*?\"<>|".indexOf(c) >= 0 ? '_' : c));
    return sanitised.toString();
  }
}
