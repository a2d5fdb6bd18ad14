"""The data, parameter layout and initial values of `mixture`, `mixture-maximal` and `mixture-robust`, for the peers."""
import numpy as np
import pandas as pd

BLOCK_SIZE = 32
# For beta, log delta and theta: a typical between-participant SD, and the row count with equal precision.
TYPICAL_SD = np.array([0.15, 0.2, 0.5])
EQUIVALENT_ROW_COUNTS = np.array([15, 200, 40])
# The same for the participant effects on log sigma and rho in `mixture-robust`.
TYPICAL_PARTICIPANT_SD = np.array([0.2, 0.7])
PARTICIPANT_EQUIVALENT_ROW_COUNTS = np.array([30, 10_000])


class MixtureProblem:
    """A participant has one group of rows in each slot: a cell, or a location if `factor` is between participants.

    Arrays over groups are slots x participants. All parameters are unconstrained, and packed into one vector.
    """

    def __init__(self, rows, factor, model):
        self.maximal = maximal = model != "mixture"
        self.robust = model == "mixture-robust"
        is_within = rows.groupby("participant")[factor].nunique().max() > 1
        rows = rows.assign(cell=rows[factor].astype(str) + ":" + rows.location)
        slot = rows.cell if is_within else rows.location
        # Slots are sorted by descending row count, so that sparse slots are conditioned on the others.
        slots = slot.value_counts().index
        participant_index, participants = pd.factorize(rows.participant, sort=True)
        self.cells, self.locations = sorted(rows.cell.unique()), sorted(rows.location.unique())
        S, J = len(participants), len(slots)

        first_rows = rows.groupby(slot.to_numpy()).first().loc[slots]
        levels = rows.groupby(participant_index)[factor].first()
        self.cell = np.array([[self.cells.index(name if is_within else f"{level}:{name}") for level in levels]
                              for name in slots])
        self.location = np.array([self.locations.index(name) for name in first_rows.location])
        strata = {"participant": np.zeros(J), "participant:location": self.location}
        if is_within:
            strata |= {f"participant:{factor}": first_rows[factor].to_numpy(), "participant:cell": np.arange(J)}
        self.strata = list(strata) if maximal else [""]
        self.stratum_masks = np.array([np.equal.outer(key, key) for key in strata.values()], float)

        self.aggregate_values(np.log(rows.iki), slots.get_indexer(slot) * S + participant_index, (J, S))
        # 1 is centred and 0 non-centred: centring increases with the group's row count.
        # With four strata, a slot's conditional variance is small, and may be zero for the last slot.
        row_count_multipliers = np.array([1, *[10] * (J - 2), np.inf]) if maximal and is_within else np.ones(J)
        self.centring = self.n / (self.n + np.outer(EQUIVALENT_ROW_COUNTS, row_count_multipliers)[:, :, None])
        self.participant_centring = self.n.sum(0) / (self.n.sum(0) + PARTICIPANT_EQUIVALENT_ROW_COUNTS[:, None])
        self.build_layout(np.log(rows.groupby("cell").iki.quantile(0.3)[self.cells].to_numpy()))

    def aggregate_values(self, log_iki, group, shape):
        """Counts repeated values once, in blocks (columns of x and count) that each lie inside one group.

        x is centred on the group's median, which keeps sums small enough for single precision.
        """
        self.group_median, self.n, self.sx, self.sxx = sums = np.zeros((4, *shape))
        xs, counts, block_groups = [], [], []
        for g, values in log_iki.groupby(group):
            x, count = np.unique(values, return_counts=True)
            median = np.median(values)
            x -= median
            sums.reshape(4, -1)[:, g] = median, count.sum(), count @ x, count @ x**2
            padding = (0, -len(x) % BLOCK_SIZE)
            xs.append(np.pad(x, padding).reshape(-1, BLOCK_SIZE))
            counts.append(np.pad(count, padding).reshape(-1, BLOCK_SIZE))
            block_groups += [g] * len(xs[-1])
        self.x, self.count, self.block_group = np.vstack(xs).T, np.vstack(counts).T, np.array(block_groups)

    def build_layout(self, beta):
        """Defines the order of the parameters, and initial values that are typical of typing data."""
        K, L = len(self.cells), len(self.locations)
        start = dict(beta=beta, log_delta=np.zeros(K), theta=np.full(K, -0.5),
                     log_sigma=np.log(np.full(L, 0.35)), log_gap=np.log(np.full(L, 0.4)))
        raw = self.centring * np.stack([start[name][self.cell] for name in ("beta", "log_delta", "theta")])
        if self.maximal:
            start.update(spread=np.zeros((3, len(self.strata))), raw=raw)
        else:
            start.update(spread=np.zeros(2), intercepts=np.zeros(self.n.shape[1]), raw=raw[2])
        if self.robust:
            start.update(rho=np.full(L, -3.5), participant_spread=np.zeros(2), participant_raw=np.zeros((2, self.n.shape[1])))
        ends = np.cumsum([value.size for value in start.values()])
        self.layout = [(name, slice(end - value.size, end), value.shape) for (name, value), end in zip(start.items(), ends)]
        self.start = np.concatenate([value.ravel() for value in start.values()])

    def unpack_parameters(self, position, xp):
        """Returns the parameters by name, and the log Jacobian of their transforms. `xp` is numpy or jax.numpy."""
        params = {name: position[index_range].reshape(shape) for name, index_range, shape in self.layout}
        log_jacobian = 0
        for name in ("delta", "sigma", "gap"):
            params[name] = xp.exp(params[f"log_{name}"])
            log_jacobian += params[f"log_{name}"].sum()
        if self.robust:
            params["participant_sds"] = TYPICAL_PARTICIPANT_SD * xp.exp(params["participant_spread"])
            log_jacobian += params["participant_spread"].sum()
        if not self.maximal:
            return params | dict(sds=TYPICAL_SD[::2] * xp.exp(params["spread"])), log_jacobian + params["spread"].sum()
        # The total variance of two strata is better identified than its partition, so each pair uses polar coordinates.
        radius = TYPICAL_SD[:, None] * xp.exp(params["spread"][:, ::2])
        angle_fraction = 1 / (1 + xp.exp(-params["spread"][:, 1::2]))
        sds = xp.stack([radius * xp.cos(angle_fraction * np.pi / 2),
                        radius * xp.sin(angle_fraction * np.pi / 2)], -1).reshape(3, -1)
        return params | dict(sds=sds), log_jacobian + xp.log(radius**2 * angle_fraction * (1 - angle_fraction)).sum()

    def get_population_parameters(self, params):
        """Returns the population parameters under keymix's names: {(parameter, level): value}."""
        sds = zip(("sd_beta", "sd_delta", "sd_theta") if self.maximal else ("sd_beta", "sd_theta"), params["sds"])
        parts = [*((name, self.cells, params[name]) for name in ("beta", "delta", "theta")),
                 ("sigma", self.locations, params["sigma"]),
                 ("sigma_hesitant", self.locations, params["sigma"] + params["gap"]),
                 *((name, self.strata, np.atleast_1d(values)) for name, values in sds)]
        if self.robust:
            parts += [("rho", self.locations, params["rho"]),
                      *((name, [""], [sd]) for name, sd in zip(("sd_sigma", "sd_rho"), params["participant_sds"]))]
        return {(name, level): value for name, levels, values in parts for level, value in zip(levels, values)}
