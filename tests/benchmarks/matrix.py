"""Times `kernelcert matrix` and `kernelcert verify` beside FLINT, Arb and NumPy.

    cargo build --release && pip install numpy python-flint
    python tests/benchmarks/matrix.py [WORD]

WORD keeps the cases whose names hold it; the case "order 10000" runs only if it is asked for.
Our times are of the whole process: reading the file, searching and checking. A peer is timed on a
matrix that is already in its own type, and writes no certificate. NumPy's Cholesky factorisation
proves nothing. Each time is the least of up to five.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import flint
import numpy as np
from common import COMMAND, Array, best, gaussian, hermitian, products

# A peer converts a matrix, and gives the call that says whether it is positive semidefinite.
Peer = Callable[[Array], Callable[[], bool]]


def rationals(matrix: Array) -> Any:
    entries = (flint.fmpq(*entry.as_integer_ratio()) for entry in matrix.ravel().tolist())
    return flint.fmpq_mat(*matrix.shape, list(entries))


def flint_elimination(matrix: Array) -> Callable[[], bool]:
    """Fraction-free elimination, for matrices whose leading minors are not 0 up to their rank."""
    whole = rationals(matrix).numer_denom()[0]

    def decide() -> bool:
        upper = whole.fflu()[3]
        return all(upper[k, k] >= 0 for k in range(len(matrix)))

    return decide


def ball_verdict(rows: list[list[Any]]) -> bool | None:
    """Whether a matrix of balls is positive definite, by Schur complements of halves."""
    if len(rows) == 1:
        return None if rows[0][0].contains(0) else bool(rows[0][0] > 0)
    cut = len(rows) // 2
    head = [row[:cut] for row in rows[:cut]]
    verdict = ball_verdict(head)
    if not verdict:
        return verdict
    side = flint.arb_mat([row[:cut] for row in rows[cut:]])
    solved = flint.arb_mat(head).solve(side.transpose(), nonstop=True)
    tail = flint.arb_mat([row[cut:] for row in rows[cut:]]) - side * solved
    return ball_verdict(tail.tolist())


def is_definite(exact: Any) -> bool:
    flint.ctx.prec = 128
    while (verdict := ball_verdict(flint.arb_mat(exact).tolist())) is None:
        flint.ctx.prec *= 2
    return verdict


def arb(matrix: Array) -> Callable[[], bool]:
    """Ball arithmetic of rising precision, for nonsingular matrices."""
    return partial(is_definite, rationals(matrix))


def flint_rank_and_arb(matrix: Array) -> Callable[[], bool]:
    """An exact basis of the columns, and then ball arithmetic on its block."""
    exact = rationals(matrix)

    def decide() -> bool:
        echelon, rank = exact.rref()
        basis = [next(j for j in range(i, len(matrix)) if echelon[i, j]) for i in range(rank)]
        return is_definite(flint.fmpq_mat(rank, rank, [exact[i, j] for i in basis for j in basis]))

    return decide


def numpy_cholesky(matrix: Array) -> Callable[[], bool]:
    return lambda: bool(np.linalg.cholesky(matrix)[-1, -1].real > 0)


def cases() -> Iterator[tuple[str, Callable[[], Array], Peer]]:
    random = np.random.default_rng(1)

    def nudged() -> Array:
        matrix = products(random, 300, 150).astype(object)
        matrix[-1, -1] -= Fraction(1, 10**40)
        return matrix

    def hilbert() -> Array:
        return np.array([[Fraction(1, i + j + 1) for j in range(150)] for i in range(150)])

    spoiled = partial(gaussian, random, 1200, 2, 5)
    definite = partial(gaussian, random, dimension=10, width=1.5)
    yield "definite integers, order 300", partial(products, random, 300, 400), flint_elimination
    yield "rank 150, order 300", partial(products, random, 300, 150), flint_rank_and_arb
    yield "rank 20, order 1000", partial(products, random, 1000, 20), flint_elimination
    yield "singular less 1e-40, order 300", nudged, flint_rank_and_arb
    yield "Hilbert, order 150", hilbert, arb
    yield "Gaussian spoiled by rounding, order 1200", spoiled, arb
    yield "Gaussian, definite, order 3000", partial(definite, 3000), numpy_cholesky
    yield "complex, definite, order 1000", partial(hermitian, random, 1000), numpy_cholesky
    if sys.argv[1:] == ["order 10000"]:
        yield "Gaussian, definite, order 10000", partial(definite, 10000), numpy_cholesky


def save(matrix: Array, folder: Path) -> Path:
    if matrix.dtype == object:
        np.savetxt(folder / "matrix.csv", matrix, fmt="%s", delimiter=",")
        return folder / "matrix.csv"
    np.save(folder / "matrix.npy", matrix)
    return folder / "matrix.npy"


def ours(*arguments: str | Path) -> bool:
    run = subprocess.run([COMMAND, *arguments, "--json"], capture_output=True, check=False)
    return {"proved": True, "refuted": False}[json.loads(run.stdout)["verdict"]]


def measure(call: Callable[[], bool], expected: bool) -> float:
    seconds, verdict = best(call)
    if verdict != expected:
        sys.exit("the verdicts differ")
    return seconds


def main() -> None:
    flint.ctx.threads = os.cpu_count() or 1
    print(f"{'':41} {'decide':>9} {'verify':>9} {'file':>9}   {'peer':18} {'':9} peer/decide")
    with tempfile.TemporaryDirectory() as folder:
        certificate = Path(folder) / "matrix.cert"
        for name, make, peer in cases():
            if not all(word in name for word in sys.argv[1:]):
                continue
            matrix = make()
            decide = partial(ours, "matrix", save(matrix, Path(folder)), "--brief")
            holds = decide("--cert", certificate)
            seconds = measure(decide, holds)
            again = measure(partial(ours, "verify", certificate), holds)
            theirs = measure(peer(matrix), holds)
            print(
                f"{name:41} {seconds:7.3f} s {again:7.3f} s "
                f"{certificate.stat().st_size / 1e6:6.1f} MB   "
                f"{peer.__name__:18} {theirs:7.3f} s {theirs / seconds:10.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
