"""The cases that compare keymix with a peer. Each case's docstring is its entry in `bench/run --help`."""
import re

from processes import DATA_DIRECTORY, LAUNCHER, PEERS, BenchmarkError, run_process
from results import Timing, read_csv, select_median

ESSAYS_DIRECTORY = DATA_DIRECTORY / "essays"
SPL2_TABLE = DATA_DIRECTORY / "tables/spl2.csv"
# Row counts before a sentence, before a word and within a word, per participant and language.
PUBLISHED_ROW_COUNTS = [100, 100, 100]
FULL_ROW_COUNTS = [30, 450, 1700]


def time_peer(runner, record, case_name, peer_name, model, table, factor, reuse):
    """Returns the timing of `peer_name`, or None if it failed. With `reuse`, a saved timing takes precedence."""
    try:
        return reuse and record.store.load_peer_timing(case_name, peer_name) or record.store.save_peer_timing(
            case_name, runner.time_mixture_peer(peer_name, model, runner.create_table("read_retained_rows", table), factor))
    except BenchmarkError as error:
        record.add_failure(f"{peer_name}: {error}")
        return None


def compare_mixture(runner, record, data_name, table, factor, model="mixture", peer_names=PEERS):
    timings = record.add_runs(model, runner.time_fits(table, factor, model=model))
    row_count = len(read_csv(runner.create_table("read_retained_rows", table)))
    if row_count != timings[0].row_count:
        raise BenchmarkError(f"keymix retained {timings[0].row_count:,} rows, but the peers' table has {row_count:,}")
    label = f"`{model}`, {data_name}, {row_count:,} intervals"
    print(f"  {label}")
    keymix = record.add_comparison(label, select_median(timings))
    peer_timings = (time_peer(runner, record, record.name, name, model, table, factor, runner.options.reuse_peers)
                    for name in peer_names if name in (runner.options.peer or PEERS))
    peers = {timing.name: record.add_comparison(label, timing, keymix) for timing in peer_timings if timing}
    if "plain NumPyro" in peers:
        record.add_measurement("ESS per second relative to plain NumPyro",
                               keymix.ess_per_second / peers["plain NumPyro"].ess_per_second, "times")
    if peers:
        fastest = max(peers.values(), key=lambda timing: timing.ess_per_second)
        record.add_measurement(f"ESS per second relative to the fastest peer, {fastest.name}",
                               keymix.ess_per_second / fastest.ess_per_second, "times")


def create_essay_table(runner):
    file = runner.temp_directory / "transitions.csv"
    if not file.exists():
        run_process(LAUNCHER, "transitions", ESSAYS_DIRECTORY / "logs", "--out", file)
    return runner.subset_if_quick(runner.create_table("join_design", file, ESSAYS_DIRECTORY / "design.csv"))


def compare_published_size(runner, record):
    """`fit --model mixture` on 40 simulated participants x 6 cells x 100 rows, the size of the published analyses."""
    compare_mixture(runner, record, "simulated", runner.simulate_table(40, PUBLISHED_ROW_COUNTS), "language")


def compare_all_rows(runner, record):
    """The same participants with all their rows, about 170,000."""
    compare_mixture(runner, record, "simulated", runner.simulate_table(40, FULL_ROW_COUNTS), "language")


def compare_spl2(runner, record):
    """`mixture` on real data of 39 participants in two languages."""
    compare_mixture(runner, record, "spl2", runner.subset_if_quick(SPL2_TABLE), "language")


def compare_essays(runner, record):
    """`mixture` on the transitions of 64 essays, by prompt."""
    compare_mixture(runner, record, "essays", create_essay_table(runner), "prompt")


def compare_spl2_maximal(runner, record):
    """`mixture-maximal` on the data of spl2."""
    compare_mixture(runner, record, "spl2", runner.subset_if_quick(SPL2_TABLE), "language", "mixture-maximal")


def compare_essays_maximal(runner, record):
    """`mixture-maximal` on the data of essays."""
    compare_mixture(runner, record, "essays", create_essay_table(runner), "prompt", "mixture-maximal")


def compare_spl2_robust(runner, record):
    """`mixture-robust` on the data of spl2, against tuned NumPyro."""
    compare_mixture(runner, record, "spl2", runner.subset_if_quick(SPL2_TABLE), "language", "mixture-robust", ["tuned NumPyro"])


def compare_essays_robust(runner, record):
    """`mixture-robust` on the data of essays, against tuned NumPyro."""
    compare_mixture(runner, record, "essays", create_essay_table(runner), "prompt", "mixture-robust", ["tuned NumPyro"])


def compare_analysis(runner, record):
    """`analyse` of the essays, from raw logs in a 1 GB heap, relative to NumPyro's time for `mixture` alone.
    NumPyro's time is that of the case essays, if the results directory contains it."""
    subset_options = ["--sample-participants", 6, "--sample", 50] if runner.quick else []
    timings = record.add_runs("analyse", [
        runner.time_analysis(ESSAYS_DIRECTORY / "logs", "--design", ESSAYS_DIRECTORY / "design.csv", "--by", "prompt",
                             "--seed", seed, *subset_options, max_heap="1g") for seed in runner.seeds[:3]])
    keymix = select_median(timings, key=lambda timing: -timing.seconds)
    record.add_measurement("`analyse` of the essays in a 1 GB heap", keymix.seconds, "s")
    record.add_measurement("Peak memory", keymix.peak_memory_mb, "MB")
    for name in ("plain NumPyro", "tuned NumPyro"):
        timing = record.store.load_peer_timing("essays", name) or time_peer(
            runner, record, "essays", name, "mixture", create_essay_table(runner), "prompt", reuse=False)
        if timing:
            record.add_measurement(f"Time relative to {name}'s {timing.seconds:.0f} s for one model",
                                   keymix.seconds / timing.seconds, "")


def compare_loo(runner, record):
    """PSIS-LOO on 20,000 rows and 4,000 draws, against R's loo with r_eff."""
    row_count = 1000 if runner.quick else 20_000
    output = record.add_output("`LooBenchmark`", runner.run_java_benchmark("LooBenchmark", runner.options.rscript, row_count))
    keymix_seconds, r_seconds = map(float, re.findall(r"([\d.]+) s of CPU", output)[:2])
    record.add_measurement("PSIS-LOO speed relative to R's `loo`", r_seconds / keymix_seconds, "times")


def record_stan_comparison(record, label, keymix, stan):
    print(f"  {label}")
    record.add_comparison(label, keymix)
    record.add_comparison(label, stan, keymix)
    record.add_measurement(f"{label}: ESS per second relative to Stan", keymix.ess_per_second / stan.ess_per_second, "times")
    record.add_measurement("The same ratio without Stan's warm-up",
                           keymix.ess_per_second * stan.sampling_seconds / stan.min_ess, "times")


def compare_count_models(runner, record):
    """Both count models through the library in a warm JVM, against Stan with 1,000 warm-up iterations."""
    table = DATA_DIRECTORY / "tables/spl2-counts.csv"
    for model in ("binomial", "negbinomial"):
        times = runner.run_java_benchmark("CountBenchmark", model, table, runner.draw_count, len(runner.seeds),
                                          runner.temp_directory).split()
        keymix = record.add_runs(model, [Timing("keymix", float(seconds), read_csv(runner.temp_directory / f"seed-{seed}.csv"))
                                         for seed, seconds in zip(runner.seeds, times)])
        stan = record.add_runs(model, [runner.time_stan_chains(model, table, seed) for seed in runner.seeds])
        record_stan_comparison(record, f"`{model}`, {len(read_csv(table))} counts", select_median(keymix), select_median(stan))


def compare_crossed_effects(runner, record):
    """A mixture with crossed bigram intercepts on 50,000 simulated rows, against Stan with 300 warm-up iterations."""
    table = runner.subset_if_quick(runner.create_table("simulate_bigrams"))
    keymix = select_median(record.add_runs("crossed", runner.time_fits(
        table, "language", "--formula", "iki ~ cell + (1 | participant) + (1 | bigram)")))
    record_stan_comparison(record, f"`mixture` with crossed bigram intercepts, {keymix.row_count:,} simulated intervals",
                           keymix, runner.time_stan_chains("bigrams", table))


CASES = {
    "published": compare_published_size,
    "all-rows": compare_all_rows,
    "spl2": compare_spl2,
    "essays": compare_essays,
    "spl2-maximal": compare_spl2_maximal,
    "essays-maximal": compare_essays_maximal,
    "spl2-robust": compare_spl2_robust,
    "essays-robust": compare_essays_robust,
    "analyse": compare_analysis,
    "loo": compare_loo,
    "counts": compare_count_models,
    "crossed": compare_crossed_effects,
}
