package org.keymix.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.keymix.run.InputException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The version history of a stored JSON document, whose key {@code format} holds its version. To
 * change a stored record, append a migration: that also increments the version that is written.
 */
public final class StoredFormat {
  public static final String VERSION_KEY = "format";

  /** Converts a JSON tree in place from one version to the next. */
  @FunctionalInterface
  public interface Migration {
    void migrateTree(ObjectNode root);

    /**
     * Adds {@code key} with the JSON text {@code jsonValue} to every object at {@code path} that
     * lacks it.
     *
     * @param path keys separated by slashes, such as {@code analyses/models}, or empty for the
     *     root. Arrays are traversed, and null values are skipped.
     */
    static Migration addKey(String path, String key, String jsonValue) {
      return root -> {
        Stream<JsonNode> nodes = Stream.of(root);
        for (String segment : path.isEmpty() ? new String[0] : path.split("/", -1)) {
          nodes = nodes.flatMap(node -> streamObjects(node.path(segment)));
        }
        JsonNode value = Json.JsonRecordReader.parseTree(jsonValue);
        nodes.forEach(node -> ((ObjectNode) node).putIfAbsent(key, value.deepCopy()));
      };
    }
  }

  private final List<Migration> migrations;

  /** The migration at index i converts version i + 1 to version i + 2. */
  public StoredFormat(Migration... migrations) {
    this.migrations = List.of(migrations);
  }

  public int getCurrentVersion() {
    return migrations.size() + 1;
  }

  /**
   * Migrates {@code tree} in place to the current version, and binds it to {@code type}.
   *
   * @param file the source of {@code tree}, for messages
   * @throws IOException if the version is invalid, or a key is missing or has an invalid value
   */
  public <T> T readRecord(Path file, JsonNode tree, Class<T> type) throws IOException {
    int version = tree.path(VERSION_KEY).asInt(0);
    requireSupported(file, version, getCurrentVersion());
    if (version < 1 || !(tree instanceof ObjectNode root)) {
      throw new IOException("format is " + version + ", below the minimum of 1");
    }
    try {
      for (Migration migration : migrations.subList(version - 1, migrations.size())) {
        migration.migrateTree(root);
      }
      return Json.JsonRecordReader.bindRecord(root.put(VERSION_KEY, getCurrentVersion()), type);
    } catch (JacksonException e) {
      throw new IOException(e.getOriginalMessage(), e);
    }
  }

  /** Throws an input error if the {@code version} of {@code file} exceeds {@code maxVersion}. */
  public static void requireSupported(Path file, int version, int maxVersion) {
    if (version > maxVersion) {
      throw new InputException(
          "%s has format %s, and this keymix reads up to %s. Use a newer keymix."
              .formatted(file, version, maxVersion));
    }
  }

  private static Stream<JsonNode> streamObjects(JsonNode node) {
    return node.isArray()
        ? node.valueStream().flatMap(StoredFormat::streamObjects)
        : Stream.of(node).filter(JsonNode::isObject);
  }
}
