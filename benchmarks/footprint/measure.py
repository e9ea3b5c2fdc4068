"""Measures what nearkin costs a host: the time to compile a fit, and a fit's peak memory."""

import argparse
import json
import os
import statistics
import subprocess
import time
from pathlib import Path

BUILD = Path(__file__).parents[2] / "build/bench"


def compile_seconds(source: str) -> float:
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    entry = next(entry for entry in commands if Path(entry["file"]).name == source)
    start = time.perf_counter()
    subprocess.run(entry["command"], shell=True, cwd=entry["directory"], check=True)
    return time.perf_counter() - start


def report_compile_time(rounds: int) -> None:
    sources = "eigen_only.cpp", "one_model.cpp"
    times = [[compile_seconds(source) for source in sources] for _ in range(rounds)]
    eigen, model = map(statistics.median, zip(*times, strict=True))
    print(f"Compiling: Eigen alone {eigen:.2f} s, one model {model:.2f} s: {model / eigen:.2f}x")


def report_memory() -> None:
    if "NEARKIN_DATA" not in os.environ:
        print("Memory: skipped, because NEARKIN_DATA is not set")
        return
    ratings = Path(os.environ["NEARKIN_DATA"], "epinions/ratings.txt")
    print("Memory, item-item on epinions:", flush=True)
    subprocess.run([BUILD / "benchmarks/fit_memory", ratings, "1,2,4"], check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("./dev bench footprint", description=__doc__)
    parser.add_argument("--rounds", type=int, choices=range(1, 10), default=3, metavar="N")
    report_compile_time(parser.parse_args().rounds)
    report_memory()
