"""The exact log density of `mixture` and `mixture-maximal`, with keymix's default priors, in JAX."""
import jax
import jax.numpy as jnp
import numpy as np

from problem import TYPICAL_SD

jax.config.update("jax_enable_x64", True)


def sum_pairwise(terms):
    while len(terms) > 1:  # XLA vectorises these additions better than a reduction
        terms = terms[:len(terms) // 2] + terms[len(terms) // 2:]
    return terms[0].astype(float)


def attach_gradient(compute_value_and_gradient):
    function = jax.custom_vjp(lambda a: compute_value_and_gradient(a)[0])
    function.defvjp(compute_value_and_gradient, lambda gradient, weight: (weight * gradient,))
    return function


def build_softplus_sum(x, count):
    """Returns the function from (a0, a1, a2) to the sum of count * softplus(a0 + a1 x + a2 x^2), one block per column.

    It dominates the gradient's cost, so it uses single precision and an analytic derivative.
    """
    x, count = (np.ascontiguousarray(values, np.float32) for values in (x, count))

    def compute_value_and_gradient(a):
        a = a.astype(np.float32)
        log_odds = a[0] + x * (a[1] + x * a[2])
        e = jnp.exp(-abs(log_odds))
        # The barrier prevents XLA from recomputing the exponentials for each of the four sums.
        value, derivative = jax.lax.optimization_barrier(
            (count * (jnp.maximum(log_odds, 0) + jnp.log(1 + e)), count * jnp.where(log_odds > 0, 1, e) / (1 + e)))
        value, *gradient = (sum_pairwise(terms) for terms in (value, derivative, derivative * x, derivative * x * x))
        return value.sum(), jnp.stack(gradient)

    return attach_gradient(compute_value_and_gradient)


def compute_normal_lp(value, sd):
    return -0.5 * jnp.sum((value / sd) ** 2)


def compute_student_t7_lp(value, scale):
    return -4 * jnp.sum(jnp.log1p((value / scale) ** 2 / 7))


def compute_deviations(raw, expected, sd, centring, typical_sd):
    """Returns normal deviations from `expected`, and their log density: centred at centring 1, and non-centred at 0."""
    deviation = jnp.exp((1 - centring) * jnp.log(sd / typical_sd)) * (raw - centring * expected)
    return deviation, -jnp.sum(0.5 * (deviation / sd) ** 2 + centring * jnp.log(sd))


def compute_mixture_effects(problem, params):
    """Returns each group's beta, delta and theta in `mixture`, and the log density of the effects and their SDs."""
    sd_beta, sd_theta = params["sds"]
    beta, delta, theta = (params[name][problem.cell] for name in ("beta", "delta", "theta"))
    deviation, density = compute_deviations(params["raw"], theta, sd_theta, problem.centring[2], TYPICAL_SD[2])
    density += compute_normal_lp(params["intercepts"], sd_beta) - len(params["intercepts"]) * jnp.log(sd_beta)
    density += compute_normal_lp(sd_beta, 2.5) + compute_student_t7_lp(sd_theta, 1)
    return beta + params["intercepts"], delta, theta + deviation, density


def compute_maximal_effects(problem, params):
    """The likelihood depends only on the sum of the strata, so a participant's slots are one multivariate normal."""
    sds = params["sds"]
    values = jnp.stack([params["beta"], params["log_delta"], params["theta"]])[:, problem.cell]
    covariance = (sds[:, :, None, None] ** 2 * problem.stratum_masks).sum(1)
    density = compute_normal_lp(sds[0, 0], 2.5) + compute_normal_lp(sds[0, 1:], 0.5)
    density += (compute_normal_lp(sds[1], 0.3) + compute_normal_lp(sds[2], 0.6) if problem.robust
                else compute_normal_lp(sds[1], 0.5) + compute_student_t7_lp(sds[2], 1))
    for j in range(len(problem.cell)):  # each slot conditional on the preceding slots
        variance = covariance[:, j, j, None]
        deviation, term = compute_deviations(params["raw"][:, j], values[:, j], jnp.sqrt(variance),
                                             problem.centring[:, j], TYPICAL_SD[:, None])
        regression = covariance[:, j] / variance
        values += regression[:, :, None] * deviation[:, None]
        covariance -= regression[:, :, None] * covariance[:, None, j]
        density += term
    return values[0], jnp.exp(values[1]), values[2], density


def compute_log_likelihood(problem, beta, delta, theta, sigma, gap, softplus):
    """Omits constants. beta, delta and theta are per group; `softplus` is a variant of build_softplus_sum."""
    s0, s1 = sigma[problem.location, None], (sigma + gap)[problem.location, None]
    m0, p0, p1 = beta - problem.group_median, s0**-2, s1**-2
    m1 = m0 + delta
    # The log odds that a value is a hesitation are a0 + a1 x + a2 x^2.
    a = jnp.stack(jnp.broadcast_arrays(
        theta + jnp.log(s0 / s1) + 0.5 * (p0 * m0**2 - p1 * m1**2), p1 * m1 - p0 * m0, 0.5 * (p0 - p1)))
    fluent = (-problem.n * (jnp.log1p(jnp.exp(theta)) + jnp.log(s0))
              - 0.5 * p0 * (problem.sxx - 2 * m0 * problem.sx + problem.n * m0**2))
    return fluent.sum() + softplus(problem.x, problem.count)(a.reshape(3, -1)[:, problem.block_group])


def compute_population_lp(params):
    """Omits theta and sigma, whose priors differ between the models."""
    return (compute_normal_lp(params["beta"] - 5, 1)
            + sum(compute_normal_lp(params[name], 1) for name in ("delta", "gap")))


def compute_log_density(problem, position, softplus=build_softplus_sum):
    params, density = problem.unpack_parameters(position, jnp)
    *by_group, effects_lp = (compute_maximal_effects if problem.maximal else compute_mixture_effects)(problem, params)
    density += effects_lp + compute_population_lp(params)
    density += compute_normal_lp(params["theta"], 1) + compute_student_t7_lp(params["sigma"], 2)
    return density + compute_log_likelihood(problem, *by_group, params["sigma"], params["gap"], softplus)
