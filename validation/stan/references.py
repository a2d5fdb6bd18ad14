#!/usr/bin/env python
"""Compute the Stan posteriors in src/test/resources/stan, with which keymix must agree.

    micromamba run -p PEERS python validation/stan/references.py [NAME...]

PEERS is a conda environment with cmdstan, cmdstanpy, arviz and pandas; `bench/run --prepare` creates one.
"""
import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

from simulate import FIXTURE_DIRECTORY
from stanfit import (TRIM_LIMITS, build_crossed_data, build_crossed_inits, build_grouped_data, compile_program,
                     encode_factor, filter_retained_rows, summarise_fit)

SCRIPT_DIRECTORY = Path(__file__).resolve().parent
SHARED_DIRECTORY = SCRIPT_DIRECTORY.parents[2] / "shared"


def build_maximal_reference():
    rows = filter_retained_rows(pd.read_csv(SHARED_DIRECTORY / "data/tables/spl2.csv"))
    participant_index, participants = encode_factor(rows.participant)
    # The cells with the most rows come first, so that sparse cells are conditioned on them.
    cells = ["L1:after word", "L2:after word", "L1:before sentence", "L2:before sentence"]
    cell = (rows.language + ":" + rows.location).map(cells.index) + 1
    data = dict(build_grouped_data(rows.iki, participant_index=participant_index, cell=cell), S=len(participants), K=4, L=2,
                factor=[1, 2, 1, 2], location=[1, 1, 2, 2], centred=[[1, 1, 0, 0], [1, 0, 0, 0], [1, 1, 0, 0]])
    ones = np.ones((len(participants), 1))
    inits = dict(beta=[4.8, 4.9, 6, 6.2], delta=[1.1, 1.2, 2, 2], theta=[-2, -1.1, 0.4, 1.3],
                 sigma=[0.4, 0.5], gap=[0.5, 0.5], sd_beta=[0.1] * 4, sd_delta=[0.1] * 4, sd_theta=[0.3] * 4,
                 raw_beta=ones * [4.8, 4.9, 0, 0], raw_delta=ones * [0.1, 0, 0, 0], raw_theta=ones * [-2, -1.1, 0, 0])
    locations = ["after word", "before sentence"]
    terms = ["participant", "participant:language", "participant:location", "participant:cell"]
    levels = dict(beta=cells, delta=cells, theta=cells, sigma=locations, sigma_hesitant=locations,
                  sd_beta=terms, sd_delta=terms, sd_theta=terms)
    return "maximal.stan", data, inits, levels


def build_crossed_reference():
    rows = filter_retained_rows(pd.read_csv(FIXTURE_DIRECTORY / "crossed.csv"))
    data, cells, locations = build_crossed_data(rows)
    data["second_language"] = [cell.startswith("L2") * 1 for cell in cells]
    inits = dict(build_crossed_inits(data), sd_beta=[0.15] * 3, cor_beta=0, beta_frequency=0, z_mean=[0] * 3,
                 slopes=np.zeros(data["S"]), z_theta=np.zeros(data["G"]))
    levels = dict(beta=cells, beta_frequency=[""], delta=cells, theta=cells, sigma=locations,
                  sigma_hesitant=locations, sd_beta=["participant:intercept", "participant:L2", "bigram"],
                  cor_beta=["participant:intercept:L2"], sd_theta=[""])
    return "crossed.stan", data, inits, levels


def build_variant_reference(tied=0, truncated=0, fluent_only=0):
    """`fluent_only` is the number of locations, counted from the last, that have no hesitations."""
    rows = filter_retained_rows(pd.read_csv(FIXTURE_DIRECTORY / "near-the-limits.csv"))
    participant_index, participants = encode_factor(rows.participant)
    cell, locations = encode_factor(rows.location)
    S, K = len(participants), len(locations)
    H = K - fluent_only
    data = dict(build_grouped_data(rows.iki, cell=cell, participant_index=participant_index), S=S, K=K, H=H,
                tied=tied, truncated=truncated, limits=TRIM_LIMITS)
    inits = dict(shifted_beta=np.log(rows.groupby("location").iki.quantile(0.25)), delta=[1.5] * H, theta=[0] * H,
                 spread=[0.55] if tied else [0.35] * K, gap=[0.2] * H, sd_beta=0.15, sd_theta=0.5, z_mean=0,
                 u=np.zeros(S), z_theta=np.zeros(S * H))
    levels = dict(beta=locations, delta=locations[:H], theta=locations[:H], sigma=locations,
                  sigma_hesitant=locations[:H], sd_beta=[""], sd_theta=[""])
    return "variants.stan", data, inits, levels


def build_robust_reference():
    rows = filter_retained_rows(pd.read_csv(FIXTURE_DIRECTORY / "fast-component.csv"))
    participant_index, participants = encode_factor(rows.participant)
    location, locations = encode_factor(rows.location)
    S, K = len(participants), len(locations)
    rows["group"] = (location - 1) * S + participant_index
    values = rows.groupby(["group", "iki"]).size().reset_index(name="n")
    data = dict(M=len(values), S=S, K=K, y=values.iki, count=values.n, group=values.group,
                row_count=rows.groupby("group").size(), limits=TRIM_LIMITS)
    inits = dict(beta=[5] * K, delta=[1.2] * K, theta=[-1] * K, sigma=[0.3] * K, gap=[0.4] * K, rho=[-3] * K,
                 sd_beta=[0.15] * 2, sd_delta=[0.1] * 2, sd_theta=[0.3] * 2, sd_sigma=0.1, sd_rho=0.3,
                 group_beta=np.log(rows.groupby("group").iki.quantile(0.35)))
    terms = ["participant", "participant:location"]
    levels = dict(beta=locations, delta=locations, theta=locations, sigma=locations, sigma_hesitant=locations,
                  rho=locations, sd_beta=terms, sd_delta=terms, sd_theta=terms, sd_sigma=[""], sd_rho=[""])
    return "robust.stan", data, inits, levels


REFERENCES = {
    "spl2-maximal": build_maximal_reference,
    "robust": build_robust_reference,
    "crossed": build_crossed_reference,
    "tied-sigmas": lambda: build_variant_reference(tied=1),
    "truncated": lambda: build_variant_reference(truncated=1),
    "fluent-only": lambda: build_variant_reference(fluent_only=1),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(REFERENCES)} (default: all)")
    parser.add_argument("--cores", type=int, default=2)
    args = parser.parse_args()
    for name in args.names or REFERENCES:
        program, data, inits, levels = REFERENCES[name]()
        model = compile_program(SCRIPT_DIRECTORY / program)
        start_time = time.time()
        fit = model.sample(data, inits=inits, chains=4, parallel_chains=args.cores, iter_warmup=500,
                           iter_sampling=2000, adapt_delta=0.9, seed=1, show_progress=False)
        table = summarise_fit(fit, levels)
        table.to_csv(FIXTURE_DIRECTORY / f"{name}-parameters.csv", index=False, float_format="%.5g")
        print(f"{name}: {time.time() - start_time:.0f} s, R-hat up to {table.rhat.max():.3f}, "
              f"bulk ESS from {table.ess_bulk.min()}, {sum(fit.divergences)} divergences")


if __name__ == "__main__":
    main()
