"""Times nearkin and other libraries side by side, on the same data and threads.

A ratio is the peer's median time over ours, and is shown only if both gave the same answer.
"""

import argparse
import dataclasses
import importlib.metadata
import json
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import data
import driver
import job_cosine
import job_lists
import job_ratings
import job_read
from race import Case, Timing, race

Job = Callable[[data.Data, argparse.Namespace], Iterator[Case]]

JOBS: dict[str, tuple[Job, list[str]]] = {
    "cosine": (job_cosine.cases, ["ml-1m", "gowalla", "epinions", "movietweetings"]),
    "pearson": (job_ratings.pearson_cases, ["ml-1m"]),
    "predict": (job_ratings.predict_cases, ["ml-1m"]),
    "lists": (job_lists.cases, ["ml-1m", "gowalla"]),
    "read": (job_read.cases, ["ml-1m"]),
    "sgd": (job_ratings.sgd_cases, ["ml-1m"]),
    "folds": (job_ratings.folds_cases, ["ml-1m"]),
}
"""Each job, and the data sets that it runs on by default."""

PEERS = [
    *("similaripy", "sparse_dot_topn", "sp_matmul_rs", "implicit"),
    *("lenskit", "cornac", "surprise", "polars"),
]
THREAD_VARIABLES = ["OMP_NUM_THREADS", "RAYON_NUM_THREADS", "POLARS_MAX_THREADS", "LK_NUM_THREADS"]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench peers", description=__doc__)
    add = parser.add_argument
    add("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    add("--peers", nargs="+", choices=PEERS, default=PEERS)
    add(
        "--data",
        nargs="+",
        metavar="NAME",
        help=f"{', '.join(data.FILES)} (under NEARKIN_DATA), or generated, as in power-law-25m",
    )
    add("--axes", nargs="+", choices=["items", "users"], default=["items", "users"])
    add("--path", choices=driver.PATHS, default="best", help="our kernels, in cosine and pearson")
    add("--keep", type=positive, default=500, help="our neighbors an item, in pearson (500)")
    add("--threads", type=positive, default=len(os.sched_getaffinity(0)))
    add("--rounds", type=positive, default=5, help="timed runs of each library (5)")
    add("--budget", type=positive, default=10, help="seconds after which a library sits out (10)")
    add("--json", type=Path, metavar="FILE", help="also write every timing here")
    options = parser.parse_args()
    if not options.data and "NEARKIN_DATA" not in os.environ:
        print("NEARKIN_DATA is not set, so the data is generated.", file=sys.stderr)
        options.data = ["power-law-1m"]
    for name in options.data or [name for job in options.jobs for name in JOBS[job][1]]:
        if not data.is_available(name):
            parser.error(f"there is no data set '{name}'; see --help, and check NEARKIN_DATA")
    return options


def installed_version(peer: str) -> str:
    """Installs the pinned release if it is missing. LensKit brings PyTorch, some gigabytes."""
    package = "scikit-surprise" if peer == "surprise" else peer
    pins = Path(__file__).with_name("requirements.txt")
    version: str = re.findall(rf"^{package}==(\S+)", pins.read_text(), re.MULTILINE)[0]
    if [found.version for found in importlib.metadata.distributions(name=package)] != [version]:
        print(f"Installing {package} {version} in {sys.prefix}", file=sys.stderr)
        extras = ["pandas"] if peer == "surprise" else []
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--require-virtualenv"]
        subprocess.run([*pip, "-c", pins, package, *extras], check=True)
        importlib.invalidate_caches()
    return version


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.{2 if seconds * scale < 10 else 1}f} {unit}"


def print_case(case: Case, name: str, timings: list[Timing], versions: dict[str, str]) -> None:
    print(f"\n{case.name}: {name}" + (f", each of {case.answers:,}" if case.answers > 1 else ""))
    for timing in timings:
        library = f"{timing.library} {versions.get(timing.library, '')}"
        spread = (max(timing.seconds) - min(timing.seconds)) / timing.median
        ratio = f"{timing.median / timings[0].median:.2f}x" if timing.agrees else "-"
        print(
            f"  {library:22} {duration(timing.median / case.answers):>9}"
            f" (n={len(timing.seconds)}, range {spread:4.0%}) {timing.peak_megabytes:6.0f} MB"
            f" {ratio:>9}  {'; '.join(filter(None, [timing.setting, timing.check]))}",
            flush=True,
        )


def run_job(job: str, options: argparse.Namespace, records: list[dict[str, Any]]) -> None:
    cases, default_data = JOBS[job]
    leads = []
    for name in options.data or default_data:
        for case in cases(data.load(name), options):
            versions = {
                peer: installed_version(peer) for peer in case.peers if peer in options.peers
            }
            timings = race(case, list(versions), options.rounds, options.budget)
            print_case(case, name, timings, versions)
            for timing in timings:
                about = {"job": case.name, "data": name, "answers": case.answers}
                version = {"version": versions.get(timing.library)}
                records.append(about | version | dataclasses.asdict(timing))
            if versions and all(timing.agrees for timing in timings):
                leads.append(min(peer.median for peer in timings[1:]) / timings[0].median)
    if leads:
        print(
            f"\n{job}, against the fastest peer in {len(leads)} case(s):"
            f" geometric mean {statistics.geometric_mean(leads):.2f}x, least {min(leads):.2f}x"
        )


def main() -> int:
    options = parse_options()
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(options.threads)))
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"{models[0] if models else os.uname().machine}, {options.threads} threads"
    print(f"{machine}, kernels: {options.path}. Median time, peak added memory, and ratio.")
    records: list[dict[str, Any]] = []
    for job in options.jobs:
        run_job(job, options, records)
        if options.json:
            report = {"machine": machine, "path": options.path, "timings": records}
            options.json.write_text(json.dumps(report, indent=1))
    return 0 if all(record["agrees"] for record in records) else 1


if __name__ == "__main__":
    sys.exit(main())
