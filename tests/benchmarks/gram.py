"""Times Gram matrices and bandwidth fits beside SciPy, scikit-learn and statsmodels.

    pip install ./crates/python scikit-learn statsmodels
    python tests/benchmarks/gram.py [POINTS]

Each time is the least of up to five calls, and each result is checked against the peer's.
"""

import os
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from common import best, clustered
from scipy.spatial.distance import cdist
from sklearn.gaussian_process.kernels import Matern
from sklearn.metrics.pairwise import laplacian_kernel, polynomial_kernel, rbf_kernel
from statsmodels.nonparametric.api import KDEMultivariate

from kernelcert import Triplet, gram
from kernelcert.estimators import AitchisonAitkenDensity

rng = np.random.default_rng(0)


def show(name: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{name:40} {1e3 * ours:8.1f} ms   {peer:24} {1e3 * theirs:9.1f} ms", end="")
    print(f" {theirs / ours:7.2f}x")


def compare(name: str, ours: Callable[[], Any], peer: str, theirs: Callable[[], Any]) -> None:
    (our_time, got), (their_time, want) = best(ours), best(theirs)
    np.testing.assert_allclose(got[::7], want[::7], rtol=1e-8, atol=1e-12)
    show(name, our_time, peer, their_time)


def floor(n: int) -> None:
    """No Gram matrix can come faster than new memory of its size is filled with a constant."""
    threads = os.cpu_count() or 1
    with ThreadPoolExecutor(threads) as pool:

        def fill() -> None:
            list(pool.map(lambda part: part.fill(1), np.array_split(np.empty(n * n), threads)))

        print(f"{f'filling {n} x {n} new doubles':40} {1e3 * best(fill)[0]:8.1f} ms")


def formulas(n: int) -> None:
    for formula, d, peer in [
        ("exp(-r^2/2)", 3, partial(rbf_kernel, gamma=0.5)),
        ("exp(-r^2/2)", 64, partial(rbf_kernel, gamma=0.5)),
        ("exp(-r^2/2)", 784, partial(rbf_kernel, gamma=0.5)),
        ("exp(-norm1(x-y))", 16, partial(laplacian_kernel, gamma=1)),
        ("(1+dot(x,y))^3", 64, partial(polynomial_kernel, gamma=1)),
        ("matern(2.5,r)", 8, Matern(nu=2.5)),
        ("matern(0.8,r)", 8, Matern(nu=0.8)),
    ]:
        x = rng.standard_normal((n, d)) / np.sqrt(d)
        ours = partial(gram, x, kernel=formula)
        compare(f"{formula}, d={d}", ours, "scikit-learn", partial(peer, x))


def laws(n: int) -> None:
    for name, d, density, on, closed_form in [
        ("Laplace", 1, "exp(-abs(r))/abs(r)", "R", "-log(1+r^2)"),
        ("Cauchy", 3, "1/(pi^2*r^4)", "R^3", "-r"),
        ("Gaussian jumps", 3, "exp(-r^2/2)/(2*pi)^1.5", "R^3", "exp(-r^2/2)-1"),
    ]:
        x, law = rng.standard_normal((n, d)), Triplet(jumps=[{"density": density, "on": on}])
        ours, closed = partial(gram, x, levy=law), partial(gram, x, kernel=closed_form)
        compare(f"{name}, from the density, d={d}", ours, "our closed form", closed)


def categories(n: int) -> None:
    bits = rng.random((n, 1024)) < 0.05
    ours = partial(gram, bits, aa=0.75, form="unit-diagonal")
    compare("AA, 1024 bits", ours, "SciPy", lambda: 3 ** (-1024 * cdist(bits, bits, "hamming")))

    tanimoto = partial(gram, bits, kernel="dot(x,y)/(sum(x)+sum(y)-dot(x,y))")

    def by_blas() -> Any:
        shared, sizes = (singles := bits.astype(np.float32)) @ singles.T, bits.sum(axis=1)
        return shared / (sizes[:, None] + sizes - shared)

    compare("Tanimoto, 1024 bits", tanimoto, "NumPy", by_blas)

    table = clustered(rng, n // 2, 12)
    our_time, fit = best(lambda: AitchisonAitkenDensity(per_column=True).fit(table))
    peer = KDEMultivariate(table, "u" * 12, bw=1 - fit.lambda_)
    their_time, loss = best(lambda: peer.loo_likelihood(peer.bw, np.log))
    theirs = -loss - len(table) * np.log(len(table) - 1)
    np.testing.assert_allclose(fit.loo_log_likelihood_, theirs)
    show(f"whole AA fit by column, {n // 2} x 12", our_time, "1 statsmodels likelihood", their_time)


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)
    for part in (floor, formulas, laws, categories):
        part(int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
