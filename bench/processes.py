"""Runs and times keymix, the Java benchmarks and the peers as subprocesses."""
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from results import Timing, read_csv

BENCH_DIRECTORY = Path(__file__).resolve().parent
REPOSITORY_ROOT = BENCH_DIRECTORY.parent
DATA_DIRECTORY = REPOSITORY_ROOT.parent / "shared/data"
CACHE_DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "keymix"
PEER_PACKAGES = ["cmdstan", "cmdstanpy", "numpyro", "jaxlib=*=cpu*", "arviz", "pandas", "python=3.12"]
LAUNCHER = REPOSITORY_ROOT / "keymix"
JAR = REPOSITORY_ROOT / "target/keymix.jar"
JVM_OPTIONS = [f"@{REPOSITORY_ROOT / 'src/launcher/jvm.options'}", "-XX:+UseParallelGC"]
PEERS = {"plain NumPyro": "plain-numpyro", "tuned NumPyro": "numpyro", "tuned Stan": "stan"}
CHAIN_COUNT = 4
RELEASED_COMMIT = "8c1971a"


class BenchmarkError(Exception):
    pass


class ProcessResult(NamedTuple):
    stdout: str
    exit_status: int
    seconds: float
    peak_memory_mb: float


def run_process(*command, expected_statuses=(0,), timeout_seconds=None, cores=None, **environment):
    """Runs `command` in the repository root, with its CPU affinity set to `cores`."""
    timeout_prefix = ["timeout", "--foreground", timeout_seconds] if timeout_seconds else []
    affinity_prefix = ["taskset", "-c", ",".join(map(str, cores))] if cores else []
    command = [str(argument) for argument in (*timeout_prefix, *affinity_prefix, *command)]
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start_time = time.perf_counter()
        try:
            process = subprocess.Popen(command, stdout=stdout, stderr=stderr, cwd=REPOSITORY_ROOT,
                                       env=os.environ | environment)
        except FileNotFoundError:
            raise BenchmarkError(f"The benchmark requires {command[0]}, which is not installed.") from None
        _, wait_status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start_time, os.waitstatus_to_exitcode(wait_status)
        stdout.seek(0)
        stderr.seek(0)
        if timeout_seconds and seconds >= timeout_seconds:
            raise BenchmarkError(f"timed out after {timeout_seconds:.0f} s")
        if process.returncode not in expected_statuses:
            raise BenchmarkError(f"{' '.join(command)} exited with status {process.returncode}:\n"
                                 f"{stdout.read()[-2000:]}{stderr.read()[-2000:]}")
        return ProcessResult(stdout.read(), process.returncode, seconds, usage.ru_maxrss / 1024)


def find_jdk_tool(name):
    return Path(os.environ["JAVA_HOME"], "bin", name) if os.environ.get("JAVA_HOME") else name


class BenchmarkRunner:
    """Creates the input tables and runs the programs, with the command line's `options`."""

    def __init__(self, options, temp_directory):
        self.options, self.temp_directory, self.quick = options, temp_directory, options.quick
        self.seeds = range(1, 2 if self.quick else options.runs + 1)
        self.draw_count = 100 if self.quick else 1000
        self.peers_directory = options.peers.resolve()
        self.classpath_file = temp_directory / "classpath"
        self.peer_environment, self.table_cache = {}, {}

    def prepare_environment(self):
        if not self.peers_directory.exists():
            print(f"Creating the peers' environment in {self.peers_directory} ...", file=sys.stderr)
            run_process("micromamba", "create", "-y", "-p", self.peers_directory, "--override-channels",
                        "-c", "conda-forge", *PEER_PACKAGES)
        print("Compiling changed sources ...", file=sys.stderr)
        # The environment is activated once, so that no peer's time includes micromamba.
        activation = run_process("micromamba", "run", "-p", self.peers_directory, "python", "-c",
                                 "import json, os; print(json.dumps(dict(os.environ)))")
        self.peer_environment = json.loads(activation.stdout) | {
            "PYTHONPATH": os.pathsep.join(map(str, [REPOSITORY_ROOT / "validation/stan", BENCH_DIRECTORY / "peers"]))}
        self.peer_environment["STAN_PROGRAM"] = self.run_python(BENCH_DIRECTORY / "peers/compile.py").stdout.splitlines()[-1]
        run_process(LAUNCHER, "--help")
        run_process("mvn", "-B", "-q", "-Dquick", "process-test-classes", "dependency:build-classpath",
                    f"-Dmdep.outputFile={self.classpath_file}")

    @cached_property
    def released_launcher(self):
        """The launcher of the released version, which is built from git unless --released names it."""
        directory = self.options.released
        if not directory:
            directory, archive = self.temp_directory / "released", self.temp_directory / "released.tar"
            run_process("git", "archive", "--prefix=released/", "--output", archive, RELEASED_COMMIT)
            run_process("tar", "-xf", archive, "-C", self.temp_directory)
        launcher = directory.resolve() / "keymix"
        run_process(launcher, "--help")  # builds the jar and the class archive
        return launcher

    def create_corpora(self, log_count, seeds=(1,)):
        """Returns one cached directory of resampled logs per seed."""
        log_count = max(5, log_count // 200) if self.quick else log_count
        directories = {seed: self.temp_directory / f"corpus-{log_count}-{seed}" for seed in seeds}
        arguments = [argument for seed, directory in directories.items() if not directory.exists()
                     for argument in (directory, log_count, seed)]
        if arguments:
            self.run_java_benchmark("CorpusGenerator", DATA_DIRECTORY / "essays/logs", *arguments)
        return list(directories.values())

    def run_python(self, *arguments, **options):
        return run_process(self.peers_directory / "bin/python", *arguments, **options, **self.peer_environment)

    def run_java_benchmark(self, class_name, *arguments, jvm_options=()):
        """Runs `class_name` of org.keymix.bench with the launcher's JVM options, and returns its standard output."""
        classpath = os.pathsep.join(map(str, [JAR, JAR.parent / "bench-classes", JAR.parent / "test-classes",
                                              self.classpath_file.read_text()]))
        return run_process(find_jdk_tool("java"), *JVM_OPTIONS, *jvm_options, "-cp", classpath,
                           f"org.keymix.bench.{class_name}", *arguments).stdout

    def create_table(self, function_name, *arguments):
        """Calls `function_name` of peers/tables.py, and returns the cached CSV file of its result."""
        expression = f"tables.{function_name}(*{[str(a) if isinstance(a, Path) else a for a in arguments]})"
        if expression not in self.table_cache:
            file = self.temp_directory / f"table-{len(self.table_cache)}.csv"
            self.run_python("-c", f"import sys, tables; {expression}.to_csv(sys.argv[1], index=False)", file)
            self.table_cache[expression] = file
        return self.table_cache[expression]

    def simulate_table(self, participant_count, rows_per_location, fractional_ikis=False):
        return self.create_table("simulate_mixture", max(3, participant_count // 40) if self.quick else participant_count,
                                 rows_per_location, fractional_ikis)

    def subset_if_quick(self, table):
        return self.create_table("select_five_participants", table) if self.quick else table

    def time_keymix(self, *arguments, launcher=(LAUNCHER,), **environment):
        """Times one keymix process from start to exit."""
        output_directory = self.temp_directory / "out"
        shutil.rmtree(output_directory, ignore_errors=True)
        result = run_process(*launcher, *arguments, "--out", output_directory, expected_statuses=(0, 3), **environment)
        return Timing("keymix", result.seconds, read_csv(output_directory / "parameters.csv"),
                      peak_memory_mb=result.peak_memory_mb, converged=result.exit_status == 0,
                      row_count=int(read_csv(output_directory / "exclusions.csv")[-1]["remaining"]),
                      divergence_count=sum(int(row["divergences"]) for row in read_csv(output_directory / "convergence.csv")))

    def time_fits(self, table, factor, *arguments, model="mixture", draw_count=None, seed_count=None, **options):
        """Returns one timing of `keymix fit` per seed."""
        return [self.time_keymix("fit", table, "--by", factor, "--model", model, *arguments,
                                 "--draws", draw_count or self.draw_count, "--seed", seed, **options)
                for seed in self.seeds[:seed_count]]

    def time_analysis(self, *arguments, max_heap):
        return self.time_keymix("analyse", *arguments, *(["--draws", self.draw_count] if self.quick else []),
                                JAVA_OPTS=f"-Xmx{max_heap}")

    def time_mixture_peer(self, peer_name, model, table, factor):
        """Runs one process per core, and returns a timing with their mean time."""
        cores = sorted(os.sched_getaffinity(0))
        worker_count = max(n for n in (1, 2, CHAIN_COUNT) if n <= len(cores))
        chains_per_worker = 1 if peer_name == "plain NumPyro" else CHAIN_COUNT // worker_count
        files = [self.temp_directory / f"chains-{index}.pickle" for index in range(worker_count)]

        def run_worker(index):
            return self.run_python(BENCH_DIRECTORY / "peers/run_chains.py", PEERS[peer_name], model, table, "--by", factor,
                                   "--chains", chains_per_worker, "--draws", self.draw_count, "--seed", index + 1,
                                   "--out", files[index], cores=cores[index::worker_count],
                                   timeout_seconds=60 * self.options.timeout).seconds

        with ThreadPoolExecutor(worker_count) as pool:
            seconds = sum(pool.map(run_worker, range(worker_count))) / worker_count
        summary_file = self.temp_directory / "summary.csv"
        stats = json.loads(self.run_python(BENCH_DIRECTORY / "peers/summarise.py", summary_file, *files).stdout)
        chain_scale = CHAIN_COUNT / stats["chains"]
        return Timing(peer_name, seconds - stats["excluded_seconds"] + (chain_scale - 1) * stats["sampling_seconds"],
                      read_csv(summary_file), chain_scale=chain_scale, sampling_seconds=chain_scale * stats["sampling_seconds"],
                      divergence_count=stats["divergences"], leapfrogs_per_draw=stats["leapfrogs"])

    def time_stan_chains(self, model, table, seed=1):
        """Runs time_stan.py. The timing's `sampling_seconds` excludes the warm-up."""
        summary_file = self.temp_directory / "summary.csv"
        result = self.run_python(BENCH_DIRECTORY / "peers/time_stan.py", model, table, "--draws", self.draw_count,
                                 "--seed", seed, "--summary", summary_file)
        seconds, sampling_seconds, divergence_count = result.stdout.splitlines()[-1].split()
        return Timing("tuned Stan", float(seconds), read_csv(summary_file), sampling_seconds=float(sampling_seconds),
                      divergence_count=int(divergence_count))
