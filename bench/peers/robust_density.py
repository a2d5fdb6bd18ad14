"""The exact log density of `mixture-robust`, with keymix's default priors and trimming limits, in JAX."""
import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import erfc

from jax_density import (attach_gradient, compute_deviations, compute_maximal_effects, compute_normal_lp,
                         compute_population_lp, sum_pairwise)
from problem import TYPICAL_PARTICIPANT_SD

TRIMMING_LIMITS = (50, 30_000)  # as in stanfit, whose imports would add to the measured time
MAX_LOG_ODDS = 80  # the exponential of a larger value could overflow in single precision


def build_log_odds_sum(x, count):
    """Returns the function from a to the sum of count * log(1 + exp(a0 + a1 x + a2 x^2) + exp(a3 + a4 x + a5 x^2 + a6 e^x)).

    The terms are the odds of the fluent and the fast component against the widest, the hesitant one. Like
    build_softplus_sum, it has one block per column, and uses single precision and an analytic derivative.
    """
    x, y, count = (np.ascontiguousarray(values, np.float32) for values in (x, np.exp(x), count))

    def compute_value_and_gradient(a):
        a = a.astype(np.float32)
        fluent = jnp.exp(jnp.clip(a[0] + x * (a[1] + x * a[2]), -30, MAX_LOG_ODDS))
        fast = jnp.exp(jnp.clip(a[3] + x * (a[4] + x * a[5]) + y * a[6], -30, MAX_LOG_ODDS))
        fluent, fast = jax.lax.optimization_barrier((fluent, fast))
        total = 1 + fluent + fast
        value, fluent, fast = jax.lax.optimization_barrier((count * jnp.log(total), count * fluent / total, count * fast / total))
        value, *gradient = map(sum_pairwise, (value, fluent, fluent * x, fluent * x * x, fast, fast * x, fast * x * x, fast * y))
        return value.sum(), jnp.stack(gradient)

    return attach_gradient(compute_value_and_gradient)


def compute_log_likelihood(problem, beta, delta, theta, sigma, gap, rho):
    """Omits constants. Every argument is per group."""
    m0, s1 = beta - problem.group_median, sigma + gap
    m1, p0, p1, rate = m0 + delta, sigma**-2, s1**-2, 2 * jnp.exp(-m0)
    # The weights of the fluent and the fast component, relative to the hesitant one's.
    log_fluent_weight = -theta - jnp.log1p(jnp.exp(rho))
    log_fast_weight = log_fluent_weight + rho
    log_s1 = jnp.log(s1)
    hesitant_offset = log_s1 + 0.5 * p1 * m1**2
    a = jnp.stack([
        log_fluent_weight - jnp.log(sigma) - 0.5 * p0 * m0**2 + hesitant_offset, p0 * m0 - p1 * m1, 0.5 * (p1 - p0),
        log_fast_weight + np.log(4 * np.sqrt(2 * np.pi)) - 2 * m0 + hesitant_offset, 2 - p1 * m1, 0.5 * p1, -rate])
    hesitant = -problem.n * log_s1 - 0.5 * p1 * (problem.sxx - 2 * m1 * problem.sx + problem.n * m1**2)
    limits = np.log(TRIMMING_LIMITS)[:, None, None] - problem.group_median
    scaled_limits = rate * np.exp(limits)
    upper_tails = (0.5 * erfc((limits - m1) / (np.sqrt(2) * s1))
                   + jnp.exp(log_fluent_weight) * 0.5 * erfc((limits - m0) / (np.sqrt(2) * sigma))
                   + jnp.exp(log_fast_weight - scaled_limits) * (1 + scaled_limits))
    return ((hesitant - problem.n * jnp.log(upper_tails[0] - upper_tails[1])).sum()
            + build_log_odds_sum(problem.x, problem.count)(a.reshape(7, -1)[:, problem.block_group]))


def compute_robust_log_density(problem, position):
    params, density = problem.unpack_parameters(position, jnp)
    *by_group, effects_lp = compute_maximal_effects(problem, params)
    sds = params["participant_sds"]
    (sigma_effects, rho_effects), participant_lp = compute_deviations(
        params["participant_raw"], 0, sds[:, None], problem.participant_centring, TYPICAL_PARTICIPANT_SD[:, None])
    density += effects_lp + participant_lp + compute_population_lp(params)
    density += compute_normal_lp(params["theta"] + 1, 1)
    density += compute_normal_lp(params["log_sigma"] + 1, 0.5) - params["log_sigma"].sum()
    density += compute_normal_lp(sds, np.array([0.25, 0.5])) + compute_normal_lp(params["rho"] + 3.5, 0.5)
    sigma, gap, rho = (params[name][problem.location, None] for name in ("sigma", "gap", "rho"))
    return density + compute_log_likelihood(problem, *by_group, sigma * jnp.exp(sigma_effects), gap, rho + rho_effects)
