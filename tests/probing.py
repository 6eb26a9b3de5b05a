"""What the tests of the probes share."""
import random
import shutil
from pathlib import Path

import pytest

from support import ROOT, needs, run, tool

# All that a program needs in order to call the unwinders itself.
UNWINDER_SOURCES = [
    *ROOT.glob("src/unwind/*.c"), ROOT / "src/base/readable.c",
    *(ROOT / f"src/loader/{name}.c"
      for name in ("exported_functions", "link_maps", "loaded_object", "object_search", "symbols"))]


def probed(probes, *command, **more):
    return tool("run", "--probe", probes, "-o", "p.tdft", "--", *command, **more)


def compiled(name, *flags, compiler=None):
    """Builds a program of tests/probed, and gives its path."""
    source = ROOT / "tests/probed" / name
    compiler = compiler or ("g++" if source.suffix == ".cpp" else "gcc")
    run(compiler, "-O2", "-g1", "-D_GNU_SOURCE", "-fno-builtin", source, "-o", source.stem, *flags)
    return f"./{source.stem}"


def library(name, compiler="gcc"):
    path = run(compiler, f"-print-file-name={name}").stdout.strip()
    if not Path(path).is_absolute():
        pytest.skip(f"{name} is not installed")
    return path


def fill_folder(seed):
    """Makes the folder d afresh, with inputs for the commands below."""
    chance = random.Random(seed)
    shutil.rmtree("d", ignore_errors=True)
    Path("d/tree").mkdir(parents=True)
    numbers = [str(chance.randrange(10 ** chance.randint(1, 9))) for _ in range(1500)]
    Path("d/numbers").write_text("\n".join(numbers) + "\n")
    Path("d/script.cmake").write_text(f"set(n {' '.join(numbers[:200])})\nlist(SORT n)\n"
                                      'file(WRITE d/out "${n}")\nfile(READ d/numbers text)\n')
    for number in numbers[:5]:
        Path("d/tree", number).write_bytes(chance.randbytes(chance.randrange(30000)))


REAL_COMMANDS = [
    ["sqlite3", "d/base", "create table t(n)", ".import d/numbers t", "create index i on t(n)"],
    ["jq", "-s", "map(tostring) | unique | length", "d/numbers"],
    ["xz", "-1", "-T1", "d/numbers"],
    # Its table of hard links would allocate according to inode numbers.
    ["tar", "-cf", "d/all.tar", "--numeric-owner", "--hard-dereference", "d/tree", "d/numbers"],
    ["sort", "--parallel=1", "-S1M", "d/numbers", "d/numbers"],
    ["cmake", "-P", "d/script.cmake"],
]


def real_commands(*names):
    return pytest.mark.parametrize("command", [
        pytest.param(command, id=command[0], marks=needs(command[0]))
        for command in REAL_COMMANDS if command[0] in names])
