"""Tries the mutants of constants, which no switch reaches, in an unoptimised build for each."""

import subprocess
from collections import Counter

import build
from journal import Journal
from listing import Mutant
from weave import UNVIABLE

UNOPTIMISED = [
    f"--config=profile.dev.{package}opt-level=0"
    for package in ("", "package.kernelcert.", "package.kernelcert-tests.")
]


def succeeds(*arguments: str) -> bool:
    command = ["cargo", *UNOPTIMISED, *arguments]
    return subprocess.run(command, cwd=build.PLAIN, capture_output=True).returncode == 0


def hunt(mutant: Mutant, journal: Journal) -> None:
    """Runs the tests that caught other mutants of the same module."""
    module = mutant.name.split()[0]
    killers = Counter(
        test for name, test in journal["killer"].items() if test and name.split()[0] == module
    )
    build.copy_workspace(build.PLAIN)
    path = build.PLAIN / mutant.file
    source = path.read_bytes()
    path.write_bytes(mutant.applied(source, 0, len(source)))
    if not succeeds("check", "--package=kernelcert-check"):
        journal.note("width", mutant.name, UNVIABLE)
        return
    for test, _ in killers.most_common():
        target, function = test.split("::", 1)
        if not succeeds("test", "--test", target, "--no-run"):
            raise SystemExit(f"{target} does not build with {mutant.name}")
        if not succeeds("test", "--test", target, "--", "--exact", function):
            journal.note("killer", mutant.name, test)
            return
