"""The cpu probe harms no program, and its samples and notes add up to the program's own clocks."""
import os
import platform
import re

import pytest

from probing import UNWINDER_SOURCES
from support import (LIBC, ROOT, STRICT, events, files, needs, needs_glibc, run, skip_on, tool,
                     unsanitized)
from test_reports import report

pytestmark = unsanitized
SOURCES = ROOT / "tests/probed/cpu"
FLAGS = ["-g", "-O1", "-fno-inline", "-D_GNU_SOURCE", "-pthread", *STRICT]
PERIOD_MS = 10
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="it is written for x86-64")


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    program = tmp_path_factory.mktemp("cpu") / "cases"
    sources = [SOURCES / f"{name}.c" for name in ("main", "signals", "stacks", "threads")]
    run("gcc", *FLAGS, *sources, "-rdynamic", "-Wl,-z,now", "-o", program)
    return program


def probed(*command, probes="cpu"):
    return tool("run", "--probe", probes, "-o", "p.tdft", "--", *command).stdout


def sampled_ms(function):
    folded = tool("export", "--to", "folded", *files("p*.tdft")).stdout
    stacks = [line.rsplit(" ", 1) for line in folded.splitlines()]
    return PERIOD_MS * sum(int(count) for stack, count in stacks if function in stack.split(";"))


def unsampled():
    return report("profile", *files("p*.tdft")).get("unsampled", [])


def assert_sampled(function, used_ms, tolerance=0.25):
    """On a busy machine a thread can dodge the kernel's ticks, and the profile must then say so."""
    sampled = sampled_ms(function)
    stated = sum(row["cpu_ms"] for row in unsampled())
    assert used_ms * (1 - tolerance) * 0.4 <= sampled <= used_ms * (1 + tolerance)
    assert sampled + stated >= used_ms * (1 - tolerance)


@pytest.mark.parametrize("case", [
    "tiny_coroutine", "changing_signal_stacks", "busy_handlers", "every_handler", "direct_reset",
    "all_blocked", "changing_user", "forked_child", "c11_thread", "timer_thread", "key_destructor"])
def test_the_program_is_unharmed_and_its_work_is_sampled(cases, case):
    if case == "timer_thread":
        skip_on("musl", "waits for the sampling signal in that thread")
    if case == "c11_thread":
        skip_on("glibc-2.17", "has no C11 threads")
    assert_sampled("work", int(probed(cases, case)))


def test_threads_shorter_than_a_tick_get_their_share(cases):
    assert_sampled("work", int(probed(cases, "short_threads")), tolerance=0.5)


@pytest.mark.parametrize("case", ["busy_loader", "long_system_calls"])
@pytest.mark.parametrize("probes", ["cpu", "all"])
def test_time_in_libc_and_the_kernel_is_sampled(cases, case, probes):
    assert_sampled(case, int(probed(cases, case, probes=probes)))


@on_x86
def test_the_probes_own_code_is_one_frame_and_no_finding():
    run("gcc", "-xc", "-", "-o", "churn", input="""#include <stdlib.h>
        #include <time.h>
        int main(void) {
            while (clock() < CLOCKS_PER_SEC / 4)
                for (int i = 0; i < 10000; i++)
                    free(malloc(8));
        }""")
    tool("run", "--probe", "cpu,mem", "--", "./churn")
    found = report("profile", "probed.tdft")
    names = {row["name"] for row in found["hot"]}
    assert "[tdftrace itself]" in names and not {"note_block", "unwind_quickly"} & names
    assert not any(one["text"].startswith("[tdftrace") for one in found["findings"])


def test_generated_code_with_bad_frames_is_sampled(cases):
    used_ms = int(probed(cases, "bad_frames"))
    samples = events("p.tdft", "-s", "Trc_Cpu_sample")
    assert PERIOD_MS * len(samples) == pytest.approx(used_ms, rel=0.25)


@pytest.mark.parametrize("case", ["short_sleeps", "masked_waits", "many_threads",
                                  pytest.param("interrupted_reads", marks=on_x86)])
def test_the_programs_own_checks_hold(cases, case):
    assert probed(cases, case) == "0\n"


def test_no_signal_or_mask_passes_to_a_new_program(cases):
    assert probed(cases, "new_programs") == run(cases, "new_programs").stdout


@pytest.mark.parametrize("case, reason", [
    ("directly_blocked", "blocked"), ("full_signal_stack", "blocked"),
    ("no_timers", "could not be given a timer"), ("aio_thread", "did not see the thread start")])
def test_time_that_cannot_be_sampled_is_stated_with_its_thread(cases, case, reason):
    if case == "aio_thread" and LIBC.startswith("glibc"):
        pytest.skip("librt starts that thread by the public name, so it is sampled")
    used_ms = int(probed(cases, case))
    row = unsampled()[0]
    assert reason in row["reason"] and row["cpu_ms"] == pytest.approx(used_ms, rel=0.25)
    is_main_thread = row["thread"] == str(events("p.tdft")[0]["pid"])
    assert row["thread"] and is_main_thread == (reason == "blocked")
    assert re.search(r"ms of CPU time was not sampled", tool("report", "profile", "p.tdft").stdout)


@needs_glibc
def test_work_before_the_probe_starts_is_sampled_or_stated():
    run("gcc", *FLAGS, "-shared", "-fPIC", SOURCES / "early.c", "-o", "early.so")
    run("gcc", "-xc", "-", "-xnone", "-Wl,--no-as-needed", "./early.so", "-o", "early",
        input="int main(void) { return 0; }")
    probed("./early")
    assert_sampled("early_work", 200)
    assert [row["cpu_ms"] >= 200 for row in unsampled() if "before" in row["reason"]] == [True]


@needs("go")
def test_go_runs_and_is_sampled():
    run("go", "build", "-o", "goroutines", SOURCES / "goroutines.go",
        env={"GOCACHE": os.path.abspath("cache"), "GOPATH": os.path.abspath("go")})
    total, used_ms = map(int, probed("./goroutines").split())
    assert total == 64 * 2 * 832040
    assert_sampled("main.fibonacci", used_ms, tolerance=0.3)


@on_x86
@needs_glibc
def test_the_unwinder_agrees_with_libgcc():
    """On aarch64 libgcc stops at a PLT, and ours goes on."""
    run("gcc", *FLAGS, "-O2", f"-I{ROOT}/src", f"-I{ROOT}/include", SOURCES / "unwinding.c",
        "-o", "unwinding", *UNWINDER_SOURCES)
    assert run("./unwinding").stdout == "0\n"


@needs("perl")
def test_time_that_was_sampled_before_an_exec_is_not_called_unsampled():
    work = "1 while (times)[0] + (times)[1] < 0.6; exec @ARGV"
    probed("perl", "-e", work, "env", "true")
    stated_ms = sum(row["cpu_ms"] for row in unsampled())
    samples = events("p.tdft", "-s", "Trc_Cpu_sample")
    assert PERIOD_MS * len(samples) + stated_ms == pytest.approx(600, rel=0.25)


@needs("perl")
def test_time_of_an_unprobed_program_before_an_exec_is_unsampled():
    work = "1 while (times)[0] + (times)[1] < 0.3; $ENV{LD_PRELOAD} = shift; exec 'true'"
    probed("sh", "-c", 'LD_PRELOAD= exec perl -e "$0" "$LD_PRELOAD"', work)
    assert sum(row["cpu_ms"] for row in unsampled()) >= 250
