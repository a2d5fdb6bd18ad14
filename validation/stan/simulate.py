#!/usr/bin/env python
"""Write the simulated tables in src/test/resources/stan. They are untrimmed, in integer milliseconds."""
from pathlib import Path

import numpy as np
import pandas as pd

FIXTURE_DIRECTORY = Path(__file__).resolve().parents[2] / "src/test/resources/stan"


def simulate_intervals(rng, participant_count, rows_per_cell, cells, compute_offset=lambda rows: 0):
    """Draws from the default mixture. `cells` has the factors, and beta, delta, theta, sigma and gap."""
    groups = pd.DataFrame(dict(participant_index=range(participant_count))).merge(cells, how="cross")
    groups["theta"] += rng.normal(0, 0.6, len(groups))
    rows = groups.loc[groups.index.repeat(rows_per_cell)].reset_index(drop=True)
    rows["participant"] = [f"P{participant_index + 1:02}" for participant_index in rows.participant_index]
    hesitant = rng.logistic(size=len(rows)) < rows.theta
    location = rows.beta + compute_offset(rows) + hesitant * rows.delta
    rows["iki"] = np.exp(rng.normal(location, rows.sigma + hesitant * rows.gap)).round().astype(int)
    return rows


def simulate_crossed(participant_count, rows_per_cell, bigram_count, with_slopes_and_covariate):
    """Two languages at two locations, with crossed bigram intercepts.

    `with_slopes_and_covariate` adds a covariate, and language slopes that correlate with the participants' intercepts.
    """
    rng = np.random.default_rng(1)
    cells = pd.DataFrame(dict(
        language=["L1", "L1", "L2", "L2"], location=["before word", "within word"] * 2,
        beta=[5.5, 5.0, 5.7, 5.1], delta=[1.2, 1.0, 1.4, 1.1], theta=[-0.5, -1.5, 0, -1.2],
        sigma=[0.3, 0.25] * 2, gap=[0.45, 0.35] * 2))
    sds = np.array([0.2, 0.15])
    participant_effects = rng.multivariate_normal([0, 0], np.outer(sds, sds) * [[1, -0.5], [-0.5, 1]], participant_count)
    bigram_effects = rng.normal(0, 0.15, bigram_count)
    bigram_weights = 1 / np.sqrt(np.arange(1, bigram_count + 1))  # a few bigrams are common, and many are rare

    def compute_offset(rows):
        bigram = rng.choice(bigram_count, len(rows), p=bigram_weights / bigram_weights.sum())
        rows["bigram"] = [chr(97 + b // 26) + chr(97 + b % 26) for b in bigram]
        total = participant_effects[rows.participant_index, 0] + bigram_effects[bigram]
        if with_slopes_and_covariate:
            rows["frequency"] = rng.gamma(6, 1, len(rows)).round(2)
            total = (total + participant_effects[rows.participant_index, 1] * (rows.language == "L2")
                     - 0.04 * (rows.frequency - 6))
        return total

    rows = simulate_intervals(rng, participant_count, rows_per_cell, cells, compute_offset)
    return rows[["participant", "language", "location", "bigram", *["frequency"] * with_slopes_and_covariate, "iki"]]


def simulate_near_trim_limits():
    """Fast typing and long hesitations, so that trimming at 50 and at 30,000 ms both remove many rows."""
    rng = np.random.default_rng(2)
    cells = pd.DataFrame(dict(
        location=["before sentence", "before word", "within word"],
        beta=[6.6, 5.3, 4.4], delta=[2.7, 1.5, 1.4], theta=[0.3, -0.5, -1.3],
        sigma=[0.45, 0.35, 0.35], gap=[0.5, 0.4, 0.3]))
    participant_effects = rng.normal(0, 0.15, 12)
    rows = simulate_intervals(rng, len(participant_effects), 90, cells,
                              lambda rows: participant_effects[rows.participant_index])
    return rows[["participant", "location", "iki"]]


def simulate_with_fast_component():
    """Draws from mixture-robust, with a clock resolution of 8 ms, which keeps the distinct intervals few."""
    rng = np.random.default_rng(3)
    participant_count, rows_per_cell = 10, 200
    cells = pd.DataFrame(dict(location=["before word", "within word"], beta=[5.3, 4.8], delta=[1.4, 1.2],
                              theta=[-0.6, -1.6], sigma=[0.33, 0.28], gap=[0.4, 0.3], rho=[-3, -2.5]))
    groups = pd.DataFrame(dict(participant_index=range(participant_count))).merge(cells, how="cross")

    def draw_effects(participant_sd, group_sd=0):
        return (rng.normal(0, participant_sd, participant_count)[groups.participant_index]
                + rng.normal(0, group_sd, len(groups)))

    groups["beta"] += draw_effects(0.2, 0.12)
    groups["delta"] *= np.exp(draw_effects(0.15, 0.1))
    groups["theta"] += draw_effects(0.4, 0.3)
    groups["sigma"] *= np.exp(draw_effects(0.15))
    groups["rho"] += draw_effects(0.6)
    rows = groups.loc[groups.index.repeat(rows_per_cell)].reset_index(drop=True)
    rows["participant"] = [f"P{participant_index + 1:02}" for participant_index in rows.participant_index]
    hesitant = rng.logistic(size=len(rows)) < rows.theta
    fast = ~hesitant & (rng.logistic(size=len(rows)) < rows.rho)
    iki = np.where(fast, rng.gamma(2, np.exp(rows.beta) / 2),
                   rng.lognormal(rows.beta + hesitant * rows.delta, rows.sigma + hesitant * rows.gap))
    rows["iki"] = 8 * (iki / 8).round().astype(int)
    return rows[["participant", "location", "iki"]]


if __name__ == "__main__":
    simulate_crossed(participant_count=15, rows_per_cell=50, bigram_count=40,
                     with_slopes_and_covariate=True).to_csv(FIXTURE_DIRECTORY / "crossed.csv", index=False)
    simulate_near_trim_limits().to_csv(FIXTURE_DIRECTORY / "near-the-limits.csv", index=False)
    simulate_with_fast_component().to_csv(FIXTURE_DIRECTORY / "fast-component.csv", index=False)
