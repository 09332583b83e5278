"""The mutants of `exact` and `check`: those of cargo-mutants, and one for each side condition."""

import hashlib
import json
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

CRATES = ("exact", "check")
GENRES = {
    "FnValue": "body",
    "MatchArm": "arm",
    "MatchArmGuard": "guard",
    "SideCondition": "condition",
    "StructField": "field",
}


@dataclass
class Mutant:
    """Bytes `start` to `end` of a file, replaced."""

    file: str
    start: int
    end: int
    replacement: str
    genre: str
    line: int
    column: int
    name: str

    def applied(self, source: bytes, start: int, end: int) -> bytes:
        """That part of the source, with the change made."""
        rest = source[self.end : end]
        rest = rest if self.replacement else rest.removeprefix(b",")
        return source[start : self.start] + self.replacement.encode() + rest


def exposed(source: bytes) -> bytes:
    """Spells `require!` as a function of the same length, since parsers do not look into macros."""
    return source.replace(b"require!(", b"require_(")


def parse(source: bytes) -> Node:
    return Parser(Language(tree_sitter_rust.language())).parse(exposed(source)).root_node


def ancestors(node: Node | None) -> Iterator[Node]:
    while node is not None:
        yield node
        node = node.parent


def field(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return child.text.decode() if child and child.text else ""


def side_conditions(node: Node) -> Iterator[Node]:
    arguments = node.child_by_field_name("arguments")
    if arguments and field(node, "function").endswith("require_"):
        yield arguments.named_children[0]
    for child in node.named_children:
        yield from side_conditions(child)


def mutants(sources: dict[str, bytes], tree: Path) -> list[Mutant]:
    """Lists the mutants of `sources`, which it writes into the workspace `tree`."""
    for file, source in sources.items():
        (tree / file).write_bytes(exposed(source))
    packages = [f"--package=kernelcert-{crate}" for crate in CRATES]
    command = ["cargo", "mutants", "--list", "--json", *packages]
    listed = json.loads(subprocess.check_output(command, cwd=tree))
    return [
        mutant
        for file, source in sorted(sources.items())
        for mutant in in_file(file, source, [item for item in listed if item["file"] == file])
    ]


def in_file(file: str, source: bytes, listed: list[dict[str, Any]]) -> Iterator[Mutant]:
    root, lines = parse(source), source.decode().splitlines(keepends=True)

    def offset(place: dict[str, int]) -> int:
        *above, line = lines[: place["line"]]
        return len(("".join(above) + line[: place["column"] - 1]).encode())

    changes = [
        (offset(m["span"]["start"]), offset(m["span"]["end"]), m["replacement"], m["genre"])
        for m in listed
    ]
    changes += [(c.start_byte, c.end_byte, "true", "SideCondition") for c in side_conditions(root)]
    seen: Counter[str] = Counter()
    for start, end, replacement, genre in sorted(changes):
        line, column = source.count(b"\n", 0, start) + 1, start - source.rfind(b"\n", 0, start)
        around = ancestors(root.descendant_for_byte_range(start, end))
        item = next(node for node in around if node.type.endswith("_item"))
        old = GENRES.get(genre) or source[start:end].decode()
        change = f"{old} to {replacement}" if replacement else f"no {old}"
        # The name survives edits elsewhere in the file, and lapses when its own line changes.
        digest = hashlib.sha256(lines[line - 1].strip().encode()).hexdigest()[:4]
        module = file.removeprefix("crates/").removesuffix(".rs").replace("/src/", "/")
        name = f"{module} {field(item, 'name')} {digest}: {change}"
        seen[name] += 1
        name += f" ({seen[name]})" if seen[name] > 1 else ""
        yield Mutant(file, start, end, replacement, genre, line, column, name)
