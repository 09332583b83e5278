import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kernelcert import KernelcertError, Triplet


def test_a_density_matches_its_family_within_the_error() -> None:
    t = np.array([[0.1, -2], [30, 0]])
    written = Triplet(drift="2*(1-exp(-1))", jumps=[{"density": "2*exp(-r)/r", "on": "(0,inf)"}])
    value, error = written.psi(t)
    assert np.all(abs(value + 2 * np.log(1 - 1j * t)) <= error + 1e-15)
    assert written.kappa(Fraction(1, 2)).value == pytest.approx(np.log(4))


def test_an_array_gives_what_its_numbers_give_as_text() -> None:
    plane = Triplet(gaussian=[[2, 1], [1, 4]], jumps=[{"at": [3, -1], "mass": 2}])
    t = np.random.default_rng(0).standard_normal((2, 50, 3)).T * [1e-9, 3]
    for method in (plane.psi, plane.kappa):
        for points in (t, t[0, 0], t.astype(int), t.astype(np.float32), t[:0]):
            np.testing.assert_array_equal(method(points), method(points.astype(object)))


def test_the_first_argument_at_fault_is_named() -> None:
    gamma = Triplet(family="gamma", shape=1, rate=30)
    with pytest.raises(KernelcertError, match=r"kappa\(30.5\)"):
        gamma.kappa(np.arange(0.5, 999))
    with pytest.warns(RuntimeWarning, match=r"kappa\(710.5\)"):
        values = Triplet(family="poisson", rate=1).kappa(np.arange(0.5, 999)).value
    assert np.isnan(values).nonzero()[0].tolist() == list(range(710, 999))


def test_files_fields_and_pickles_agree(tmp_path: Path) -> None:
    path = tmp_path / "law.toml"
    path.write_text("gaussian = [[2, 0], [0, 4]]")
    for law in [Triplet(path), Triplet(gaussian=np.diag([2, 4]))]:
        for same in [law, pickle.loads(pickle.dumps(law))]:
            assert_allclose(same.psi([[1, 0], [1, 1]]).value, [-1, -3])


def test_bad_laws_and_arguments_are_named() -> None:
    with pytest.raises(KernelcertError, match="rate"):
        Triplet(family="gamma", shape=1, rate=-1)
    with pytest.raises(KernelcertError, match="infinite"):
        Triplet(family="gamma", shape=1, rate=1).kappa(2)
    with pytest.raises(KernelcertError, match="2 coordinates"):
        Triplet(drift=[1, 2]).psi([1, 2, 3])
    with pytest.raises(FileNotFoundError):
        Triplet("no such file.toml")
