package org.keymix.simulation.power;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.keymix.run.InputException;
import org.keymix.simulation.PowerPlan.ReplicateKey;
import org.keymix.simulation.PowerResults;
import org.keymix.simulation.Replicate;
import org.keymix.simulation.Shard;
import org.keymix.simulation.power.ReplicateCheckpoint.CheckpointHeader;

/** Merges the shards of a power analysis. */
public final class ShardMerger {
  private ShardMerger() {}

  /**
   * Merges {@code inputs}, which are shard output directories or checkpoint files. Every shard must
   * be complete and occur exactly once.
   */
  public static PowerResults mergeShards(List<Path> inputs) {
    List<ReplicateCheckpoint> checkpoints = new ArrayList<>();
    for (Path input : inputs) {
      List<ReplicateCheckpoint> found =
          listCheckpointFiles(input).stream()
              .map(ReplicateCheckpoint::readFile)
              .filter(candidate -> candidate.getHeader() != null)
              .toList();
      if (found.isEmpty()) {
        throw new InputException(
            input + " contains no shards. Specify the --out directory of keymix power --shard.");
      }
      checkpoints.addAll(found);
    }
    ReplicateCheckpoint firstCheckpoint = checkpoints.getFirst();
    CheckpointHeader header = Objects.requireNonNull(firstCheckpoint.getHeader());
    Map<Shard, List<ReplicateCheckpoint>> byShard = new HashMap<>();
    for (ReplicateCheckpoint checkpoint : checkpoints) {
      CheckpointHeader shardHeader = Objects.requireNonNull(checkpoint.getHeader());
      if (!shardHeader.scenario().equals(header.scenario())
          || !shardHeader.plan().equals(header.plan())
          || shardHeader.shard().count() != header.shard().count()) {
        throw new InputException(
            "%s and %s are not shards of the same analysis: their values, options or shard counts differ. Run all shards with the same command, and remove the files of any earlier run."
                .formatted(firstCheckpoint.getFile(), checkpoint.getFile()));
      }
      byShard.computeIfAbsent(shardHeader.shard(), shard -> new ArrayList<>()).add(checkpoint);
    }
    List<String> errors = new ArrayList<>();
    Map<ReplicateKey, Replicate> finished = new HashMap<>();
    for (int index = 1; index <= header.shard().count(); index++) {
      Shard shard = new Shard(index, header.shard().count());
      List<ReplicateCheckpoint> found = byShard.getOrDefault(shard, List.of());
      List<ReplicateKey> studies = header.plan().listStudies(shard);
      if (found.isEmpty()) {
        errors.add("shard " + shard + " is missing");
      } else if (found.size() > 1) {
        List<String> files =
            found.stream().map(checkpoint -> checkpoint.getFile().toString()).toList();
        errors.add("shard " + shard + " is duplicated in " + String.join(" and ", files));
      } else {
        int unfinishedCount = found.getFirst().filterUnfinished(studies).size();
        if (unfinishedCount > 0) {
          errors.add(
              "shard %s lacks %s of its %s studies"
                  .formatted(shard, unfinishedCount, studies.size()));
        }
        finished.putAll(found.getFirst().getFinishedReplicates());
      }
    }
    if (!errors.isEmpty()) {
      throw new InputException(
          "Cannot merge: %s. Run each missing or unfinished shard again, which resumes it, and specify each shard once."
              .formatted(String.join("; ", errors)));
    }
    return PowerResults.of(header.scenario(), header.plan(), finished);
  }

  private static List<Path> listCheckpointFiles(Path input) {
    Path checkpointDirectory = input.resolve(ReplicateCheckpoint.DIRECTORY_NAME);
    if (!Files.isDirectory(input)) {
      return List.of(input);
    }
    try (Stream<Path> files =
        Files.list(Files.isDirectory(checkpointDirectory) ? checkpointDirectory : input)) {
      return files.filter(file -> file.toString().endsWith(".jsonl")).sorted().toList();
    } catch (IOException e) {
      throw new InputException("Cannot read " + input + " (" + e.getMessage() + ").", e);
    }
  }
}
