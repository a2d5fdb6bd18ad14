"""Run one core's chains of a peer, and save their draws and times for summarise.py. Called by bench/run.

TABLE has the columns participant, location, iki and the factor, and every row of it is fitted.
"""
import argparse
import os
import pickle
import time

import numpy as np
import pandas as pd

import curvature
from problem import MixtureProblem


def run_tuned_chains(engine, problem, chain_count, draw_count, seed):
    """The chains share one warm-up, start from different draws of it, and each tune their own step size."""
    start_time, excluded_seconds = time.perf_counter(), engine.excluded_seconds
    seeds = iter(range(100 * seed, 100 * (seed + 1)))
    stages = curvature.ROBUST_WARM_UP_STAGES if problem.robust else curvature.WARM_UP_STAGES
    starts, metric_root = curvature.run_warm_up(engine, problem.start, stages, seeds)
    runs = [(start, *engine.sample_chain(start, metric_root, draw_count, next(seeds)))
            for start in starts[::-10][:chain_count]]
    seconds = time.perf_counter() - start_time - (engine.excluded_seconds - excluded_seconds)
    return [([problem.unpack_parameters(position, np)[0] for position in start + z @ metric_root.T], steps, diverging)
            for start, z, steps, diverging in runs], seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("peer", choices=["stan", "numpyro", "plain-numpyro"])
    parser.add_argument("model", choices=["mixture", "mixture-maximal", "mixture-robust"], help="only numpyro has mixture-robust")
    parser.add_argument("table")
    parser.add_argument("--by", required=True, help="the factor to cross with location")
    parser.add_argument("--chains", type=int, default=1, help="plain-numpyro runs one")
    parser.add_argument("--draws", type=int, default=1000, help="per chain")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", required=True, help="the output pickle file")
    args = parser.parse_args()
    if args.model == "mixture-robust" and args.peer != "numpyro":
        parser.error(f"{args.peer} does not implement mixture-robust")
    problem = MixtureProblem(pd.read_csv(args.table), args.by, args.model)
    excluded_seconds = 0
    # Imports are deferred, so that each peer's time includes only its own.
    if args.peer == "plain-numpyro":
        import plain_numpyro
        *chain, seconds = plain_numpyro.run_chain(problem, args.draws, args.seed)
        chains = [chain]
    else:
        if args.peer == "numpyro":
            os.environ["XLA_FLAGS"] = "--xla_cpu_use_fusion_emitters=false"  # reduces compilation time by a third
            from numpyro_engine import NumPyroEngine as Engine
        else:
            from stan_engine import StanEngine as Engine
        engine = Engine(problem, curvature.STEP_SIZE_ITERATIONS)
        chains, seconds = run_tuned_chains(engine, problem, args.chains, args.draws, args.seed)
        excluded_seconds = engine.excluded_seconds
    chains = [dict(draws=[problem.get_population_parameters(params) for params in parameters],
                   steps=steps, diverging=diverging)
              for parameters, steps, diverging in chains]
    with open(args.out, "wb") as file:
        pickle.dump(dict(chains=chains, sampling_seconds=seconds, excluded_seconds=excluded_seconds), file)


if __name__ == "__main__":
    main()
