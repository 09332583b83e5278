"""Mutation tests of the trusted crates. README.md beside this file says how to run them."""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import build
import constants
from journal import Journal
from listing import Mutant
from weave import UNVIABLE

TARGETS = "balls,claims,derivations,files,levy,matrices,radial,refute,soundness"
MEMORY_KIB = 3 << 20
MOST_TIMEOUTS = 4


class Test(NamedTuple):
    name: str
    command: list[str]
    seconds: float


def run_test(command: list[str], seconds: int, **variables: str) -> tuple[int, float]:
    """Runs a test under limits on processor time and memory. Gives its exit status and its time."""
    limited = [
        "sh",
        "-c",
        f'ulimit -c 0 && ulimit -t {seconds} && ulimit -v {MEMORY_KIB} && exec "$@"',
    ]
    settings = {
        "INSTA_UPDATE": "no",
        "INSTA_WORKSPACE_ROOT": str(build.TREE),
        "RUST_BACKTRACE": "0",
    }
    process = subprocess.Popen(
        [*limited, "sh", *command],
        cwd=build.TREE / "tests",
        env=os.environ | settings | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, usage.ru_utime + usage.ru_stime


def tests_by_mutant(options: argparse.Namespace, journal: Journal) -> dict[int, list[Test]]:
    """The tests that reach each mutant, found by running each one with no mutant active."""
    reaching, failing = defaultdict(list), []
    for target, binary in build.test_binaries(options.targets.split(",")).items():
        listed = subprocess.check_output([binary, "--list"], text=True)
        for function in re.findall(r"^(\S+): test$", listed, re.MULTILINE):
            name, command = f"{target}::{function}", [binary, "--exact", function]
            if not re.search(options.tests, name):
                continue
            version, seconds, reached = journal["test"].get(name, (None, 0, []))
            if version != journal["woven"]["digest"] or options.tests:
                with tempfile.NamedTemporaryFile("r") as record:
                    status, seconds = run_test(command, 600, REACHED=record.name)
                    reached = sorted(set(map(int, record.read().split())))
                if status:
                    failing.append(f"fails with no mutant: {' '.join(command)}")
                    continue
                journal.note("test", name, (journal["woven"]["digest"], seconds, reached))
            for number in reached:
                reaching[number].append(Test(name, command, seconds))
    if failing:
        raise SystemExit("\n".join(failing))
    return reaching


def hunt(mutants: list[Mutant], options: argparse.Namespace, journal: Journal) -> None:
    """Runs the likeliest tests on each mutant until one fails or the budget is spent."""
    reaching = tests_by_mutant(options, journal)
    kills: Counter[tuple[str, str]] = Counter()

    def places(name: str) -> list[str]:
        module, function = name.split()[:2]
        return [module, f"{module} {function}"]

    for name, killer in journal["killer"].items():
        kills.update((place, killer) for place in places(name))

    def attack(mutant: Mutant) -> None:
        number, known = journal["number"][mutant.name], journal["killer"].get(mutant.name)
        module, function = places(mutant.name)

        def rank(test: Test) -> tuple[bool, float]:
            promise = 1 + min(kills[module, test.name], 10) + 10 * kills[function, test.name]
            return test.name != known, (test.seconds + 0.005) / promise

        left, killer, timeouts = options.budget, None, 0
        for test in sorted(reaching[number], key=rank):
            if test.seconds <= left or test.name == known or left == options.budget:
                left -= test.seconds
                status, _ = run_test(test.command, int(4 * test.seconds) + 1, MUTANT=str(number))
                # A slow test might still pass, so the hunt goes on for one that fails.
                timeouts += status == -signal.SIGKILL
                if status not in (0, -signal.SIGKILL):
                    killer = test.name
                    kills.update([(module, killer), (function, killer)])
                if killer or timeouts == MOST_TIMEOUTS:
                    break
        if killer or not options.tests:
            journal.note("killer", mutant.name, killer)
            journal.note("timeouts", mutant.name, timeouts)

    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(attack, mutants))


def harmless() -> dict[str, str]:
    """The kind of each mutant that was read and found unable to accept a false statement."""
    return {
        name: group["kind"]
        for path in Path(__file__).with_name("harmless").glob("*.toml")
        for group in tomllib.loads(path.read_text()).get("group", [])
        for name in group["mutants"]
    }


def main() -> int:
    parser = argparse.ArgumentParser(description="Mutation tests of the trusted crates.")
    parser.add_argument("mutants", nargs="?", default="", help="a pattern in the mutants' names")
    parser.add_argument("--targets", default=TARGETS, help="test targets, with commas between")
    parser.add_argument("--tests", default="", help="only tests whose names have this pattern")
    parser.add_argument("--budget", type=float, default=30, help="seconds of tests for a mutant")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--again", action="store_true", help="also the mutants caught before")
    parser.add_argument("--list", action="store_true", help="report, and run nothing")
    options = parser.parse_args()
    build.WORK.mkdir(parents=True, exist_ok=True)
    journal, judged = Journal(build.WORK / "journal"), harmless()
    mutants = [m for m in build.prepare(journal) if re.search(options.mutants, m.name)]

    def outcome(mutant: Mutant) -> str:
        if journal["width"].get(mutant.name) == UNVIABLE:
            return "does not compile"
        if journal["killer"].get(mutant.name):
            return "caught"
        return f"harmless: {judged[mutant.name]}" if mutant.name in judged else "survives"

    if not options.list:
        wanted = ("survives", "caught") if options.again else ("survives",)
        chosen = [mutant for mutant in mutants if outcome(mutant) in wanted]
        hunt([mutant for mutant in chosen if mutant.genre != "Constant"], options, journal)
        for mutant in chosen:
            if mutant.genre == "Constant":
                constants.hunt(mutant, journal)
    survivors = [mutant for mutant in mutants if outcome(mutant) == "survives"]
    for mutant in survivors:
        slow = "  [times out]" if journal["timeouts"].get(mutant.name) else ""
        print(f"{mutant.file}:{mutant.line}:{mutant.column}  {mutant.name}{slow}")
    stale = {name for name in judged if re.search(options.mutants, name)}
    stale -= {mutant.name for mutant in mutants if outcome(mutant).startswith("harmless")}
    for name in sorted(stale):
        print(f"listed as harmless, but caught or gone: {name}")
    for kind, count in sorted(Counter(map(outcome, mutants)).items()):
        print(f"{count:6} {kind}")
    return int(bool(survivors))


if __name__ == "__main__":
    sys.exit(main())
