"""CmdStan's NUTS on preconditioned.stan. Python's file input and output are excluded from its time."""
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from problem import TYPICAL_SD


class StanEngine:
    def __init__(self, problem, step_size_iterations):
        self.step_size_iterations = step_size_iterations
        self.temp_directory = tempfile.TemporaryDirectory()
        self.excluded_seconds = 0
        (J, S), (W, B) = problem.n.shape, problem.x.shape
        self.data = dict(
            D=len(problem.start), S=S, J=J, K=len(problem.cells), L=len(problem.locations), T=len(problem.stratum_masks),
            B=B, W=W, maximal=int(problem.maximal), participant_index=np.tile(np.arange(S), J) + 1,
            cell=problem.cell.ravel() + 1, location=problem.location.repeat(S) + 1,
            stratum_masks=problem.stratum_masks, centring=problem.centring.reshape(3, -1),
            typical_sd=TYPICAL_SD, block_group=problem.block_group + 1, x=problem.x, count=problem.count,
            **{name: getattr(problem, name).ravel() for name in ("group_median", "n", "sx", "sxx")})

    def run_cmdstan(self, origin, metric_root, *arguments, **extra_data):
        """Runs the compiled program that STAN_PROGRAM names. `extra_data` is written to extra.json."""
        start_time = time.perf_counter()
        Path(self.temp_directory.name, "data.json").write_text(
            json.dumps(dict(self.data, origin=origin, metric_root=metric_root), default=np.ndarray.tolist))
        Path(self.temp_directory.name, "extra.json").write_text(json.dumps(extra_data, default=np.ndarray.tolist))
        process_start_time = time.perf_counter()
        subprocess.run([os.environ["STAN_PROGRAM"], *arguments, "data", "file=data.json", "output", "file=out.csv"],
                       check=True, stdout=subprocess.DEVNULL, cwd=self.temp_directory.name)
        process_end_time = time.perf_counter()
        output = pd.read_csv(Path(self.temp_directory.name, "out.csv"), comment="#")
        self.excluded_seconds += process_start_time - start_time + time.perf_counter() - process_end_time
        return output

    def compute_gradients(self, origin, metric_root, points):
        output = self.run_cmdstan(origin, metric_root, "log_prob", "unconstrained_params=extra.json",
                                  params_r=np.pad(points, ((0, 0), (0, 1))))
        return output.to_numpy()[:, 1:-1]

    def sample_chain(self, origin, metric_root, draw_count, seed):
        # A unit metric has no adaptation windows, so the whole warm-up tunes the step size.
        output = self.run_cmdstan(origin, metric_root, "sample", f"num_warmup={self.step_size_iterations}",
                                  f"num_samples={draw_count}", "algorithm=hmc", "engine=nuts", "max_depth=8",
                                  "metric=unit_e", "stepsize=0.3", "init=0", "random", f"seed={seed}")
        return output.filter(regex=r"^z\.").to_numpy(), output.n_leapfrog__.to_numpy(), output.divergent__.to_numpy()
