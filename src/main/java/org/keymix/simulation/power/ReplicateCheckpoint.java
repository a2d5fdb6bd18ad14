package org.keymix.simulation.power;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.keymix.io.Json;
import org.keymix.io.OutputWriteException;
import org.keymix.io.StoredFormat;
import org.keymix.run.InputException;
import org.keymix.simulation.PowerPlan;
import org.keymix.simulation.PowerPlan.ReplicateKey;
import org.keymix.simulation.Replicate;
import org.keymix.simulation.Scenario;
import org.keymix.simulation.Shard;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One shard's completed studies, as JSON Lines. The file is append-only, so a killed run can
 * corrupt only the last line, whose study is then run again.
 */
final class ReplicateCheckpoint {
  static final String DIRECTORY_NAME = "replicates";

  /** Append a migration whenever a record in {@link CheckpointLine} changes. */
  private static final StoredFormat FORMAT =
      new StoredFormat(ReplicateCheckpoint::migrateToVersion2);

  /**
   * The configuration of a run. A resumed run may extend {@code plan}, but not change {@code
   * scenario}.
   */
  record CheckpointHeader(Scenario scenario, PowerPlan plan, Shard shard) {}

  record CheckpointLine(
      int format, @Nullable CheckpointHeader header, @Nullable Replicate replicate) {}

  private final Path file;
  private final Map<ReplicateKey, Replicate> finished = new HashMap<>();
  private @Nullable CheckpointHeader header;

  private ReplicateCheckpoint(Path file) {
    this.file = file;
  }

  /**
   * Format 1 stored one Bayes factor and no draws, so that value decides in place of bf10Typical.
   */
  private static void migrateToVersion2(ObjectNode root) {
    for (JsonNode outcome : root.at("/replicate/outcomes")) {
      if (outcome instanceof ObjectNode object && object.has("bf10")) {
        object.set("bf10Typical", object.get("bf10"));
      }
    }
  }

  static Path resolveFile(Path outputDirectory, Shard shard) {
    return outputDirectory
        .resolve(DIRECTORY_NAME)
        .resolve("shard-" + shard.index() + "-of-" + shard.count() + ".jsonl");
  }

  static ReplicateCheckpoint readFile(Path file) {
    ReplicateCheckpoint checkpoint = new ReplicateCheckpoint(file);
    if (Files.exists(file)) {
      try (BufferedReader in =
          new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
        int lineNumber = 0;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
          checkpoint.parseLine(line, ++lineNumber);
        }
      } catch (IOException e) {
        throw new InputException("Cannot read " + file + " (" + e.getMessage() + ").", e);
      }
    }
    return checkpoint;
  }

  Path getFile() {
    return file;
  }

  /** Returns the last header in the file, or null if there is none. */
  @Nullable CheckpointHeader getHeader() {
    return header;
  }

  synchronized List<ReplicateKey> filterUnfinished(List<ReplicateKey> studies) {
    return studies.stream().filter(study -> !finished.containsKey(study)).toList();
  }

  synchronized Map<ReplicateKey, Replicate> getFinishedReplicates() {
    return Map.copyOf(finished);
  }

  void beginRun(CheckpointHeader newHeader) {
    if (header != null && !header.scenario().equals(newHeader.scenario())) {
      throw new InputException(
          "%s contains studies that were simulated with other values, settings or another version of keymix. Choose another --out, or delete that directory to start again."
              .formatted(file));
    }
    if (!newHeader.equals(header)) {
      appendLine(new CheckpointLine(FORMAT.getCurrentVersion(), newHeader, null));
    }
  }

  void addReplicate(Replicate replicate) {
    appendLine(new CheckpointLine(FORMAT.getCurrentVersion(), null, replicate));
  }

  private synchronized void appendLine(CheckpointLine line) {
    try {
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      // The newline is written first, so that it also terminates a truncated previous line.
      ByteArrayOutputStream buffer = new ByteArrayOutputStream();
      buffer.write('\n');
      Json.JsonRecordWriter.writeRecord(line, buffer);
      ByteBuffer bytes = ByteBuffer.wrap(buffer.toByteArray());
      try (FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
        while (bytes.hasRemaining()) {
          channel.write(bytes);
        }
        channel.force(false);
      }
    } catch (IOException e) {
      throw new OutputWriteException(
          file, e, "Check the free disk space, and run the same command again.");
    }
    applyLine(line);
  }

  private void parseLine(String text, int lineNumber) {
    JsonNode tree;
    try {
      tree = Json.JsonRecordReader.parseTree(text);
    } catch (JacksonException truncatedLine) {
      return; // A truncated line is never valid JSON. Its study counts as unfinished.
    }
    if (tree.isMissingNode()) {
      return; // A blank line.
    }
    if (tree instanceof ObjectNode object && !object.has(StoredFormat.VERSION_KEY)) {
      object.put(StoredFormat.VERSION_KEY, 1); // The key is optional in format 1.
    }
    try {
      applyLine(FORMAT.readRecord(file, tree, CheckpointLine.class));
    } catch (IOException e) {
      throw new InputException(
          "%s, line %s is damaged: a key is missing or has an invalid value. Delete that line, and run keymix power again to replace it."
              .formatted(file, lineNumber),
          e);
    }
  }

  private synchronized void applyLine(CheckpointLine line) {
    Replicate replicate = line.replicate();
    if (replicate != null && header != null) {
      finished.put(new ReplicateKey(replicate.size(), replicate.number()), replicate);
    }
    header = line.header() == null ? header : line.header();
  }
}
