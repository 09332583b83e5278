"""Threads, forks, signals, the command and the manual."""

import doctest
import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from kernelcert import check_kernel, check_matrix, gram


def verdicts(_=None):
    matrix = gram(np.arange(300), kernel="exp(-r)")
    return check_matrix(matrix).verdict, check_kernel("exp(-r^3)", "R").verdict


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own():
    verdicts()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(verdicts).get(timeout=120) == ("proved", "refuted")


def test_threads_can_call_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(verdicts, range(4))) == {("proved", "refuted")}


# The signal comes from a Python thread, which can only run if the GIL has been released.
INTERRUPTED = """
import os, signal, threading, numpy, kernelcert
from kernelcert.estimators import AitchisonAitkenDensity
rng = numpy.random.default_rng(0)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {}
except KeyboardInterrupt:
    print("interrupted", kernelcert.gram([1, 4], kernel="r")[0, 1])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    "endless",
    [
        'kernelcert.gram(numpy.ones((2000, 200)), kernel="sum(besselk(x+y, x*y))")',
        "AitchisonAitkenDensity(per_column=True).fit(rng.integers(0, 9, (200_000, 9)))",
        "kernelcert.check_matrix(1 / (numpy.indices((3000, 3000)).sum(0) + 1.0), 'infdiv')",
    ],
)
def test_ctrl_c_ends_a_long_call_and_the_next_one_works(endless):
    script = INTERRUPTED.format(f"while True: {endless}")
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (run.returncode, run.stdout) == (0, b"interrupted 3.0\n"), run.stderr


# Left alone, this search takes many minutes.
ABANDONED = """
import numpy, os, signal, threading, time, kernelcert
def threads(): return len(os.listdir("/proc/self/task"))
def interrupt():
    while threads() <= idle + 1: time.sleep(0.01)
    time.sleep(2)
    os.kill(os.getpid(), signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
hilbert, idle = [[f"1/{i + j + 1}" for j in range(900)] for i in range(900)], threads()
threading.Thread(target=interrupt).start()
try:
    kernelcert.check_matrix(hilbert)
except KeyboardInterrupt:
    while threads() > idle: time.sleep(0.01)
    print("stopped")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_the_threads_of_an_interrupted_matrix_search_end():
    run = subprocess.run([sys.executable, "-c", ABANDONED], capture_output=True, timeout=60)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"stopped\n", b"")


def test_the_package_holds_the_command(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "kernelcert", *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    assert "proved" in run("prove", "mussa/theorem-1").stdout
    assert run("kernel", "r", "--on", "R").returncode == 1
    assert "Usage: kernelcert kernel" in run("kernel").stderr


@pytest.mark.parametrize("name", ["docs/python.md", "crates/python/README.md"])
def test_the_manual_shows_what_happens(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[3] / name).read_text(encoding="utf-8")
    test = doctest.DocTestParser().get_doctest(page.replace("```", ""), {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted > 0 and failed == 0
