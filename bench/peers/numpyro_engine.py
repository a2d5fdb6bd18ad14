"""NumPyro's NUTS on jax_density or robust_density, compiled once and reused for all metrics."""
import jax
import numpy as np
from numpyro.infer.hmc import hmc
from numpyro.infer.util import ParamInfo

from jax_density import compute_log_density
from robust_density import compute_robust_log_density

ROBUST_ACCEPTANCE_RATE = 0.95  # with less, `mixture-robust` diverges


class NumPyroEngine:
    excluded_seconds = 0  # subtracted from the peer's time

    def __init__(self, problem, step_size_iterations):
        self.step_size_iterations, self.zero = step_size_iterations, np.zeros(len(problem.start))
        compute_density = compute_robust_log_density if problem.robust else compute_log_density
        # Traced and differentiated once, for both compiled functions.
        potential = jax.custom_vjp(lambda z, origin, metric_root: self.value_and_gradient(z, origin, metric_root)[0])
        potential.defvjp(lambda *arguments: self.value_and_gradient(*arguments),
                         lambda gradient, weight: (weight * gradient, None, None))
        self.value_and_gradient = jax.jit(jax.value_and_grad(
            lambda z, origin, metric_root: -compute_density(problem, origin + metric_root @ z.astype(np.float32))))
        init, step = hmc(potential_fn_gen=lambda *metric: lambda z: potential(z, *metric), algo="NUTS")
        self.init = jax.jit(lambda key, start, *metric: init(
            ParamInfo(self.zero, *start), step_size_iterations, step_size=0.3, adapt_mass_matrix=False, max_tree_depth=8,
            target_accept_prob=ROBUST_ACCEPTANCE_RATE if problem.robust else 0.8, model_args=metric, rng_key=key))
        self.step = jax.jit(lambda state, *metric: step(state, metric))
        # One step triggers compilation.
        self.sample_chain(problem.start, np.diag(self.zero + 0.01), 1 - step_size_iterations, 0)

    def compute_gradients(self, origin, metric_root, points):
        metric = jax.device_put((origin, metric_root.astype(np.float32)))
        return -np.array([self.value_and_gradient(z, *metric)[1] for z in points])

    def sample_chain(self, origin, metric_root, draw_count, seed):
        metric = jax.device_put((origin, metric_root.astype(np.float32)))
        state = self.init(np.array([0, seed], np.uint32), self.value_and_gradient(self.zero, *metric), *metric)
        trace = []
        for _ in range(self.step_size_iterations + draw_count):
            state = self.step(state, *metric)
            trace.append((state.z, state.num_steps, state.diverging))
        return [np.array(part)[self.step_size_iterations:] for part in zip(*trace)]
