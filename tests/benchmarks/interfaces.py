"""Times every command and every Python function, on an input and on one ten times its size.

    cargo build --release && pip install './crates/python[sklearn]' pandas
    python tests/benchmarks/interfaces.py [WORD...]

It needs Linux and GNU time, and prints a Markdown table. The WORDs keep the rows whose names hold
them all. A wall time is the least of up to five runs, and a CPU time is their mean. A command's
memory is the peak of its process, and a function's is what the call adds to the interpreter's.
The growth needed is that of the plain algorithm: n^3 in time to factor a matrix of order n.
"""

import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from fractions import Fraction
from functools import partial
from pathlib import Path
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from common import COMMAND, Array, best, clustered, gaussian, hermitian, products, tempered

from kernelcert import Triplet, check_kernel, check_matrix, gram, prove, verify
from kernelcert.estimators import AitchisonAitkenClassifier as Classifier
from kernelcert.estimators import AitchisonAitkenDensity as Density
from kernelcert.estimators import GramTransformer

# Each measurement has a process of its own, and so starts from this state.
random = np.random.default_rng(2)

Job = list[str] | Callable[[], object]
CONSTANT, LINEAR, SQUARE, CUBE, PAIRS = (0, 0), (1, 1), (2, 2), (3, 2), (2, 1)


class Case(NamedTuple):
    name: str
    # The smaller n, or 0 if the input has no size.
    size: int
    # The powers of n in the time and the memory that the job needs.
    powers: tuple[int, int]
    # Makes the input in the current folder, and gives a command line or a call.
    prepare: Callable[[int], Job]


def command(*arguments: str) -> list[str]:
    return [str(COMMAND), *arguments]


def npy(array: Array, name: str = "input.npy") -> str:
    np.save(name, array)
    return name


def csv(table: Any, name: str = "input.csv", header: bool = True) -> str:
    pd.DataFrame(table).add_prefix("c").to_csv(name, index=False, header=header)
    return name


def law() -> str:
    Path("law.toml").write_text(tempered(0.7))
    return "law.toml"


def claims(count: int) -> str:
    """A folder of claim files, of which a third are false."""
    os.mkdir("claims")
    for k in range(count):
        scale, power = random.integers(1, 99), random.integers(1, 20) / 10 + 2 * (k % 3 == 0)
        Path(f"claims/{k}.toml").write_text(
            f'format = 1\ntitle = "Claim {k}"\nexpect = "{"refuted" if power > 2 else "proved"}"\n'
            f'[kernel]\nformula = "exp(-r^{power:.1f}/{scale})"\non = "R^3"\n'
        )
    return "claims"


def mixture(terms: int) -> str:
    """A valid kernel that is a sum."""
    shapes = ["exp(-{}*r^2)", "exp(-{}*r)", "1/(1+{}*r^2)", "matern(2.5,{}*r)"]
    return "+".join(shapes[k % 4].format(random.integers(1, 999) / 100) for k in range(terms))


def points(count: int, dimension: int = 8) -> Array:
    return np.asarray(random.standard_normal((count, dimension)) / np.sqrt(dimension))


def definite(order: int) -> Array:
    return gaussian(random, order, 10, 1.5)


def smooth(order: int) -> Array:
    return gaussian(random, order, 2, 2)


def rounded(order: int) -> Array:
    return smooth(order).round(4)


def words(rows: int) -> Any:
    """Twenty columns, with two to four levels."""
    codes = clustered(random, rows, 20) + random.integers(0, 2, (rows, 20)) * (np.arange(20) < 5)
    return pd.DataFrame(np.array(["low", "mid", "high", "top"])[codes % np.tile([4, 4, 3, 2], 5)])


def certificate(order: int) -> str:
    check_matrix(definite(order)).save("matrix.cert")
    return "matrix.cert"


def commands() -> Iterator[Case]:
    def matrix(make: Callable[[int], Array], *options: str) -> Callable[[int], Job]:
        return lambda n: command("matrix", npy(make(n)), *options)

    def distances(n: int) -> Array:
        return gram(points(n), kernel="sqrt(r)")

    def masses(n: int) -> str:
        return ",".join(f"{k + 1}/{3**k}" for k in range(n)) + ",..."

    def exponents(n: int) -> Job:
        return command("levy", law(), *(f"--psi={t}" for t in random.uniform(-50, 50, n)))

    def fit(*options: str) -> Callable[[int], Job]:
        return lambda n: command("aa", csv(words(n)), *options)

    def predictions(n: int) -> Job:
        return fit("--class=1", "--predict", csv(words(n), "test.csv"), "-o", "out.csv")(1000)

    def fill(*options: str) -> Callable[[int], Job]:
        return lambda n: command("gram", csv(points(n)), "--kernel=matern(1.5,r)", *options)

    yield Case("`completions`", 0, LINEAR, lambda _: command("completions", "bash"))
    yield Case("`prove`, bundled", 0, LINEAR, lambda _: command("prove"))
    yield Case("`prove`, n claims", 10, LINEAR, lambda n: command("prove", claims(n)))
    yield Case("`report`, n claims", 10, LINEAR, lambda n: command("report", claims(n), "-o-"))
    yield Case("`kernel`, n terms", 4, LINEAR, lambda n: command("kernel", mixture(n), "--on=R^n"))
    yield Case(
        "`kernel`, false on R^n",
        3,
        LINEAR,
        lambda n: command("kernel", "max(0,1-r)^1.2", f"--on=R^{n}"),
    )
    yield Case(
        "`kernel --is infdiv` on {0,1}^n",
        50,
        CUBE,
        lambda n: command("kernel", "1/(3+hamming(x,y))", f"--on={{0,1}}^{n}", "--is=infdiv"),
    )
    yield Case("`matrix`, definite, order n", 200, CUBE, matrix(definite))
    yield Case(
        "`matrix`, the same as CSV",
        200,
        CUBE,
        lambda n: command("matrix", csv(definite(n), header=False)),
    )
    yield Case("`matrix`, complex", 100, CUBE, matrix(partial(hermitian, random)))
    yield Case("`matrix`, rank 20", 200, SQUARE, matrix(lambda n: products(random, n, 20)))
    yield Case("`matrix`, rounded, with advice", 100, CUBE, matrix(rounded))
    yield Case("`matrix`, spoiled by doubles, with advice", 200, CUBE, matrix(smooth))
    yield Case("`matrix --is euclidean`", 100, CUBE, matrix(distances, "--is=euclidean"))
    yield Case(
        "`matrix --is infdiv`", 50, CUBE, matrix(lambda n: 1 / (1 + distances(n)), "--is=infdiv")
    )
    yield Case("`verify`, order n", 200, CUBE, lambda n: command("verify", certificate(n)))
    yield Case("`levy`, n values", 1000, LINEAR, exponents)
    yield Case("`levy --invert`", 0, LINEAR, lambda _: command("levy", "--invert=-log(1+3*r^2)"))
    yield Case("`law`, n masses", 25, CUBE, lambda n: command("law", "--masses", masses(n)))
    yield Case("`gram` to .npy, n points", 400, SQUARE, fill("-o", "out.npy"))
    yield Case("`gram` to CSV", 200, SQUARE, fill("-o", "out.csv"))
    yield Case("`aa`, n rows", 1000, PAIRS, fit())
    yield Case("`aa --per-column`", 300, PAIRS, fit("--per-column"))
    yield Case("`aa --predict`, n test rows", 10_000, LINEAR, predictions)


def functions() -> Iterator[Case]:
    def fractions(n: int) -> Job:
        entries = [[Fraction(k, 7) for k in row] for row in products(random, n, 2 * n).tolist()]
        return partial(check_matrix, entries)

    def atoms(n: int) -> Job:
        return partial(Triplet, jumps=[{"at": at, "mass": 1} for at in random.uniform(2, 9, n)])

    def values(method: Callable[[Triplet, Array], object]) -> Callable[[int], Job]:
        return lambda n: partial(method, Triplet(law()), random.uniform(-1.9, 1.9, n))

    def fit(model: Any) -> Callable[[int], Job]:
        return lambda n: partial(model.fit, words(n), random.integers(0, 2, n))

    def fitted(method: Any) -> Callable[[int], Job]:
        def prepare(n: int) -> Job:
            method.__self__.fit(words(1000), random.integers(0, 2, 1000))
            return partial(method, words(n))

        return prepare

    def periods(n: int) -> Job:
        return partial(
            gram, random.uniform(0, 6.3 * n, 1000), levy={"family": "poisson", "rate": 2}
        )

    rbf = partial(gram, kernel="exp(-r^2/2)")
    gamma = Triplet(family="gamma", shape=2, rate=1)
    yield Case("`import kernelcert`", 0, LINEAR, lambda _: [sys.executable, "-cimport kernelcert"])
    yield Case("`prove()`, n claims", 10, LINEAR, lambda n: partial(prove, claims(n)))
    yield Case(
        "`check_kernel()`, n terms", 4, LINEAR, lambda n: partial(check_kernel, mixture(n), "R^n")
    )
    yield Case("`check_matrix()`, order n", 200, CUBE, lambda n: partial(check_matrix, definite(n)))
    yield Case("`check_matrix()` of fractions", 50, CUBE, fractions)
    yield Case(
        "`Result.save()`", 200, SQUARE, lambda n: partial(check_matrix(definite(n)).save, "out")
    )
    yield Case("`verify()`, order n", 200, CUBE, lambda n: partial(verify, certificate(n)))
    yield Case("`Triplet()`, n atoms", 100, LINEAR, atoms)
    yield Case("`Triplet.psi()`, n values", 10_000, LINEAR, values(Triplet.psi))
    yield Case("`Triplet.kappa()`", 10_000, LINEAR, values(Triplet.kappa))
    yield Case(
        "`Triplet.psi()` of a named law",
        100_000,
        LINEAR,
        lambda n: partial(gamma.psi, points(n, 1)),
    )
    yield Case("`gram(kernel=)`, n points", 400, SQUARE, lambda n: partial(rbf, points(n)))
    yield Case(
        "`gram(kernel=)`, n coordinates", 2000, LINEAR, lambda n: partial(rbf, points(200, n))
    )
    yield Case(
        "`gram(kernel=)`, 1 point against n",
        100_000,
        LINEAR,
        lambda n: partial(rbf, points(1), points(n)),
    )
    yield Case(
        "`gram(kernel=)`, n points against 1",
        100_000,
        LINEAR,
        lambda n: partial(rbf, points(n), points(1)),
    )
    yield Case(
        "`gram(levy=)`, n points", 400, SQUARE, lambda n: partial(gram, points(n, 1), levy=law())
    )
    yield Case("`gram(levy=)`, a Poisson law over n periods", 100, CONSTANT, periods)
    yield Case("`gram(aa=)`, n rows", 400, SQUARE, lambda n: partial(gram, words(n), aa=0.8))
    yield Case(
        "`GramTransformer.fit_transform()`",
        400,
        SQUARE,
        lambda n: partial(GramTransformer(centre=True).fit_transform, points(n)),
    )
    yield Case(
        "`GramTransformer.transform()`, n test rows",
        2000,
        LINEAR,
        fitted(GramTransformer(aa=0.8).transform),
    )
    yield Case("`AitchisonAitkenDensity.fit()`, n rows", 1000, PAIRS, fit(Density()))
    yield Case(
        "`AitchisonAitkenDensity.score_samples()`", 10_000, LINEAR, fitted(Density().score_samples)
    )
    yield Case(
        "`AitchisonAitkenClassifier.fit()`, by column", 300, PAIRS, fit(Classifier(per_column=True))
    )
    yield Case(
        "`AitchisonAitkenClassifier.predict()`", 10_000, LINEAR, fitted(Classifier().predict)
    )


CASES = [*commands(), *functions()]


class Cost(NamedTuple):
    wall: float
    cpu: float
    kibibytes: int


def cpu_time() -> float:
    return sum(
        used.ru_utime + used.ru_stime for used in map(getrusage, (RUSAGE_SELF, RUSAGE_CHILDREN))
    )


def memory(field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def run(job: Job) -> int:
    """Does the job, and gives its peak of memory."""
    if callable(job):
        # This forgets the peak so far.
        Path("/proc/self/clear_refs").write_text("5")
        before = memory("VmRSS")
        job()
        return memory("VmHWM") - before
    # The peak of a child of this process would count the interpreter's.
    done = subprocess.run(["time", "--format=%M", *job], capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"exit status {done.returncode}: {done.stderr}")
    return int(done.stderr.split()[-1])


def measure(case: int, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        job, start = CASES[case].prepare(size), cpu_time()
        peaks: list[int] = []
        wall = best(lambda: peaks.append(run(job)), seconds=0.4)[0]
        return Cost(wall, (cpu_time() - start) / len(peaks), max(peaks))


def in_new_process(case: int, size: int) -> Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(measure, case, size).result()


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}"


def main() -> None:
    print(
        "| Job | n | Wall, ms | CPU, ms | Memory, MiB | CPU growth (need) | Memory growth (need) |"
    )
    print("|---" * 7 + "|")
    for index, (name, size, powers, _) in enumerate(CASES):
        if not all(word in name for word in sys.argv[1:]):
            continue
        sizes = [size, 10 * size] if size else [0]
        walls, cpus, peaks = zip(*(in_new_process(index, n) for n in sizes), strict=True)
        cells = [name, " → ".join(f"{n:,}" for n in sizes if n)]
        for costs, unit in [(walls, 1e-3), (cpus, 1e-3), (peaks, 1024)]:
            cells.append(" → ".join(figure(cost / unit) for cost in costs))
        for costs, power in zip((cpus, peaks), powers, strict=True):
            cells.append(f"{figure(costs[1] / costs[0])} ({10**power:,})" if size else "")
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
