package org.keymix.math;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A partition of items into non-empty parts. Parts are indexed in the order of their keys,
 * independently of the order of the items.
 */
public final class Partition {
  /** The part index of an excluded item. */
  public static final int NONE = -1;

  private final int[] partIndices;
  private final int[] firstItems;

  private Partition(int[] partIndices, int partCount) {
    this.partIndices = partIndices;
    firstItems = new int[partCount];
    for (int item = partIndices.length - 1; item >= 0; item--) {
      if (partIndices[item] != NONE) {
        firstItems[partIndices[item]] = item;
      }
    }
  }

  /** One part that holds every item. */
  public static Partition ofSinglePart(int itemCount) {
    return new Partition(new int[itemCount], Math.min(itemCount, 1));
  }

  /** One part for each item. */
  public static Partition ofSingletons(int itemCount) {
    return new Partition(IntStream.range(0, itemCount).toArray(), itemCount);
  }

  /** One part for each distinct value. */
  public static Partition ofValues(double[] values) {
    double[] distinct = values.clone();
    Arrays.sort(distinct);
    int count = 0;
    for (double value : distinct) {
      if (count == 0 || Double.compare(value, distinct[count - 1]) != 0) {
        distinct[count++] = value;
      }
    }
    int[] partIndices = new int[values.length];
    for (int item = 0; item < partIndices.length; item++) {
      partIndices[item] = Arrays.binarySearch(distinct, 0, count, values[item]);
    }
    return new Partition(partIndices, count);
  }

  /**
   * Splits each part by {@code codes}, each below {@code codeCount}, and excludes items whose code
   * is NONE.
   */
  public Partition refineBy(int[] codes, int codeCount) {
    int[] refinedParts = new int[partIndices.length];
    if ((long) getPartCount() * codeCount > 4L * partIndices.length + 1024) {
      double[] keys = new double[partIndices.length];
      for (int item = 0; item < keys.length; item++) {
        keys[item] =
            partIndices[item] == NONE || codes[item] == NONE
                ? NONE
                : (double) partIndices[item] * codeCount + codes[item];
      }
      Partition ranked = ofValues(keys);
      int excludedPartCount = keys[ranked.getFirstItem(0)] == NONE ? 1 : 0;
      Arrays.setAll(refinedParts, item -> ranked.partIndices[item] - excludedPartCount);
      return new Partition(refinedParts, ranked.getPartCount() - excludedPartCount);
    }
    int[] rank = new int[getPartCount() * codeCount];
    for (int item = 0; item < refinedParts.length; item++) {
      refinedParts[item] =
          partIndices[item] == NONE || codes[item] == NONE
              ? NONE
              : partIndices[item] * codeCount + codes[item];
      if (refinedParts[item] != NONE) {
        rank[refinedParts[item]] = 1;
      }
    }
    int count = 0;
    for (int key = 0; key < rank.length; key++) {
      rank[key] = rank[key] == 0 ? NONE : count++;
    }
    for (int item = 0; item < refinedParts.length; item++) {
      refinedParts[item] = refinedParts[item] == NONE ? NONE : rank[refinedParts[item]];
    }
    return new Partition(refinedParts, count);
  }

  public Partition refineBy(Partition other) {
    return refineBy(other.partIndices, other.getPartCount());
  }

  public int getPartCount() {
    return firstItems.length;
  }

  public int getItemCount() {
    return partIndices.length;
  }

  public int getPartIndex(int item) {
    return partIndices[item];
  }

  public int getFirstItem(int part) {
    return firstItems[part];
  }

  /** Returns whether each part of this partition is contained in one part of {@code other}. */
  public boolean isNestedIn(Partition other) {
    for (int item = 0; item < partIndices.length; item++) {
      if (partIndices[item] != NONE
          && other.partIndices[item] != other.partIndices[firstItems[partIndices[item]]]) {
        return false;
      }
    }
    return true;
  }

  /** The items of each part, ascending. */
  public int[][] listItemsByPart() {
    int[] sizes = new int[getPartCount()];
    for (int part : partIndices) {
      if (part != NONE) {
        sizes[part]++;
      }
    }
    int[][] members = new int[getPartCount()][];
    Arrays.setAll(members, part -> new int[sizes[part]]);
    for (int item = partIndices.length - 1; item >= 0; item--) {
      if (partIndices[item] != NONE) {
        members[partIndices[item]][--sizes[partIndices[item]]] = item;
      }
    }
    return members;
  }
}
