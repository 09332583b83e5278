"""Hands a matrix to the native module with every entry exact."""

import os
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _convert
from ._native import MAX_ORDER, KernelcertError, Matrix

MatrixLike: TypeAlias = ArrayLike | Sequence[Sequence[object]] | os.PathLike[str]
Rows: TypeAlias = Iterable[int | str] | None
Part: TypeAlias = Literal["lower", "upper", "symmetric"] | None


def existing(path: str | os.PathLike[str]) -> Path:
    """Raise Python's own error for a file that is not there."""
    os.stat(path)
    return Path(path)


def native(data: MatrixLike, rows: Rows, part: Part) -> Matrix:
    """Prepare an array, nested lists, a data frame, a sparse matrix or a file."""
    if isinstance(data, str | os.PathLike):
        matrix = Matrix.from_file(existing(data))
    else:
        matrix = _entries(data)
    kept = [] if rows is None else list(map(_convert.place, rows))
    if rows is not None and not kept:
        raise KernelcertError("rows is empty")
    matrix.describe(_labels(data), kept, part)
    return matrix


def _labels(data: Any) -> list[str] | None:
    if not hasattr(data, "columns"):
        return None
    columns, index = list(data.columns), list(getattr(data, "index", ()))
    if index != columns and set(index) == set(columns):
        raise KernelcertError("the frame's rows and columns are in different orders")
    return _convert.names(data)


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise KernelcertError(f"the matrix is not square: its shape is {shape}")
    if shape[0] > MAX_ORDER:
        raise KernelcertError(f"the order {shape[0]} is past the limit of {MAX_ORDER}")


def _entries(data: Any) -> Matrix:
    if hasattr(data, "toarray"):
        _check_shape(data.shape)
        data = data.toarray()
    if np.ma.is_masked(data):
        raise KernelcertError("the matrix has masked entries")
    array = _convert.unspoilt(data, "the matrix")
    _check_shape(array.shape)
    if np.can_cast(array.dtype, np.int64):
        return Matrix.from_integers(np.require(array, np.int64, ("C", "A")).ravel())
    if array.dtype.kind in "fc" and np.can_cast(array.dtype, np.complex128):
        is_complex = array.dtype.kind == "c"
        wide = np.require(array, np.complex128 if is_complex else np.float64, ("C", "A"))
        bits = np.finfo(array.dtype).nmant + 1
        return Matrix.from_floats(wide.ravel().view(np.float64), bits, is_complex)
    return Matrix.from_texts(list(map(_text, array.ravel().tolist())))


def _text(entry: Any) -> str:
    # The general tests below are slow, and the commonest entries need none of them.
    kind = type(entry)
    try:
        if kind is str or kind is int:
            return str(entry)
        if kind is Fraction or kind is float:
            return "{}/{}".format(*entry.as_integer_ratio())
    except (OverflowError, ValueError):
        pass  # It is not finite, or has too many digits.
    if isinstance(entry, Integral | np.bool_):
        # Decimal prints any number of digits, and int does not.
        return str(Decimal(int(entry)))
    if isinstance(entry, Rational):
        return f"{Decimal(int(entry.numerator))}/{Decimal(int(entry.denominator))}"
    if isinstance(entry, float | np.floating) and np.isfinite(entry):
        return "/".join(map(_text, entry.as_integer_ratio()))
    if isinstance(entry, complex | np.complexfloating):
        return f"{_text(entry.real)}{'-' if entry.imag < 0 else '+'}{_text(abs(entry.imag))}j"
    return str(entry)
