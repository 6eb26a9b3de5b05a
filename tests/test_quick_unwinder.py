"""The unwinder that allocations and waits use, against the plain one and libgcc's."""
import platform

import pytest

from probing import UNWINDER_SOURCES, compiled
from support import ROOT, needs, needs_glibc, run

PLUGIN = """void call(void (*function)(void))
    { char room[SIZE]; __asm__ volatile("" : : "r"(room) : "memory"); function();
      __asm__ volatile("" : : "r"(room) : "memory"); }"""


@pytest.mark.parametrize("compiler", ["gcc", pytest.param("clang", marks=needs("clang"))])
@needs_glibc
def test_it_gives_the_same_frames(compiler):
    for name, size in ("a.so", 200), ("b.so", 900):
        run(compiler, "-O2", "-shared", "-fPIC", "-Wl,--build-id", f"-DSIZE={size}", "-xc", "-",
            "-o", name, input=PLUGIN)
    program = compiled("unwinders.c", f"-I{ROOT}/src", f"-I{ROOT}/include", *UNWINDER_SOURCES,
                       compiler=compiler)
    places = run(program, "./a.so", "./b.so").stdout.splitlines()
    assert len(places) == (15 if platform.machine() == "x86_64" else 12)
    assert places[-1] == "told apart at one address"
