"""Jobs that predict ratings, against Cornac and Surprise.

Surprise's Pearson is ours. Cornac's centers each item on its whole mean, which is our centered
cosine over shared entries, and it predicts from the user's mean where we use the item's.
"""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import checks
import driver
from data import Data
from race import Case, Peer

K = 40
FACTORS = 100
EPOCHS = 20
FOLDS = 5
PEER_PREDICTIONS = 20_000


def cornac_set(data: Data) -> Any:
    from cornac.data import Dataset

    users, items = ({index: index for index in range(size)} for size in data.shape)
    rows = data.users.astype(int), data.items.astype(int), data.values.astype(float)
    dataset = Dataset(*data.shape, users, items, rows)
    _ = dataset.matrix  # Built on first use, which would otherwise be timed.
    return dataset


def fit_cornac(dataset: Any, threads: int) -> Any:
    from cornac.models import ItemKNN

    return ItemKNN(k=K, similarity="pearson", num_threads=threads, verbose=False).fit(dataset)


def centered_as_cornac(data: Data) -> Any:
    """Each rating minus its item's mean. Cornac stores 1e-8 where that is 0."""
    means = np.bincount(data.items, data.values) / np.bincount(data.items)
    values = data.values - means[data.items]
    values[values == 0] = 1e-8
    return Data(data.users, data.items, values.astype(np.float32), data.shape).matrix


def surprise_set(data: Data) -> Any:
    import pandas
    from surprise import Dataset, Reader

    # Surprise breaks ties by the order of rows, and we by index.
    frame = pandas.DataFrame({"user": data.users, "item": data.items, "rating": data.values})
    reader = Reader(rating_scale=(float(data.values.min()), float(data.values.max())))
    return Dataset.load_from_df(frame.sort_values(["item", "user"]), reader)


def fit_surprise(trainset: Any) -> Any:
    from surprise import KNNWithMeans

    similarity = {"name": "pearson", "user_based": False}
    return KNNWithMeans(k=K, sim_options=similarity, verbose=False).fit(trainset)


def surprise_predictions(model: Any, pairs: Data) -> list[float]:
    queries = zip(pairs.users.tolist(), pairs.items.tolist(), strict=True)
    return [model.predict(user, item).est for user, item in queries]


def pearson_cases(data: Data, options: Namespace) -> Iterator[Case]:
    """The peers always keep every pair; we keep what --keep says."""
    ratings = driver.ratings(data.matrix)
    keep = options.keep

    def search(matrix: driver.Handle, measure: str) -> driver.Handle:
        return driver.neighbors(matrix, "items", measure, keep, options.threads, options.path)

    def with_cornac() -> Peer:
        def check(_: Any, model: Any) -> str:
            graph = search(driver.ratings(centered_as_cornac(data)), "cosine-shared").matrix()
            return f"by its own formula, {checks.same_top(graph, model.sim_mat, keep)}"

        return Peer({"": partial(fit_cornac, cornac_set(data), options.threads)}, check)

    def with_surprise() -> Peer:
        trainset = surprise_set(data).build_full_trainset()
        return Peer(
            {"": partial(fit_surprise, trainset)},
            lambda ours, model: checks.same_top(ours.matrix(), model.sim, keep),
        )

    peers = {"cornac": with_cornac, "surprise": with_surprise}
    yield Case(f"Pearson fit, items, keep {keep}", partial(search, ratings, "pearson"), peers)


def predict_cases(data: Data, options: Namespace) -> Iterator[Case]:
    """Item-item Pearson, mean-centered, with every neighbor kept, on a sample of the test rows."""
    train, test = data.split()
    order = np.random.default_rng(0).permutation(len(test.values))
    test = test.select(order < PEER_PREDICTIONS)
    model = driver.fit_pearson(driver.ratings(train.matrix), K, options.threads)

    def with_cornac() -> Peer:
        peer = fit_cornac(cornac_set(train), options.threads)
        pairs = list(zip(test.users.tolist(), test.items.tolist(), strict=True))
        return Peer({"": lambda: [peer.rate(*pair) for pair in pairs]}, partial(compare_rmse, test))

    def with_surprise() -> Peer:
        peer = fit_surprise(surprise_set(train).build_full_trainset())
        return Peer({"": partial(surprise_predictions, peer, test)}, checks.same_predictions)

    yield Case(
        f"predictions, k = {K}",
        partial(driver.predict, model, test.users, test.items, options.threads),
        {"cornac": with_cornac, "surprise": with_surprise},
        answers=len(test.values),
    )


def compare_rmse(test: Data, ours: Any, theirs: Any) -> str:
    return checks.no_worse(checks.rmse(ours, test.values), checks.rmse(theirs, test.values))


def sgd_cases(data: Data, options: Namespace) -> Iterator[Case]:
    train, test = data.split()

    def check(ours: driver.Handle, theirs: Any) -> str:
        predictions = driver.predict(ours, test.users, test.items, options.threads)
        return compare_rmse(test, predictions, surprise_predictions(theirs, test))

    def with_surprise() -> Peer:
        from surprise import SVD

        model = SVD(n_factors=FACTORS, n_epochs=EPOCHS, random_state=0)
        return Peer({"": partial(model.fit, surprise_set(train).build_full_trainset())}, check)

    yield Case(
        f"SGD, {FACTORS} factors, {EPOCHS} epochs",
        partial(driver.fit_sgd, driver.ratings(train.matrix), FACTORS, EPOCHS, options.threads),
        {"surprise": with_surprise},
    )


def folds_cases(data: Data, options: Namespace) -> Iterator[Case]:
    def with_surprise() -> Peer:
        from surprise import KNNBaseline
        from surprise.model_selection import KFold, cross_validate

        similarity = {"name": "pearson_baseline", "user_based": False}
        model = KNNBaseline(k=K, sim_options=similarity, verbose=False)
        folds = KFold(FOLDS, random_state=0)
        run = partial(cross_validate, model, surprise_set(data), ["rmse"], folds)
        return Peer(
            {f"n_jobs={options.threads}": partial(run, n_jobs=options.threads)},
            lambda ours, theirs: checks.no_worse(ours, theirs["test_rmse"].mean()),
        )

    yield Case(
        f"{FOLDS} folds of Pearson-baseline",
        partial(driver.cross_validate, driver.ratings(data.matrix), FOLDS, K, options.threads),
        {"surprise": with_surprise},
    )
