"""Compiles all mutants into one build, each behind a run-time switch.

A mutant takes the place of the smallest expression that holds it. If that does not compile, it
takes the place of its function's whole body, which compiles just when the plain mutant would.
"""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from listing import Mutant, ancestors, field, parse
from tree_sitter import Node

# How a mutant is compiled in. It starts as the first, and moves down a step at each error.
NARROW, WIDE, UNVIABLE = range(3)

OPERATIONS = ("binary_expression", "unary_expression", "compound_assignment_expr")
SWITCH = Path(__file__).with_name("switch.rs")

# A piece of woven text, with the mutant that is to blame for an error in it.
Piece = tuple[bytes, int | None]


def is_constant(root: Node, mutant: Mutant) -> bool:
    """Whether the compiler evaluates this place, so that no switch can reach it."""
    return any(
        node.type in ("const_item", "static_item", "array_type")
        or any(c.type == "function_modifiers" and c.text == b"const" for c in node.children)
        for node in ancestors(root.descendant_for_byte_range(mutant.start, mutant.end))
    )


def site(root: Node, mutant: Mutant, width: int) -> Node:
    around = list(ancestors(root.descendant_for_byte_range(mutant.start, mutant.end)))
    function = next(node for node in around if node.type == "function_item")
    node = function.children[-1]
    if width == WIDE or mutant.genre == "FnValue":
        return node
    if mutant.genre == "MatchArm":
        arm, block, match = around[:3]
        # A guard on the arm does as well as deleting it, if another arm takes whatever is left.
        total = any(field(other, "pattern") == "_" for other in block.children)
        return arm.children[0] if total else match
    if mutant.genre == "StructField":
        return next(node for node in around if node.type == "struct_expression")
    if mutant.genre.endswith("Operator"):
        # The whole chain, as a new operator may bind differently from the old one.
        for operation in around[1:]:
            if operation.type not in OPERATIONS:
                break
            node = operation
        return node
    return node if around[0].type.startswith("let_") else around[0]


def woven(file: str, source: bytes, mutants: dict[int, tuple[Mutant, int]]) -> list[Piece]:
    root = parse(source)
    switch = "crate::switch" if file.startswith("crates/exact") else "exact::switch"
    sites: dict[int, list[int]] = defaultdict(list)
    for number, (mutant, width) in mutants.items():
        sites[site(root, mutant, width).id].append(number)

    def original(node: Node) -> Iterator[Piece]:
        done = node.start_byte
        for child in node.children:
            yield source[done : child.start_byte], None
            yield from switched(child)
            done = child.end_byte
        yield source[done : node.end_byte], None

    def switched(node: Node) -> Iterator[Piece]:
        numbers = sites.get(node.id)
        if not numbers:
            yield from original(node)
            return
        active = f"{switch}::active(&{numbers})"
        if node.type == "match_pattern":
            yield from original(node)
            joint = "&&" if field(node, "condition") else "if"
            yield f" {joint} {active} != {numbers[0]}".encode(), numbers[0]
            return
        owner = node.parent if node.parent and node.parent.type == "function_item" else None
        opaque = owner and field(owner, "return_type").startswith("impl Iterator")
        wrap = f"{switch}::boxed" if opaque else ""
        # The original comes first, so that it sets the type and the mutants get the errors.
        opening, closing = "{}" if owner else "()"
        yield f"{opening}match {active} {{ _n if !{numbers}.contains(&_n) => {wrap}(".encode(), None
        yield from original(node)
        yield b"),", None
        for number in numbers:
            text = mutants[number][0].applied(source, node.start_byte, node.end_byte).decode()
            yield f"\n{number} => {wrap}({text}),".encode(), number
        yield f"_ => unreachable!() }}{closing}".encode(), None

    pieces = list(original(root))
    if file.endswith("src/lib.rs"):
        pieces.insert(0, (b"#![allow(warnings)]\n", None))
    if file == "crates/exact/src/lib.rs":
        pieces.append((b"pub mod switch {\n" + SWITCH.read_bytes() + b"}\n", None))
    return pieces


def spans(value: Any) -> Iterator[dict[str, Any]]:
    """The places that a compiler's message names, those in macro calls and notes included."""
    if isinstance(value, dict) and "byte_start" in value:
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from spans(inner)


def blamed(files: dict[str, list[Piece]], tree: Path) -> set[int]:
    """The mutants that keep the woven files from compiling."""
    command = ["cargo", "check", "--package=kernelcert-check", "--message-format=json"]
    run = subprocess.run(command, cwd=tree, capture_output=True, text=True)
    owners = {
        file: [owner for text, owner in pieces for _ in text] for file, pieces in files.items()
    }
    found, unexplained = set(), []
    for line in run.stdout.splitlines():
        message = json.loads(line).get("message")
        if message and message["level"] == "error":
            places = sorted(spans(message["spans"]), key=lambda place: not place["is_primary"])
            suspects = (
                owners[place["file_name"]][place["byte_end"] - 1]
                for place in places + list(spans(message["children"]))
                if place["file_name"] in owners
            )
            if suspect := next(filter(None, suspects), None):
                found.add(suspect)
            else:
                unexplained.append(message["rendered"])
    if run.returncode and not found:
        raise SystemExit("".join(unexplained) + run.stderr)
    return found
