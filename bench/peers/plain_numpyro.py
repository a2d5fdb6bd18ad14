"""NumPyro as a skilled user writes it: repeated values counted once, a good parameterisation and good initial
values, but automatic differentiation in double precision, and NumPyro's default warm-up with a diagonal metric."""
import time

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.infer import MCMC, NUTS, init_to_value

from jax_density import compute_log_density, compute_log_likelihood


def build_softplus_sum(x, count):
    x, count = np.ascontiguousarray(x.T), np.ascontiguousarray(count.T, float)
    return lambda a: (count * jax.nn.softplus(a[0, :, None] + x * (a[1, :, None] + x * a[2, :, None]))).sum()


def define_mixture_model(problem):
    """The participants' mean is separated from their deviations, which removes its posterior correlation with beta."""
    S, K, L = problem.n.shape[1], len(problem.cells), len(problem.locations)
    sd_beta = numpyro.sample("sd_beta", dist.HalfNormal(2.5))
    sd_theta = numpyro.sample("sd_theta", dist.FoldedDistribution(dist.StudentT(7, 0, 1)))
    mean_u = numpyro.sample("mean_u", dist.Normal(0, sd_beta / np.sqrt(S)))
    shifted = numpyro.sample("shifted_beta", dist.Normal(5 + mean_u, 1).expand([K]))
    u = numpyro.sample("u", dist.ZeroSumNormal(sd_beta, (S,)))
    delta = numpyro.sample("delta", dist.HalfNormal(1).expand([K]))
    theta = numpyro.sample("theta", dist.Normal(0, 1).expand([K]))
    sigma = numpyro.sample("sigma", dist.FoldedDistribution(dist.StudentT(7, 0, 2)).expand([L]))
    gap = numpyro.sample("gap", dist.HalfNormal(1).expand([L]))
    participant_theta = numpyro.sample("participant_theta", dist.Normal(theta[problem.cell], sd_theta))
    numpyro.deterministic("beta", shifted - mean_u)
    numpyro.deterministic("sds", jnp.stack([sd_beta, sd_theta]))
    numpyro.factor("likelihood", compute_log_likelihood(
        problem, shifted[problem.cell] + u, delta[problem.cell], participant_theta, sigma, gap, build_softplus_sum))


def run_chain(problem, draw_count, seed):
    """Runs one chain with `draw_count` warm-up iterations and `draw_count` draws."""
    compile_seconds = []
    jax.monitoring.register_event_duration_secs_listener(
        lambda event, seconds, **_: compile_seconds.append(seconds * event.startswith("/jax/core/compile/")))
    start_time = time.perf_counter()
    if problem.maximal:
        kernel = NUTS(potential_fn=lambda position: -compute_log_density(problem, position, build_softplus_sum))
    else:
        start, _ = problem.unpack_parameters(problem.start, np)
        start.update(shifted_beta=start["beta"], mean_u=0.0, u=start["intercepts"], sd_beta=0.2, sd_theta=0.5,
                     participant_theta=start["theta"][problem.cell])
        kernel = NUTS(lambda: define_mixture_model(problem), init_strategy=init_to_value(values=start))
    mcmc = MCMC(kernel, num_warmup=draw_count, num_samples=draw_count, progress_bar=False)
    mcmc.run(jax.random.PRNGKey(seed), extra_fields=["num_steps"], init_params=problem.start if problem.maximal else None)
    samples, extra_fields = jax.device_get((mcmc.get_samples(), mcmc.get_extra_fields()))
    seconds = time.perf_counter() - start_time - sum(compile_seconds)
    if problem.maximal:
        parameters = [problem.unpack_parameters(position, np)[0] for position in samples]
    else:
        parameters = [dict(zip(samples, values)) for values in zip(*samples.values())]
    return parameters, extra_fields["num_steps"], extra_fields["diverging"], seconds
