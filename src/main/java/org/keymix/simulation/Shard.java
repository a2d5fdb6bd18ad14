package org.keymix.simulation;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.keymix.run.InputException;

/** One of {@code count} equal partitions of a power analysis; {@code index} is 1-based. */
public record Shard(int index, int count) {
  private static final int MAX_SHARD_COUNT = 10_000;

  /** The entire analysis as a single shard. */
  public static final Shard WHOLE = new Shard(1, 1);

  public Shard {
    if (index < 1 || index > count || count > MAX_SHARD_COUNT) {
      throw createInvalidShardError(index + "/" + count);
    }
  }

  /** Parses {@code text} of the form {@code 3/8}. */
  public static Shard parse(String text) {
    Matcher matcher = Pattern.compile("\\s*(\\d{1,9})\\s*/\\s*(\\d{1,9})\\s*").matcher(text);
    if (!matcher.matches()) {
      throw createInvalidShardError(text);
    }
    return new Shard(Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2)));
  }

  private static InputException createInvalidShardError(String text) {
    return new InputException(
        "--shard needs I/N, with I from 1 to N and N at most %s, such as 3/8; not '%s'."
            .formatted(MAX_SHARD_COUNT, text));
  }

  @Override
  public String toString() {
    return index + "/" + count;
  }
}
