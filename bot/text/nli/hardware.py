"""Where a network runs, and in which precision."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")

MAX_WORKERS = 4
"""Each holds a batch in memory."""

# oneDNN and torch each keep compiled code for the last 1,024 shapes of matrix: 600 MB that is seldom used again.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


class Hardware(NamedTuple):
    device: str
    dtype: Any

    @classmethod
    def best(cls, precision: str) -> "Hardware":
        gpu = torch.cuda.is_available()
        if precision == "auto":  # without the instructions for it, bfloat16 is several times slower
            precision = "bfloat16" if not gpu and _has_bfloat16() else "float32"
        return cls("cuda" if gpu else "cpu", getattr(torch, precision))

    def map(self, work: Callable[[T], R], parts: Sequence[T]) -> Iterator[R]:
        """Give the cores a part each. They then never wait for each other, as they do when they share every step."""
        cores = torch.get_num_threads()
        workers = min(cores, len(parts), MAX_WORKERS)
        if workers < 2 or self.device != "cpu":
            yield from map(work, parts)
            return
        try:
            with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(cores // workers,)) as pool:
                yield from pool.map(work, parts)
        finally:
            torch.set_num_threads(cores)


def _has_bfloat16() -> bool:
    """Older releases of torch cannot tell."""
    return hasattr(torch.cpu, "get_capabilities") and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
