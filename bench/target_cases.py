"""The speed targets, most of them relative to the released version. Each case's docstring is its entry in `bench/run --help`."""
import csv
import random
import statistics
from collections import defaultdict

from comparison_cases import ESSAYS_DIRECTORY, SPL2_TABLE, create_essay_table
from processes import LAUNCHER, run_process
from results import read_csv, select_median

LOCATIONS = ["within word", "after word", "before word", "before sentence"]
ESSAY_ARGUMENTS = [ESSAYS_DIRECTORY / "logs", "--design", ESSAYS_DIRECTORY / "design.csv", "--by", "prompt"]


def time_seeds(runner, record, label, *arguments, seed_count=None, **options):
    """Returns one timing per seed, with the default number of draws."""
    quick_options = ["--draws", runner.draw_count, "--chains", 2] if runner.quick else []
    return record.add_runs(label, [runner.time_keymix(*arguments, *quick_options, "--seed", seed, **options)
                                   for seed in runner.seeds[:seed_count]])


def time_median(runner, record, label, *arguments, **options):
    return statistics.median(timing.seconds for timing in time_seeds(runner, record, label, *arguments, **options))


def record_time_ratio(record, label, seconds, baseline_seconds, target):
    record.add_measurement(f"{label}: {seconds:.1f} s / {baseline_seconds:.1f} s ({target})", seconds / baseline_seconds, "times")


def write_table(file, header, rows):
    with open(file, "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, *rows])
    return file


def create_covariate_table(runner):
    """Returns the essays' transitions with the columns that the covariate cases use."""
    file, transitions = runner.temp_directory / "covariates.csv", runner.temp_directory / "joined-transitions.csv"
    if not file.exists():
        run_process(LAUNCHER, "transitions", ESSAYS_DIRECTORY / "logs", "--design", ESSAYS_DIRECTORY / "design.csv",
                    "--out", transitions)
        header = ["participant", "prompt", "location", "edit", "iki", "time", "place_in_word"]
        write_table(file, header, [[row[name] for name in header] for row in read_csv(transitions)[::200 if runner.quick else 1]])
    return file


def compare_ess_with_released(runner, record):
    """`mixture` and `mixture-maximal` on spl2 and the essays: the smaller of bulk and tail ESS per second, relative to
    the released version's."""
    for data_name, table, factor in [("spl2", runner.subset_if_quick(SPL2_TABLE), "language"),
                                     ("the essays", create_essay_table(runner), "prompt")]:
        for model in ("mixture", "mixture-maximal"):
            current, released = (
                select_median(time_seeds(runner, record, f"{model}, {data_name}, {name}", "fit", table, "--by", factor,
                                         "--model", model, launcher=[launcher])).ess_per_second
                for name, launcher in [("current", LAUNCHER), ("released", runner.released_launcher)])
            record.add_measurement(f"`{model}`, {data_name}: {current:,.0f} ESS/s / the released version's {released:,.0f} "
                                   "(at least 2, aim 4)", current / released, "times")


def compare_time_with_released(runner, record, label, arguments, target, **options):
    current = time_median(runner, record, "current", *arguments, **options)
    released = time_median(runner, record, "released", *arguments, launcher=[runner.released_launcher], **options)
    record_time_ratio(record, f"{label}, released / current", released, current, target)


def compare_analysis_with_released(runner, record):
    """Default `analyse` of the essays from raw logs, against the released version."""
    subset_options = ["--sample-participants", 6, "--sample", 20] if runner.quick else []
    compare_time_with_released(runner, record, "Default `analyse` of the essays", ["analyse", *ESSAY_ARGUMENTS, *subset_options],
                               "at least 1.5, aim 3")


def measure_time_slopes(runner, record):
    """The essays' before-word rows with `time` in the formulas of iki and theta, against the same fit without."""
    arguments = ["fit", create_covariate_table(runner), "--by", "prompt", "--locations", "before word"]
    baseline, seconds = (
        time_median(runner, record, f"cell{slope}", *arguments, "--formula", f"iki ~ cell{slope} + (1 | participant)",
                    "--formula", f"theta ~ cell{slope} + (1 | participant)")
        for slope in ("", " + time"))
    record_time_ratio(record, "With / without `time` on iki and theta", seconds, baseline, "at most 4, aim 2")


def measure_covariates(runner, record):
    """All rows of the essays with two covariates that vary by row, against none."""
    arguments = ["fit", create_covariate_table(runner), "--by", "prompt"]
    baseline = time_median(runner, record, "no covariate", *arguments)
    seconds = time_median(runner, record, "two covariates", *arguments, "--covariate", "time", "--covariate", "place_in_word")
    record_time_ratio(record, "With / without two covariates", seconds, baseline, "at most 6, aim 3")


def measure_cell_scaling(runner, record):
    """Default `fit` of 10 essay writers in 80 cells against 8, with 100 resampled intervals per writer and cell."""
    ikis = defaultdict(list)
    for row in read_csv(create_essay_table(runner)):
        if row["edit"].lower() == "false":
            ikis[row["participant"], row["location"]].append(row["iki"])
    participants = [name for name in sorted({name for name, _ in ikis}) if all(ikis[name, location] for location in LOCATIONS)]
    generator, seconds = random.Random(1), []
    for condition_count in (2, 3) if runner.quick else (2, 20):
        table = write_table(
            runner.temp_directory / "cells.csv", ["participant", "condition", "location", "iki"],
            [[name, f"c{condition}", location, round(float(iki) * generator.lognormvariate(0, 0.05))]
             for name in participants[:10] for condition in range(condition_count) for location in LOCATIONS
             for iki in generator.choices(ikis[name, location], k=100)])
        seconds.append(time_median(runner, record, f"{condition_count} conditions", "fit", table, "--by", "condition"))
    record_time_ratio(record, "80 / 8 cells", seconds[1], seconds[0], "at most 12")


def measure_column_scaling(runner, record):
    """Default `fit` of 600 rows of spl2 with 16,000 unused columns, against 1,600."""
    rows = random.Random(1).sample(read_csv(SPL2_TABLE), 600)
    seconds = []
    for column_count in (160, 1600) if runner.quick else (1600, 16_000):
        table = write_table(runner.temp_directory / "columns.csv", [*rows[0], *(f"x{index}" for index in range(column_count))],
                            [[*row.values(), *((row_index + index) % 97 for index in range(column_count))]
                             for row_index, row in enumerate(rows)])
        seconds.append(time_median(runner, record, f"{column_count} columns", "fit", table, "--by", "language"))
    record_time_ratio(record, "Ten times the unused columns", seconds[1], seconds[0], "at most 12")


def measure_sample_spread(runner, record):
    """Default `fit` of 20 resampled corpora of 100 writers, one seed each: the slowest against the median."""
    seconds = [time_median(runner, record, f"corpus {index}", "fit", corpus, seed_count=1)
               for index, corpus in enumerate(runner.create_corpora(100, range(1, 3 if runner.quick else 21)), 1)]
    record_time_ratio(record, f"Slowest / median of {len(seconds)} corpora", max(seconds), statistics.median(seconds), "at most 3")


def compare_corpus_with_released(runner, record):
    """Default `fit` of 1,000 resampled writers, against the released version. One seed."""
    compare_time_with_released(runner, record, "Default `fit` of 1,000 logs", ["fit", *runner.create_corpora(1000)],
                               "at least 3, aim 6", seed_count=1)


def measure_corpus_fit(runner, record):
    """Default `fit` of 5,000 resampled writers in a 4 GB heap, against 1,000. One seed."""
    (small,), (large,) = (time_seeds(runner, record, f"{log_count} logs", "fit", *runner.create_corpora(log_count),
                                     seed_count=1, JAVA_OPTS="-Xmx4g") for log_count in (1000, 5000))
    record_time_ratio(record, "Default `fit` of 5,000 / 1,000 logs, in a 4 GB heap", large.seconds, small.seconds, "aim 5")
    record.add_measurement("Peak memory", large.peak_memory_mb, "MB")


def measure_corpus_transitions(runner, record):
    """`transitions` of 5,000 resampled logs in a 1 GB heap, against reading them as `fit` does."""
    corpus, = runner.create_corpora(5000)
    reading_seconds = float(runner.run_java_benchmark("CorpusReadBenchmark", corpus, jvm_options=["-Xmx4g"]))
    file = runner.temp_directory / "corpus-transitions.csv"
    result = run_process(LAUNCHER, "transitions", corpus, "--out", file, JAVA_OPTS="-Xmx1g")
    file.unlink()
    record_time_ratio(record, "`transitions` of 5,000 logs in a 1 GB heap / reading", result.seconds, reading_seconds, "aim 2")
    record.add_measurement("Peak memory", result.peak_memory_mb, "MB")


def measure_word_tracking(runner, record):
    """The thread CPU time of reading 200 resampled logs, with and without the word columns."""
    corpus, = runner.create_corpora(200)
    tracked, untracked = map(float, runner.run_java_benchmark("WordTrackingBenchmark", corpus).split())
    record_time_ratio(record, "Reading 200 logs with / without the word columns", tracked, untracked, "aim 1.3")


CASES = {
    "released-ess": compare_ess_with_released,
    "released-essays": compare_analysis_with_released,
    "time-slopes": measure_time_slopes,
    "covariates": measure_covariates,
    "cells": measure_cell_scaling,
    "columns": measure_column_scaling,
    "samples": measure_sample_spread,
    "transitions": measure_corpus_transitions,
    "words": measure_word_tracking,
    "released-1000": compare_corpus_with_released,
    "fit-5000": measure_corpus_fit,
}
