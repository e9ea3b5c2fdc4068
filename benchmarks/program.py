"""Times the nearkin program from start to exit, in milliseconds, with its default settings."""

import argparse
import csv
import os
import subprocess
import tempfile
import time
from pathlib import Path

BUILD = Path(__file__).parents[1] / "build"
PROGRAM = BUILD / "program/bin/nearkin"

GENERATED = {"tiny": 900, "skewed-2m": 2_000_000}
REAL = {
    "ml-100k": ["u.data"],
    "ml-1m": ["ratings.dat"],
    "ml-latest-small": ["ratings.csv"],
    "movietweetings": ["ratings.dat"],
    "jester5k": ["ratings.csv"],
    "gowalla": ["train.tsv"],
    "epinions": ["ratings.txt", "--columns", "1,2,4"],
    "online-retail": ["customer_item_quantity.csv", "--implicit"],
}
EVENTS = ("gowalla", "online-retail")
COLUMNS = ("info", "similar --all", "evaluate", "fit", "saved: one list", "saved: all lists")


def milliseconds(*arguments: str | Path, output: str | Path = os.devnull) -> float:
    with Path(output).open("w") as file:
        start = time.perf_counter()
        subprocess.run([PROGRAM, *arguments], stdout=file, stderr=subprocess.DEVNULL, check=True)
        return 1000 * (time.perf_counter() - start)


def time_commands(name: str, source: list[str], folder: Path) -> list[float]:
    """In the order of COLUMNS."""
    model, lists = folder / "model.nearkin", folder / "lists.csv"
    top = ["--top", "10"] if name in EVENTS else []
    from_file = [
        milliseconds("info", *source),
        milliseconds("similar", *source, "--all", "--csv"),
        milliseconds("evaluate", *source, "--holdout", "0.2", *top),
        milliseconds("fit", *source, "-o", model),
    ]
    all_lists = milliseconds("recommend", model, "--all", "--csv", output=lists)
    with lists.open() as file:
        user = next(csv.DictReader(file))["user"]
    return [*from_file, milliseconds("recommend", model, "--user", user), all_lists]


def sources(folder: Path) -> dict[str, list[str]]:
    found = {}
    for name, count in GENERATED.items():
        path = folder / f"{name}.csv"
        with path.open("w") as file:
            command = [str(BUILD / "bench/benchmarks/generate_ratings"), str(count)]
            subprocess.run(command, stdout=file, check=True)
        found[name] = [str(path)]
    if "NEARKIN_DATA" in os.environ:
        for name, (file_name, *options) in REAL.items():
            found[name] = [str(Path(os.environ["NEARKIN_DATA"], name, file_name)), *options]
    return found


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench program", description=__doc__)
    parser.add_argument("--rounds", type=int, choices=range(1, 10), default=3, metavar="N")
    rounds = parser.parse_args().rounds
    print(f"The least of {rounds}.", *(f"{column:>17}" for column in COLUMNS))
    with tempfile.TemporaryDirectory() as folder:
        for name, source in sources(Path(folder)).items():
            runs = [time_commands(name, source, Path(folder)) for _ in range(rounds)]
            least = map(min, zip(*runs, strict=True))
            print(f"{name:15}", *(f"{value:17,.1f}" for value in least), flush=True)


if __name__ == "__main__":
    main()
