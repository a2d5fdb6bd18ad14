package org.keymix.writing;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.keymix.io.InputFile;

/** The same synthetic writing sessions in each logger's format, for benchmarks. */
public final class SyntheticLogs {
  private static final List<String> WORDS =
      List.of("we rarely walk past the old harbour without counting boats or gulls".split(" "));

  private SyntheticLogs() {}

  /** The names of the formats. */
  public static List<String> getFormatNames() {
    return List.copyOf(getFormatsByName().keySet());
  }

  /** Returns {@code participantCount} logs of about {@code keyCount} keys each. */
  public static List<InputFile> generateLogs(
      String format, int participantCount, int keyCount, long seed) {
    LogFormatWriter formatWriter = getFormatsByName().get(format);
    Random random = new Random(seed);
    List<InputFile> logs = new ArrayList<>();
    for (int participantIndex = 0; participantIndex < participantCount; participantIndex++) {
      EditingScript script = new EditingScript();
      while (script.steps.size() < keyCount) {
        script
            .setInterval(200 + random.nextInt(900))
            .typeKeys(random.nextInt(9) == 0 ? "x[b]" : "");
        for (char c : WORDS.get(random.nextInt(WORDS.size())).toCharArray()) {
          script.typeKeys("" + c).setInterval(90 + random.nextInt(150));
        }
        script.typeKeys(random.nextInt(12) == 0 ? ". " : " ");
      }
      logs.add(
          InputFile.of(
              "w" + participantIndex + ".dat",
              formatWriter.createSource(script).readPrefix(Integer.MAX_VALUE)));
    }
    return logs;
  }

  private static Map<String, LogFormatWriter> getFormatsByName() {
    Map<String, LogFormatWriter> formats = new LinkedHashMap<>();
    for (LogFormatWriter format : LogFormatWriter.values()) {
      if (format != LogFormatWriter.KAGGLE && format != LogFormatWriter.INPUTLOG_IN_BROWSER) {
        formats.put(format.name().toLowerCase(Locale.ROOT).replace('_', '-'), format);
      }
    }
    return formats;
  }
}
