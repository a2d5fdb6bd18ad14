package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.io.InputFile;
import org.keymix.table.WorkbookFixtures;
import org.keymix.writing.EditingScript;
import org.keymix.writing.LogFormatWriter;
import org.keymix.writing.WordFrequencies;

class WordQuestionsCommandTest {
  private static final String SAMPLING = " --draws 20 --chains 2 --out @out";

  @TempDir Path directory;

  @BeforeEach
  void writeInputs() throws IOException {
    Files.createDirectory(directory.resolve("logs"));
    Random random = new Random(1);
    for (int writer = 1; writer <= 4; writer++) {
      EditingScript script = new EditingScript();
      for (char c : "The zebra sta\b\bat on grass. ".repeat(8).toCharArray()) {
        script.setInterval(80 + random.nextInt(300)).typeKeys("" + c);
      }
      Files.writeString(
          directory.resolve("logs/p" + writer + ".idfx"),
          LogFormatWriter.formatIdfx("p" + writer, LogFormatWriter.INPUTLOG.formatEvents(script)));
    }
    Files.writeString(
        directory.resolve("list.txt"),
        "Word\tFREQcount\tCDcount\nthe\t890\t9\nThe\t10\t1\nZebra\t1\t1\nsat\t9\t1\non\t90\t2\n");
  }

  private CommandResult runCommand(String commandLine) {
    return CommandResult.runInDirectory(directory, commandLine);
  }

  private String readOutput(String name) throws IOException {
    return Files.readString(directory.resolve(name));
  }

  @Test
  void writesTablesWithZipfAndCoverage() throws IOException {
    CommandResult result =
        runCommand("transitions @logs --frequencies @list.txt --out @t.csv --tables-out @tables");
    assertThat(result.assertExitStatus(0).stdout())
        .contains("128 of the 160 words written (80.0%)");
    // 1 of 1,000 words is 10^6 per billion.
    assertThat(readOutput("tables/words.csv")).contains("p1,p1,2,1,4,zebra,5,6,", ",grass,5,,");
    assertThat(readOutput("tables/sentences.csv")).hasLineCount(1 + 4 * 8);
    assertThat(readOutput("tables/revisions.csv")).hasLineCount(1 + 4 * 8).contains(",2,2,0,word");
  }

  @Test
  void masksTablesAndRefusesZipf() throws IOException {
    runCommand("transitions @logs --mask-text --out @t.csv --tables-out @tables")
        .assertExitStatus(0);
    assertThat(readOutput("tables/words.csv")).contains(",xxxxx,5,");
    for (String name :
        new String[] {
          "t.csv", "tables/words.csv", "tables/sentences.csv", "tables/revisions.csv"
        }) {
      assertThat(readOutput(name)).doesNotContain("zebra", "grass", "p1,");
    }
    assertThat(
            runCommand("transitions @logs --mask-text --frequencies @list.txt --out @u.csv")
                .stderr())
        .contains("cannot have zipf");
  }

  @Test
  void fitsWordCovariatesWithoutWritingWords() throws IOException {
    runCommand(
        "fit @logs --model mixture --frequencies @list.txt --covariate zipf,word_length --loo"
            + SAMPLING);
    assertThat(readOutput("out/slopes.csv")).contains("zipf", "word_length");
    try (var files = Files.walk(directory.resolve("out"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".csv")).toList()) {
        assertThat(Files.readString(file)).doesNotContain("zebra");
        String header = Files.readAllLines(file).getFirst();
        assertThat(header.contains("place_in_session") && header.contains("zipf")).isFalse();
      }
    }
  }

  @Test
  void rejectsFrequenciesWithoutLogs() {
    runCommand("transitions @logs --out @t.csv").assertExitStatus(0);
    assertThat(runCommand("fit @t.csv --frequencies @list.txt" + SAMPLING).stderr())
        .contains("--frequencies applies to logs");
  }

  @Test
  void modelsPausesBeforeEdits() throws IOException {
    runCommand("fit @logs --model lognormal --by edit" + SAMPLING);
    assertThat(readOutput("out/cells.csv")).contains("true,within word", "false,within word");
  }

  @Test
  void comparesRevisionRatesInReport() throws IOException {
    Files.writeString(
        directory.resolve("design.csv"), "participant,group\np1,A\np2,A\np3,B\np4,B\n");
    runCommand(
        "analyse @logs --design @design.csv --by group,edit --model lognormal --sample 5"
            + SAMPLING);
    // 8 revisions in 8 sentences of 26 typed characters.
    assertThat(readOutput("out/classic-measures.csv")).containsPattern("revision_rate,.*3\\.846");
    assertThat(readOutput("out/contrasts.csv")).contains("revision-rate");
    assertThat(readOutput("out/report.html")).contains("Effects on the Revision Rates");
  }

  @Test
  void comparesRevisionRatesWithZeros() throws IOException {
    StringBuilder design = new StringBuilder("participant,session,task\n");
    for (int writer = 1; writer <= 4; writer++) {
      EditingScript script = new EditingScript();
      Random random = new Random(100 + writer);
      for (char c : "The zebra sat on grass. ".repeat(8).toCharArray()) {
        script.setInterval(80 + random.nextInt(300)).typeKeys("" + c);
      }
      Files.writeString(
          directory.resolve("logs/q" + writer + ".idfx"),
          LogFormatWriter.formatIdfx("p" + writer, LogFormatWriter.INPUTLOG.formatEvents(script)));
      design.append("p%1$d,p%1$d,A\np%1$d,q%1$d,B\n".formatted(writer));
    }
    Files.writeString(directory.resolve("design.csv"), design);
    CommandResult result =
        runCommand(
            "analyse @logs --design @design.csv --by task --model lognormal --sample 5" + SAMPLING);
    assertThat(directory.resolve("out/cells.csv")).as(result.stderr()).exists();
    assertThat(readOutput("out/classic-measures.csv")).containsPattern("revision_rate,.*3\\.846");
    // The observed proportions are 32 of 832 in task A and 0 of 768 in task B.
    assertThat(readOutput("out/cells.csv").lines().filter(row -> row.startsWith("revision-rate,")))
        .map(row -> Double.parseDouble(row.split(",", -1)[3]))
        .satisfiesExactly(
            probability -> assertThat(probability).isBetween(0.02, 0.06),
            probability -> assertThat(probability).isBetween(0.0, 0.01));
    assertThat(readOutput("out/report.html")).contains("Effects on the Revision Rates");
  }

  @Test
  void acceptsEditAsBinomialResponse() throws IOException {
    runCommand("fit @logs --model binomial --formula edit~session_progress" + SAMPLING);
    assertThat(readOutput("out/parameters.csv")).contains("session_progress");
  }

  @Test
  void readsWorkbookOfFrequencies() throws IOException {
    Path file =
        Files.write(
            directory.resolve("list.xlsx"),
            WorkbookFixtures.of(
                "out1g", "Word|FREQcount|SUBTLWF|Zipf-value\nowl|286|5.61|3.75\nthe|9|9|7.47"));
    assertThat(WordFrequencies.readFile(InputFile.of(file)).getZipf("Owl")).isEqualTo(3.75);
  }

  @Test
  void convertsEachScaleToZipf() {
    for (String list :
        new String[] {
          "Spelling\tFreqCount\tLogFreq(Zipf)\nIt's\t7\t5\nb\t1\t2\n",
          "Word;SUBTLWF\nit's;99,5\nIT'S;0,5\n",
          "Word\tWFfreqcount\tspell-check OK (1/0)\nit's\t1\t1\nb\t9999\t1\n",
          "word 9000\n1,000 999\n\nit's 1\n",
          "it's\t1\r\ntotal\t9999\r\n",
          "\"it's\",1\nb,9999\n",
          "it's; 1\nb; 9999\n",
          "Corpus 2009\nword,count\nit's,1\nb,9999\n",
          "word,count\nit's,1\nnull,9999\n"
        }) {
      assertThat(WordFrequencies.readFile(InputFile.of("list.csv", list)).getZipf("It’s"))
          .isEqualTo(5);
    }
    assertThatThrownBy(
            () -> WordFrequencies.readFile(InputFile.of("list.csv", "word,frequency\na,4.5\n")))
        .hasMessageContaining("zipf or per_million");
  }
}
