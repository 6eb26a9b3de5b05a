"""Frames that are deduced from machine code, against objdump, .eh_frame and musl's true stacks."""
import json
import os
import platform
import re

import pytest

from probing import UNWINDER_SOURCES, library
from support import BUILD, EMULATOR, LIBC, ROOT, SANITIZER, needs, run

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or bool(EMULATOR or SANITIZER or LIBC),
    reason="it needs a plain build for x86-64")

MUSL = "/lib/ld-musl-x86_64.so.1"
IS_LONG = bool(os.environ.get("TDFTRACE_LONG_TESTS"))
FLAGS = ["-D_GNU_SOURCE", f"-I{ROOT}/src", f"-I{ROOT}/include"]


def listing_of(path):
    return run("objdump", "-d", "-w", "-j", ".text", path).stdout


def check_sizes(listing):
    *wrong, right = run(BUILD / "tests/check_sizes", input=listing).stdout.splitlines()
    assert wrong == []
    assert int(right) > 1000


def check_rules(path, stride):
    listing = listing_of(path)
    check_sizes(listing)
    result = run(BUILD / "tests/check_deduction", path, 1 if IS_LONG else stride, input=listing)
    print(result.stdout)
    assert result.stderr == ""
    for counts in json.loads(result.stdout).values():
        assert counts["wrong"] == 0
        assert counts["right"] > 0.8 * sum(counts.values())


@needs("musl-gcc")
def test_sizes_of_musls_instructions():
    check_sizes(listing_of(MUSL))


@pytest.mark.parametrize("name", ["libc.so.6", "libsqlite3.so"] if IS_LONG else ["libc.so.6"])
def test_rules_of_a_library(name):
    check_rules(library(name), stride=19)


@pytest.mark.parametrize("compiler", ["gcc -Os", "gcc -O2", "clang -Os", "clang -O2"]
                         if IS_LONG else ["gcc -Os"])
def test_rules_of_compiled_code(compiler):
    folders = ["unwind", "loader", "base", "template", "options", "defs", "gen", "layout"]
    sources = [path for folder in folders for path in ROOT.glob(f"src/{folder}/*.c")]
    if not IS_LONG:
        sources = ROOT.glob("src/unwind/[fx]*.c")
    run(*compiler.split(), "-shared", "-fPIC", "-fvisibility=hidden", *FLAGS,
        '-DTDFTRACE_VERSION=""', *sources, "-o", "code.so")
    check_rules("./code.so", stride=1)


@pytest.fixture(scope="module")
def musl_programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("musl")
    # Unoptimized, each function has a frame, and finds it by the rbp that musl's frames restore.
    compiler = ["musl-gcc", "-O0", "-fno-builtin", *FLAGS]
    run(*compiler, "-r", "-nostdlib", *UNWINDER_SOURCES, "-o", folder / "unwinder.o")
    for name in "musl_stacks", "musl_steps":
        run(*compiler, "-w", "-rdynamic", "-Wl,--eh-frame-hdr", ROOT / f"tests/probed/{name}.c",
            folder / "unwinder.o", "-o", folder / name)
    return folder


@needs("musl-gcc")
def test_stacks_at_every_instruction_in_musl(musl_programs):
    whole, short, wrong = map(int, run(musl_programs / "musl_steps").stdout.split())
    print(whole, short, wrong)
    assert wrong == 0
    assert whole > 5000 and short < whole / 50


# The frames between print_stacks and main. A star is one or more of libc's.
STACKS = {
    "bad_string": "handler * libc:strlen bad_string",
    "bad_format": "handler * libc:snprintf bad_format",
    "bad_copy": "handler * bad_copy",
    "double_free": "handler * double_free",
    "aborts": "handler * libc:raise libc:abort aborts",
    "fails_assertion": "handler * libc:abort libc:__assert_fail fails_assertion",
    "smashes_stack": "handler * libc:__stack_chk_fail smashes_stack",
    "waits": "handler * libc:sigsuspend waits",
    "exits": "* libc:exit exits",
    "duplicates": "malloc libc:strdup duplicates",
    "opens": "malloc * libc:fopen(64)? opens",
    "sorts": "callback * sorts",
    "runs_once": "* runs_once",
}


def check_stack(folder, function, frames):
    plain, quick, cached = run(folder / "musl_stacks", function).stdout.splitlines()
    assert plain == quick == cached
    assert re.fullmatch("print_stacks " + frames.replace("* ", r"(libc:\S+ )+"), plain.strip())


@needs("musl-gcc")
@pytest.mark.parametrize("function", STACKS)
def test_stacks_through_musl(musl_programs, function):
    check_stack(musl_programs, function, STACKS[function] + " main libc:-")


@needs("musl-gcc")
def test_a_threads_stack_ends_where_musl_starts_it(musl_programs):
    check_stack(musl_programs, "ends_thread", "clean_up libc:pthread_exit thread libc:-")
