package org.keymix.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.SmallStudyFixture;
import org.keymix.run.Seeds;
import org.keymix.table.CsvOutput;
import org.keymix.table.WorkbookFixtures;
import org.keymix.writing.synthetic.SimulatedCopyTask;
import org.keymix.writing.synthetic.SimulatedCopyTask.CopyTaskLanguage;
import org.keymix.writing.synthetic.SimulatedLogs;
import org.keymix.writing.synthetic.SimulatedLogs.SimulatedStudyDesign;

/** Writes a small simulated study with the file names that the manual uses. */
final class ExampleFiles {
  private static final int PARTICIPANT_COUNT = 3;
  private static final int SENTENCE_COUNT = 12;

  private ExampleFiles() {}

  static void writeAll(Path directory) throws IOException {
    SimulatedStudyDesign plan =
        new SimulatedStudyDesign(
            "language",
            SimulatedStudyDesign.createTwoLanguageDesign().conditions(),
            true,
            PARTICIPANT_COUNT,
            SENTENCE_COUNT);
    SimulatedLogs.writeStudy(directory, plan, 1);
    String design = Files.readString(directory.resolve("design.csv"));
    Files.write(
        directory.resolve("design.xlsx"), WorkbookFixtures.of("Sheet1", design.replace(',', '|')));
    SmallStudyFixture.writeCsv(
        directory.resolve("intervals.csv"),
        SmallStudyFixture.HEADER,
        SmallStudyFixture.simulateRows(40));
    writeCopyTaskFiles(directory, plan);
    writeKeyTable(directory.resolve("keys.csv"));
  }

  private static void writeCopyTaskFiles(Path directory, SimulatedStudyDesign plan)
      throws IOException {
    Path logs = Files.createDirectory(directory.resolve("copy-logs"));
    UniformRandomProvider random = Seeds.createRandomStream(1, "copy task", 0);
    for (int participantIndex = 0; participantIndex < PARTICIPANT_COUNT; participantIndex++) {
      String participant = plan.formatParticipantLabel(participantIndex);
      String file = participant + "_copy.idfx";
      Files.writeString(
          logs.resolve(file),
          SimulatedCopyTask.generateIdfx(
              participant,
              CopyTaskLanguage.EN,
              role -> random.nextDouble(200, 400) * (random.nextDouble() < 0.2 ? 6 : 1),
              random));
      Files.writeString(
          directory.resolve("design.csv"),
          file + "," + participant + ",L2\n",
          StandardOpenOption.APPEND);
    }
    CsvOutput.writeTable(SimulatedCopyTask.buildBigramTable(), directory.resolve("bigrams.csv"));
    SmallStudyFixture.writeCsv(
        directory.resolve("english-words.csv"),
        "word,frequency",
        List.of("honest,900", "sisters,700", "another,800", "winter,600", "quirky,1", "jukebox,1"));
    SmallStudyFixture.writeCsv(
        directory.resolve("norwegian-words.csv"),
        "word,frequency",
        List.of("sterke,900", "hester,700", "mange,800", "dager,600", "sju,1"));
  }

  private static void writeKeyTable(Path file) throws IOException {
    List<String> rows = new ArrayList<>();
    for (char key : "an owl sat".toCharArray()) {
      rows.add("1," + (key == ' ' ? "space" : String.valueOf(key)) + "," + rows.size() / 4.0);
    }
    SmallStudyFixture.writeCsv(file, "item,response,rt", rows);
  }
}
