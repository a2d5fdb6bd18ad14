package org.keymix.sampler;

import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.keymix.math.Vectors;

/**
 * The No-U-Turn sampler (Hoffman and Gelman 2014) with multinomial sampling from the trajectory
 * (Betancourt 2017) and an identity mass matrix; see {@link MassMatrixTransform} for other mass
 * matrices.
 */
public final class Nuts implements TransitionKernel {
  private static final int MAX_TREE_DEPTH = 10;

  private final LogDensity density;
  private final UniformRandomProvider random;
  private final ZigguratSampler.NormalizedGaussian gaussian;
  private final PhaseSpacePoint[] leaves = new PhaseSpacePoint[2 * MAX_TREE_DEPTH + 2];
  private final PhaseSpacePoint[] trajectoryEnds;
  private PhaseSpacePoint current;
  private PhaseSpacePoint proposal;

  private double initialEnergy;
  private double subtreeWeight;
  private double acceptanceSum;
  private int leapfrogStepCount;
  private boolean divergent;

  public Nuts(LogDensity density, double[] start, UniformRandomProvider random) {
    this.density = density;
    this.random = random;
    gaussian = ZigguratSampler.NormalizedGaussian.of(random);
    int n = density.getDimension();
    trajectoryEnds = new PhaseSpacePoint[] {new PhaseSpacePoint(n), new PhaseSpacePoint(n)};
    proposal = new PhaseSpacePoint(n);
    current = new PhaseSpacePoint(density, start);
  }

  @Override
  public double[] getPosition() {
    return current.position;
  }

  @Override
  public SamplerTransition sampleTransition(double stepSize) {
    trajectoryEnds[0].sampleMomentum(gaussian, /* persistence= */ 0);
    double[] momentum = trajectoryEnds[0].momentum;
    System.arraycopy(momentum, 0, trajectoryEnds[1].momentum, 0, momentum.length);
    trajectoryEnds[0].copyPositionFrom(current);
    trajectoryEnds[1].copyPositionFrom(current);
    initialEnergy = trajectoryEnds[0].computeHamiltonian();
    acceptanceSum = 0;
    leapfrogStepCount = 0;
    divergent = false;

    double weight = 1;
    for (int depth = 0; depth < MAX_TREE_DEPTH; depth++) {
      int side = random.nextInt(2);
      double signedStepSize = side == 1 ? stepSize : -stepSize;
      PhaseSpacePoint nearEnd = trajectoryEnds[side];
      PhaseSpacePoint farEnd = trajectoryEnds[1 - side];
      if (!buildSubtree(nearEnd, depth, signedStepSize)) {
        break;
      }
      if (random.nextDouble() * weight < subtreeWeight) {
        PhaseSpacePoint previous = current;
        current = proposal;
        proposal = previous;
      }
      weight += subtreeWeight;
      int lastLeafIndex = (1 << depth) - 1;
      if (hasUTurn(farEnd, nearEnd, getLeaf(0), getLeaf(lastLeafIndex), depth, signedStepSize)) {
        break;
      }
      trajectoryEnds[side] = getLeaf(lastLeafIndex);
      leaves[computeLeafSlot(lastLeafIndex)] = nearEnd;
    }
    return new SamplerTransition(acceptanceSum / leapfrogStepCount, leapfrogStepCount, divergent);
  }

  /**
   * Takes 2^depth leapfrog steps and samples a proposal from them. Returns false on a divergence or
   * a U-turn.
   */
  private boolean buildSubtree(PhaseSpacePoint from, int depth, double signedStepSize) {
    subtreeWeight = 0;
    double kick = StrictMath.tan(signedStepSize / 2);
    double drift = StrictMath.sin(signedStepSize);
    PhaseSpacePoint previous = from;
    for (int n = 0; n < 1 << depth; n++) {
      PhaseSpacePoint state = getLeaf(n);
      applyLeapfrogStep(previous, state, kick, drift);
      double energyError = state.computeHamiltonian() - initialEnergy;
      leapfrogStepCount++;
      if (!(Math.abs(energyError) < MAX_ENERGY_ERROR)) {
        divergent = true;
        return false;
      }
      double weight = Math.exp(Math.min(-energyError, 700));
      acceptanceSum += Math.min(1, weight);
      subtreeWeight += weight;
      if (random.nextDouble() * subtreeWeight < weight) {
        proposal.copyPositionFrom(state);
      }
      for (int level = 0; (n >> level & 1) == 1; level++) {
        int half = 1 << level;
        if (hasUTurn(
            getLeaf(n + 1 - 2 * half),
            getLeaf(n - half),
            getLeaf(n + 1 - half),
            state,
            level,
            signedStepSize)) {
          return false;
        }
      }
      previous = state;
    }
    return true;
  }

  private PhaseSpacePoint getLeaf(int n) {
    int slot = computeLeafSlot(n);
    if (leaves[slot] == null) {
      leaves[slot] = new PhaseSpacePoint(density.getDimension());
    }
    return leaves[slot];
  }

  // Only the first and last leaves of unfinished subtrees are read again. First leaves differ in
  // their number of trailing zero bits, and last leaves in their number of trailing one bits.
  private static int computeLeafSlot(int n) {
    return n % 2 == 0
        ? 2 * Integer.numberOfTrailingZeros(n | 1 << MAX_TREE_DEPTH)
        : 2 * Integer.numberOfTrailingZeros(~n) - 1;
  }

  /**
   * A leapfrog step with {@code kick} = tan(stepSize / 2) and {@code drift} = sin(stepSize), which
   * is exact for a standard normal with any mean. Energy error then arises only from non-normality,
   * so the step size need not decrease with the dimension. Any kick and drift leave the target
   * distribution invariant.
   */
  private void applyLeapfrogStep(
      PhaseSpacePoint from, PhaseSpacePoint to, double kick, double drift) {
    Vectors.addScaled(from.momentum, kick, from.gradient, to.momentum);
    Vectors.addScaled(from.position, drift, to.momentum, to.position);
    to.logDensity = density.computeLogDensity(to.position, to.gradient);
    Vectors.addScaled(to.momentum, kick, to.gradient, to.momentum);
  }

  // The two checks across the subtree boundary detect a trajectory that has completed a full
  // period.
  private static boolean hasUTurn(
      PhaseSpacePoint leftFirst,
      PhaseSpacePoint leftLast,
      PhaseSpacePoint rightFirst,
      PhaseSpacePoint rightLast,
      int level,
      double signedStepSize) {
    return hasUTurn(leftFirst, rightLast, signedStepSize)
        || (level > 0
            && (hasUTurn(leftFirst, rightFirst, signedStepSize)
                || hasUTurn(leftLast, rightLast, signedStepSize)));
  }

  private static boolean hasUTurn(
      PhaseSpacePoint first, PhaseSpacePoint last, double signedStepSize) {
    double firstProjection = 0;
    double lastProjection = 0;
    for (int i = 0; i < first.position.length; i++) {
      double displacement = last.position[i] - first.position[i];
      firstProjection += displacement * first.momentum[i];
      lastProjection += displacement * last.momentum[i];
    }
    return firstProjection * signedStepSize < 0 || lastProjection * signedStepSize < 0;
  }
}
