package org.keymix.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.io.StoredFormat.Migration;
import org.keymix.run.InputException;

class StoredFormatTest {
  private static final StoredFormat FORMAT =
      new StoredFormat(
          Migration.addKey("groups/items", "weight", "1.5"), Migration.addKey("", "notes", "[]"));

  record Item(double weight) {
    public boolean isHeavy() {
      return weight > 1;
    }

    public double getHalfWeight() {
      return weight / 2;
    }
  }

  record Group(List<Item> items) {}

  record Root(int format, List<Group> groups, List<String> notes) {}

  @Test
  void appliesEveryLaterMigrationToEveryObjectAtPath() throws IOException {
    assertThat(readRoot("{'format':1,'groups':[{'items':[{},{'weight':2}]},null,{'items':[{}]}]}"))
        .isEqualTo(
            new Root(
                3,
                Arrays.asList(
                    new Group(List.of(new Item(1.5), new Item(2))),
                    null,
                    new Group(List.of(new Item(1.5)))),
                List.of()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'format':2,'groups':[{'items':[{}]}]}",
        "{'format':3,'groups':[]}",
        "{'format':0,'groups':[],'notes':[]}",
        "{'groups':[],'notes':[]}",
        "[]"
      })
  void rejectsMissingKeyOrInvalidVersion(String json) {
    assertThatThrownBy(() -> readRoot(json)).isInstanceOf(IOException.class);
  }

  @Test
  void rejectsNewerVersion() {
    assertThatThrownBy(() -> readRoot("{'format':4}"))
        .isInstanceOf(InputException.class)
        .hasMessage("a.json has format 4, and this keymix reads up to 3. Use a newer keymix.");
  }

  @Test
  void writesOnlyRecordComponents() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Json.JsonRecordWriter.writeRecord(new Item(2), out);
    assertThat(out.toString(StandardCharsets.UTF_8)).isEqualTo("{\"weight\":2.0}");
  }

  private static Root readRoot(String json) throws IOException {
    return FORMAT.readRecord(
        Path.of("a.json"), Json.JsonRecordReader.parseTree(json.replace('\'', '"')), Root.class);
  }
}
