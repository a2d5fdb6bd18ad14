"""Timings and measurements. Each is printed and saved immediately."""
import csv
import json
from typing import NamedTuple


def read_csv(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def format_number(value):
    """Formats `value` with three significant digits, or as an integer."""
    return f"{value:,.0f}" if abs(value) >= 99.5 or value % 1 == 0 else f"{value:#.3g}"


class Timing(NamedTuple):
    name: str
    seconds: float
    posterior: list
    chain_scale: float = 1  # 4 / chain count; already applied to the times
    sampling_seconds: float = None
    divergence_count: int = None
    leapfrogs_per_draw: float = None
    peak_memory_mb: float = None
    row_count: int = None
    converged: bool = True

    @property
    def min_ess(self):
        return self.chain_scale * min(float(row[column] or 0) for row in self.posterior for column in ("ess_bulk", "ess_tail"))

    @property
    def max_rhat(self):
        return max(float(row["rhat"] or "nan") for row in self.posterior)

    @property
    def ess_per_second(self):
        return self.min_ess / self.seconds

    def compute_max_differences(self, peer):
        """Returns the maximum differences of posterior means, and of SDs if present, in units of `peer`'s SDs."""
        rows = {(row["parameter"], row["level"]): row for row in self.posterior}
        return {column: max(abs(float(rows[row["parameter"], row["level"]][column]) - float(row[column])) / float(row["sd"])
                            for row in peer.posterior) for column in ("mean", "sd") if column in self.posterior[0]}


def select_median(timings, key=lambda timing: timing.ess_per_second):
    return sorted(timings, key=key)[(len(timings) - 1) // 2]


class CaseRecord:
    """The measurements of one case."""

    def __init__(self, store, name):
        self.store, self.name = store, name
        self.values = dict(quick=store.quick, comparisons=[], runs=[], measurements=[], outputs={}, failures=[],
                           seconds=None)

    def append_value(self, key, value):
        self.values[key].append(value)
        self.write_json()

    def write_json(self):
        (self.store.directory / f"{self.name}.json").write_text(json.dumps(self.values, indent=1) + "\n")

    def add_runs(self, label, timings):
        """Records and returns `timings`, and reports the count of runs that did not converge."""
        for timing in timings:
            self.append_value("runs", timing._replace(posterior=None)._asdict()
                              | dict(label=label, min_ess=timing.min_ess, max_rhat=timing.max_rhat))
        unconverged_count = sum(not timing.converged for timing in timings)
        if unconverged_count and not self.store.quick:
            self.add_measurement(f"{label}: runs that did not converge", unconverged_count, "")
        return timings

    def add_comparison(self, label, timing, keymix_timing=None):
        """Records one program's `timing` in a comparison. Pass `keymix_timing` if `timing` is a peer's."""
        differences = keymix_timing.compute_max_differences(timing) if keymix_timing else {}
        self.append_value("comparisons", dict(label=label, timing=timing._asdict(), differences=differences))
        details = [(timing.divergence_count, "{} divergences"), (timing.leapfrogs_per_draw, "{:.0f} leapfrogs per draw"),
                   (timing.sampling_seconds, "sampling {:.2f} s"),
                   (differences.get("mean"), "means differ by at most {:.2f} SD"), (differences.get("sd"), "SDs by {:.0%}")]
        print(f"  {timing.name:<14}{timing.seconds:8.2f} s  ESS {timing.min_ess:5.0f} {timing.ess_per_second:9.1f} ESS/s  "
              f"R-hat {timing.max_rhat:.3f}", *(template.format(value) for value, template in details if value is not None),
              sep="; ", flush=True)
        return timing

    def add_measurement(self, label, value, unit):
        self.append_value("measurements", dict(label=label, value=value, unit=unit))
        print(f"  {label}: {format_number(value)} {unit}".rstrip(), flush=True)

    def add_output(self, label, text):
        self.values["outputs"][label] = text
        self.write_json()
        print("".join(f"  {line}\n" for line in text.splitlines()), end="", flush=True)
        return text

    def add_failure(self, message):
        self.append_value("failures", message)
        print(f"  FAILED: {message}", flush=True)

    def mark_finished(self, seconds):
        self.values["seconds"] = seconds
        self.write_json()
        print(f"  ({seconds / 60:.1f} minutes)", flush=True)


class ResultStore:
    """The results directory, with one JSON file per case."""

    def __init__(self, directory, quick):
        self.directory, self.quick = directory, quick

    def create_record(self, name):
        self.directory.mkdir(parents=True, exist_ok=True)
        return CaseRecord(self, name)

    def load_records(self, names):
        files = {name: self.directory / f"{name}.json" for name in names}
        return {name: json.loads(file.read_text()) for name, file in files.items() if file.exists()}

    def get_peer_file(self, case_name, peer_name):
        return self.directory / f"{case_name}-{peer_name.lower().replace(' ', '-')}{'-quick' * self.quick}.json"

    def save_peer_timing(self, case_name, timing):
        self.get_peer_file(case_name, timing.name).write_text(json.dumps(timing._asdict(), indent=1) + "\n")
        return timing

    def load_peer_timing(self, case_name, peer_name):
        file = self.get_peer_file(case_name, peer_name)
        return Timing(**json.loads(file.read_text())) if file.exists() else None
