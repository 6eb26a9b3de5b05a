"""Planted faults under `--probe crash` and the option `crash`, checked against gdb on the core."""
import json
import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from families import in_namespace
from probing import compiled, library, probed
from support import (LIBC, LIBRARIES, ROOT, SUBJECT, TDFTRACE, build_program, events, files,
                     link_flags, native_only, needs, needs_glibc, run, skip_on, tool, unsanitized)

pytestmark = [native_only, unsanitized]
SOURCES = ROOT / "tests/probed/crash"
FLAGS = ["-O2", "-g", "-D_GNU_SOURCE", "-pthread", "-fstack-protector-strong"]
BOTH_WAYS = pytest.mark.parametrize("way", ["probe", "option"])
NO_DEBUG_FILES = ["-iex", "set debug-file-directory /nonexistent"]
has_cores = pytest.mark.skipif(
    Path("/proc/sys/kernel/core_pattern").read_text().strip() != "core"
    or resource.getrlimit(resource.RLIMIT_CORE)[1] == 0, reason="cores are not written here")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Builds each program once. Those for the option link the runtime."""
    folder = tmp_path_factory.mktemp("crash")
    (folder / "app.tdf").write_text('Executable=app\nTraceEvent=Trc_App_x NoEnv Template="x"\n')
    tool("gen", "app.tdf", cwd=folder)
    built = {}

    def get(source, compiler="gcc", *flags, way="probe"):
        key = (source, compiler, flags, way)
        if key not in built:
            program = folder / f"p{len(built)}"
            linking = ["-xc", "ut_app.c", *link_flags()] if way == "option" else []
            run(compiler, *FLAGS, SOURCES / source, *linking, *flags, "-o", program, cwd=folder)
            built[key] = program
        return built[key]
    return get


def allow_cores():
    resource.setrlimit(resource.RLIMIT_CORE, (resource.getrlimit(resource.RLIMIT_CORE)[1],) * 2)
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20))


def verdicts(*paths):
    return json.loads(tool("report", "verdict", "--json", *paths).stdout)["verdicts"]


def outcome(*command, way="probe", **more):
    """The verdict, once the status and output have proved the same as without us."""
    alone = run(*command, status=None)
    if way == "option":
        found = run(*command, status=alone.returncode, options="crash,ring={p.tdft,256k}", **more)
    else:
        status = alone.returncode if alone.returncode >= 0 else 128 - alone.returncode
        found = tool("run", "--probe", "crash", "-x", "ring={ring.tdft,256k}", "-o", "p.tdft",
                     "--", *command, status=status, **more)
    assert found.stdout == alone.stdout
    return verdicts("p.tdft")[-1]


def read_core(program):
    commands = ["set backtrace past-main", "bt 12", "p $_siginfo.si_signo", "p $_siginfo.si_code",
                "p/x $pc"]
    text = run("gdb", "-nx", "-batch", *NO_DEBUG_FILES,
               *(word for command in commands for word in ("-ex", command)),
               program, *files("core*")).stdout
    # Past a return address that was overwritten, gdb goes on by guessing.
    stack = text.split("0x7878787878787878 in")[0]
    frames = {int(number): (name, line) for number, name, line in re.findall(
        r"^#(\d+) +(?:0x\w+ in )?(\S+) \(.*?(?: at \S*?([^/\s]+:\d+))?$", stack, re.M)}
    number, code, pc = re.findall(r"^\$\d+ = (\S+)", text, re.M)
    thread = re.search(r"\[New LWP (\d+)\]", text)[1]
    return list(frames.values()), f"code {code}, ", f"pc {pc}", int(number), thread


def assert_agrees_with_core(verdict, program, source):
    frames, code, pc, number, thread = read_core(program)
    assert (verdict["signal"], verdict["thread"]) == (signal.Signals(number).name, thread)
    assert code in verdict["evidence"][0]["text"] and pc in verdict["evidence"][0]["text"]
    own = [(name, line) for name, line in frames if line.startswith(source)]
    report = tool("report", "verdict", "p.tdft").stdout
    # Where a compiler says that code has no line, gdb gives that of the code before it.
    assert own and all(f"    {name} ({line})" in report or f"    {name} ({program.name})" in report
                       for name, line in own[:2])
    names = [name.split("(")[0] for name in verdict["frames"]]
    assert [name for name in names if name in dict(own)][:len(own)] == [name for name, _ in own]


FAULTS = [
    ("write_null", "crash", "wrote to address 0x8, which suggests a null pointer"),
    ("read_in_libc", "crash", "called from read_in_libc"),
    ("call_null", "crash", "at 0x0, called from call_null"),
    ("call_data", "crash", "which is data in [heap] and not code"),
    ("use_garbage", "crash", "in use_garbage"),
    ("write_constant", "crash", "which is read-only"),
    ("read_past_file", "crash", "beyond the end of its file"),
    ("trap", "crash", "trap"),
    ("overflow", "crash", ", entered from overflow"),
    ("use_huge_frame", "crash", "a stack overflow"),
    ("give_up", "crash", "called abort in give_up"),
    ("check", "assertion", "Assertion `zero == 42' failed"),
    ("free_twice", "crash", "double free"),
    ("spoil_heap", "crash", "malloc(): corrupted top size"),
    ("smash_stack", "crash", "stack smashing detected"),
    ("overrun_checked", "crash", "buffer overflow detected"),
    ("raise_segv", "crash", "which the program sent to itself"),
    ("crash_together", "crash", "in write_null"),
    *[("divide", "crash", "divided an integer by zero")] * (os.uname().machine == "x86_64"),
]


@needs("gdb")
@has_cores
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("fault, cause, words", FAULTS, ids=[row[0] for row in FAULTS])
def test_the_verdict_agrees_with_the_core(build, compiler, fault, cause, words):
    if fault in ("call_data", "free_twice", "overrun_checked"):
        skip_on("musl", "has another heap, and no fortified calls")
    if fault == "spoil_heap" and LIBC:
        pytest.skip("glibc has checked the top of its heap since 2.29")
    program = build("faults.c", compiler, "-fno-builtin")
    verdict = outcome(program, fault, preexec_fn=allow_cores)
    assert (verdict["cause"], verdict["certainty"]) == (cause, "shown")
    assert words in verdict["text"]
    assert "\n" not in verdict["text"]
    assert ("null pointer" in verdict["text"]) == ("null" in words or fault == "read_in_libc")
    if LIBC == "musl" and fault in ("give_up", "check", "raise_segv"):
        assert fault in verdict["frames"] and "main" in verdict["frames"], "gdb is lost in musl"
    else:
        assert_agrees_with_core(verdict, program, "faults.c")


@BOTH_WAYS
@pytest.mark.parametrize("place", ["thread", "blocking-thread"])
def test_an_overflow_on_any_thread_is_folded_and_keeps_its_outer_frames(build, way, place):
    verdict = outcome(build("faults.c", way=way), "overflow", "none", place, way=way)
    assert verdict["thread_name"] == "worker" and "a stack overflow" in verdict["text"]
    assert "work" in verdict["frames"][-4:]
    assert tool("report", "verdict", "p.tdft").stdout.count("    visit (") <= 4


@BOTH_WAYS
@pytest.mark.parametrize("handler, place, words", [
    ("raise", "main", "handler ran"), ("once", "thread", "handler ran"),
    ("kill", "thread", "handler ran"), ("default", "main", "handler ran"),
    ("abort", "thread", "SIGABRT then ended"), ("exit", "main", "then exited"),
    ("_exit", "thread", "then exited"), ("_exit", "blocking-thread", "the signal was blocked")])
def test_the_first_fault_is_the_cause_whatever_its_handler_does(build, way, handler, place, words):
    verdict = outcome(build("faults.c", way=way), "write_null", handler, place, way=way)
    assert (verdict["cause"], verdict["certainty"], verdict["signal"]) == (
        "crash", "shown", "SIGSEGV")
    assert verdict["frames"][:2] == ["write_null", "cause_fault"]
    assert "address 0x8" in verdict["text"] and words in verdict["text"]


@BOTH_WAYS
@pytest.mark.parametrize("fault, handler, words", [
    ("overflow", "_exit", "could not run"), ("overflow", "onstack", "could not run"),
    ("overflow", "own-stack", "then exited"), ("check", "return", "zero == 42"),
    ("check", "raise", "zero == 42"), ("recover_and_abort", "jump", "called abort in give_up")])
def test_a_handler_runs_only_where_it_would_have(build, way, fault, handler, words):
    if (LIBC, way, fault) == ("musl", "option", "check"):
        words = "failed an assertion in check"
    verdict = outcome(build("faults.c", way=way), fault, handler, way=way)
    assert verdict["certainty"] == "shown" and words in verdict["text"]


def test_an_exit_that_no_wrapper_sees_is_only_likely(build):
    verdict = outcome(build("faults.c"), "write_null", "bare-exit")
    assert (verdict["cause"], verdict["certainty"]) == ("crash", "likely")
    assert verdict["frames"][:2] == ["write_null", "cause_fault"]


def test_an_ignored_fault_kills_all_the_same(build):
    assert outcome(build("faults.c"), "write_null", "ignore")["signal"] == "SIGSEGV"


@BOTH_WAYS
@pytest.mark.parametrize("fault, handler, cause", [
    ("recover_often", "jump", "none"), ("touch_pages", "unprotect", "none"),
    ("recover_and_be_killed", "jump", "unknown")])
def test_a_fault_that_is_recovered_from_is_no_crash(build, way, fault, handler, cause):
    assert outcome(build("faults.c", way=way), fault, handler, way=way)["cause"] == cause
    assert len(events("p.tdft")) < 10


@needs("go")
def test_go_recovers_on_many_threads_while_it_is_sampled():
    run("go", "build", "-o", "recovers", SOURCES / "recovers.go")
    assert probed("crash,cpu", "./recovers").stdout == "done\n"
    assert verdicts("p.tdft")[0]["cause"] == "none"


@BOTH_WAYS
def test_the_program_sees_only_its_own_settings(build, way):
    assert outcome(build("settings.c", way=way), way=way)["cause"] == "none"


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGABRT])
def test_a_signal_from_outside_names_its_sender(build, number):
    with subprocess.Popen([build("faults.c", way="option"), "await_signal"], stdout=subprocess.PIPE,
                          env={**os.environ, "TDFTRACE": "crash,output=p.tdft"}) as process:
        process.stdout.readline()
        process.send_signal(number)
    assert process.returncode == -number
    [verdict] = verdicts("p.tdft")
    name = Path("/proc/self/comm").read_text().strip()
    assert f"was sent {number.name} by process {os.getpid()} ({name})" in verdict["text"]
    assert f"by signal {number.value}" in tool("info", "p.tdft").stdout


@in_namespace
@pytest.mark.parametrize("fault, cause", [("raise_segv", "none"), ("check", "assertion")])
def test_a_containers_first_process_survives_a_signal_but_not_an_abort(build, fault, cause):
    program = build("faults.c", way="option")
    assert outcome("unshare", "-rpf", program, fault, way="option")["cause"] == cause


def test_run_tells_of_a_child_that_crashed(build):
    said = tool("run", "--probe", "all", "--", build("faults.c"), "check", "none", "child").stderr
    assert "Verdict: assertion (shown)" in said
    assert sorted(one["cause"] for one in verdicts(*files("probed*.tdft"))) == ["assertion", "none"]
    assert len(events(*files("probed*.tdft"), "-s", "Trc_Crash_signal")) == 1


EXCEPTIONS = [
    ("standard", "uncaught-exception", 'std::runtime_error, thrown in parse.* "bad header"'),
    ("derived", "uncaught-exception", 'shop::OutOfStock, .* "no more tea"'),
    ("number", "uncaught-exception", "uncaught int, thrown in fail"),
    ("noexcept", "uncaught-exception", 'std::runtime_error.* "bad header"'),
    ("thread", "uncaught-exception", 'std::runtime_error.* "bad header"'),
    ("stored", "uncaught-exception", 'std::logic_error.* "kept for later"'),
    ("treacherous", "uncaught-exception", "shop::Treacherous, [^;]*$"),
    ("memory", "native-memory-exhausted", "std::bad_alloc"),
    ("unjoined", "crash", "called std::terminate"),
    ("unjoined_in_catch", "crash", "called std::terminate in fail"),
    ("in_header", "uncaught-exception", r"invalid_argument, thrown in [^;]*\(exceptions.cpp:"),
    ("caught", "crash", "called abort in fail"),
]


@pytest.mark.parametrize("building", [["g++"], ["clang++", "-stdlib=libc++"],
                                      ["g++", "-static-libstdc++"]], ids="".join)
@pytest.mark.parametrize("way, cause, pattern", EXCEPTIONS, ids=[row[0] for row in EXCEPTIONS])
def test_an_uncaught_exception_has_its_type_and_text(build, building, way, cause, pattern):
    if "-stdlib=libc++" in building:
        library("libc++.so", "clang++")
    verdict = outcome(build("exceptions.cpp", *building), way)
    assert verdict["cause"] == cause and re.search(pattern, verdict["text"])


@needs("clang++")
@pytest.mark.parametrize("way, cause, words", [
    ("noexcept", "uncaught-exception", "std::runtime_error, which reached std::terminate"),
    ("unjoined_in_catch", "crash", "while it handled a caught std::runtime_error")])
def test_clangs_own_calls_of_terminate_are_told_from_the_programs(build, way, cause, words):
    verdict = outcome(build("exceptions.cpp", "clang++"), way)
    assert verdict["cause"] == cause and words in verdict["text"]


def test_a_short_stack_reaches_the_programs_own_frame(build):
    said = probed("crash", build("exceptions.cpp", "g++"), "in_header", status=134).stderr
    assert re.search(r"frames in libraries\n(.*\n){3}    .*\(exceptions.cpp:", said)


@pytest.mark.parametrize("probes", ["crash", "all"])
def test_an_impossible_size_is_called_so_and_advice_fits_the_probes(build, probes):
    probed(probes, build("exceptions.cpp", "g++"), "memory", status=134)
    assert ("an impossible size" in verdicts("p.tdft")[0]["text"]) == (probes == "all")
    assert ("after a run with" in tool("report", "verdict", "p.tdft").stdout) == (probes != "all")


@pytest.mark.parametrize("way, pattern", [
    ("unmapped", r"in a block of 5,000,000 B from obtain .* thread \d+ sweeper had freed"),
    ("twice", "releasing a block of 100 B from obtain .* the same thread had freed"),
    ("virtual", "points into a block of 8 B from main .* may be a use after free"),
    ("reused", None), ("kept", None)])
def test_a_crash_is_tied_to_the_free_before_it(build, way, pattern):
    if way in ("twice", "virtual"):
        skip_on("glibc-2.17", "allocates while it aborts, and leaves zeros in a freed block")
    probed("crash,mem", build("freed.cpp", "g++", "-fno-builtin"), way, status=None)
    [verdict] = verdicts("p.tdft")
    assert verdict["cause"] == "crash"
    assert re.search(pattern, verdict["text"]) if pattern else "had freed" not in verdict["text"]
    assert ("freed the block" in str(verdict["evidence"])) == bool(pattern)


def test_a_static_runtime_under_the_probes_makes_one_incident():
    Path("app.tdf").write_text('Executable=app\nTraceEvent=Trc_App_x NoEnv Level=1 Template="x"\n')
    tool("gen", "app.tdf")
    run("gcc", f"-I{ROOT}/include", "-I.", "ut_app.c", "-xc", "-", "-xnone",
        LIBRARIES / "libtdftrace.a", "-o", "program", input="""#include "ut_app.h"
        #include <signal.h>
        #include <stdlib.h>
        int main(int count, char **words) { Trc_App_x(); return raise(atoi(words[1])); }""")
    for number, cause in [(0, "none"), (signal.SIGTERM, "unknown"), (signal.SIGSEGV, "crash")]:
        said = tool("run", "--probe", "crash", "--", "./program", int(number), status=None).stderr
        [verdict] = verdicts("probed.tdft")
        assert (verdict["cause"], verdict["signal"]) == (cause, number.name if number else None)
        assert (f"Verdict: {cause}" in said) == bool(number)
    assert "main" in verdict["frames"] and "Trc_App_x" in str(verdict["evidence"])


def test_the_record_is_written_when_threads_have_pinned_the_whole_ring():
    build_program('Executable=app\nTraceEvent=Trc_App_x NoEnv Level=1 Template="x=%d"\n', """
        #include "ut_app.h"
        #include <pthread.h>
        #include <unistd.h>
        static pthread_barrier_t all;
        static void *fill(void *unused) {
            for (int i = 0; i < 2000; i++)
                Trc_App_x(i);
            pthread_barrier_wait(&all);
            pause();
            return unused;
        }
        int main(void) {
            pthread_barrier_init(&all, NULL, 301);
            for (int i = 0; i < 300; i++)
                pthread_create(&(pthread_t){0}, NULL, fill, NULL);
            pthread_barrier_wait(&all);
            return *(volatile int *)16;
        }""", "-pthread")
    run("./program", status=-signal.SIGSEGV, options="crash,ring={p.tdft,256k}")
    assert verdicts("p.tdft")[0]["frames"][0] == "main"


def test_a_failed_tracepoint_assertion_gains_its_stack():
    run(*SUBJECT, "check=0", status=-signal.SIGABRT, options="crash,ring=p.tdft")
    [verdict] = verdicts("p.tdft")
    assert verdict["cause"] == "assertion" and "main" in verdict["frames"]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@needs_glibc
def test_a_sanitizer_still_makes_its_report(build, compiler):
    library("libasan.so")
    done = subprocess.run([TDFTRACE, "run", "--probe", "crash", "-o", "p.tdft", "--",
                           build("faults.c", compiler, "-fsanitize=address"), "write_null", "none",
                           "thread"], capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "AddressSanitizer: SEGV" in done.stderr
    assert verdicts("p.tdft")[0]["frames"][0] == "write_null"


def test_catching_stops_before_a_filter_that_could_kill_for_it():
    assert probed("crash", compiled("sandboxed.c", "-pthread"), "few", "self").stdout == "done\n"
    assert len(events("p.tdft", "-s", "Trc_Map_sandboxed")) == 1


def test_last_words_that_are_slow_to_write_do_not_hide_a_failed_allocation():
    run("gcc", "-xc", "-", "-o", "starved", input=r"""
        #include <stdlib.h>
        #include <unistd.h>
        int main(void) {
            static char words[1 << 20];
            if (!malloc(-1UL / 4))
                write(STDOUT_FILENO, words, sizeof words);
            abort();
        }""")
    probed("all", "./starved", status=134)
    assert events("p.tdft", "-s", "Trc_Wait_call")
    assert "an impossible size" in verdicts("p.tdft")[0]["text"]
