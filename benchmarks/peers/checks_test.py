"""The checks must accept ties and rounding, and nothing else."""

import unittest
from typing import Any

from scipy import sparse

import checks


def graph(*first_row: float) -> Any:
    return sparse.csr_matrix([first_row, [0] * len(first_row)])


class SameTopTest(unittest.TestCase):
    ours = graph(0, 0.9, 0.5, 0, 0)

    def test_accepts(self) -> None:
        for why, theirs in {
            "rounding": graph(0, 0.900001, 0.5, 0, 0),
            "a tie at the cutoff": graph(0, 0.9, 0, 0.5, 0),
            "itself as a neighbor": graph(1, 0.9, 0.5, 0, 0),
            "a longer list": graph(0, 0.9, 0.5, 0.2, -0.7),
        }.items():
            with self.subTest(why):
                self.assertIn("the same", checks.same_top(self.ours, theirs, 2))

    def test_refuses(self) -> None:
        for why, theirs in {
            "another score": graph(0, 0.89, 0.5, 0, 0),
            "a better neighbor": graph(0, 0.9, 0, 0.6, 0),
            "a worse neighbor": graph(0, 0.9, 0, 0.4, 0),
            "another best neighbor": graph(0, 0, 0.5, 0.9, 0),
            "a short list": graph(0, 0.9, 0, 0, 0),
            "no list": graph(0, 0, 0, 0, 0),
            "NaN": graph(0, 0.9, 0.5, float("nan"), 0),
        }.items():
            with self.subTest(why), self.assertRaises(checks.DisagreementError):
                checks.same_top(self.ours, theirs, 2)

    def test_allows_each_row_its_own_rounding(self) -> None:
        theirs = graph(0, 0.9005, 0.5, 0, 0)
        checks.same_top(self.ours, theirs, 2, tolerance=[1e-3, 1e-4])
        with self.assertRaises(checks.DisagreementError):
            checks.same_top(self.ours, theirs, 2, tolerance=[1e-4, 1e-3])

    def test_recomputes_our_cosines(self) -> None:
        unit_rows = sparse.csr_matrix([[1, 0], [0.6, 0.8]])
        checks.true_products(graph(0, 0.6), unit_rows)
        with self.assertRaises(checks.DisagreementError):
            checks.true_products(graph(0, 0.60001), unit_rows)


class PredictionsTest(unittest.TestCase):
    def test_refuses_other_predictions(self) -> None:
        checks.same_predictions([1, 2, 3], [1, 2, 3.001])
        with self.assertRaises(checks.DisagreementError):
            checks.same_predictions([1, 2, 3], [1, 2, 4])

    def test_refuses_a_larger_error(self) -> None:
        checks.no_worse(0.85, 0.87)
        with self.assertRaises(checks.DisagreementError):
            checks.no_worse(0.87, 0.85)


if __name__ == "__main__":
    unittest.main()
