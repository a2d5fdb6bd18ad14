"""Compile the benchmark's Stan programs, and print the path of the one that stan_engine.py runs."""
from pathlib import Path

from stanfit import compile_program

for name in ("counts.stan", "bigrams.stan"):
    compile_program(Path(__file__).with_name(name))
print(compile_program(Path(__file__).with_name("preconditioned.stan"), native=True).exe_file)
