package org.keymix.writing.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.io.InputFile;
import org.keymix.logs.read.LogFormatEquivalenceTest;
import org.keymix.run.InputException;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.EditingScript;
import org.keymix.writing.LogFormatWriter;
import org.keymix.writing.Session;

class MalformedFilesTest {
  private static final EditingScript SCRIPT = EditingScript.of("Some words.");
  private static final String VALID_LOG = LogFormatWriter.INPUTLOG.writeLog(SCRIPT);

  private final CorpusFixture reader = new CorpusFixture();

  private static InputFile[] createInputFiles() {
    String klicke = LogFormatWriter.KLICKE.writeLog(SCRIPT);
    String analysis = LogFormatWriter.GENERAL_ANALYSIS_CSV.writeLog(SCRIPT);
    return new InputFile[] {
      InputFile.of("good.idfx", VALID_LOG),
      InputFile.of("cut.idfx", VALID_LOG.substring(0, VALID_LOG.indexOf("<startTime>1200"))),
      InputFile.of("empty.idfx", ""),
      InputFile.of("tag.idfx", VALID_LOG.replace("1100</startTime>", "1100</endTime>")),
      InputFile.of("time.idfx", VALID_LOG.replace(">1300<", ">soon<")),
      InputFile.of("twice.idfx", VALID_LOG + VALID_LOG),
      InputFile.of(
          "idle.idfx", LogFormatWriter.formatIdfx("p", LogFormatWriter.formatMouse(1, "click"))),
      InputFile.of("feed.xml", "<?xml version=\"1.0\"?>\n<rss/>"),
      InputFile.of("prices.csv", "item,price\ntea,3\n"),
      InputFile.of("empty.csv", ""),
      InputFile.of("cut.csv", analysis.substring(0, analysis.lastIndexOf(";2000") + 3)),
      InputFile.of("position.csv", klicke.replaceFirst(",1,\"S\"", ",,\"S\"")),
      InputFile.of("final.txt", "Some words."),
      InputFile.of("essay.docx", new byte[] {'P', 'K', 3, 4, 0})
    };
  }

  @Test
  void reportsAllMalformedFilesWithLineAndCause() {
    assertThatThrownBy(() -> reader.readCorpus(createInputFiles()))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(
            "11 files cannot be read",
            "cut.idfx, line 5: the file ends in the middle",
            "empty.idfx, line 1: the file is empty",
            "tag.idfx, line 4: the XML is malformed",
            "time.idfx, line 6: startTime is not a number",
            "twice.idfx, line 15: the XML is malformed",
            "idle.idfx: the log contains no typed characters",
            "feed.xml, line 2: this XML is not a keystroke log",
            "prices.csv, line 1: these columns are not those of a known logger",
            "empty.csv: the file is empty",
            "cut.csv, line 12: the last row is incomplete",
            "position.csv, line 2: Cursorposition is missing",
            "--skip-unreadable");
  }

  @Test
  void skipUnreadableSkipsAndListsMalformedFiles() {
    reader.skipUnreadable = true;
    Corpus corpus = reader.readCorpus(createInputFiles());
    assertThat(corpus.sessions()).extracting(Session::name).containsExactly("good");
    assertThat(corpus.skipped()).hasSize(11);
    assertThat(corpus.passedOver()).containsExactly("final.txt", "essay.docx");
    assertThatThrownBy(() -> reader.readCorpus(InputFile.of("empty.idfx", "")))
        .hasMessageContaining("is empty");
  }

  @Test
  void doesNotExpandXmlEntities(@TempDir Path directory) throws IOException {
    Path secret = Files.writeString(directory.resolve("secret.txt"), "hidden");
    for (String entity : new String[] {"\"hidden\"", "SYSTEM \"" + secret.toUri() + "\""}) {
      String log =
          LogFormatWriter.formatIdfx("&e;", LogFormatWriter.INPUTLOG.formatEvents(SCRIPT))
              .replace("<log>", "<!DOCTYPE log [<!ENTITY e " + entity + ">]><log>");
      assertThatThrownBy(() -> reader.readCorpus(InputFile.of("a.idfx", log)))
          .hasMessageContaining("a.idfx, line 2: it has a DOCTYPE")
          .hasMessageNotContaining("hidden");
    }
  }

  @Test
  void rejectsOversizedInputWithoutReadingItAll() {
    assertThatThrownBy(() -> reader.readCorpus(createInfiniteSource("<log>", "<a>")))
        .hasMessageContaining("deeper than 50");
    assertThatThrownBy(
            () -> reader.readCorpus(createInfiniteSource("<log><event><part><value>", "text ")))
        .hasMessageContaining("more than 4 million");
    assertThatThrownBy(() -> reader.readCorpus(createInfiniteSource("<log><meta>", "<entry/>")))
        .hasMessageContaining("more than 10,000 elements");
    assertThatThrownBy(
            () -> reader.readCorpus(createInfiniteSource("<log>", "<event type='focus'/>")))
        .hasMessageContaining("more than 2 million events");
  }

  @Test
  void largeCaretPositionAllocatesNoMemory() {
    Corpus corpus =
        reader.readEvents(
            LogFormatWriter.formatPositionedKey(0, "VK_A", "a", 900_000_000, 999_999_999, true));
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("a");
    assertThat(corpus.sessions().getFirst().faithful()).isFalse();
  }

  @Property(tries = 1500, seed = "7")
  void corruptedLogIsReadOrRejectedWithInputException(
      @ForAll LogFormatWriter format, @ForAll long seed) {
    Random random = new Random(seed);
    byte[] log =
        format
            .writeLog(
                LogFormatEquivalenceTest.generateScript(
                    seed % 20, EnumSet.allOf(EditingScript.EditingOperation.class)))
            .getBytes(UTF_8);
    for (int mutationCount = random.nextInt(6); mutationCount > 0; mutationCount--) {
      int index = random.nextInt(log.length);
      // Most mutations target digits, so that they pass the parser and reach the replay.
      while (index + 1 < log.length && !Character.isDigit(log[index]) && random.nextInt(50) > 0) {
        index++;
      }
      log[index] =
          (byte)
              (random.nextInt(5) > 0 ? "0123456789-".charAt(random.nextInt(11)) : random.nextInt());
    }
    byte[] corrupted = random.nextInt(4) > 0 ? log : Arrays.copyOf(log, random.nextInt(log.length));
    try {
      Corpus corpus = new CorpusFixture().readCorpus(InputFile.of("log.dat", corrupted));
      assertThat(corpus.sessions().stream().mapToInt(Session::transitions).sum())
          .isEqualTo(corpus.transitions().rows());
    } catch (InputException rejection) {
      assertThat(rejection).hasMessageContaining("log.dat");
    }
  }

  private static InputFile createInfiniteSource(String prefix, String repeated) {
    byte[] unit = repeated.getBytes(UTF_8);
    return new InputFile(
        "endless.idfx",
        () ->
            new SequenceInputStream(
                new ByteArrayInputStream(prefix.getBytes(UTF_8)),
                new InputStream() {
                  private long bytesRead;

                  @Override
                  public int read() {
                    return unit[(int) (bytesRead++ % unit.length)];
                  }

                  @Override
                  public int read(byte[] buffer, int offset, int length) {
                    assertThat(bytesRead).isLessThan(100_000_000);
                    for (int i = 0; i < length; i++) {
                      buffer[offset + i] = (byte) read();
                    }
                    return length;
                  }
                }));
  }
}
