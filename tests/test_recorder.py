"""The recorder file, and what survives a death."""
import os
import random
import signal
import struct
import time
from pathlib import Path

import pytest

from support import (BUILD, LIBC, PROGRAMS, SUBJECT, Running, events, files, leftovers, messages,
                     native_only, record, run, scaled, subject, tool, unsanitized, whole_runs)

KILL = f"raise={signal.SIGKILL}"


def test_levels_up_to_2_record_by_default():
    assert record("note=a", "call=0,5", "detail=1").stderr == ""
    assert messages() == ["note=a", "call ms=0", "returns rc=5"]


def test_the_file_is_private_and_goes_at_a_normal_exit():
    with Running("ticks=1", "wait") as running:
        [path] = leftovers()
        assert (path.stat().st_size, path.stat().st_mode & 0o777) == (8 << 20, 0o600)
        assert path.parent.stat().st_mode & 0o777 == 0o700
        running.proceed()
    assert leftovers() == []


@native_only
@unsanitized
def test_there_is_no_thread_handler_or_descriptor():
    with Running("ticks=100000", "wait") as running:
        status = Path(f"/proc/{running.pid}/status").read_text()
        caught = int(status.split("SigCgt:")[1].split()[0], 16)
        by_libpthread = 0b11 << 31 if LIBC.startswith("glibc") else 0
        assert "Threads:\t1\n" in status and caught == by_libpthread
        assert sorted(os.listdir(f"/proc/{running.pid}/fd")) == ["0", "1", "2"]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSEGV, signal.SIGABRT, signal.SIGTERM])
def test_each_threads_last_event_survives(number):
    subject("blocked_threads=3,1", "note=last", f"raise={number}", status=-number)
    found = events("--last")
    assert len({event["thread"] for event in found}) == 4 and found[-1]["message"] == "note=last"
    assert found[0]["thread_name"] == "sleeper"


def test_200_kills_at_random_moments():
    rng = random.Random(2)
    for _ in range(scaled(200)):
        with Running("busy_threads=3", "wait"):
            time.sleep(rng.random() ** 2 * 0.03)
        [path] = leftovers()
        runs = {one.thread: one for one in whole_runs(path)}
        for thread, finished in struct.iter_unpack("QQ48x", Path("progress").read_bytes()):
            assert finished == 0 or runs[thread].last in (finished - 1, finished)
        path.unlink()


@native_only
@unsanitized
@pytest.mark.parametrize("clock", ["", "monotonic"])
def test_the_file_is_whole_at_every_instruction(clock):
    stop = f"raise={signal.SIGSTOP}"
    # The long notes fill chunks quickly, so that the steps cross several changes of chunk.
    steps = ["ticks=20000", stop, *["ticks=2", "long_note=3000"] * 5, stop]
    output = run(BUILD / "tests/single_step", "r.tdft", *SUBJECT, *steps,
                 options="ring={r.tdft,256k},maxstringlength=4000", env={"TDFTRACE_CLOCK": clock})
    instructions, states, first, last = map(int, output.stdout.split())
    assert instructions > 1000 and states > 100 and (first, last) == (19999, 20009)
    serial = struct.unpack_from("Q", Path("r.tdft").read_bytes(), 192 + 64 * 24)[0]
    record("ticks=20000", options="ring={r.tdft,256k}")
    assert serial > struct.unpack_from("Q", Path("r.tdft").read_bytes(), 192 + 64 * 24)[0]


def test_a_noisy_thread_never_evicts_1000_quiet_ones():
    quiet = scaled(1000)
    record(f"blocked_threads={quiet},5", "ticks=1000000")
    runs = sorted(whole_runs("r.tdft"), key=lambda one: one.count)
    assert [one.count for one in runs[:-1]] == [5] * quiet
    assert runs[-1].last == 999999 and 50000 < runs[-1].count < 1000000


def test_null_and_long_strings():
    record(*(f"long_note={size}" for size in (-1, 0, 255, 600, 1024, 1025, 70000)))
    whole = [None, "", "x" * 255, "x" * 600, "x" * 1024]
    assert [event["args"]["note"] for event in events()] == whole + ["x" * 1024 + "...[cut]"] * 2
    assert messages()[0] == "note=(null)"


def test_a_failed_assertion_is_recorded_printed_and_aborts():
    result = record("check=1", "check=0", "note=unreached", status=-signal.SIGABRT)
    [event] = events()
    assert event["type"] == "Assert" and event["message"].endswith(": (given > 0)")
    assert f" t.5      *   {event['message']}\n" in result.stderr
    assert "by a failed assertion" in tool("info", "r.tdft").stdout


def test_a_restart_keeps_the_crash_but_replaces_a_clean_file():
    record("note=crash", KILL, status=-9)
    record("note=clean")
    record("note=latest")
    [crash] = files("r.crashed-*.tdft")
    assert messages(crash) == ["note=crash"] and messages() == ["note=latest"]
    assert len(files("*.tdft")) == 2


def test_a_file_in_use_is_never_reused():
    with Running("note=first", "wait", options="ring=r.tdft"):
        record("note=second")
    [second] = files("r.*.tdft")
    assert messages() == ["note=first"]
    assert second.name == f"r.{events(second)[0]['pid']}.tdft"


def test_a_file_that_is_no_trace_is_left_alone():
    Path("r.tdft").write_text("precious")
    record("note=a")
    assert Path("r.tdft").read_text() == "precious" and len(files("r.*.tdft")) == 1


def test_a_crash_loop_is_bounded_and_keeps_the_newest():
    for attempt in range(15):
        subject(f"note={attempt}", KILL, status=-9)
        record(f"note={attempt}", KILL, status=-9)
    assert len(leftovers()) == 11 and len(files("r*.tdft")) == 11
    assert messages("--last") == messages() == ["note=14"]


def test_names_can_hold_pid_date_and_time():
    subject("note=a", options="-Xtrace:ring={r-%p-%d-%t.tdft,1m}")
    [path] = files("r-*")
    [event] = events(path)
    assert path.name.startswith(f"r-{event['pid']}-20") and path.stat().st_size == 1 << 20


@native_only
def test_the_static_library_records_too():
    run(PROGRAMS / "subject_static", "note=static", options="ring=r.tdft")
    assert messages() == ["note=static"]
