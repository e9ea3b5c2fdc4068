"""What it means for two libraries to give the same answer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

TOLERANCE = 1e-4
"""Allows for sums of a few thousand floats, taken in another order."""
OUR_TOLERANCE = 1e-6
"""Of our cosines against the true ones, however long the rows."""


class DisagreementError(Exception):
    pass


def positive_entries(matrix: Any, *, diagonal: bool) -> Any:
    result = sparse.csr_matrix(matrix, dtype=np.float32, copy=True)
    if np.isnan(result.data).any():
        raise DisagreementError("a score is NaN")
    result.data[result.data < 0] = 0
    if not diagonal:
        result.data[row_of_each_entry(result) == result.indices] = 0
    result.eliminate_zeros()
    result.sort_indices()
    return result


def row_of_each_entry(matrix: Any) -> NDArray[np.int32]:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def cutoffs(matrix: Any, keep: int) -> NDArray[np.float32]:
    """The best score that each row may have left out: its lowest if it is full, otherwise 0."""
    counts = np.diff(matrix.indptr)
    lowest = np.zeros(len(counts), dtype=np.float32)
    lowest[counts > 0] = np.minimum.reduceat(matrix.data, matrix.indptr[:-1][counts > 0])
    lowest[counts < keep] = 0
    return lowest


def float_sum_error(terms: Any) -> Any:
    """How far rounding can take a float sum of this many positive terms, relative to the sum."""
    return terms * 2.0**-24


def same_top(
    ours: Any, theirs: Any, keep: int, *, diagonal: bool = False, tolerance: Any = TOLERANCE
) -> str:
    """Checks two sparse matrices that each hold at least the `keep` best scores of every row.

    An entry in both must have one score. An entry in only one must not beat the other's cutoff,
    which lets ties fall either way. `tolerance` is one number, or one for each row.
    """
    ours, theirs = (positive_entries(side, diagonal=diagonal) for side in (ours, theirs))
    if ours.shape != theirs.shape or ours.nnz == 0:
        raise DisagreementError(f"we have {ours.shape}, with {ours.nnz} entries; it {theirs.shape}")
    tolerance = np.broadcast_to(tolerance, ours.shape[0])
    shared = []
    for name, side, other in (("we", ours, theirs), ("it", theirs, ours)):
        shared.append(side.multiply(other > 0).tocsr())
        alone = side - shared[-1]
        rows = row_of_each_entry(alone)
        cutoff = cutoffs(other, keep)[rows]
        missed = np.flatnonzero(alone.data > cutoff + tolerance[rows] * np.maximum(1, cutoff))
        if missed.size:
            first = missed[0]
            raise DisagreementError(
                f"only {name} found {missed.size} entries above the cutoff, such as "
                f"{alone.data[first]:.6f} at ({rows[first]}, {alone.indices[first]})"
            )
    gaps = np.abs(shared[0].data - shared[1].data) / np.maximum(1, shared[0].data)
    if (gaps > tolerance[row_of_each_entry(shared[0])]).any():
        raise DisagreementError(f"the scores of one entry differ by {gaps.max():.2g}")
    return f"{shared[0].nnz / ours.nnz:.1%} the same, the rest tied"


def true_products(graph: Any, unit_rows: Any) -> None:
    """Recomputes some cosines in doubles, so that a wrong neighbor cannot pass for a tie.

    They are a sample, and those of the longest rows, where rounding adds up most.
    """
    entry_rows = row_of_each_entry(graph)
    longest = np.argsort(np.diff(unit_rows.indptr))[-3:]
    drawn = np.random.default_rng(0).integers(graph.nnz, size=2000)
    sample = np.concatenate([drawn, np.flatnonzero(np.isin(entry_rows, longest))])
    left, right = (
        unit_rows[rows[sample]].astype(np.float64) for rows in (entry_rows, graph.indices)
    )
    gap = np.abs(np.ravel(left.multiply(right).sum(axis=1)) - graph.data[sample]).max()
    if not gap <= OUR_TOLERANCE:
        raise DisagreementError(f"one of our cosines is {gap:.2g} from its true value")


def rmse(predictions: Any, truth: Any) -> float:
    return float(np.sqrt(np.mean((np.asarray(predictions, dtype=np.float64) - truth) ** 2)))


def no_worse(our_rmse: float, their_rmse: float) -> str:
    """For jobs where the formulas or the random draws differ: speed must not cost accuracy."""
    figures = f"RMSE {our_rmse:.4f}, its {their_rmse:.4f}"
    if not our_rmse <= their_rmse * 1.005:
        raise DisagreementError(figures)
    return figures


def same_predictions(ours: Any, theirs: Any) -> str:
    """A tie at the k-th neighbor may move a few predictions, but not most, and not far."""
    gaps = np.abs(np.asarray(ours) - np.asarray(theirs))
    figures = f"{np.mean(gaps < 1e-3):.1%} within 0.001, mean gap {gaps.mean():.1g}"
    if not (np.median(gaps) < TOLERANCE and gaps.mean() < 0.01):
        raise DisagreementError(figures)
    return figures
