"""Compiles and caches Stan programs, prepares their data and summarises their draws."""
import hashlib
import logging
import os
import re
import shutil
from pathlib import Path

import arviz
import cmdstanpy
import numpy as np
import pandas as pd

CACHE_DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "keymix"
TRIM_LIMITS = [50, 30_000]
# The suffix gives CmdStan's main object a separate build, because Eigen's memory alignment must match the model's.
NATIVE_BUILD_OPTIONS = {"CXXFLAGS_OPTIM": "-march=native", "STAN_FLAGS": "_native"}

cmdstanpy.utils.get_logger().setLevel(logging.ERROR)


def compile_program(program, native=False):
    """Compiles `program` with optimisations, cached by its source hash. `native` adds -march=native."""
    sources = [program, *(Path(__file__).with_name(name) for name in re.findall(r"#include (\S+)", program.read_text()))]
    key = hashlib.sha256(b"".join(s.read_bytes() for s in sources) + cmdstanpy.cmdstan_path().encode())
    build_directory = CACHE_DIRECTORY / f"{program.stem}-{key.hexdigest()[:12]}"
    if not build_directory.exists():
        build_directory.mkdir(parents=True)
        for source in sources:
            shutil.copy(source, build_directory)
    return cmdstanpy.CmdStanModel(stan_file=build_directory / program.name, stanc_options={"O1": True},
                                  cpp_options={"STAN_NO_RANGE_CHECKS": True} | (NATIVE_BUILD_OPTIONS if native else {}))


def filter_retained_rows(rows):
    """Returns the rows that keymix fits by default: no edits or unmodelled locations, and strictly inside the limits."""
    rows = rows[~rows.location.isin(["before paragraph", "other"])]
    if "edit" in rows:
        rows = rows[~rows.edit]
    return rows[rows.iki.between(*TRIM_LIMITS, inclusive="neither")].reset_index(drop=True)


def encode_factor(column):
    """Returns the 1-based indices of `column`, and its sorted levels."""
    indices, levels = pd.factorize(column, sort=True)
    return indices + 1, list(levels)


def build_grouped_data(iki, **keys):
    """Returns the data of grouped_mixture, with one group for each combination of the keys."""
    values = pd.DataFrame(dict(keys, iki=iki)).groupby([*keys, "iki"]).size().reset_index(name="n")
    groups = values.groupby(list(keys)).size().reset_index(name="size")
    last = groups["size"].cumsum().to_numpy()
    first = last - groups["size"].to_numpy() + 1
    powers = np.vander(np.log(values.iki), 3, increasing=True)
    sums = np.add.reduceat(powers * values.n.to_numpy()[:, None], first - 1)
    return dict(M=len(values), G=len(groups), first=first, last=last, powers=powers, count=values.n, sums=sums,
                **{key: groups[key] for key in keys})


def build_crossed_data(rows):
    """Returns the data of the programs with bigram effects, and the names of their cells and locations."""
    rows = rows.sort_values(["participant", "language", "location", "bigram"])
    participant_index, participants = encode_factor(rows.participant)
    cell, cells = encode_factor(rows.language + ":" + rows.location)
    location, locations = encode_factor(pd.Series([name.split(":")[1] for name in cells]))
    bigram, bigrams = encode_factor(rows.bigram)
    starts = np.flatnonzero(np.diff(participant_index * len(cells) + cell, prepend=0))
    data = dict(N=len(rows), G=len(starts), S=len(participants), K=len(cells), L=len(locations), B=len(bigrams),
                participant_index=participant_index[starts], cell=cell[starts], first=starts + 1,
                last=[*starts[1:], len(rows)],
                location=location, bigram=bigram, **rows.filter(["iki", "frequency"]))
    return data, cells, locations


def build_crossed_inits(data):
    """Returns the initial values that both programs with bigram effects share."""
    K, L = data["K"], data["L"]
    return dict(shifted_beta=[5.3] * K, delta=[1] * K, theta=[-1] * K, sigma=[0.3] * L, gap=[0.4] * L, sd_theta=0.5,
                intercepts=np.zeros(data["S"]), bigrams=np.zeros(data["B"]))


def summarise_parameter(parameter, level, chains):
    """Summarises one parameter. `chains` has the shape chains x draws."""
    lower, upper = np.quantile(chains, [0.025, 0.975])
    return dict(parameter=parameter, level=level, mean=chains.mean(), sd=chains.std(ddof=1), lower=lower, upper=upper,
                rhat=float(arviz.rhat(chains)), ess_bulk=round(float(arviz.ess(chains))),
                ess_tail=round(float(arviz.ess(chains, method="tail", prob=(0.05, 0.95)))))


def summarise_fit(fit, levels):
    """Returns one row for each level of each Stan variable that `levels` names."""
    rows = []
    for parameter, names in levels.items():
        draws = fit.stan_variable(parameter).reshape(fit.chains, fit.num_draws_sampling, len(names))
        rows += [summarise_parameter(parameter, level, chains) for level, chains in zip(names, np.moveaxis(draws, 2, 0))]
    return pd.DataFrame(rows)
