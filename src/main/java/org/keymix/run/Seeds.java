package org.keymix.run;

import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.core.source64.SplitMix64;
import org.apache.commons.rng.core.source64.XoShiRo256PlusPlus;

/**
 * Random streams determined by the run's seed, a purpose and an index, independently of thread
 * scheduling.
 */
public final class Seeds {
  private Seeds() {}

  /** Derives a seed for {@code purpose} and {@code index}, such as ("chain", 3). */
  public static long deriveSeed(long seed, String purpose, long index) {
    return mixBits(mixBits(mixBits(seed) + purpose.hashCode()) + index);
  }

  /** Returns the random stream for {@code purpose} and {@code index}. */
  public static UniformRandomProvider createRandomStream(long seed, String purpose, long index) {
    SplitMix64 state = new SplitMix64(deriveSeed(seed, purpose, index));
    return new XoShiRo256PlusPlus(state.next(), state.next(), state.next(), state.next());
  }

  private static long mixBits(long value) {
    return new SplitMix64(value).next();
  }
}
