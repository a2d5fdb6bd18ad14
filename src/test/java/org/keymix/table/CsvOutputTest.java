package org.keymix.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.keymix.io.InputFile;
import org.keymix.run.Workers;
import org.keymix.table.read.DatasetTest;
import org.keymix.table.read.TextTable;

class CsvOutputTest {
  @Example
  void escapesFormulasButNotNumbersOrContrasts() throws IOException {
    Factor labels =
        Factor.of(List.of("=1+1", " @A1", "-1+A1", "-1", "L1 - L2", "NA", "'s", "a,\"b\"", ""));
    Numeric values =
        Numeric.of(
            1,
            -0.0,
            0.1 + 0.2,
            1e-7,
            1.0e22,
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            123456789012.0,
            -2.5);
    assertThat(writeToString(Table.EMPTY.with("+label", labels).with("x", values)))
        .isEqualTo(
            """
            '+label,x
            '=1+1,1
            ' @A1,0
            '-1+A1,0.30000000000000004
            -1,1.0E-7
            L1 - L2,1.0E22
            'NA,
            's,-Inf
            "a,""b\"\"",123456789012
            ,-2.5
            """);
  }

  @Property(seed = "1", tries = 400)
  void writtenTableRoundTrips(@ForAll("generateTexts") List<String> texts, @ForAll long bits)
      throws IOException {
    double[] values = new double[texts.size()];
    for (int i = 0; i < values.length; i++) {
      double arbitraryValue = Double.longBitsToDouble(bits * (i + 0x9E3779B97F4A7C15L));
      values[i] =
          i % 2 == 0 && Double.isFinite(arbitraryValue) && arbitraryValue != 0
              ? arbitraryValue
              : (double) (bits % 100_000) / 1000;
    }
    Table table = Table.EMPTY.with("participant", Factor.of(texts)).with("iki", Numeric.of(values));
    TextTable parsedTable = TextTable.readTable(InputFile.of("t.csv", writeToString(table)));
    assertThat(
            DatasetTest.getLabels(
                Table.EMPTY.with("x", parsedTable.parseVerbatim("participant")), "x"))
        .isEqualTo(texts);
    assertThat(parsedTable.parseNumbers("iki").toArray()).containsExactly(values);
  }

  @Provide
  Arbitrary<List<String>> generateTexts() {
    return Arbitraries.strings()
        .withChars("='+-@ ,;\t\n\"NA1.øöá")
        .ofMaxLength(5)
        .list()
        .ofMinSize(1)
        .ofMaxSize(8);
  }

  @Test
  void writesChunksInOrderOnMultipleThreads() throws IOException {
    double[] numbers = IntStream.range(0, 250_001).asDoubleStream().toArray();
    String text = writeToString(Table.EMPTY.with("n", Numeric.of(numbers)));
    assertThat(text.lines().skip(1).mapToDouble(Double::parseDouble).toArray()).isEqualTo(numbers);
  }

  private static String writeToString(Table table) throws IOException {
    Path file = Files.createTempFile("table", ".csv");
    try {
      CsvOutput.writeTable(table, file, new Workers(3));
      return Files.readString(file);
    } finally {
      Files.delete(file);
    }
  }
}
