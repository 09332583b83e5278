"""Times `kernelcert levy` beside QUADPACK, and measures both against closed forms.

    cargo build --release && pip install scipy
    python tests/benchmarks/levy.py [VALUES]

The densities are exp(-2 |r|) / |r|^(1 + Y). Our time is the whole process, for complex values with
error estimates. QUADPACK gets the real part alone, split by hand into a head with an algebraic
weight and a tail with a cosine weight. The cumulant is timed too, over 95% of its domain. Each
time is the least of up to five.
"""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

from common import COMMAND, best, tempered
from scipy.integrate import quad

TIGHT = {"epsabs": 0, "epsrel": 1e-12, "limit": 200, "full_output": 1}


def exponent(y: float, t: float) -> float:
    growth, angle = y / 2 * math.log1p(t * t / 4), y * math.atan(t / 2)
    change = math.expm1(growth) * math.cos(angle) - 2 * math.sin(angle / 2) ** 2
    return 2 * math.gamma(-y) * math.pow(2, y) * change


def quadpack_exponents(y: float, arguments: list[float]) -> list[float]:
    def density(r: float) -> float:
        return 2 * math.exp(-2 * r) * math.pow(r, -1 - y)

    def value(t: float) -> float:
        def regular(r: float) -> float:
            return math.exp(-2 * r) * (4 * (math.sin(t * r / 2) / r) ** 2 if r else t * t)

        cut = min(1, 1 / t)
        head = quad(regular, 0, cut, weight="alg", wvar=(1 - y, 0), **TIGHT)[0]
        if t <= 1:
            tail = quad(lambda r: 2 * math.sin(t * r / 2) ** 2 * density(r), cut, 20, **TIGHT)[0]
        else:
            wave = quad(density, cut, 20, weight="cos", wvar=t, **TIGHT)[0]
            tail = quad(density, cut, 20, **TIGHT)[0] - wave
        return -float(head + tail)

    return [value(t) for t in arguments]


def cumulant(y: float, s: float) -> float:
    change = sum(math.expm1(y * math.log1p(side * s / 2)) for side in (1, -1))
    return math.gamma(-y) * math.pow(2, y) * change


def quadpack_cumulants(y: float, arguments: list[float]) -> list[float]:
    def value(s: float) -> float:
        def regular(r: float) -> float:
            return math.exp(-2 * r) * (4 * (math.sinh(s * r / 2) / r) ** 2 if r else s * s)

        def tilted(r: float) -> float:
            return math.exp((s - 2) * r) * math.expm1(-s * r) ** 2 * math.pow(r, -1 - y)

        head = quad(regular, 0, 1, weight="alg", wvar=(1 - y, 0), **TIGHT)[0]
        return float(head + quad(tilted, 1, math.inf, **TIGHT)[0])

    return [value(s) for s in arguments]


def ours(triplet: Path, flag: str, arguments: list[float]) -> list[float]:
    command = [str(COMMAND), "levy", str(triplet), "--json", *(f"--{flag}={t}" for t in arguments)]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return [value["re"] for value in json.loads(output)["values"]]


def measure(call: Callable[[], list[float]], truth: list[float]) -> tuple[float, float]:
    """The least time, and the largest relative error."""
    seconds, values = best(call)
    return seconds, max(abs(a / b - 1) for a, b in zip(values, truth, strict=True))


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    shares = [(k + 0.5) / count for k in range(count)]
    races = [
        ("psi", [10 ** (-8 + 12 * u) for u in shares], exponent, quadpack_exponents),
        ("kappa", [1.9 * u for u in shares], cumulant, quadpack_cumulants),
    ]
    with tempfile.TemporaryDirectory() as folder:
        triplet = Path(folder) / "triplet.toml"
        for (flag, arguments, closed_form, peer), y in product(races, (-0.5, 0.5, 1.5, 1.95)):
            triplet.write_text(tempered(y))
            truth = [closed_form(y, t) for t in arguments]
            seconds, error = measure(partial(ours, triplet, flag, arguments), truth)
            their_seconds, their_error = measure(partial(peer, y, arguments), truth)
            print(
                f"{flag:5} Y = {y:5}   kernelcert {1e3 * seconds:6.1f} ms, error {error:.0e}   "
                f"QUADPACK {1e3 * their_seconds:6.1f} ms, error {their_error:.0e}   "
                f"{their_seconds / seconds:.1f}x"
            )


if __name__ == "__main__":
    main()
