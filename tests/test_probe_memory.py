"""The mem and vmem probes, and the memory report on what they record."""
import re
from collections import Counter
from pathlib import Path

import pytest

from probing import compiled, fill_folder, library, probed, real_commands
from support import LIBC, events, files, needs, run, tool, unsanitized
from test_reports import report

pytestmark = unsanitized


def memory():
    return report("memory", *files("p*.tdft"))


def programs_own(result):
    return [row for row in result["live"] if row["kept_by"] is None]


def still_mapped(result):
    sums = Counter({row["operation"]: row["bytes"] for row in result["virtual"]})
    return sums["reserved"] - sums["released"]


def valgrind(*command):
    """libc and libstdc++ are not asked to free their own blocks, since no plain run does that."""
    summary = run("valgrind", "--undef-value-errors=no", "--read-inline-info=no",
                  "--run-libc-freeres=no", "--run-cxx-freeres=no", *command).stderr
    numbers = re.search(r"exit: (\S+) bytes in (\S+) blocks\n"
                        r".*: (\S+) allocs, (\S+) frees, (\S+) by", summary).groups()
    keys = ("live_bytes", "live_blocks", "allocations", "frees", "allocated_bytes")
    return {key: int(number.replace(",", "")) for key, number in zip(keys, numbers)}


@needs("valgrind")
@real_commands("sqlite3", "tar", "xz", "cmake")
def test_real_programs_agree_with_valgrind(command, monkeypatch):
    # valgrind may be a shell script, which would correct this for one side only.
    monkeypatch.setenv("PWD", str(Path.cwd()))
    fill_folder(1)
    expected = valgrind(*command)
    fill_folder(1)
    probed("mem", *command)
    totals = memory()["totals"]
    assert {key: totals[key] for key in expected} == expected and totals["unknown_frees"] == 0


@needs("valgrind")
def test_a_killed_program_agrees_with_valgrind():
    program = compiled("planted.cpp")
    probed("mem", program, "kill", status=137)
    totals, expected = memory()["totals"], valgrind(program)
    assert {key: totals[key] for key in expected} == expected


@pytest.mark.parametrize("allocator", ["libc", "libjemalloc.so.2", "libtcmalloc_minimal.so.4",
                                       "preloaded"])
def test_each_block_is_recorded_once_with_its_caller(allocator):
    flags, environment = [], {}
    if allocator == "preloaded":
        environment["LD_PRELOAD"] = compiled("layered_malloc.c", "-shared", "-fPIC")
    elif allocator != "libc":
        flags = ["-Wl,--no-as-needed", library(allocator)]
    command = [compiled("entry_points.cpp", "-std=c++17", *flags), *([] if flags else ["libc"])]
    plain = run(*command, env=environment).stdout
    assert probed("mem", *command, env=environment).stdout == plain
    assert "bad_alloc after 1 handler calls" in plain
    sizes = [int(size) for size in re.findall(r"size (\d+)", plain)]
    recorded = events("p.tdft", "-s", "probe_mem")
    blocks = [event for event in recorded if event["args"].get("size") in sizes]
    assert Counter(event["args"]["size"] for event in blocks) == dict.fromkeys(sizes, 2)
    assert {Path(event["stack"][0]["object"]).name for event in blocks} == {"entry_points"}
    result = memory()
    leaks = [row for row in result["live"] if "entry_points.cpp" in row["site"]]
    assert sum(row["bytes"] for row in leaks) == sum(sizes)
    assert result["totals"]["unknown_frees"] == 0


def test_a_plug_in_keeps_its_own_new():
    run("g++", "-shared", "-fPIC", "-xc++", "-", "-o", "plugin.so", input="""#include <string>
        static char pool[64]; void *operator new(std::size_t) { return pool; }
        std::string needs_the_library;
        extern "C" bool uses_pool() { return new char == pool; }""")
    run("gcc", "-xc", "-", "-o", "host", input="""#include <dlfcn.h>
        int main(void) { _Bool (*uses_pool)(void) = dlsym(dlopen("./plugin.so", 2), "uses_pool");
                         return !uses_pool(); }""")
    run("./host")
    probed("mem", "./host")


def test_an_allocator_in_the_executable_is_stated():
    run("gcc", "-xc", "-", "-o", "own", input="""static char heap[1 << 20], *top = heap;
        void *malloc(unsigned long size) { top += (size + 15) & ~15; return top - size; }
        void *calloc(unsigned long n, unsigned long size) { return malloc((n * size + 15) & ~15); }
        void free(void *block) {} int main(void) { return !malloc(16); }""")
    assert "has an allocator linked into it" in probed("mem", "./own").stderr
    assert ": not seen:" in tool("info", "--why", "Trc_Mem_freeing", "p.tdft").stdout
    assert any("own has its own malloc" in note for note in memory()["notes"])


@pytest.mark.parametrize("mode, status", [("exit", 0), ("kill", 137)])
def test_what_libraries_keep_comes_after_a_small_leak(mode, status):
    probed("mem", compiled("library_users.cpp"), mode, status=status)
    result = memory()
    assert [row["bytes"] for row in programs_own(result)] == [10]
    assert result["live"][0]["site"].startswith("leak_little")
    assert "leak_little" in result["findings"][0]["text"]
    keepers = {row["kept_by"] for row in result["live"]}
    if LIBC == "glibc-2.17":
        keepers.add("libc")  # Its streams map their buffers.
    assert keepers == {None, "libc", "libstdc++", "the loader"}
    assert sum(row["bytes"] for row in result["live"]) == result["totals"]["live_bytes"]


def test_what_libraries_make_for_the_program_is_its_own():
    probed("mem", compiled("library_users.cpp"), "leak")
    string, text, *rest = [row["bytes"] for row in programs_own(memory())]
    assert (string, text) == (5001, 3001)
    assert len(rest) == 3, "the stream, the string's object and the small leak"


@pytest.mark.parametrize("mode, leaks", [
    ("exec", [333]), ("bare-exec", [333]), ("unprobed-exec", []), ("failed-exec", [2222, 1111]),
    ("vfork", [2222, 1111, 333]), ("fork", [2222, 1111, 1110])])
def test_blocks_belong_to_one_image(mode, leaks):
    probed("mem,vmem", compiled("lives.c"), mode)
    result = memory()
    assert [row["bytes"] for row in programs_own(result)] == leaks
    is_replaced = 1111 not in leaks
    assert still_mapped(result) == (0 if is_replaced else 1 << 20)
    notes = " ".join(result["notes"])
    assert ("exec replaced" in notes) == is_replaced
    assert ("Children of fork freed 1 " in notes) == (mode == "fork")


def test_addresses_that_pass_between_threads():
    probed("mem,vmem", compiled("churn.c"), env={"MALLOC_ARENA_MAX": "1"})
    result = memory()
    assert [row["bytes"] for row in programs_own(result)] == [2000]
    assert result["totals"]["unknown_frees"] == 0
    # Its libpthread maps threads' stacks by the public name, and keeps them.
    assert LIBC == "glibc-2.17" or still_mapped(result) == 1 << 16


def test_mappings_agree_with_the_kernel():
    program = compiled("mapper.c")
    for seed in range(8):
        mapped = int(probed("vmem", program, seed).stdout)
        assert still_mapped(memory()) == mapped > 0, seed
