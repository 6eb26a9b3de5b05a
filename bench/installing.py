"""Installs each side of a comparison privately, and builds the benchmark's programs against it."""
import shutil
import subprocess
import sys
from pathlib import Path

from harness import ROOT, Word, run
from sides import Side


def build(source: Path, folder: Path, *options: Word) -> None:
    run("cmake", "-S", source, "-B", folder, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=RelWithDebInfo",
        *options)
    run("cmake", "--build", folder)


def install(name: str, source: Path, folder: Path) -> Side:
    print(f"Building {name}", flush=True)
    prefix = folder / "prefix"
    programs = folder / "programs"
    for stale in (prefix, programs):
        shutil.rmtree(stale, ignore_errors=True)
    try:
        build(source, folder / "build", "-DTDFTRACE_TESTS=OFF")
        run("cmake", "--install", folder / "build", "--prefix", prefix)
        build(ROOT / "bench/installed", programs, f"-Dtdftrace_DIR={prefix}/lib/cmake/tdftrace")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.stdout}{error.stderr}The benchmarks do not build against {name}")
    return Side(name, prefix / "bin/tdftrace", prefix / "include", programs / "bench")


def install_working_tree() -> Side:
    return install("tree", ROOT, ROOT / "build-against-tree")


def extract(commit: str, source: Path) -> None:
    """The folder gets its name last, so one that exists is whole."""
    unfinished = source.with_suffix(".part")
    archive = source.with_suffix(".tar")
    unfinished.mkdir(parents=True, exist_ok=True)
    run("git", "-C", ROOT, "archive", commit, "-o", archive)
    run("tar", "-xf", archive, "-C", unfinished)
    archive.unlink()
    unfinished.rename(source)


def install_commit(revision: str) -> Side:
    try:
        commit = run("git", "-C", ROOT, "rev-parse", "--verify", "--short",
                     revision + "^{commit}").strip()
    except subprocess.CalledProcessError:
        sys.exit(f"{revision} is not a commit of this repository")
    folder = ROOT / f"build-against-{commit}"
    source = folder / "source"
    if not source.exists():
        extract(commit, source)
    # It may need a library that today's code does not.
    subprocess.run([source / "scripts/install-packages", "build"], check=True)
    return install(commit, source, folder)
