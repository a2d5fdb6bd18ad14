"""A short warm-up that estimates a fixed dense metric from the posterior's Hessian, for either engine.

An engine samples z with a unit metric from z = 0, where the parameters are origin + metric_root @ z.
"""
import numpy as np

STEP_SIZE_ITERATIONS = 30  # iterations that tune the step size, at the start of every run
# Per stage: the draw count, and the number of draws at which the Hessian is evaluated.
WARM_UP_STAGES = [(10, 1), (20, 1), (60, 4)]
ROBUST_WARM_UP_STAGES = [*WARM_UP_STAGES, (100, 10)]  # the curvature of `mixture-robust` varies more
FINITE_DIFFERENCE_STEP = 0.1  # in posterior SDs


def update_metric_root(engine, points, metric_root, min_eigenvalue):
    """Returns the metric root that whitens the mean Hessian at `points`, with eigenvalues of at least `min_eigenvalue`."""
    offsets = FINITE_DIFFERENCE_STEP * np.eye(len(metric_root) + 1, len(metric_root), k=-1)
    gradients = np.mean([engine.compute_gradients(point, metric_root, offsets) for point in points], axis=0)
    hessian = (gradients[0] - gradients[1:]) / FINITE_DIFFERENCE_STEP
    eigenvalues, eigenvectors = np.linalg.eigh((hessian + hessian.T) / 2)
    return metric_root @ (eigenvectors / np.sqrt(np.maximum(abs(eigenvalues), min_eigenvalue)))


def run_warm_up(engine, start, stages, seeds):
    """Returns candidate initial positions for the chains, and the square root of the metric."""
    metric_root = update_metric_root(engine, [start], 0.02 * np.eye(len(start)), min_eigenvalue=0.002)
    positions = [start]
    for (draw_count, point_count), seed in zip(stages, seeds):
        positions = positions[-1] + engine.sample_chain(positions[-1], metric_root, draw_count, seed)[0] @ metric_root.T
        metric_root = update_metric_root(engine, positions[::-draw_count // point_count], metric_root, min_eigenvalue=0.1)
    return positions, metric_root
