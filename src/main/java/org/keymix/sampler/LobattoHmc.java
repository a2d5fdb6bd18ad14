package org.keymix.sampler;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/**
 * Hamiltonian Monte Carlo with a fixed trajectory length, for a density close to the standard
 * normal. The normal's motion is an exact rotation, and the remaining force is applied at the nodes
 * of a {@link LobattoRule} (the SBAB integrators of Laskar and Robutel 2001). To first order in
 * that force, the energy error is the rule's quadrature error, which is far below the leapfrog's.
 */
public final class LobattoHmc implements TransitionKernel {
  /**
   * A rotation by pi / 2 gives independent draws of a normal. A larger angle helps the non-normal
   * directions, which move more slowly.
   */
  private static final double MEAN_ANGLE = 1.9;

  private static final double ANGLE_JITTER = 0.15;

  private static final double MAX_MOMENTUM_PERSISTENCE = 0.6;
  private static final int MIN_STEP_COUNT = 4;
  private static final int MAX_STEP_COUNT = 63;

  /** A larger step size would not reduce the step count. */
  public static final double MAX_STEP_SIZE = MEAN_ANGLE / MIN_STEP_COUNT;

  /** Longer rules have unstable middle steps, so longer trajectories are split into panels. */
  private static final int MAX_PANEL_STEP_COUNT = 7;

  private static final List<LobattoRule> RULES =
      IntStream.rangeClosed(1, MAX_PANEL_STEP_COUNT).mapToObj(LobattoRule::of).toList();

  /** A rejected trajectory with a larger energy error may be repeated with smaller steps. */
  private static final double MIN_RETRY_ERROR = 2;

  private static final int RETRY_PANEL_FACTOR = 4;

  private record Trajectory(double angle, int panelCount, int panelStepCount) {}

  private final LogDensity density;
  private final LogDensity surrogate;
  private final UniformRandomProvider random;
  private final ZigguratSampler.NormalizedGaussian gaussian;
  private final PhaseSpacePoint reverseEnd;
  private PhaseSpacePoint current;
  private PhaseSpacePoint proposal;
  private int evaluationCount;

  /** A rejection reverses the momentum, as invariance requires. */
  private boolean isReversed;

  /**
   * The force at a trajectory's interior nodes is the gradient of {@code surrogate}. Any such force
   * keeps the trajectory reversible and volume-preserving, so the draws are from {@code density}.
   */
  public LobattoHmc(
      LogDensity density, LogDensity surrogate, double[] start, UniformRandomProvider random) {
    this.surrogate = surrogate;
    this.density = density;
    this.random = random;
    gaussian = ZigguratSampler.NormalizedGaussian.of(random);
    current = new PhaseSpacePoint(density, start);
    current.sampleMomentum(gaussian, /* persistence= */ 0);
    proposal = new PhaseSpacePoint(start.length);
    reverseEnd = new PhaseSpacePoint(start.length);
  }

  @Override
  public double[] getPosition() {
    return current.position;
  }

  @Override
  public SamplerTransition sampleTransition(double stepSize) {
    Trajectory trajectory = sampleTrajectory(stepSize);
    double persistence = computeMomentumPersistence(stepSize);
    current.sampleMomentum(gaussian, isReversed ? -persistence : persistence);
    isReversed = true;
    evaluationCount = 0;
    double energyError = integrateTrajectory(current, trajectory, proposal);
    // Has the mean of min(1, exp(-energyError)) at stationarity, and a smaller variance.
    double acceptanceRate = 2 / (1 + Math.exp(Math.abs(energyError)));
    double uniform = random.nextDouble();
    boolean divergent = false;
    if (uniform < Math.exp(-energyError)) {
      acceptProposal();
    } else if (1 - uniform <= computeRetryProbability(energyError)) {
      divergent = retryWithSmallerSteps(trajectory, energyError);
    }
    return new SamplerTransition(acceptanceRate, evaluationCount, divergent);
  }

  /**
   * With partial momentum refreshment (Horowitz 1991), slow directions keep moving the same way
   * over several draws. It lowers the tail ESS of a normal, so it starts where non-normality limits
   * the step size.
   */
  private static double computeMomentumPersistence(double stepSize) {
    return Math.clamp(MEAN_ANGLE / stepSize - MIN_STEP_COUNT - 0.5, 0, MAX_MOMENTUM_PERSISTENCE);
  }

  /** The step count is rounded at random, so that the acceptance rate is continuous in stepSize. */
  private Trajectory sampleTrajectory(double stepSize) {
    double meanAngle = Math.min(MEAN_ANGLE, MAX_STEP_COUNT * stepSize);
    int stepCount = Math.max(1, (int) (meanAngle / stepSize + random.nextDouble()));
    int panelCount = Math.ceilDiv(stepCount, MAX_PANEL_STEP_COUNT);
    return new Trajectory(
        meanAngle * random.nextDouble(1 - ANGLE_JITTER, 1 + ANGLE_JITTER),
        panelCount,
        Math.ceilDiv(stepCount, panelCount));
  }

  private static double computeRetryProbability(double energyError) {
    return Math.max(0, 1 - Math.exp(MIN_RETRY_ERROR - energyError));
  }

  /**
   * Delayed rejection (Modi, Barnett and Carpenter 2024), which samples regions of high curvature.
   * Detailed balance requires the probability that the reverse move is retried too. Returns whether
   * the smaller steps diverged.
   */
  private boolean retryWithSmallerSteps(Trajectory trajectory, double firstError) {
    int panelCount = trajectory.panelCount;
    int panelStepCount = trajectory.panelStepCount;
    double energyError =
        integrateTrajectory(
            current,
            new Trajectory(trajectory.angle, RETRY_PANEL_FACTOR * panelCount, panelStepCount),
            proposal);
    if (!(Math.abs(energyError) < MAX_ENERGY_ERROR)) {
      return true;
    }
    double reverseError =
        integrateTrajectory(
            proposal, new Trajectory(-trajectory.angle, panelCount, panelStepCount), reverseEnd);
    if (random.nextDouble() * computeRetryProbability(firstError)
        < Math.exp(-energyError) * computeRetryProbability(reverseError)) {
      acceptProposal();
    }
    return false;
  }

  private void acceptProposal() {
    PhaseSpacePoint previous = current;
    current = proposal;
    proposal = previous;
    isReversed = false;
  }

  /** Writes {@code end}, and returns the energy error: infinite if the density is not finite. */
  private double integrateTrajectory(
      PhaseSpacePoint start, Trajectory trajectory, PhaseSpacePoint end) {
    end.copyPositionFrom(start);
    System.arraycopy(start.momentum, 0, end.momentum, 0, end.momentum.length);
    LobattoRule rule = RULES.get(trajectory.panelStepCount - 1);
    double panelAngle = trajectory.angle / trajectory.panelCount;
    for (int panel = 0; panel < trajectory.panelCount; panel++) {
      applyResidualForce(end, panelAngle * rule.weights()[0]);
      for (int i = 1; i <= trajectory.panelStepCount; i++) {
        rotatePoint(end, panelAngle * (rule.nodes()[i] - rule.nodes()[i - 1]));
        boolean isLastNode = i == trajectory.panelStepCount && panel == trajectory.panelCount - 1;
        end.logDensity =
            (isLastNode ? density : surrogate).computeLogDensity(end.position, end.gradient);
        evaluationCount++;
        applyResidualForce(end, panelAngle * rule.weights()[i]);
      }
    }
    double energyError = end.computeHamiltonian() - start.computeHamiltonian();
    return Double.isFinite(energyError) ? energyError : Double.POSITIVE_INFINITY;
  }

  /** The residual force is the gradient minus the standard normal's, which is -position. */
  private static void applyResidualForce(PhaseSpacePoint point, double duration) {
    double[] position = point.position;
    double[] momentum = point.momentum;
    double[] gradient = point.gradient;
    for (int i = 0; i < momentum.length; i++) {
      momentum[i] += duration * (gradient[i] + position[i]);
    }
  }

  private static void rotatePoint(PhaseSpacePoint point, double angle) {
    double cos = StrictMath.cos(angle);
    double sin = StrictMath.sin(angle);
    double[] position = point.position;
    double[] momentum = point.momentum;
    for (int i = 0; i < momentum.length; i++) {
      double x = position[i];
      double p = momentum[i];
      position[i] = cos * x + sin * p;
      momentum[i] = cos * p - sin * x;
    }
  }
}
