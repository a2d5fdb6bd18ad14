"""Usage: summarise.py SUMMARY.csv FILE... Summarise the draws in files of run_chains.py, and print their times."""
import json
import sys

import numpy as np
import pandas as pd

from stanfit import summarise_parameter


def main(summary_file, *files):
    runs = [pd.read_pickle(file) for file in files]
    chains = [chain for run in runs for chain in run["chains"]]
    draws = np.array([[list(draw.values()) for draw in chain["draws"]] for chain in chains])
    rows = [summarise_parameter(*name, values) for name, values in zip(chains[0]["draws"][0], np.moveaxis(draws, 2, 0))]
    pd.DataFrame(rows).to_csv(summary_file, index=False, na_rep="nan")  # one chain has no R-hat
    print(json.dumps(dict(
        chains=len(chains), divergences=int(sum(chain["diverging"].sum() for chain in chains)),
        leapfrogs=np.mean([chain["steps"] for chain in chains]),
        **{key: np.mean([run[key] for run in runs]) for key in ("sampling_seconds", "excluded_seconds")})))


if __name__ == "__main__":
    main(*sys.argv[1:])
