"""The peers that multiply two sparse matrices and keep each row's best positive entries."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from race import Peer


def peers(
    left: Any, right: Any, keep: int, threads: int, check: Callable[[Any, Any], str]
) -> Mapping[str, Callable[[], Peer]]:
    def with_similaripy() -> Peer:
        from similaripy import dot_product

        run = partial(dot_product, left, right, k=keep, verbose=False, num_threads=threads)
        settings = {
            f"{form}, block_size={block}": partial(run, format_output=form, block_size=block)
            for form, block in (("csr", 0), ("coo", 0), ("coo", None))
        }
        return Peer(settings, check)

    def with_sparse_dot_topn() -> Peer:
        from sparse_dot_topn import sp_matmul_topn

        run = partial(sp_matmul_topn, left, right, keep, threshold=0.0, n_threads=threads)
        return Peer({"": run}, check)

    def with_sp_matmul_rs() -> Peer:
        from sp_matmul_rs import sp_matmul_topn

        run = partial(sp_matmul_topn, left, right, keep, threshold=0.0, n_threads=threads)
        widths = (None, 1 << 16, 1 << 19)
        return Peer({f"chunk_cols={n}": partial(run, chunk_cols=n) for n in widths}, check)

    return {
        "similaripy": with_similaripy,
        "sparse_dot_topn": with_sparse_dot_topn,
        "sp_matmul_rs": with_sp_matmul_rs,
    }
