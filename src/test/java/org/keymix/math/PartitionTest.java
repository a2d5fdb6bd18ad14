package org.keymix.math;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class PartitionTest {
  @Property(seed = "3", tries = 200)
  void partitionIndexesPartsInKeyOrder(
      @ForAll @Size(min = 1, max = 50) List<@IntRange(min = -1, max = 5) Integer> codes,
      @ForAll boolean sparse) {
    int[] codeArray = codes.stream().mapToInt(code -> code).toArray();
    Partition partition =
        Partition.ofSinglePart(codeArray.length).refineBy(codeArray, sparse ? 1_000_000 : 6);
    TreeSet<Integer> distinctCodes = new TreeSet<>(codes);
    distinctCodes.remove(Partition.NONE);
    assertThat(partition.getPartCount()).isEqualTo(distinctCodes.size());
    for (int item = 0; item < codeArray.length; item++) {
      assertThat(partition.getPartIndex(item))
          .isEqualTo(
              codeArray[item] < 0 ? Partition.NONE : distinctCodes.headSet(codeArray[item]).size());
    }
  }
}
