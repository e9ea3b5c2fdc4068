"""nearkin, through the C functions of driver.cpp."""

import ctypes
import functools
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

LIBRARY = Path(__file__).parents[2] / "build/bench/benchmarks/libnearkin_driver.so"
PATHS = ["best", "avx512", "avx2", "portable"]


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(LIBRARY))
    loaded.nk_error.restype = ctypes.c_char_p
    return loaded


def as_argument(value: Any) -> Any:
    """Every number crosses as an int64, and everything else as a pointer."""
    if isinstance(value, Handle):
        return value.pointer
    if isinstance(value, np.ndarray):
        assert value.flags.c_contiguous
        return value.ctypes.data_as(ctypes.c_void_p)
    if isinstance(value, str | Path):
        return os.fsencode(value)
    return ctypes.c_int64(value)


class Handle:
    """Calls the driver's function nk_NAME, and owns what it returns."""

    def __init__(self, name: str, *arguments: Any) -> None:
        self.free = library().nk_free
        function = getattr(library(), f"nk_{name}")
        function.restype = ctypes.c_void_p
        self.pointer = ctypes.c_void_p(function(*map(as_argument, arguments)))
        if not self.pointer:
            raise RuntimeError(f"nearkin: {library().nk_error().decode()}")

    def __del__(self) -> None:
        self.free(self.pointer)

    def matrix(self) -> Any:
        """The ratings, the graph or the lists that this holds, as a sparse matrix."""
        sizes = np.zeros(3, dtype=np.int64)
        rows = Handle("rows", self, sizes)
        offsets = np.zeros(sizes[0] + 1, dtype=np.int64)
        indices = np.zeros(sizes[2], dtype=np.int32)
        values = np.zeros(sizes[2], dtype=np.float32)
        Handle("copy_rows", rows, offsets, indices, values)
        return sparse.csr_matrix((values, indices, offsets), shape=(sizes[0], sizes[1]))


def generate(count: int) -> Handle:
    return Handle("generate", count)


def ratings(matrix: Any, *, events: bool = False) -> Handle:
    offsets, indices = (array.astype(np.int32) for array in (matrix.indptr, matrix.indices))
    values = matrix.data.astype(np.float32)
    return Handle("ratings", *matrix.shape, offsets, indices, values, events)


def read(path: Path, threads: int) -> Handle:
    return Handle("read", path, threads)


def neighbors(data: Handle, axis: str, measure: str, keep: int, threads: int, path: str) -> Handle:
    return Handle("neighbors", data, axis, measure, keep, threads, path)


def fit_pearson(data: Handle, k: int, threads: int) -> Handle:
    return Handle("fit_pearson", data, k, threads)


def fit_sgd(data: Handle, factors: int, epochs: int, threads: int) -> Handle:
    return Handle("fit_sgd", data, factors, epochs, threads)


def fit_ranker(data: Handle, keep: int, threads: int) -> Handle:
    return Handle("fit_ranker", data, keep, threads)


def predict(
    model: Handle, users: NDArray[np.uint32], items: NDArray[np.uint32], threads: int
) -> NDArray[np.float32]:
    values = np.empty(len(users), dtype=np.float32)
    Handle("predict", model, users, items, len(users), threads, values)
    return values


def recommend_all(model: Handle, length: int, threads: int) -> Handle:
    return Handle("recommend_all", model, length, threads)


def recommend_each(model: Handle, users: NDArray[np.uint32], length: int) -> Handle:
    """One query after another, on one thread."""
    return Handle("recommend_each", model, users, len(users), length)


def cross_validate(data: Handle, folds: int, k: int, threads: int) -> float:
    rmse = np.zeros(1, dtype=np.float64)
    Handle("cross_validate", data, folds, k, threads, rmse)
    return float(rmse[0])
