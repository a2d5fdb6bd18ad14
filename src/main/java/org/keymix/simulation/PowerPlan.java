package org.keymix.simulation;

import java.util.ArrayList;
import java.util.List;
import org.keymix.run.InputException;

/**
 * The studies to simulate and the target power.
 *
 * @param sizes in ascending order of participants, then of rows
 * @param replicates the number of studies per size
 * @param target the fraction of studies that should meet {@code criterion}
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record PowerPlan(List<Size> sizes, int replicates, Criterion criterion, double target) {
  public static final int DEFAULT_REPLICATES = 200;
  public static final double DEFAULT_TARGET = 0.8;

  private static final int MAX_STUDY_COUNT = 100_000;

  public PowerPlan {
    if (replicates < 1 || sizes.isEmpty() || (long) replicates * sizes.size() > MAX_STUDY_COUNT) {
      throw new InputException(
          "--replicates ("
              + replicates
              + ") times the number of designs ("
              + sizes.size()
              + ") must be from 1 to "
              + MAX_STUDY_COUNT
              + ".");
    }
    if (!(target > 0 && target < 1)) {
      throw new InputException(
          "--target is " + target + ", but must be a fraction between 0 and 1, such as 0.8.");
    }
  }

  /**
   * Crosses {@code participants} with {@code rows}. If {@code rows} is empty, the population's cell
   * sizes are used.
   */
  public static List<Size> grid(List<Integer> participants, List<Integer> rows) {
    List<Size> sizes = new ArrayList<>();
    for (int participantCount : participants.stream().distinct().sorted().toList()) {
      if (rows.isEmpty()) {
        sizes.add(new Size(participantCount, null));
      }
      rows.stream()
          .distinct()
          .sorted()
          .forEach(rowCount -> sizes.add(new Size(participantCount, rowCount)));
    }
    return sizes;
  }

  /**
   * Identifies one simulated study.
   *
   * @hidden
   */
  public record ReplicateKey(Size size, int number) {}

  /**
   * Returns the studies of {@code shard}. Sizes are interleaved, so that the cost is even across
   * shards and over the course of a run.
   *
   * @hidden
   */
  public List<ReplicateKey> listStudies(Shard shard) {
    List<ReplicateKey> studies = new ArrayList<>();
    for (int number = 1; number <= replicates; number++) {
      for (int i = 0; i < sizes.size(); i++) {
        if ((i * replicates + number - 1) % shard.count() == shard.index() - 1) {
          studies.add(new ReplicateKey(sizes.get(i), number));
        }
      }
    }
    return studies;
  }
}
