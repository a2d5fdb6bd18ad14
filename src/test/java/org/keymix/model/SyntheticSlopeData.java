package org.keymix.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/**
 * Simulates intervals that depend on a covariate, independently of the model code under test.
 * Participants' slopes differ, overall and at each location.
 */
public final class SyntheticSlopeData {
  public static final List<String> LOCATIONS = List.of("before word", "within word");

  /** The SD of length, which is 1,000, 2,000 or 3,000 equally often. */
  public static final double LENGTH_SD = 1000 * Math.sqrt(2.0 / 3);

  private SyntheticSlopeData() {}

  /**
   * Returns the columns participant, group, location, length and iki.
   *
   * @param rowsPerCell a multiple of 3
   * @param betaSlope the population slope of beta before words, per SD; all others are zero
   */
  public static Table simulateTable(
      int participantCount, int rowsPerCell, double betaSlope, long seed) {
    Random random = new Random(seed);
    List<String> participants = new ArrayList<>();
    List<String> groups = new ArrayList<>();
    List<String> locations = new ArrayList<>();
    double[] lengths = new double[participantCount * LOCATIONS.size() * rowsPerCell];
    double[] intervals = new double[lengths.length];
    for (int participant = 0; participant < participantCount; participant++) {
      double intercept = 0.2 * random.nextGaussian();
      double[] slopes = {
        0.08 * random.nextGaussian(), 0.1 * random.nextGaussian(), 0.3 * random.nextGaussian()
      };
      for (String location : LOCATIONS) {
        boolean isBeforeWord = location.equals(LOCATIONS.getFirst());
        double cellSlope =
            slopes[0] + (isBeforeWord ? betaSlope : 0) + 0.03 * random.nextGaussian();
        double theta = (isBeforeWord ? -0.5 : -1) + 0.4 * random.nextGaussian();
        for (int i = 0; i < rowsPerCell; i++) {
          int row = participants.size();
          lengths[row] = 1000 * (1 + i % 3);
          double z = (lengths[row] - 2000) / LENGTH_SD;
          double beta = (isBeforeWord ? 5.5 : 5.2) + intercept + cellSlope * z;
          boolean isHesitation = random.nextDouble() < 1 / (1 + Math.exp(-theta - slopes[2] * z));
          intervals[row] =
              Math.rint(
                  Math.exp(
                      isHesitation
                          ? beta + 1.3 * Math.exp(slopes[1] * z) + 0.6 * random.nextGaussian()
                          : beta + 0.25 * random.nextGaussian()));
          participants.add("P" + participant);
          groups.add(participant % 2 == 0 ? "expert" : "novice");
          locations.add(location);
        }
      }
    }
    return Table.EMPTY
        .with("participant", Factor.of(participants))
        .with("group", Factor.of(groups))
        .with("location", Factor.of(locations))
        .with("length", Numeric.of(lengths))
        .with("iki", Numeric.of(intervals));
  }
}
