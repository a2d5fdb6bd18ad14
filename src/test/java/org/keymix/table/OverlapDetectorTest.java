package org.keymix.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class OverlapDetectorTest {
  private static double[] simulateIntervals(Random random, int count, int resolutionMs) {
    double[] intervals = new double[count];
    Arrays.setAll(
        intervals,
        _ -> resolutionMs * Math.rint(Math.exp(random.nextGaussian(5, 0.4)) / resolutionMs));
    return intervals;
  }

  @Property(seed = "1", tries = 100)
  void findsSharedRunAtAnyOffset(
      @ForAll long seed,
      @ForAll @IntRange(max = 169) int sourceOffset,
      @ForAll @IntRange(max = 169) int targetOffset) {
    Random random = new Random(seed);
    double[][] sequences = new double[3][];
    Arrays.setAll(sequences, _ -> simulateIntervals(random, 200, 1));
    System.arraycopy(sequences[0], sourceOffset, sequences[2], targetOffset, 31);
    assertThat(OverlapDetector.findOverlaps(3, i -> sequences[i]))
        .containsExactly(new OverlapDetector.Overlap(0, 2));
  }

  @Example
  void findsNoOverlapAmongIndependentLogsWithCoarseClock() {
    Random random = new Random(1);
    double[][] sequences = new double[5000][];
    Arrays.setAll(sequences, _ -> simulateIntervals(random, 500, 16));
    assertThat(OverlapDetector.findOverlaps(sequences.length, i -> sequences[i])).isEmpty();
  }
}
