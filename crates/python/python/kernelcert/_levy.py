"""Infinitely divisible laws."""

import json
import os
import warnings
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert, _native
from ._native import KernelcertError

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Arguments: TypeAlias = ArrayLike | Fraction


class Estimate(NamedTuple):
    """Values in floating point, each with an estimate of its absolute error."""

    value: NDArray[Any]
    error: NDArray[np.float64]


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(_pairs(value)) + "}"
    if isinstance(value, list | tuple | np.ndarray):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(str(value), ensure_ascii=False)


def _pairs(table: Mapping[str, Any]) -> list[str]:
    return [f"{_toml(key)} = {_toml(value)}" for key, value in table.items()]


def _is_numeric(data: object) -> bool:
    return getattr(getattr(data, "dtype", None), "kind", None) in ("f", "i", "u")


class Triplet:
    """An infinitely divisible law, from a triplet file's path or from that file's fields.

    >>> Triplet(family="gamma", shape=2, rate=1).dimension
    1
    >>> Triplet(jumps=[{"density": "exp(-r)/r", "on": "(0,inf)"}]).dimension
    1
    """

    def __init__(self, source: Source | None = None, /, **fields: Any) -> None:
        if source is None or isinstance(source, Mapping):
            self._load("\n".join(_pairs({**(source or {}), **fields})))
        elif fields:
            raise TypeError("give a path or fields, not both")
        else:
            self._load(Path(source).read_text(encoding="utf-8-sig"), Path(source))

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """Read the text of a triplet file."""
        triplet = cls.__new__(cls)
        triplet._load(text)
        return triplet

    def _load(self, text: str, path: Path | None = None) -> None:
        self._text, self._law = text, _native.Law(text, path)

    @property
    def dimension(self) -> int:
        """The number of coordinates of a jump."""
        return self._law.dimension

    def psi(self, t: Arguments, *, tol: float = 1e-9) -> Estimate:
        """Return the exponent: the continuous logarithm of the characteristic function.

        In several dimensions, the last axis of `t` holds an argument's coordinates. A value that
        misses the relative accuracy `tol` comes with a warning, and is NaN if out of reach.
        """
        re, im, error = self._values(t, tol, cumulant=False)
        return Estimate(re + 1j * im, error)

    def kappa(self, s: Arguments, *, tol: float = 1e-9) -> Estimate:
        """Return the cumulant: the logarithm of the moment generating function.

        It is an error if that is infinite. The arguments are as for `psi`.
        """
        value, _, error = self._values(s, tol, cumulant=True)
        return Estimate(value, error)

    def _values(self, at: Arguments, tol: float, *, cumulant: bool) -> NDArray[np.float64]:
        array, dimension = np.asarray(at, dtype=None if _is_numeric(at) else object), self.dimension
        if not 0 < tol < 1:
            raise KernelcertError(f"tol must be between 0 and 1, not {tol}")
        if dimension > 1 and array.shape[-1:] != (dimension,):
            raise KernelcertError(f"each argument needs {dimension} coordinates")
        shape = array.shape if dimension == 1 else array.shape[:-1]
        points = array.reshape(-1, dimension)
        if points.dtype == object:
            texts = [",".join(map(str, point)) for point in points.tolist()]
            values, shortfall = self._law.values(texts, cumulant, tol)
        else:
            values, shortfall = self._law.values(_convert.points(points, "t"), cumulant, tol)
        if shortfall:
            warnings.warn(shortfall.strip(), RuntimeWarning, stacklevel=3)
        return values.T.reshape(3, *shape)

    def __repr__(self) -> str:
        return f"Triplet.from_toml({self._text!r})"

    def __reduce__(self) -> tuple[Any, tuple[str]]:
        return self.from_toml, (self._text,)
