#!/usr/bin/env python3
"""Prints the licences of the crates that go into the arena on a platform, each text once."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

NOTICES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], text=True)


def main(platform: str) -> None:
    tree = cargo("tree", "--workspace", "--edges=normal", "--prefix=none", f"--target={platform}")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={platform}"))
    users: defaultdict[str, list[str]] = defaultdict(list)
    print("The arena is built with these crates, whose source is on https://crates.io.\n")
    for crate in metadata["packages"]:
        name, version = crate["name"], crate["version"]
        if crate["source"] is None or (name, f"v{version}") not in used:
            continue
        authors = ", ".join(author.split(" <")[0] for author in crate["authors"])
        print(f"{name} {version}: {crate['license']}" + (f", by {authors}" if authors else ""))
        for path in sorted(Path(crate["manifest_path"]).parent.iterdir()):
            if path.is_file() and path.name.upper().startswith(NOTICES):
                users[path.read_text(errors="replace").strip()].append(name)
    for text, names in users.items():
        print(f"\n{'=' * 80}\n{', '.join(dict.fromkeys(names))}\n{'=' * 80}\n\n{text}")


if __name__ == "__main__":
    main(sys.argv[1])
