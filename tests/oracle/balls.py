"""Compares every ball function with Arb. Needs python-flint.

    cargo build --release -p kernelcert-exact --example enclose
    python tests/oracle/balls.py --count 100000

Each function gets `count` arguments: ordinary, huge, tiny, whole, and beside 0, 1, poles and
multiples of pi/2; half of them exact, the rest narrow or wide balls. Arb evaluates one point of
each argument at a far higher precision. A miss is an enclosure that Arb's does not meet, an
enclosure of a value that does not exist, or "undefined" for one that does. "Touching"
means that the value is too near an end of our enclosure for Arb to place it on either side.
"""

import argparse
import operator
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from flint import acb, arb, ctx


class Operand(NamedTuple):
    """The numbers from low * 2^exponent to high * 2^exponent."""

    low: int
    high: int
    exponent: int


def dyadic(mantissa: int, exponent: int) -> arb:
    return arb((mantissa, exponent))


def matern(order: arb, t: arb) -> arb:
    if not order > 0 or t < 0:
        return arb.nan()
    z = (2 * order).sqrt() * t
    return arb(1) if t == 0 else 2 * (z / 2) ** order * z.bessel_k(order) / order.gamma()


def power(base: arb, exponent: arb) -> arb:
    if base == 0:
        return arb.nan() if exponent < 0 else arb(int(exponent == 0))
    if base < 0 and exponent.is_integer():
        return (-base) ** exponent * (1 if (exponent / 2).is_integer() else -1)
    return base**exponent


UNARY = "sqrt exp log sin cos tan sinc sinh cosh tanh asin acos atan gamma"
FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    **{name: (1, operator.methodcaller(name)) for name in UNARY.split()},
    **{name: (2, getattr(operator, name)) for name in ("add", "sub", "mul")},
    "pi": (0, arb.pi),
    "abs": (1, abs),
    "square": (1, lambda x: x * x),
    "divide": (2, operator.truediv),
    "min": (2, min),
    "max": (2, max),
    "pow": (2, power),
    "besselk": (2, lambda order, x: x.bessel_k(order) if x > 0 else arb.nan()),
    "matern": (2, matern),
    **{
        f"complex-{name}": (2, operator.methodcaller(name)) for name in ("exp", "log", "sin", "cos")
    },
    "complex-mul": (4, operator.mul),
    "complex-pow": (4, lambda z, w: (z.log() * w).exp()),
}
SPECIAL = ("gamma", "besselk", "matern")


def draw(rng: random.Random, bits: int, largest: int, negative: float) -> Operand:
    """An operand below about 2^largest, with this chance of a minus sign."""
    length = bits - 4
    nudge = rng.choice((-1, 1)) * rng.getrandbits(rng.randrange(length - 8))
    kind = rng.randrange(8)
    if kind == 0:  # whole or half
        low, exponent = rng.randrange(9) << (length - 4), 3 - length
    elif kind == 1:  # beside a whole or a half
        low, exponent = (rng.choice((2, 2, 2, 0, 1, 4, 7)) << (length - 4)) + nudge, 3 - length
    elif kind == 2:  # beside a multiple of pi/2
        near, exponent = map(int, (arb.pi() * rng.randrange(1, 40) / 2).mid().man_exp())
        shift = near.bit_length() - length
        low, exponent = (near >> shift) + nudge, exponent + shift
    else:
        tiny = -int(2 ** rng.uniform(0, 17))
        huge = int(largest ** rng.random())
        size = {3: tiny, 4: huge}.get(kind, rng.randint(-4, 6))
        low, exponent = rng.getrandbits(length), size - length
    width = rng.choice((0, 0, 0, 1, rng.getrandbits(16), rng.getrandbits(rng.randrange(bits - 2))))
    if rng.random() < negative:
        low = -low
    low -= rng.choice((0, width, width // 2))
    return Operand(low, low + width, exponent)


def reference(name: str, point: list[arb], bits: int) -> list[arb]:
    """Arb's value, at a precision raised until it is far tighter than ours."""
    complex_ = name.startswith("complex-")
    for ctx.prec in (2 * bits + 64, 8 * bits, 32 * bits, 20_000):
        arguments = [acb(*point[k : k + 2]) for k in range(0, len(point), 2)] if complex_ else point
        value = FUNCTIONS[name][1](*arguments)
        if value.is_finite() and value.rel_accuracy_bits() > bits + 32:
            break
    return [value.real, value.imag] if complex_ else [value]


def judge(answer: str, values: list[arb]) -> str:
    exists = all(value.is_finite() for value in values)
    if answer == "Undefined":
        return "missed" if exists else "undefined"
    if not exists:
        return "missed"
    numbers = [int(word) for word in answer.split()]
    outcome = "enclosed"
    for k, value in enumerate(values):
        low, high = (dyadic(end, numbers[3 * k + 2]) for end in numbers[3 * k : 3 * k + 2])
        if value < low or value > high:
            return "missed"
        if not (low <= value and value <= high):
            outcome = "touching"
    return outcome


def compare(name: str, count: int, rng: random.Random, driver: str) -> Counter[str]:
    ctx.prec = 2200
    largest, negative = (10, 0.1) if name in SPECIAL else (2000, 0.4)
    precisions = [64] * 20 + [100, 128] * 10 + [200, 256] * 3 + [512]
    precisions += [] if name in SPECIAL else [512, 2048]
    cases = []
    for _ in range(count):
        bits = rng.randrange(64, 4096) if name == "pi" else rng.choice(precisions)
        cases.append(
            (bits, [draw(rng, bits, largest, negative) for _ in range(FUNCTIONS[name][0])])
        )
    lines = [" ".join(map(str, (name, bits, *(n for x in xs for n in x)))) for bits, xs in cases]
    run = subprocess.run(
        driver, input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True
    )
    tally: Counter[str] = Counter()
    for line, (bits, operands), answer in zip(lines, cases, run.stdout.splitlines(), strict=True):
        if answer in ("Imprecise", "TooLarge"):
            tally["refused"] += 1
            continue
        ctx.prec = 2 * bits
        picks = [rng.choice((x.low, x.high, rng.randint(x.low, x.high))) for x in operands]
        point = [dyadic(pick, x.exponent) for pick, x in zip(picks, operands, strict=True)]
        outcome = judge(answer, reference(name, point, bits))
        tally[outcome] += 1
        if outcome == "missed" and tally[outcome] <= 3:
            print(f"missed: {line} at {picks} gave {answer}", file=sys.stderr)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description="Compares every ball function with Arb.")
    parser.add_argument("functions", nargs="*", default=list(FUNCTIONS))
    parser.add_argument("--count", type=int, default=100_000, help="arguments for each function")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--driver", default="target/release/examples/enclose")
    options = parser.parse_args()
    columns = ("enclosed", "touching", "undefined", "refused", "missed")
    total: Counter[str] = Counter()
    print(f"{'':16}" + "".join(f"{column:>10}" for column in columns))
    for name in options.functions:
        tally = compare(
            name, options.count, random.Random(f"{options.seed} {name}"), options.driver
        )
        total += tally
        print(f"{name:16}" + "".join(f"{tally[column]:10}" for column in columns), flush=True)
    print(f"{'all':16}" + "".join(f"{total[column]:10}" for column in columns))
    return int(total["missed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
