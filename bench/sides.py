"""A build of tdftrace that is measured."""
import os
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT


@dataclass(frozen=True)
class Side:
    name: str
    tdftrace: Path
    headers: Path
    programs: Path

    def program(self, name: str) -> Path:
        return self.programs / name


def built_with_peers() -> Side:
    """The working tree, as the Makefile has built it."""
    build = Path(os.environ.get("TDFTRACE_BUILD", ROOT / "build-bench")).resolve()
    return Side("tree", build / "bin/tdftrace", ROOT / "include", build / "bench")
