"""The data sets, read without nearkin, as rows of indices."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

import driver

FILES = {
    "ml-100k": ("ml-100k/u.data", (0, 1, 2)),
    "ml-1m": ("ml-1m/ratings.dat", (0, 1, 2)),
    "gowalla": ("gowalla/train.tsv", (0, 1)),
    "epinions": ("epinions/ratings.txt", (0, 1, 3)),
    "movietweetings": ("movietweetings/ratings.dat", (0, 1, 2)),
}
"""Each set's file under NEARKIN_DATA, and its user, item and rating columns."""

GENERATED = re.compile(r"power-law-([1-9][0-9]*)([km])")


@dataclass
class Data:
    users: NDArray[np.uint32]
    items: NDArray[np.uint32]
    values: NDArray[np.float32]
    shape: tuple[int, int]

    @cached_property
    def matrix(self) -> Any:
        return sparse.csr_matrix((self.values, (self.users, self.items)), shape=self.shape)

    def select(self, rows: NDArray[np.bool_]) -> "Data":
        return Data(self.users[rows], self.items[rows], self.values[rows], self.shape)

    def split(self) -> tuple["Data", "Data"]:
        """Every fifth row is a test row, if its user and item are in the training rows."""
        fifth = np.arange(len(self.values)) % 5 == 4
        train = self.select(~fifth)
        warm = np.isin(self.users, train.users) & np.isin(self.items, train.items)
        return train, self.select(fifth & warm)


def numbered(users: Any, items: Any, values: Any) -> Data:
    """Numbers ids in rising order, and keeps the last row of a repeated pair."""
    user_ids, users = np.unique(users, return_inverse=True)
    item_ids, items = np.unique(items, return_inverse=True)
    _, from_end = np.unique((users * len(item_ids) + items)[::-1], return_index=True)
    rows = np.sort(len(users) - 1 - from_end)
    return Data(
        users[rows].astype(np.uint32),
        items[rows].astype(np.uint32),
        values[rows].astype(np.float32),
        (len(user_ids), len(item_ids)),
    )


def path_of(name: str) -> Path:
    return Path(os.environ["NEARKIN_DATA"], FILES[name][0])


def is_available(name: str) -> bool:
    if name in FILES:
        return "NEARKIN_DATA" in os.environ and path_of(name).is_file()
    return GENERATED.fullmatch(name) is not None


def load(name: str) -> Data:
    if size := GENERATED.fullmatch(name):
        entries = driver.generate(int(size[1]) * {"k": 10**3, "m": 10**6}[size[2]]).matrix().tocoo()
        return numbered(entries.row, entries.col, entries.data)
    lines = path_of(name).read_text().replace("::", " ").splitlines()
    users, items, *values = np.loadtxt(lines, usecols=FILES[name][1], unpack=True)
    return numbered(users, items, values[0] if values else np.ones(len(users)))
