#!/usr/bin/env python3
"""Fails if Rust files of one crate import each other in a circle, outside a game's own folder.

A name that a module only re-exports counts as imported from the file that defines it.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]

REPOSITORY = Path(__file__).resolve().parent.parent
CRATES = ("arena", "arena/*", "portable", "results", "scoring", "plugin-api/*", "plugins/*")
GAMES = REPOSITORY / "plugin-api/games/src"


def paths(tree: str) -> Iterator[Module]:
    """The paths in the tree of a `use`, such as `a::{b, c::d}`."""
    stack: list[Module] = [()]
    path: Module = ()
    for token in re.findall(r"\w+|[{},]", re.sub(r"\sas \w+", "", tree) + ","):
        if token == "{":
            stack.append(path)
        elif token in ",}":
            if len(path) > len(stack[-1]):
                yield path
            if token == "}":
                stack.pop()
            path = stack[-1]
        else:
            path = (*path, token)


class Crate:
    def __init__(self, source: Path) -> None:
        self.source = source
        self.imports: dict[Module, list[Module]] = {}
        self.exports: dict[Module, list[Module]] = {}
        for file in source.rglob("*.rs"):
            parts = file.relative_to(source).with_suffix("").parts
            if parts[-1] == "tests":
                continue
            module = parts[:-1] if parts[-1] in ("mod", "lib") else parts
            code = re.sub(
                r"//.*|\(in [\w:]+\)", "", file.read_text().split("#[cfg(test)]\nmod ")[0]
            )
            uses = re.findall(r"^ *(pub\S* )?use ([^;]*);", code, re.MULTILINE)
            rest = re.sub(r"^ *(pub\S* )?use [^;]*;", "", code, flags=re.MULTILINE)
            inline = re.findall(r"(?<!\$)\b\w+(?:::\w+)+", rest)
            own = [path for public, tree in uses if not public for path in paths(tree)]
            own = [path[:-1] if path[-1] == "self" else path for path in own]
            known = {path[-1]: path for path in own}
            for first, *more in (path.split("::") for path in inline):
                own.append((*known.get(first, (first,)), *more))
            self.imports[module] = own
            self.exports[module] = [path for public, tree in uses if public for path in paths(tree)]

    def resolve(self, module: Module, path: Module) -> Module:
        """The file that defines what `path` names in `module`, or else `module`."""
        for name in path:
            if name in ("crate", "super"):
                module = () if name == "crate" else module[:-1]
            elif (*module, name) in self.imports:
                module = (*module, name)
            else:
                found = (it for it in self.exports.get(module, []) if it[-1] == name != it[0])
                return next((self.resolve(module, it) for it in found), module)
        return module

    def node(self, module: Module) -> str:
        return "/".join(module[:1] if self.source == GAMES else module) or "lib"

    def circle(self) -> list[str]:
        graph: TopologicalSorter[str] = TopologicalSorter()
        for module, imports in self.imports.items():
            used = {self.node(self.resolve(module, path)) for path in imports}
            graph.add(self.node(module), *used - {self.node(module)})
        try:
            graph.prepare()
        except CycleError as error:
            return list(error.args[1])
        return []


def main() -> None:
    sources = [source for crate in CRATES for source in REPOSITORY.glob(f"{crate}/src")]
    circles = {source: circle for source in sources if (circle := Crate(source).circle())}
    for source, circle in circles.items():
        print(f"{source.relative_to(REPOSITORY)}: {' <- '.join(circle)}", file=sys.stderr)
    sys.exit(bool(circles))


if __name__ == "__main__":
    main()
