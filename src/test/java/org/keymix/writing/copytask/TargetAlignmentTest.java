package org.keymix.writing.copytask;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TargetAlignmentTest {
  private static final String TARGET = "brown fields sleep ";

  @Property(seed = "1", tries = 300)
  void isolatedTyposAffectOnlyTheirOwnIndex(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    TargetAlignment alignment = new TargetAlignment(TARGET);
    List<Integer> expected = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      int targetIndex = i % TARGET.length();
      // 0 is an insertion, 1 a substitution, 2 an insertion that is erased.
      int typoKind = i % 5 == 1 ? random.nextInt(6) : 5;
      if (typoKind <= 2) {
        alignment.addCharacter('x');
        expected.add(TargetAlignment.UNALIGNED);
      }
      if (typoKind == 2) {
        alignment.eraseCharacter();
      }
      if (typoKind != 1) {
        alignment.addCharacter(TARGET.charAt(targetIndex));
        expected.add(targetIndex);
      }
    }
    assertThat(alignment.computeTargetIndices())
        .containsExactly(expected.stream().mapToInt(p -> p).toArray());
  }
}
