"""The 100 nearest by cosine, for every item and for every user.

Every library starts with the matrix in both orientations. Those that only multiply are also handed
unit rows. Most count a row among its own neighbors, so they keep 101; none is asked to sort.
"""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

import checks
import driver
import products
from data import Data
from race import Case, Peer, Run

KEEP = 100


def unit_rows(matrix: Any) -> Any:
    norms = np.sqrt(np.ravel(matrix.multiply(matrix).sum(axis=1)))
    result = matrix.copy()
    result.data /= np.repeat(np.where(norms > 0, norms, 1), np.diff(matrix.indptr))
    return result


def implicit_settings(columns: Any, threads: int) -> Mapping[str, Run]:
    from implicit.nearest_neighbours import all_pairs_knn

    doubles = columns.astype(np.float64)
    return {"": partial(all_pairs_knn, doubles, KEEP + 1, show_progress=False, num_threads=threads)}


def lenskit_settings(rows: Any, columns: Any) -> Mapping[str, Run]:
    """The kernel under ItemKNNScorer.train, which would center or drop the ratings."""
    from lenskit._accel import knn
    from lenskit.data.matrix import SparseRowArray
    from lenskit.parallel import ensure_parallel_init

    ensure_parallel_init()
    arrays = SparseRowArray.from_scipy(columns), SparseRowArray.from_scipy(rows)
    return {"": partial(knn.compute_similarities, *arrays, columns.shape, 1e-12, KEEP, None)}


def from_lenskit(chunks: Any) -> Any:
    import pyarrow
    from lenskit.data.matrix import SparseRowArray

    return SparseRowArray.from_array(pyarrow.chunked_array(chunks).combine_chunks()).to_scipy()


def case(data: Data, axis: str, options: Namespace) -> Case:
    ratings = driver.ratings(data.matrix)
    rows = unit_rows(data.matrix if axis == "users" else data.matrix.T.tocsr())
    columns = rows.T.tocsr()

    def check(ours: driver.Handle, theirs: Any) -> str:
        graph = ours.matrix()
        checks.true_products(graph, rows)
        # The peers add up floats, so a row of many thousands of entries may drift further.
        tolerance = np.maximum(checks.TOLERANCE, checks.float_sum_error(np.diff(rows.indptr)))
        return checks.same_top(graph, sparse.csr_matrix(theirs), KEEP, tolerance=tolerance)

    return Case(
        f"cosine, {axis}",
        partial(driver.neighbors, ratings, axis, "cosine", KEEP, options.threads, options.path),
        {
            **products.peers(rows, columns, KEEP + 1, options.threads, check),
            "implicit": lambda: Peer(implicit_settings(columns, options.threads), check),
            "lenskit": lambda: Peer(
                lenskit_settings(rows, columns),
                lambda ours, theirs: check(ours, from_lenskit(theirs)),
            ),
        },
    )


def cases(data: Data, options: Namespace) -> Iterator[Case]:
    return (case(data, axis, options) for axis in options.axes)
