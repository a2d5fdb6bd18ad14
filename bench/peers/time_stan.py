"""Fit a count model or the bigram mixture in CmdStan, print the seconds and write a summary. Called by bench/run.

The output is the total seconds, the seconds without warm-up, and the divergence count. The seconds are the sum of the
chains' reported times divided by the core count. They exclude process start-up, reading and summarising.
"""
import argparse
import os
from pathlib import Path

import numpy as np
import pandas as pd

from stanfit import (build_crossed_data, build_crossed_inits, compile_program, encode_factor, filter_retained_rows,
                     summarise_fit)

SCRIPT_DIRECTORY = Path(__file__).resolve().parent
CORE_COUNT = min(4, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count())


def fit_count_model(rows, is_binomial, **sampling_options):
    participant_index, participants = encode_factor(rows.participant)
    cell, cells = encode_factor(rows.language + ":" + rows.location)
    S, K = len(participants), len(cells)
    data = dict(N=len(rows), S=S, K=K, is_binomial=int(is_binomial), participant_index=participant_index, cell=cell,
                edits=rows.edits,
                total=rows.total, second_language=[name.startswith("L2") * 1 for name in cells])
    link_scale_response = np.log((rows.edits + 0.5) / (rows.total - rows.edits + 0.5) if is_binomial else rows.total + 0.5)
    inits = dict(shifted_beta=link_scale_response.groupby(cell).mean(), sd_beta=[0.4, 0.3], cor_beta=0, z_mean=[0, 0],
                 shape=[] if is_binomial else [50], intercepts=np.zeros(S), slopes=np.zeros(S))
    fit = compile_program(SCRIPT_DIRECTORY / "counts.stan").sample(data, inits=inits, iter_warmup=1000, **sampling_options)
    levels = dict(beta=cells, sd_beta=["intercept", "L2"], cor_beta=["intercept:L2"])
    if not is_binomial:
        levels["shape"] = [""]
    return fit, levels


def fit_bigram_mixture(rows, **sampling_options):
    data, cells, locations = build_crossed_data(filter_retained_rows(rows))
    inits = dict(build_crossed_inits(data), sd_beta=[0.2, 0.15], z_mean=0, participant_theta=np.full(data["G"], -1.0))
    # An early first metric update avoids most of the warm-up's longest trajectories.
    fit = compile_program(SCRIPT_DIRECTORY / "bigrams.stan").sample(
        data, inits=inits, iter_warmup=300, adapt_init_phase=10, adapt_metric_window=15, **sampling_options)
    levels = dict(beta=cells, delta=cells, theta=cells, sigma=locations, sigma_hesitant=locations,
                  sd_beta=["participant", "bigram"], sd_theta=[""])
    return fit, levels


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=["binomial", "negbinomial", "bigrams"])
    parser.add_argument("table")
    parser.add_argument("--draws", type=int, default=1000, help="per chain")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--summary", required=True, help="the output CSV file")
    args = parser.parse_args()
    rows = pd.read_csv(args.table)
    sampling_options = dict(chains=4, iter_sampling=args.draws, seed=args.seed, parallel_chains=CORE_COUNT,
                            show_progress=False)
    if args.model == "bigrams":
        fit, levels = fit_bigram_mixture(rows, **sampling_options)
    else:
        fit, levels = fit_count_model(rows, args.model == "binomial", **sampling_options)
    summarise_fit(fit, levels).to_csv(args.summary, index=False)
    print(*(sum(chain[part] for chain in fit.time) / CORE_COUNT for part in ("total", "sampling")), sum(fit.divergences))


if __name__ == "__main__":
    main()
