"""What the benchmarks share: the command, the clock and random inputs."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

COMMAND = Path(__file__).resolve().parents[2] / "target/release/kernelcert"

Array = NDArray[Any]
T = TypeVar("T")


def best(call: Callable[[], T], calls: int = 5, seconds: float = 3) -> tuple[float, T]:
    """The least time of so many calls, or of as many as start within `seconds`, and a result."""
    times: list[float] = []
    while len(times) < calls and sum(times) < seconds:
        start, result = time.perf_counter(), call()
        times.append(time.perf_counter() - start)
    return min(times), result


def products(random: Generator, order: int, rank: int) -> Array:
    """The Gram matrix of vectors of small integers."""
    vectors = random.integers(-20, 21, (order, rank)).astype(np.float64)
    return np.asarray(vectors @ vectors.T, dtype=np.int64)


def gaussian(random: Generator, order: int, dimension: int, width: float) -> Array:
    points = random.standard_normal((order, dimension)) / width
    return np.asarray(np.exp(-sum(np.subtract.outer(x, x) ** 2 for x in points.T)))


def hermitian(random: Generator, order: int) -> Array:
    shape = (order, order * 3 // 2)
    vectors = random.standard_normal(shape) + 1j * random.standard_normal(shape)
    product = vectors @ vectors.conj().T
    return np.asarray(product + product.conj().T)


def clustered(random: Generator, rows: int, columns: int) -> Array:
    """A table of three levels, whose rows are noisy copies of five."""
    centres = random.integers(0, 3, (5, columns))[random.integers(0, 5, rows)]
    is_kept = random.random(centres.shape) < 0.7
    return np.where(is_kept, centres, random.integers(0, 3, centres.shape))


def tempered(index: float) -> str:
    """The triplet file of the density exp(-2 |r|) / |r|^(1 + index)."""
    return f'[[jumps]]\ndensity = "exp(-2*abs(r))/abs(r)^(1+{index})"\non = "R"\n'
