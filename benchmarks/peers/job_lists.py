"""Top-10 lists of unseen items. Every library sums over the graph that nearkin fitted."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

import checks
import driver
import products
from data import Data
from race import Case, Peer

LENGTH = 10
SINGLE_QUERIES = 2000


def check(ours: driver.Handle, theirs: Any) -> str:
    return checks.same_top(ours.matrix(), theirs, LENGTH, diagonal=True)


def with_implicit(graph: Any, histories: Any) -> Peer:
    """The scorer under ItemItemRecommender.recommend, on histories that are already cut out."""
    from implicit.nearest_neighbours import NearestNeighboursScorer

    scorer = NearestNeighboursScorer(graph.astype(np.float64))
    queries = [(row.indptr, row.indices, row.data) for row in histories.astype(np.float64)]

    def run() -> list[Any]:
        return [scorer.recommend(*query, K=LENGTH, remove_own_likes=True) for query in queries]

    def as_matrix(lists: list[Any]) -> Any:
        items, scores = zip(*lists, strict=True)
        offsets = np.cumsum([0, *map(len, items)])
        entries = np.concatenate(scores), np.concatenate(items), offsets
        return sparse.csr_matrix(entries, shape=histories.shape)

    return Peer({"": run}, lambda ours, theirs: check(ours, as_matrix(theirs)))


def cases(data: Data, options: Namespace) -> Iterator[Case]:
    events = data.matrix.copy()
    events.data[:] = 1
    model = driver.fit_ranker(driver.ratings(events, events=True), 100, options.threads)
    graph = model.matrix()
    graph.sort_indices()

    # A large negative diagonal sinks the seen items within the product, at almost no cost.
    masking = (graph - 1e9 * sparse.identity(graph.shape[0])).astype(np.float32).tocsr()
    yield Case(
        "top-10 lists, all users",
        partial(driver.recommend_all, model, LENGTH, options.threads),
        products.peers(events, masking, LENGTH, options.threads, check),
        answers=data.shape[0],
    )

    users = np.random.default_rng(0).integers(data.shape[0], size=SINGLE_QUERIES, dtype=np.uint32)
    yield Case(
        "top-10 lists, one at a time",
        partial(driver.recommend_each, model, users, LENGTH),
        {"implicit": lambda: with_implicit(graph, events[users])},
        answers=SINGLE_QUERIES,
    )
