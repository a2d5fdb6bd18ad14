"""The cases that time only keymix. Each case's docstring is its entry in `bench/run --help`."""
import math
import statistics

from comparison_cases import ESSAYS_DIRECTORY, FULL_ROW_COUNTS, PUBLISHED_ROW_COUNTS
from processes import JAR, JVM_OPTIONS, LAUNCHER, find_jdk_tool, run_process
from results import select_median


def time_median_fit(runner, record, label, table, seed_count=3, **options):
    """Returns the timing with the median time among up to `seed_count` seeds, or among all seeds if it is None."""
    return select_median(record.add_runs(label, runner.time_fits(table, "language", seed_count=seed_count, **options)),
                         key=lambda timing: -timing.seconds)


def record_size_ratio(record, small, large):
    record.add_measurement(f"{large.row_count:,} intervals in {large.seconds:.1f} s, "
                           f"relative to {small.row_count:,} in {small.seconds:.1f} s", large.seconds / small.seconds, "times")


def measure_row_scaling(runner, record):
    """Ten times the rows for the same 40 participants, from the published size and from all rows."""
    for row_counts in (PUBLISHED_ROW_COUNTS, FULL_ROW_COUNTS):
        small, large = (time_median_fit(runner, record, f"{multiplier} times {row_counts}",
                                        runner.simulate_table(40, [multiplier * n for n in row_counts]))
                        for multiplier in (1, 10))
        record_size_ratio(record, small, large)


def measure_participant_scaling(runner, record):
    """Time per draw for 40, 160 and 640 participants, from the difference between a long and a short fit."""
    seconds_per_draw = {}
    for participant_count, multiplier in ((40, 8), (160, 4), (640, 1)):
        table = runner.simulate_table(participant_count, PUBLISHED_ROW_COUNTS)
        extra_draw_count = multiplier * runner.draw_count
        short_seconds, long_seconds = (
            time_median_fit(runner, record, f"{participant_count} participants, {draw_count} draws", table,
                            draw_count=draw_count, seed_count=1).seconds
            for draw_count in (runner.draw_count // 2, runner.draw_count // 2 + extra_draw_count))
        seconds_per_draw[participant_count] = (long_seconds - short_seconds) / (4 * extra_draw_count)
        record.add_measurement(f"Time per draw with {participant_count} participants",
                               1000 * seconds_per_draw[participant_count], "ms")
    record.add_measurement("Scaling exponent in the participant count",
                           math.log(abs(seconds_per_draw[640] / seconds_per_draw[40]), 16), "")


def measure_large_fit(runner, record):
    """`fit` of five million intervals from 1,150 participants in a 2 GB heap, against 170,000 from 40."""
    small = time_median_fit(runner, record, "40 participants", runner.simulate_table(40, FULL_ROW_COUNTS), JAVA_OPTS="-Xmx2g")
    large = time_median_fit(runner, record, "1,150 participants", runner.simulate_table(1150, FULL_ROW_COUNTS),
                            seed_count=1, JAVA_OPTS="-Xmx2g")
    record_size_ratio(record, small, large)
    record.add_measurement("Peak memory, with a 2 GB heap", large.peak_memory_mb, "MB")


def measure_large_analysis(runner, record):
    """`analyse` of five million intervals in a 4 GB heap."""
    table = runner.simulate_table(120 if runner.quick else 1150, FULL_ROW_COUNTS)
    timing, = record.add_runs("analyse", [runner.time_analysis(table, "--by", "language", max_heap="4g")])
    record.add_measurement(f"`analyse` of {timing.row_count:,} intervals", timing.seconds, "s")
    record.add_measurement("Peak memory, with a 4 GB heap", timing.peak_memory_mb, "MB")


def measure_fractional_ikis(runner, record):
    """170,000 intervals with fractional milliseconds, so that no value repeats, against integer milliseconds."""
    integer, fractional = (
        time_median_fit(runner, record, label, runner.simulate_table(40, FULL_ROW_COUNTS, label == "fractional"))
        for label in ("integer", "fractional"))
    record.add_measurement(f"Fractional milliseconds in {fractional.seconds:.1f} s, "
                           f"relative to integers in {integer.seconds:.1f} s", fractional.seconds / integer.seconds, "times")


def record_startup_times(runner, record, label, table, launcher=(LAUNCHER,), **environment):
    """Times --help and a small fit. The first call is discarded, because it may create the class archive."""
    help_seconds = [run_process(*launcher, "--help", **environment).seconds for _ in range(1 + 2 * len(runner.seeds))]
    record.add_measurement(f"`--help`, {label}", 1000 * statistics.median(help_seconds[1:]), "ms")
    timing = time_median_fit(runner, record, label, table, seed_count=None, launcher=launcher, **environment)
    record.add_measurement(f"A fit of the published size, {label}", timing.seconds, "s")


def record_jvm_counters(runner, record, label, table, *jvm_options):
    """Reads the JVM's performance counters after one fit."""
    file = runner.temp_directory / "counters"
    perf_data_options = ["-XX:+UsePerfData", "-XX:+PerfDataSaveToFile", f"-XX:PerfDataSaveFile={file}"]
    runner.time_fits(table, "language", seed_count=1,
                     launcher=[find_jdk_tool("java"), *jvm_options, *perf_data_options, "-jar", JAR])
    lines = run_process(find_jdk_tool("jstat"), "-J-Djstat.showUnsupported=true", "-snap", file.as_uri()).stdout.splitlines()
    counters = {name: int(value) for name, _, value in (line.partition("=") for line in lines) if value.isdigit()}
    archived_count, ticks_per_second = counters["java.cls.sharedLoadedClasses"], counters["sun.os.hrt.frequency"]
    class_count = counters["java.cls.loadedClasses"] + archived_count
    record.add_measurement(f"Loading {class_count:,} classes ({archived_count:,} from an archive), {label}",
                           1000 * counters["sun.cls.time"] / ticks_per_second, "ms")
    record.add_measurement(f"JIT compilation, on other threads, {label}", counters["java.ci.totalTime"] / ticks_per_second, "s")


def measure_startup(runner, record):
    """--help and a small fit, with and without the launcher's options and class archive, and under --other-java;
    the fit's class loading and JIT time; and the same fit in a warm JVM."""
    table = runner.simulate_table(40, PUBLISHED_ROW_COUNTS)
    record_startup_times(runner, record, "through the launcher", table)
    record_jvm_counters(runner, record, "through the launcher", table, *JVM_OPTIONS,
                        f"-XX:SharedArchiveFile={JAR.with_suffix('.jsa')}")
    record_startup_times(runner, record, "with `java -jar`", table, [find_jdk_tool("java"), "-jar", JAR])
    record_jvm_counters(runner, record, "with `java -jar`", table)
    times = runner.run_java_benchmark("WarmJvmBenchmark", 2 if runner.quick else 10, runner.temp_directory, "fit", table,
                                      "--by", "language", "--model", "mixture", "--draws", runner.draw_count).split()
    record.add_measurement("The same fit in a warm JVM", statistics.median(map(float, times[len(times) // 2:])), "s")
    if java_home := runner.options.other_java:
        version = run_process(java_home / "bin/java", "--version").stdout.split()[1]
        try:
            record_startup_times(runner, record, f"through the launcher on Java {version}", table, JAVA_HOME=str(java_home))
        finally:
            run_process(LAUNCHER, "--help")  # recreates the class archive for the default JDK


def measure_core_scaling(runner, record):
    """The serial fraction of `analyse` of the essays, and the computed speed-up on more cores."""
    subset_options = ["sample-participants=6", "sample=50", f"draws={runner.draw_count}"] if runner.quick else []
    record.add_output("`CoreScalingBenchmark`", runner.run_java_benchmark(
        "CoreScalingBenchmark", ESSAYS_DIRECTORY / "logs", f"design={ESSAYS_DIRECTORY / 'design.csv'}", "by=prompt",
        *subset_options))


def measure_stages(runner, record):
    """Every stage through the library and every command as a process, on a small and a large synthetic study."""
    record.add_output("`StageBenchmark`", runner.run_java_benchmark(
        "StageBenchmark", *(["read-csv-fractions"] if runner.quick else []), jvm_options=[f"-Dlauncher={LAUNCHER}"]))


def measure_log_import(runner, record):
    """Log import against bare parsers, and its scaling with input size."""
    record.add_output("`LogImportBenchmark`", runner.run_java_benchmark("LogImportBenchmark", jvm_options=["-Xmx1g"]))


def measure_power_analysis(runner, record):
    """A replicate of `power` against a fit, and two cores against one."""
    record.add_output("`PowerBenchmark`", runner.run_java_benchmark("PowerBenchmark", 4 if runner.quick else 40))


CASES = {
    "rows": measure_row_scaling,
    "writers": measure_participant_scaling,
    "five-million": measure_large_fit,
    "fractions": measure_fractional_ikis,
    "startup": measure_startup,
    "serial": measure_core_scaling,
    "stages": measure_stages,
    "logs": measure_log_import,
    "power": measure_power_analysis,
    "analyse-large": measure_large_analysis,
}
