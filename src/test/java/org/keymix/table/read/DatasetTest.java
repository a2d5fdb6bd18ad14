package org.keymix.table.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.DefaultInputOptions;
import org.keymix.SharedData;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.table.Table;
import org.keymix.table.WorkbookFixtures;

public class DatasetTest {
  private static final String CANONICAL_CSV =
      """
      participant,location,edit,iki
      Bjørn,before word,false,1234.5
      Zoë,within word,true,98
      Bjørn,within word,false,
      """;

  static Stream<String> provideFormatVariants() {
    return Stream.of(
        CANONICAL_CSV,
        "\uFEFF" + CANONICAL_CSV.replace("\n", "\r\n"),
        CANONICAL_CSV.replace('\n', '\r').strip(),
        CANONICAL_CSV.replace(',', '\t'),
        CANONICAL_CSV.replace(",", " , "),
        CANONICAL_CSV.replace(',', ';').replace('.', ','),
        CANONICAL_CSV.replace(',', ';').replace("1234.5", "1.234,50"),
        CANONICAL_CSV.replace(',', ';').replace("1234.5", "1\u202f234,5"),
        CANONICAL_CSV.replace("1234.5", "\"1,234.5\""),
        CANONICAL_CSV.replace("1234.5", "\"1234,5\""),
        "sep=|\n" + CANONICAL_CSV.replace(',', '|'),
        "Pauses, by writer\n\nExported,2 January\n" + CANONICAL_CSV,
        "Pauses,,,\n,,,\n" + CANONICAL_CSV.replace("\n", "\n,,,\n\n"),
        "One, two, three, four\n" + CANONICAL_CSV.replace(',', ';'),
        CANONICAL_CSV.replace("\n", ",,\n"),
        CANONICAL_CSV + "\nNote. All times are in ms.\n",
        CANONICAL_CSV + "Total,,,1332.5\nMean,,,666.25\n",
        CANONICAL_CSV.replace("Zoë", "participant,location,edit,iki\nZoë"),
        """
        SubNo;Location;EDIT;IKI (ms)
        Bjørn;BEFORE WORDS;FALSCH;1234,5
        Zoë;word_within;WAHR;98
        Bjørn ;Within-Word;0;#NULL!
        """,
        """
        "","ppt","location","edit","transition_dur"
        "1","Bjørn","before_word",FALSE,1.2345e+03
        "2","Zoë","within_word",TRUE,98
        "3","Bjørn","within_word",FALSE,NA
        """,
        """
        "subject" "location" "edit" "iki"
        "1" "Bjørn" "before word" FALSE 1234.5
        "2" "Zoë" "within word" TRUE 98
        "3" "Bjørn" "within word" FALSE NA
        """,
        """
        "participant", "location", "edit", "iki"
        "Bjørn", "before word", "no" , 1234.5
        "Zoë", "within word", "yes", 98
        "Bjørn", "within word", "no"
        """);
  }

  @ParameterizedTest
  @MethodSource("provideFormatVariants")
  void parsesAllFormatVariantsIdentically(String text) {
    assertMatchesCanonicalTable(InputFile.of("t.csv", text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
  void parsesAllEncodingsIdentically(String charset) {
    assertMatchesCanonicalTable(
        InputFile.of("t.csv", CANONICAL_CSV.getBytes(Charset.forName(charset))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Björn", "Gómez", "Français", "Иван", "Δήμητρα", "Łukasz", "王伟"})
  void preservesSingleNonAsciiNameInUtf8(String name) {
    assertThat(getLabels(readDataset("ppt,iki\n" + name + ",120\n").table(), "participant"))
        .containsExactly(name);
  }

  @Test
  void selectsWorkbookSheetWithData() {
    String sheet = "Pauses\n\n" + CANONICAL_CSV.replace(',', '|').replace("true", "TRUE");
    InputFile source =
        InputFile.of("t.xlsx", WorkbookFixtures.of("Read me", "Notes|on this", "Data", sheet));
    Dataset dataset = assertMatchesCanonicalTable(source);
    assertThat(Dataset.describeRowOrigin(dataset.table(), 1)).isEqualTo("t.xlsx, line 5");
    assertThat(dataset.notes()).anyMatch(note -> note.contains("only \"Data\" was read"));
  }

  private static Dataset assertMatchesCanonicalTable(InputFile source) {
    Dataset dataset =
        Dataset.readTables(List.of(source), DefaultInputOptions.createRequiredColumns());
    Table table = dataset.table();
    assertThat(getLabels(table, "participant")).containsExactly("Bjørn", "Zoë", "Bjørn");
    assertThat(table.factor("participant").levels()).containsExactly("Bjørn", "Zoë");
    assertThat(getLabels(table, "location"))
        .containsExactly("before word", "within word", "within word");
    assertThat(getLabels(table, "edit")).containsExactly("false", "true", "false");
    assertThat(table.numeric("iki").toArray()).containsExactly(1234.5, 98, Double.NaN);
    return dataset;
  }

  @Test
  void parsesSingleColumnWithDecimalCommasAndTitle() {
    assertThat(readIntervals("Pause data from the pilot\niki\n120,5\n98,25\n77,5\n"))
        .containsExactly(120.5, 98.25, 77.5);
  }

  @Test
  void resolvesAmbiguousSeparatorFromOtherNumbers() {
    assertThat(readIntervals("ppt;iki\na;120.125\na;98.5\n")).containsExactly(120.125, 98.5);
    assertThat(readIntervals("ppt;iki\na;1.234\na;98,5\n")).containsExactly(1234, 98.5);
    assertThat(readIntervals("ppt,iki\na,120.125\n")).containsExactly(120.125);
    assertThat(readIntervals("ppt;age;iki\na;21,5;120,125\n")).containsExactly(120.125);
    assertThat(readIntervals("ppt,iki\na,\"1,234\"\na,98\n")).containsExactly(1234, 98);
    Dataset dataset = readDataset("ppt;iki\na;1.234\na;98\n");
    assertThat(dataset.table().numeric("iki").toArray()).containsExactly(1234, 98);
    assertThat(dataset.notes()).singleElement().asString().contains("1.234 were parsed as 1234");
  }

  @Test
  void errorsIncludeFileLineAndRemedy() {
    assertRejected("ppt;iki\na;123.456\n", "line 2", "\"123.456\"", "thousands");
    assertRejected("ppt;iki\na;1234\na;98\na;1.234\n", "line 4", "\"1.234\"", "thousands");
    assertRejected(
        "ppt;iki\na;120.5\n\na;98,5\n", "line 4", "\"120.5\" in line 2", "one separator");
    assertRejected(
        "ppt,iki\na,120\na,about 98\n", "line 3", "\"about 98\"", "leave the cell empty");
    assertRejected("ppt,iki\na,120,5\na,98,5\n", "line 2", "3 values", "decimal comma");
    assertRejected("ppt,iki\n1,120,5\n2,98,5\n", "line 2", "3 values", "decimal comma");
    assertRejected("ppt,iki\na,120\n\"a,98\na,77\n", "line 3", "quotation mark");
    assertRejected("ppt,iki\na,0.12\na,0.3\na,14\n", "line 2", "seconds", "by 1000");
    assertRejected("iki,edit\n120,maybe\n", "line 2", "\"maybe\"", "true or false");
    assertRejected("ppt,value\na,120\n", "line 1", "ppt, value", "--column iki=NAME");
    assertRejected(
        "Title\nppt,subject,iki\na,b,120\n", "line 2", "ppt, subject", "--column participant=");
    assertRejected("ppt,iki,iki\na,120,130\n", "line 1", "2 columns are named");
    assertRejected("ppt,iki\n", "line 1", "no rows");
    assertRejected("\n \n", "empty");
    assertRejected("\0\1\2", "Save it as xlsx");
    assertRejected("PK\3\4 cut short", "damaged");
    assertRejected("iki\n" + "1".repeat(5_000_000), "line 2", "4 million characters");
  }

  private static void assertRejected(String text, String... expectedFragments) {
    assertThatThrownBy(() -> readDataset(text))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("t.csv")
        .hasMessageContainingAll(expectedFragments);
  }

  @Test
  void appliesColumnOverridesIgnoringCase() {
    RequiredColumns requiredColumns =
        new RequiredColumns(
            Map.of("participant", "PPT", "iki", "value"), List.of("group"), List.of("age"), true);
    Table table =
        readDataset(
                requiredColumns, "ppt,subject,Value,Group,AGE\na,art,120,01,21.5\nb,law,98,10,30\n")
            .table();
    assertThat(getLabels(table, "participant")).containsExactly("a", "b");
    assertThat(getLabels(table, "subject")).containsExactly("art", "law");
    assertThat(getLabels(table, "group")).containsExactly("01", "10");
    assertThat(table.numeric("age").toArray()).containsExactly(21.5, 30);
  }

  @Test
  void uniqueIdColumnIsNotParticipant() {
    assertThat(readDataset("id,iki\n1,120\n2,98\n").table().has("participant")).isFalse();
    assertThat(getLabels(readDataset("id,iki\n1,120\n1,98\n").table(), "participant"))
        .containsExactly("1", "1");
  }

  @Test
  void countTableRequiresNumbersButNoIntervals() {
    RequiredColumns requiredColumns =
        new RequiredColumns(Map.of(), List.of(), List.of("edits", "cell"), false);
    assertThat(
            readDataset(requiredColumns, "ppt,edits\na,3\nb,0\n")
                .table()
                .numeric("edits")
                .toArray())
        .containsExactly(3, 0);
    assertThatThrownBy(() -> readDataset(requiredColumns, "ppt,edits\na,3\nb,0\nc,few\n"))
        .hasMessageContainingAll("line 4", "few");
  }

  @Test
  void mergesSpellingVariantsExceptInTypedText() {
    RequiredColumns requiredColumns =
        new RequiredColumns(Map.of(), List.of("language"), List.of("bigram"), true);
    Dataset dataset =
        readDataset(
            requiredColumns, "language,bigram,iki\nl1,Th,120\nL1 ,th,98\nL1,NA,77\nL2,e ,88\n");
    assertThat(getLabels(dataset.table(), "language")).containsExactly("L1", "L1", "L1", "L2");
    assertThat(getLabels(dataset.table(), "bigram")).containsExactly("Th", "th", "NA", "e ");
    assertThat(dataset.notes()).singleElement().asString().contains("\"l1\" as \"L1\"");
  }

  @Test
  void preservesUnknownLocationLabels() {
    assertThat(
            getLabels(
                readDataset("location,iki\npost-word,120\nSentence before,98\n").table(),
                "location"))
        .containsExactly("post-word", "before sentence");
  }

  @Test
  void concatenatesTablesAndPreservesLineNumbers() {
    Table table =
        readDataset(
                DefaultInputOptions.createRequiredColumns(),
                "ppt,iki,note\np10,120,\"two\nlines\"\np2,98,\n",
                "IKI;Subject\n\n77,5;p1\n")
            .table();
    assertThat(table.factor("participant").levels()).containsExactly("p1", "p2", "p10");
    assertThat(getLabels(table, "participant")).containsExactly("p10", "p2", "p1");
    assertThat(table.numeric("iki").toArray()).containsExactly(120, 98, 77.5);
    assertThat(table.numeric(ColumnNames.LINE).toArray()).containsExactly(2, 4, 3);
    assertThatThrownBy(() ->
            readDataset(
                DefaultInputOptions.createRequiredColumns(), "iki\n120\n", "ppt,iki\na,98\n"))
        .hasMessageContaining("no participant column");
  }

  @Test
  void rejectsAmbiguousSheetsAndDuplicateTables() {
    InputFile workbook =
        InputFile.of("t.xlsx", WorkbookFixtures.of("L1", "ppt|iki\na|120", "L2", "ppt|iki\na|98"));
    assertThatThrownBy(() ->
            Dataset.readTables(List.of(workbook), DefaultInputOptions.createRequiredColumns()))
        .hasMessageContaining("the sheets L1, L2");
    String rows = "a,120\nb,98\n".repeat(5);
    assertThatThrownBy(() ->
            readDataset(
                DefaultInputOptions.createRequiredColumns(),
                "ppt,iki\n" + rows,
                "Subject,IKI\n" + rows))
        .hasMessageContaining("the same intervals");
  }

  @Test
  void preservesHighCardinalityValues() {
    StringBuilder text = new StringBuilder("iki\n");
    double[] values = IntStream.range(0, 150_000).mapToDouble(i -> 50.5 + i % 100_000).toArray();
    Arrays.stream(values).forEach(value -> text.append(value).append('\n'));
    assertThat(Arrays.mismatch(readIntervals(text.toString()), values)).isEqualTo(-1);
  }

  @Test
  void readsPublishedTable() {
    InputFile source = InputFile.of(SharedData.resolvePath("data/tables/spl2.csv"));
    Table table =
        Dataset.readTables(List.of(source), DefaultInputOptions.createRequiredColumns("language"))
            .table();
    assertThat(table.rows()).isEqualTo(45_211);
    assertThat(table.factor("participant").levels()).hasSize(39);
    assertThat(table.factor("language").levels()).containsExactly("L1", "L2");
  }

  private static Dataset readDataset(String text) {
    return readDataset(DefaultInputOptions.createRequiredColumns(), text);
  }

  private static Dataset readDataset(RequiredColumns requiredColumns, String... texts) {
    return Dataset.readTables(
        Arrays.stream(texts).map(text -> InputFile.of("t.csv", text)).toList(), requiredColumns);
  }

  private static double[] readIntervals(String text) {
    return readDataset(text).table().numeric("iki").toArray();
  }

  public static List<String> getLabels(Table table, String name) {
    return IntStream.range(0, table.rows()).mapToObj(table.factor(name)::label).toList();
  }

  @Test
  void missingValueCodesDoNotAffectSeparatorInference() {
    InputFile source = InputFile.of("t.csv", "ppt,iki\np,132.456\np,0\np,-99\np,98.125\n");
    assertThat(
            Dataset.readTables(List.of(source), DefaultInputOptions.createRequiredColumns())
                .table()
                .numeric("iki")
                .toArray())
        .containsExactly(132.456, 0, -99, 98.125);
  }

  @Test
  void lastRowWithOnlyLabelIsNotFootnote() {
    InputFile source = InputFile.of("t.csv", "ppt,iki\np1,120\np1,98\np2,\n");
    assertThat(
            Dataset.readTables(List.of(source), DefaultInputOptions.createRequiredColumns())
                .table()
                .rows())
        .isEqualTo(3);
  }
}
