"""The cause of each incident: a case for each rule, one for each near miss, and the corpus."""
import json
import random
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from fault_writer import (EXCEPTION_BUFFER, PID, THREAD_ENDED, UNCAUGHT, WOUND_UP, Thread, aborted,
                          assertion, crash_dumps, dump_name, dumps, frames, guarded_steps, halted,
                          heap_error, looked_up, memory_dumps, native_error, no_low_memory, no_room,
                          no_thread, raised, step, thrown_in_java, work, write)
from gc_writer import MB, Log, sawtooth
from javacore_writer import OUT_OF_MEMORY, Javacore, Wait
from javacore_writer import Thread as JavaThread
from support import CORPUS, record, tool, unsanitized

HEAP, NATIVE = "heap-exhausted", "native-memory-exhausted"
UNCAUGHT_EXCEPTION, STARTUP = "uncaught-exception", "startup-failure"
WORKER, OTHER = Thread(0x1000, "worker"), Thread(0x2000, "other")
FIRST, MAIN = Thread(0x3000, "Initialization thread"), Thread(0x3000, "main")
ON_REQUEST = {"arguments": ["-Xdump:snap:events=user"]}
STREAM = {"is_snap": False}
SHARING = {"arguments": ["-Xshareclasses:name=app"]}
NO_AGENT = [step("j9jvmti.575", "ss", "apm", "no such file"), step("j9jvmti.523", "i", -1)]
NO_CACHE = [step("j9shr.1672", "si", "/var/cache/app", 0), step("j9shr.1676"), step("j9shr.2307")]
needs_corpus = pytest.mark.skipif(not (CORPUS / "incidents").is_dir(), reason="no corpus")


def verdicts(*arguments):
    found = json.loads(tool("report", "verdict", "--json", *arguments).stdout)["verdicts"]
    for verdict in found:
        assert len(re.findall(r"\. [A-Z]", verdict["text"])) <= 1, verdict["text"]
    return found


def outcome(verdict):
    return verdict["cause"], verdict["certainty"]


def words_of(verdict):
    return " ".join([verdict["text"], *(item["text"] for item in verdict["evidence"])])


def case(name, story, cause, certainty, words="", **how):
    return pytest.param(story, how, (cause, certainty), words, id=name)


TRACES = [
    case("assertion of an unknown component", [*work(), assertion()], "assertion", "shown",
         "Scanner.cpp:134: ((0 != size))"),
    case("assertion in a stream", [assertion(), aborted()], "assertion", "shown", **STREAM),
    case("assertion during shutdown", [*WOUND_UP, assertion()], "assertion", "shown", **STREAM),
    case("assertion's shape without brackets", [assertion(condition="bad size")], "assertion",
         "likely", "--defs"),
    case("assertion's shape about a data file", [assertion(file="/lib/modules")], "unknown", None),
    case("assertion's shape and then work", [assertion(), *work()], "unknown", None),
    case("assertion's shape long before", [assertion(), 600, OTHER, *work()], "unknown", None),

    case("abort", [aborted(), *crash_dumps()], "crash", "shown", "abort()"),
    case("kill -ABRT", [aborted(sender=99), *crash_dumps()], "crash", "shown", "Process 99"),
    case("signal handler", [*guarded_steps(), *dumps("javacore Snap")], "crash", "likely",
         "handler of fatal signals"),
    case("one guarded step", [*guarded_steps(1), *dumps("javacore Snap")], "unknown", None),
    case("guarded steps all closed", [*guarded_steps(13, 0), *dumps("Snap")], "unknown", None),
    case("guarded steps elsewhere", [OTHER, *guarded_steps(), WORKER, *dumps("Snap")], "unknown",
         None),
    case("only a crash's dumps", [*work(), *crash_dumps()], "crash", "likely"),
    case("someone's dumps", [*work(), *crash_dumps()], "unknown", None,
         arguments=["-Xdump:system+java+snap:events=slow"]),
    case("crash just after an error", [*heap_error(), *guarded_steps(6), *crash_dumps()], "crash",
         "likely"),
    case("crash during shutdown", [*WOUND_UP, *guarded_steps(), *crash_dumps(is_over=True)],
         "crash", "likely", **STREAM),
    case("signal at the end", [*guarded_steps(), *crash_dumps(is_over=True),
                               step("omrport.463", "PI", 1, 7)], "crash", "shown", "SIGBUS",
         **STREAM),
    case("compiler", [step("j9jit.12", "s", "app/A.f()V"), *guarded_steps(), *crash_dumps()],
         "crash", "shown", "app/A.f()V"),
    case("compiler that recovered", [step("j9jit.11", "s", "app/A.f()V"), *WOUND_UP], "none",
         "shown", **STREAM),

    case("heap", [*work(), *heap_error(), *memory_dumps()], HEAP, "shown", "in app/Cache.put"),
    case("heap with no room for the error",
         [no_room(8000), step("j9vm.294", "iiP", 11, 0, 0), *work(), 3, no_room(32),
          step("j9vm.11"), *memory_dumps()], HEAP, "shown", "for 8,000 bytes"),
    case("heap by excessive GC", [step("j9mm.84"), *heap_error(), *memory_dumps()], HEAP, "shown",
         "nearly all the time"),
    case("huge request", [*heap_error(1 << 30), *memory_dumps()], HEAP, "shown", "huge"),
    case("impossible array", [step("j9mm.99", "I", 2**31 - 1), *raised(), *memory_dumps()], HEAP,
         "shown", "too big for any heap"),
    case("stack deeper than the ring",
         [EXCEPTION_BUFFER, no_room(), WORKER, *frames(*["app/Deep.go"] * 300), *raised(),
          *memory_dumps()], HEAP, "shown", "4,096 bytes"),
    case("heap in a minimal trace", [*heap_error(), *memory_dumps()], HEAP, "shown",
         is_minimal=True),
    case("heap and a trigger", [*work(), no_room()], HEAP, "shown",
         trace="MAXIMAL=all\ntrigger=tpnid{j9mm.101,snap}"),
    case("error alone", [*work(), *raised(), *memory_dumps()], HEAP, "likely"),
    case("excessive GC alone", [step("j9mm.82"), *work(), *memory_dumps()], HEAP, "likely"),
    case("only an error's dumps", [*work(), *memory_dumps()], "unknown", None, "of any kind"),
    case("error on another thread", [OTHER, *heap_error(), WORKER, *dumps("Snap")], HEAP, "likely"),
    case("error and then work", [*heap_error(), *work(), *dumps("Snap")], HEAP, "likely"),
    case("error and then another exception", [*heap_error(), *raised(6), *dumps("Snap")], HEAP,
         "likely"),
    case("error long before", [*heap_error(), 600, *dumps("Snap")], "unknown", None, "Earlier"),
    case("error of an earlier dump",
         [*heap_error(), *memory_dumps(is_over=True), *dumps("Snap")], "unknown", None),
    case("request after an error's dump", [*heap_error(), *memory_dumps(is_over=True), 1, *work()],
         "requested", "likely", "Earlier", **ON_REQUEST),
    case("error that a stream survived", [*heap_error(), *memory_dumps(is_over=True), *WOUND_UP],
         HEAP, "likely", "shut down in order", **STREAM),
    case("error that ends a stream", [*heap_error(), *memory_dumps(is_over=True)], HEAP, "shown",
         **STREAM),
    case("error that ends its thread",
         [MAIN, *heap_error(), *memory_dumps(is_over=True), UNCAUGHT, *raised(6), *heap_error(8),
          *WOUND_UP], HEAP, "shown", "4,096 bytes", **STREAM),
    case("error and its thread's dump",
         [*heap_error(), *memory_dumps(is_over=True), UNCAUGHT, *dumps("javacore Snap")], HEAP,
         "shown"),

    case("threads", [no_thread(), *work(), no_thread(),
                     *native_error("Failed to create a thread", 0x1000000), *memory_dumps()],
         NATIVE, "shown", "refused a new thread"),
    case("below 4 GB", [no_low_memory(), step("j9vm.94", "P", 672), *native_error(),
                        *memory_dumps()], NATIVE, "shown", "for a class below 4 GB"),
    case("below 4 GB, first for a class",
         [OTHER, no_low_memory(), step("j9vm.94", "P", 672), 24, WORKER, no_low_memory(),
          *native_error("Failed to allocate JNIEnv", 0x1000000), *memory_dumps()], NATIVE, "shown",
         "hints at a leak of classes"),
    case("below 4 GB, never for a class",
         [no_low_memory(), *native_error("Failed to allocate JNIEnv", 0x1000000), *memory_dumps()],
         NATIVE, "shown", "raises an OutOfMemoryError for a new thread: Failed"),
    case("malloc", [no_low_memory(), *work(), step("omrport.368", "sP", "unsafe_mem.c:9", 1 << 30),
                    *native_error(), *memory_dumps()], NATIVE, "shown", "Unsafe"),
    case("native after the heap", [*heap_error(), *native_error(), *memory_dumps()], NATIVE,
         "shown"),
    case("heap after a native failure", [no_low_memory(), *heap_error(), *memory_dumps()], HEAP,
         "shown"),
    case("native failure without an error", [no_thread(), *dumps("Snap")], NATIVE, "likely"),
    case("native failure that was retried", [no_low_memory(), *WOUND_UP], "none", "shown",
         **STREAM),

    case("uncaught", [*thrown_in_java(), UNCAUGHT, *dumps("javacore Snap")], UNCAUGHT_EXCEPTION,
         "shown"),
    case("uncaught on main", [MAIN, UNCAUGHT, *work(), 600, *WOUND_UP], UNCAUGHT_EXCEPTION, "shown",
         **STREAM),
    case("uncaught long before the end", [UNCAUGHT, 600, *WOUND_UP], UNCAUGHT_EXCEPTION, "likely",
         **STREAM),
    case("uncaught after a caught error",
         [*heap_error(), *thrown_in_java(), UNCAUGHT, *dumps("Snap")], UNCAUGHT_EXCEPTION, "shown"),
    case("uncaught for a direct buffer",
         [step("sunvmi.72"), 0.52, *thrown_in_java(), UNCAUGHT, *dumps("Snap")],
         UNCAUGHT_EXCEPTION, "likely", "direct buffer"),
    case("caught exceptions", [*raised(6), looked_up("app/Option", False), *WOUND_UP], "none",
         "shown", **STREAM),

    case("agent", [FIRST, *NO_AGENT], STARTUP, "shown", "apm: no such file"),
    case("agent that refuses", [FIRST, step("j9jvmti.577", "ssi", "apm", "Agent_OnLoad", 3),
                                step("j9jvmti.523", "i", -1)], STARTUP, "shown", "code 3"),
    case("agent that loads", [FIRST, step("j9jvmti.500", "i", -1), step("j9jvmti.523", "i", 0),
                              *WOUND_UP], "none", "shown", **STREAM),
    case("cache", [FIRST, *NO_CACHE], STARTUP, "shown", "/var/cache/app", **SHARING),
    case("cache's error", [FIRST, step("j9shr.1691", "IIis", 1, 2, -101, "Permission denied"),
                           step("j9shr.2307")], STARTUP, "shown", "Permission denied", **SHARING),
    case("cache that is not needed", [FIRST, *NO_CACHE], "unknown", None,
         arguments=["-Xshareclasses:name=app,nonfatal"]),
    case("cache that was given up", [FIRST, *NO_CACHE, step("j9shr.2272")], "unknown", None,
         **SHARING),
    case("cache and later work", [FIRST, *NO_CACHE, looked_up("app/Main"), *WOUND_UP], "none",
         "shown", **SHARING, **STREAM),
    case("early exit", [FIRST, looked_up("java/lang/InternalError"), halted(1), *dumps("Snap")],
         STARTUP, "shown", "InternalError"),
    case("exit under an old thread name", [FIRST, halted(1)], STARTUP, "likely"),
    case("main class", [MAIN, looked_up("app/Main", False), halted(1)], STARTUP, "shown",
         "app.Main", arguments=["-Dsun.java.command=app.Main --password=secret"], **STREAM),
    case("main class in a second loader",
         [MAIN, looked_up("app/Main", False), looked_up("app/Main"), halted(1)], "unknown", None,
         "status 1", arguments=["-Dsun.java.command=app.Main"], **STREAM),

    case("exit 0", [MAIN, halted(0)], "none", "shown", **STREAM),
    case("exit on SIGTERM", [halted(143)], "unknown", None, "SIGTERM", **STREAM),
    case("no ending", work(), "unknown", None, **STREAM),
    case("ending with faults off", WOUND_UP, "none", "likely", trace="none\nmaximal=j9vm.37-40",
         **STREAM),
    case("only main's end", [MAIN, THREAD_ENDED], "none", "likely", trace="none\nmaximal=mt",
         **STREAM),
    case("main's end and no shutdown", [MAIN, THREAD_ENDED], "unknown", None, **STREAM),
    case("request", work(), "requested", "likely", "deadlock", **ON_REQUEST),
    case("header alone", [], "unknown", None, "no events", **ON_REQUEST),
]


@pytest.mark.parametrize("story, how, expected, words", TRACES)
def test_trace_alone(story, how, expected, words):
    [verdict] = verdicts(write("jvm.trc", story, **how))
    assert outcome(verdict) == expected, verdict["text"]
    assert words in words_of(verdict) and "secret" not in json.dumps(verdict)


def test_each_snap_of_one_jvm_has_its_own_cause():
    first = [*heap_error(), *memory_dumps()]
    second = [*heap_error(), *memory_dumps(is_over=True), 30, OTHER, aborted(),
              *crash_dumps(stamp="221450")]
    heap, crash = verdicts(write(dump_name("Snap", sequence=4), first),
                           write(dump_name("Snap", "221450", 7), second))
    assert (heap["cause"], heap["thread_name"]) == (HEAP, "worker")
    assert heap["frames"] == ["app/Cache.put", "app/Server.run"]
    assert (crash["cause"], crash["thread_name"], crash["signal"]) == ("crash", "other", "SIGABRT")


@pytest.mark.parametrize("depth, title", [(3, "Stack, innermost first"), (300, "Outer part of")])
def test_a_stack_without_its_innermost_frames_is_marked(depth, title):
    write("jvm.trc", [WORKER if depth == 3 else EXCEPTION_BUFFER, no_room(), WORKER,
                      *frames(*["app/Deep.go"] * depth), *raised(), *memory_dumps()])
    assert title in tool("report", "verdict", "jvm.trc").stdout
    assert ("in app/Deep.go" in verdicts("jvm.trc")[0]["text"]) == (depth == 3)


def test_a_fault_is_shown_only_for_the_thread_that_it_leads_into_the_dump():
    faults = [(heap_error(), HEAP), ([no_thread(), *native_error()], NATIVE),
              ([*thrown_in_java(), UNCAUGHT], UNCAUGHT_EXCEPTION)]
    rng = random.Random(15)
    for _ in range(40):
        story = []
        for _ in range(rng.randrange(5)):
            story += [rng.choice([WORKER, OTHER]), *rng.choice(faults)[0],
                      *memory_dumps(stamp="221400", is_over=True) * rng.randrange(2),
                      *work(rng.randrange(20, 60)), rng.choice([0.2, 3, 100])]
        fault, cause = rng.choice([*faults, ([], None)])
        story += [WORKER, *work(20), *fault, *dumps("javacore Snap")]
        [verdict] = verdicts(write("jvm.trc", story))
        if cause:
            assert (*outcome(verdict), verdict["thread_name"]) == (cause, "shown", "worker")
        else:
            assert verdict["certainty"] != "shown"


def java_thread(name="worker", id=0x1000, **more):
    return JavaThread(name, id, **{"frames": ["app/Cache.put", "app/Server.run"], **more})


def javacore(event, detail=None, message=None, **more):
    thread = more.pop("current", java_thread())
    threads = [thread, *more.pop("threads", [])]
    current = None if event in ("user", "abort") else thread
    return Javacore(threads, current, event, detail, message, pid=PID, **more)


def memory_error(message, event="systhrow", **more):
    return javacore(event, OUT_OF_MEMORY, message, **more)


def cycle(names, first_id=0x5000, frames=("app/Bank.move",)):
    threads = [java_thread(name, first_id + 256 * i, frames=frames) for i, name in enumerate(names)]
    for thread, owner in zip(threads, threads[1:] + threads[:1]):
        thread.wait = Wait("Blocked", owner=owner)
    return threads


def deadlocked(event, *cycles, **more):
    return javacore(event, threads=sum(cycles, []), cycles=cycles, **more)


TIMED = ["jdk/internal/misc/Unsafe.park", "java/util/concurrent/locks/LockSupport.parkNanos"]
NO_THREAD = "Failed to create a thread: retVal -1073741830, errno 11"
SEGV = {"Signal_Number": "0000000B", "Signal_Code": "00000001", "Module": "/opt/lib/libcodec.so",
        "InaccessibleAddress": "0000000000000010", "Symbol": "decode"}
JAVACORES = [
    (javacore("gpf", fault=SEGV), "crash", "shown", "SIGSEGV in decode of libcodec.so"),
    (javacore("gpf", fault={**SEGV, "Signal_Code": "00000000"}), "crash", "shown", "was sent"),
    (javacore("gpf", fault={"Signal_Number": "00000007", "Compiling method": "app/A.f()V"}),
     "crash", "shown", "SIGBUS on thread \"worker\" while it compiled app/A.f()V"),
    (javacore("abort", sender_pid=99), "crash", "shown", "Process 99"),
    (javacore("traceassert", history=["1:02:03:4 GMT j9vm.1 - * ** ASSERTION FAILED ** at "
                                      "/src/a.c:7: ((0))"]), "assertion", "shown", "a.c:7: ((0))"),
    (memory_error("Java heap space"), HEAP, "shown", "16.0 MiB of 64.0 MiB"),
    (memory_error("Java heap space", "uncaught"), HEAP, "shown", ""),
    (memory_error("Requested array size exceeds VM limit"), HEAP, "shown", "any heap"),
    (memory_error("Direct buffer memory", "throw"), NATIVE, "shown", "their own limit"),
    (memory_error(NO_THREAD, limits={"RLIMIT_NPROC": 2}), NATIVE, "shown", "limit of 2 processes"),
    (memory_error(NO_THREAD, limits={"RLIMIT_NPROC": 9000, "RLIMIT_AS": 3 << 30},
                  native_memory=[(1, "JRE", 2 << 30)]), NATIVE, "shown", "address space"),
    (memory_error(NO_THREAD, limits={"RLIMIT_NPROC": 9000, "RLIMIT_AS": "unlimited"}), NATIVE,
     "shown", "does not show which"),
    (memory_error("the pool is empty", "throw"), "unknown", None, "OutOfMemoryError"),
    (javacore("uncaught", "app/Oops", "no"), UNCAUGHT_EXCEPTION, "shown", 'app.Oops ("no")'),
    (javacore("throw", "app/Oops", "Java heap space"), "unknown", None, "proves no fault"),
    (javacore("slow"), "unknown", None, "proves no fault"),
    (javacore("request"), "requested", "shown", ""),
    (javacore("user", threads=[java_thread("queued", 0x2000, wait=Wait("Blocked"))]), "requested",
     "shown", ""),
    (deadlocked("slow", cycle("ab")), "deadlock", "shown", '"a" and "b"'),
    (deadlocked("user", cycle("ab", frames=TIMED)), "deadlock", "likely", "timeout"),
    (deadlocked("gpf", cycle("ab"), fault=SEGV), "crash", "shown", "also found a deadlock"),
]


@pytest.mark.parametrize("dump, cause, certainty, words", JAVACORES)
def test_javacore_alone(dump, cause, certainty, words):
    [verdict] = verdicts(dump.write(Path()))
    assert outcome(verdict) == (cause, certainty) and words in words_of(verdict)


def test_a_deadlock_has_the_threads_of_its_cycles_and_no_others():
    first, second = cycle("abc"), cycle("xy", 0x8000)
    dump = deadlocked("user", first, second)
    dump.threads.append(java_thread("queued", 0x2000, wait=Wait("Blocked", owner=first[0])))
    [verdict] = verdicts(dump.write(Path()))
    assert verdict["threads"] == list("abcxy") and verdict["frames"] == ["app/Bank.move"]


def parked(names, first_id=0x5000, frames=TIMED):
    threads = cycle(names, first_id, frames)
    for thread in threads:
        thread.wait.kind = "Parked"
    return threads


@pytest.mark.parametrize("order", [1, -1])
def test_a_true_deadlock_outweighs_a_timed_cycle(order):
    [verdict] = verdicts(deadlocked("user", *[parked("ab"), cycle("xy", 0x8000)][::order])
                         .write(Path()))
    assert (*outcome(verdict), verdict["threads"]) == ("deadlock", "shown", ["x", "y"])
    assert verdict["thread_name"] == "x" and "waits with a timeout" in words_of(verdict)


@pytest.mark.parametrize("threads, certainty", [(parked("ab"), "likely"), (cycle("ab"), "shown")])
def test_without_stacks_only_a_cycle_of_monitors_is_certain(threads, certainty):
    whole = deadlocked("user", threads).bytes()
    for size in range(whole.index(b"0SECTION       THREADS"), len(whole), 61):
        Path("javacore.txt").write_bytes(whole[:size])
        assert outcome(verdicts("javacore.txt")[0]) == ("deadlock", certainty)


@pytest.mark.parametrize("later, expected, words", [
    ({"seconds": 100}, ("deadlock", "shown"), "in 2 javacores over 40"),
    ({"seconds": 62}, ("deadlock", "likely"), "may clear itself"),
    ({"seconds": 100, "pid": PID + 1}, ("deadlock", "likely"), "may clear itself"),
    ({"seconds": 100, "cycles": []}, ("requested", "shown"), "had cleared")])
def test_another_javacore_settles_a_timed_cycle(later, expected, words):
    first = deadlocked("user", parked("ab"))
    first.write(Path())
    replace(first, sequence=2, **later).write(Path())
    verdict = verdicts(".")[0]
    assert outcome(verdict) == expected and words in verdict["text"]


def test_one_deadlock_in_two_javacores_is_a_repeat():
    threads = cycle("ab")
    deadlocked("user", threads).write(Path())
    deadlocked("user", threads[::-1], seconds=90, sequence=2).write(Path())
    assert len(verdicts(".")) == 2
    assert "Incident 2: deadlock (shown), a repeat of incident 1" in tool("report", ".").stdout


@pytest.mark.parametrize("system, fault, signal, words", [
    ("AIX 7.2", {"Signal_Number": "0000000A"}, "SIGBUS", "SIGBUS"),
    ("Linux 5.4", {"Signal_Number": "00000007"}, "SIGBUS", "SIGBUS"),
    ("z/OS 02.04.00", {"Signal_Number": "00000012"}, "SIGABND", "SIGABND"),
    ("HP-UX B.11", {"Signal_Number": "0000000A"}, None, "signal 10"),
    ("Windows 10", {"Windows_ExceptionCode": "C0000005", "Module": "C:\\app\\codec.dll"}, None,
     "EXCEPTION_ACCESS_VIOLATION in codec.dll")])
def test_a_signal_is_named_as_its_own_system_does(system, fault, signal, words):
    [verdict] = verdicts(javacore("gpf", fault=fault, system=system).write(Path()))
    assert verdict["signal"] == signal and words in verdict["text"]


def test_a_javacore_alone_cites_the_request_that_failed():
    refusal = "j9mm.101 -   J9AllocateIndexableObject() returning NULL! {} bytes requested"
    path = memory_error("Java heap space", gc_history=[
        "22:14:19:000000000 GMT j9mm.69 -   Concurrent kickoff",
        "22:14:18:000000000 GMT " + refusal.format(8000),
        "22:14:10:000000000 GMT " + refusal.format(16)]).write(Path())
    [verdict] = verdicts(path)
    assert "need not be the one" in verdict["text"] and "8,000 bytes at 22:14:18" in verdict["text"]
    [line] = [item["line"] for item in verdict["evidence"] if "8,000" in item["text"]]
    assert refusal.format(8000) in path.read_text().splitlines()[line - 1]


def test_a_cut_javacore_never_denies_a_deadlock():
    whole = deadlocked("user", cycle("ab")).bytes()
    for size in range(200, len(whole), 97):
        Path("javacore.txt").write_bytes(whole[:size])
        [verdict] = verdicts("javacore.txt")
        assert verdict["cause"] == "deadlock" or verdict["certainty"] != "shown"


def test_an_abort_is_found_by_the_native_stack_that_holds_the_dump():
    stack = ["doJavaDump+0x1 (0x10 [libj9dmp29.so+0x10])", "(0x20 [libc.so.6+0x20])",
             "abort+0x1 (0x30 [libc.so.6+0x30])", "check+0x1 (0x40 [libcodec.so+0x40])",
             "(0x50 [libj9vm29.so+0x50])"]
    dump = javacore("abort", threads=[java_thread("aborter", 0x2000, native_frames=stack)])
    [verdict] = verdicts(dump.write(Path()))
    assert verdict["thread_name"] == "aborter" and "check called abort()" in verdict["text"]
    assert verdict["frames"] == ["abort", "check", "app/Cache.put", "app/Server.run"]


@pytest.mark.parametrize("story, dump, expected, words", [
    ([no_low_memory(), *native_error(), *memory_dumps()], memory_error("native memory exhausted"),
     (NATIVE, "shown"), "below 4 GB"),
    ([*heap_error(), *memory_dumps()], memory_error(None), (HEAP, "shown"), "4,096 bytes"),
    ([*work(), *crash_dumps()], javacore("slow"), ("unknown", None), "slow"),
    ([OTHER, *heap_error(), *work()], javacore("user"), ("requested", "shown"), "Earlier"),
    ([OTHER, *heap_error(), WORKER, *guarded_steps(), *crash_dumps()], javacore("gpf", fault=SEGV),
     ("crash", "shown"), "SIGSEGV"),
])
def test_snap_and_javacore_together(story, dump, expected, words):
    dump.sequence = 2 if story[-1] == crash_dumps()[-1] else 3
    snap = write(dump_name("Snap", sequence=dump.sequence + 1), story)
    [verdict] = verdicts(snap, dump.write(Path()))
    assert outcome(verdict) == expected and words in words_of(verdict)


@pytest.mark.parametrize("refused, expected", [(0, ("unknown", None)), (64, (HEAP, "likely"))])
def test_a_lone_log_needs_a_refused_allocation(refused, expected):
    pauses = sawtooth([10 * MB * i for i in range(1, 30)])
    pauses[-1].refused = refused
    Log(pauses).save(Path("gc.xml"))
    assert outcome(verdicts("gc.xml")[0]) == expected


def test_a_filter_that_hides_events_leaves_nothing_shown():
    write("jvm.trc", [*heap_error(), OTHER, 1, *WOUND_UP], **STREAM)
    assert outcome(verdicts("jvm.trc", "--thread", "worker")[0]) == (HEAP, "likely")


def test_native_programs():
    record("note=on")
    assert outcome(verdicts("r.tdft")[0]) == ("none", "shown")
    record("check=0", options="nofatalassert")
    assert outcome(verdicts("r.tdft")[0]) == ("none", "shown")
    record("check=0", status=-6)
    [verdict] = verdicts("r.tdft")
    assert outcome(verdict) == ("assertion", "shown") and "ASSERTION FAILED" in verdict["text"]
    findings = json.loads(tool("report", "--json", "r.tdft").stdout)["findings"]
    assert sum("ASSERTION FAILED" in finding["text"] for finding in findings) == 1


@unsanitized
@pytest.mark.parametrize("signal, expected", [("SEGV", ("crash", "shown")),
                                              ("KILL", ("unknown", None))])
def test_a_native_program_and_a_signal(signal, expected):
    tool("run", "--probe", "file", "-o", "t.tdft", "--", "sh", "-c", f"kill -{signal} $$",
         status=None)
    [verdict] = verdicts("t.tdft")
    assert outcome(verdict) == expected and verdict["signal"] == "SIG" + signal


def test_many_healthy_processes_take_few_lines():
    for number in range(12):
        record("note=on", options=f"ring=r{number}.tdft")
    output = tool("report", "verdict", *Path().glob("r*.tdft")).stdout
    assert "All 12 processes ended normally" in output and output.count("\n") < 6


def corpus_cases():
    truth = CORPUS / "incidents/truth.json"
    cases = json.loads(truth.read_text()) if truth.exists() else {}
    return [pytest.param(CORPUS / "incidents" / name, facts, id=name)
            for name, facts in cases.items()]


@needs_corpus
@pytest.mark.parametrize("folder, truth", corpus_cases())
def test_corpus(folder, truth):
    with zipfile.ZipFile("sent.zip", "w") as archive:
        for path in folder.iterdir():
            archive.write(path, path.name)
    javacores = list(folder.glob("javacore*"))
    for inputs in ([folder], ["sent.zip"], [folder, "--defs", CORPUS / "dat"], javacores):
        if not inputs:
            continue
        [verdict] = verdicts(*inputs)
        assert (verdict["cause"], verdict["signal"]) == (truth["cause"], truth.get("signal"))
        assert verdict["thread_name"] == truth.get("thread_name", verdict["thread_name"])
        if truth["cause"] != "none":
            assert verdict["certainty"] == "shown"
            assert all(word in words_of(verdict) for word in truth.get("mentions", []))
        if truth["cause"] == "deadlock":
            assert sorted(verdict["threads"]) == sorted(truth["mentions"])

    [alone] = verdicts(*folder.glob("*.trc*"))
    if truth.get("snap_alone") or alone["certainty"] == "shown":
        assert alone["cause"] == truth["cause"]
        assert alone["thread_name"] == truth.get("thread_name", alone["thread_name"])


@needs_corpus
@pytest.mark.parametrize("name, cause, certainty, thread, words", [
    ("heap-exhausted.trc", HEAP, "shown", "Default Executor-thread-149", "1,048,584 bytes"),
    ("native-leak.trc", NATIVE, "shown", "Inbound Read Selector.1", "below 4 GB"),
    ("native-leak.trc", NATIVE, "shown", "Inbound Read Selector.1", "leak of classes"),
    ("native-fault.trc", "crash", "likely", "Default Executor-thread-2239", "handler"),
    ("native-fault.javacore.txt", "crash", "shown", "Default Executor-thread-2239",
     "libNativeWrapper.so"),
    ("agent.trc", "crash", "likely", None, "abort()"),
    ("java21.trc", "unknown", None, "Default Executor-thread-1", "javacore"),
    ("java21.javacore.txt", HEAP, "shown", "Attach API wait loop", "-Xmx128m"),
    ("profile.hcd", "unknown", None, None, "profile"),
])
def test_servers(name, cause, certainty, thread, words):
    [verdict] = verdicts(CORPUS / "trc/jvm" / name)
    assert (*outcome(verdict), verdict["thread_name"]) == (cause, certainty, thread)
    assert words in " ".join([verdict["text"], *verdict["next"]])


@needs_corpus
@pytest.mark.parametrize("folder, expected", [("heap-balanced", (HEAP, "likely")),
                                              ("heap-gencon", (HEAP, "likely")),
                                              ("gc-gencon", ("unknown", None))])
def test_a_gc_log_alone(folder, expected):
    [verdict] = verdicts(*(CORPUS / "incidents" / folder).glob("verbosegc*"))
    assert outcome(verdict) == expected
