"""The benchmark's input tables."""
import numpy as np
import pandas as pd

import simulate
import stanfit

CELLS = pd.DataFrame(dict(
    language=["L1"] * 3 + ["L2"] * 3, location=["before sentence", "before word", "within word"] * 2,
    beta=[5.9, 5.3, 5.0, 6.1, 5.5, 5.1], delta=[2, 1.2, 0.8] * 2, theta=[0.4, -0.5, -2, 1, 0, -1.5],
    sigma=[0.45, 0.35, 0.3] * 2, gap=[0.5, 0.5, 0.3] * 2))


def simulate_mixture(participant_count, rows_per_location, fractional_ikis=False):
    """Simulates two languages at three locations. `fractional_ikis` adds uniform jitter of up to 0.5 ms."""
    rng = np.random.default_rng(1)
    intercepts = rng.normal(0, 0.2, participant_count)
    rows = simulate.simulate_intervals(rng, participant_count, np.tile(rows_per_location, 2 * participant_count),
                                       CELLS, lambda r: intercepts[r.participant_index])
    if fractional_ikis:
        rows["iki"] = (rows.iki + rng.uniform(-0.5, 0.5, len(rows))).round(6)
    return rows[["participant", "language", "location", "iki"]]


def simulate_bigrams():
    return simulate.simulate_crossed(40, 313, 300, with_slopes_and_covariate=False)


def join_design(transitions, design):
    factors = pd.read_csv(design)
    return pd.read_csv(transitions, usecols=["participant", "location", "edit", "iki"]).merge(factors, on="participant")


def read_retained_rows(table):
    return stanfit.filter_retained_rows(pd.read_csv(table))


def select_five_participants(table):
    rows = pd.read_csv(table)
    participants = rows.participant.unique()
    return rows[rows.participant.isin(participants[np.linspace(0, len(participants) - 1, 5).astype(int)])]
