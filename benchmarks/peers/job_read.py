"""A CSV file to numbered ids and a sparse matrix.

polars is told that the ids are integers, and builds one orientation. nearkin works out the file's
form, takes ids as text, looks for repeats and builds both.
"""

import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import driver
from checks import DisagreementError
from data import Data
from race import Case, Peer


def check(ours: driver.Handle, theirs: Any) -> str:
    matrix = ours.matrix()
    if matrix.shape != theirs.shape or matrix.nnz != theirs.nnz or (matrix != theirs).nnz:
        raise DisagreementError("the matrices differ")
    return "the same matrix"


def with_polars(path: Path) -> Peer:
    import polars

    def read(number: Callable[[Any], Any]) -> Any:
        schema = {"user": polars.UInt32, "item": polars.UInt32, "rating": polars.Float32}
        frame = polars.read_csv(path, schema=schema)
        frame = frame.with_columns(number(polars.col(name)) for name in ("user", "item"))
        users, items, values = (column.to_numpy() for column in frame)
        return sparse.csr_matrix((values, (users, items)))

    def replace(ids: Any) -> Any:
        return ids.replace_strict(ids.unique().sort(), polars.int_range(ids.n_unique()))

    settings = {
        "rank": partial(read, lambda ids: ids.rank("dense") - 1),
        "search_sorted": partial(read, lambda ids: ids.unique().sort().search_sorted(ids)),
        "replace_strict": partial(read, replace),
    }
    return Peer(settings, check)


def cases(data: Data, options: Namespace) -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ratings.csv")
        rows = np.column_stack((data.users + 1, data.items + 1, data.values))
        np.savetxt(path, rows, "%d,%d,%g", header="user,item,rating", comments="")
        ours = partial(driver.read, path, options.threads)
        yield Case("reading a CSV file", ours, {"polars": partial(with_polars, path)})
