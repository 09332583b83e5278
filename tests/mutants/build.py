"""Keeps a copy of the workspace with the mutants woven in, and builds its tests."""

import hashlib
import json
import subprocess
from collections.abc import Container
from pathlib import Path

import listing
import weave
from journal import Journal
from listing import Mutant

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target/mutants"
TREE = WORK / "tree"
PLAIN = WORK / "plain"


def put(path: Path, content: bytes) -> None:
    """Writes only what differs, so that cargo builds no more than it must."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def tracked() -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    return subprocess.check_output(command, cwd=ROOT, text=True).splitlines()


def copy_workspace(tree: Path, leaving_out: Container[str] = ()) -> None:
    for file in tracked():
        path, copy = ROOT / file, tree / file
        if path.is_file() and file not in leaving_out:
            put(copy, path.read_bytes())
        elif path.is_dir() and not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.symlink_to(path.readlink())


def weave_all(sources: dict[str, bytes], journal: Journal) -> list[Mutant]:
    copy_workspace(PLAIN)
    mutants = listing.mutants(sources, PLAIN)
    roots = {file: listing.parse(source) for file, source in sources.items()}
    for mutant in mutants:
        if mutant.name not in journal["number"]:
            journal.note("number", mutant.name, len(journal["number"]) + 1)
        if weave.is_constant(roots[mutant.file], mutant):
            mutant.genre = "Constant"
    numbered = {journal["number"][m.name]: m for m in mutants if m.genre != "Constant"}
    while True:
        files = {}
        for file, source in sources.items():
            inside = {
                number: (mutant, width)
                for number, mutant in numbered.items()
                if mutant.file == file
                and (width := journal["width"].get(mutant.name, weave.NARROW)) != weave.UNVIABLE
            }
            files[file] = weave.woven(file, source, inside)
            put(TREE / file, b"".join(text for text, _ in files[file]))
        blamed = weave.blamed(files, TREE)
        if not blamed:
            return mutants
        print(f"{len(blamed)} mutants do not compile as they are", flush=True)
        for mutant in map(numbered.__getitem__, blamed):
            width = journal["width"].get(mutant.name, weave.NARROW)
            whole = mutant.genre == "FnValue"
            journal.note("width", mutant.name, weave.UNVIABLE if whole else width + 1)


def prepare(journal: Journal) -> list[Mutant]:
    trusted = tuple(f"crates/{crate}/src/" for crate in listing.CRATES)
    sources = {file: (ROOT / file).read_bytes() for file in tracked() if file.startswith(trusted)}
    copy_workspace(TREE, leaving_out=sources)
    digest = hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()
    if journal["woven"].get("digest") != digest:
        journal.note("woven", "mutants", [vars(m) for m in weave_all(sources, journal)])
        journal.note("woven", "digest", digest)
    return [Mutant(**fields) for fields in journal["woven"]["mutants"]]


def test_binaries(targets: list[str]) -> dict[str, str]:
    command = ["cargo", "test", "--no-run", "--message-format=json-render-diagnostics"]
    command += [f"--test={target}" for target in targets]
    messages = map(json.loads, subprocess.check_output(command, cwd=TREE).splitlines())
    return {
        message["target"]["name"]: message["executable"]
        for message in messages
        if message.get("executable") and message["target"]["kind"] == ["test"]
    }
