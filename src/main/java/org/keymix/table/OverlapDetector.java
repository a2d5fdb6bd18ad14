package org.keymix.table;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * Finds interval sequences that share a run of consecutive values, in linear time. Every disjoint
 * window is indexed and every window is looked up, so a shared run is found if it has {@code 2 *
 * WINDOW_LENGTH - 1} values, or {@code WINDOW_LENGTH} at the start of a sequence.
 */
public final class OverlapDetector {
  /**
   * Even with a 16 ms clock, two intervals are equal with probability below 0.1, and two windows
   * below 1e-16.
   */
  private static final int WINDOW_LENGTH = 16;

  /** Held keys and scripted input repeat a few values in unrelated sequences. */
  private static final int MIN_DISTINCT_COUNT = 10;

  private static final long HASH_BASE = 0x9E3779B97F4A7C15L;
  private static final int FILTER_BITS = 24;

  /** The indices of two overlapping sequences, with {@code first < second}. */
  public record Overlap(int first, int second) {}

  private OverlapDetector() {}

  /**
   * Returns at most one overlap for each sequence. Values are in ms, and compared after rounding.
   */
  public static List<Overlap> findOverlaps(int sequenceCount, IntFunction<double[]> sequences) {
    if (sequenceCount < 2) {
      return List.of();
    }
    Map<Long, Integer> sequenceByHash = new HashMap<>();
    BitSet filter = new BitSet();
    for (int index = 0; index < sequenceCount; index++) {
      double[] values = sequences.apply(index);
      long[] hashes = hashWindows(values);
      for (int start = 0; start < hashes.length; start += WINDOW_LENGTH) {
        if (isDistinctive(values, start, start + WINDOW_LENGTH)) {
          sequenceByHash.putIfAbsent(hashes[start], index);
          filter.set(toFilterIndex(hashes[start]));
        }
      }
    }
    Set<Overlap> overlaps = new LinkedHashSet<>();
    for (int index = 0; index < sequenceCount; index++) {
      for (long hash : hashWindows(sequences.apply(index))) {
        int other =
            filter.get(toFilterIndex(hash)) ? sequenceByHash.getOrDefault(hash, index) : index;
        if (other != index) {
          overlaps.add(new Overlap(Math.min(index, other), Math.max(index, other)));
          break;
        }
      }
    }
    return List.copyOf(overlaps);
  }

  /** Whether the values in [{@code from}, {@code to}) vary enough to identify their source. */
  public static boolean isDistinctive(double[] values, int from, int to) {
    long[] distinct = new long[MIN_DISTINCT_COUNT];
    int count = 0;
    for (int i = from; i < to && count < distinct.length; i++) {
      distinct[count] = Math.round(values[i]);
      int match = 0;
      while (distinct[match] != distinct[count]) {
        match++;
      }
      count += match == count ? 1 : 0;
    }
    return count == distinct.length;
  }

  /** Hashes {@code interval} rounded to ms. A sum of these hashes identifies a multiset. */
  public static long hashInterval(double interval) {
    long hash = (Math.round(interval) + 1) * HASH_BASE;
    hash = (hash ^ (hash >>> 32)) * 0xBF58476D1CE4E5B9L;
    return hash ^ (hash >>> 29);
  }

  /** Returns the polynomial rolling hash of the window at each start index. */
  private static long[] hashWindows(double[] values) {
    long[] hashes = new long[Math.max(0, values.length - WINDOW_LENGTH + 1)];
    long hash = 0;
    long outgoingWeight = 1;
    for (int i = 0; i < values.length; i++) {
      hash = hash * HASH_BASE + hashInterval(values[i]);
      if (i < WINDOW_LENGTH) {
        outgoingWeight *= HASH_BASE;
      } else {
        hash -= outgoingWeight * hashInterval(values[i - WINDOW_LENGTH]);
      }
      if (i >= WINDOW_LENGTH - 1) {
        hashes[i - WINDOW_LENGTH + 1] = hash;
      }
    }
    return hashes;
  }

  private static int toFilterIndex(long hash) {
    return (int) (hash >>> (Long.SIZE - FILTER_BITS));
  }
}
