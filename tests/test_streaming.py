"""output=, and control from outside."""
import os
import resource
import subprocess
import time
from pathlib import Path

import pytest

from support import (PROGRAMS, TDFTRACE, Running, events, files, leftovers, messages, native_only,
                     record, run, scaled, subject, tick_runs, tool, unsanitized, whole_runs,
                     without_tsan)


def test_16_threads_stream_50_million_events_through_the_default_recorder():
    each = scaled(scaled(3125000))
    subject(f"threads=16,{each}", options="output=o.tdft")
    assert [(one.first, one.count) for one in whole_runs("o.tdft")] == [(0, each)] * 16


@pytest.mark.parametrize("options, steps, each", [
    ("output=o.tdft", [], 1000),
    pytest.param("output=o.tdft", ["in_child"], 1000, marks=[without_tsan, native_only]),
    ("none,exception=t.0,exception.output=o.tdft", [], 100)])
def test_a_crowd_of_waiting_writers_sleeps_instead_of_polling(options, steps, each):
    threads = scaled(2000)
    sleeps_before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_nvcsw
    subject(*steps, f"threads={threads},{each}", options=options)
    sleeps = resource.getrusage(resource.RUSAGE_CHILDREN).ru_nvcsw - sleeps_before
    assert sleeps / threads < 200
    stream = max(files("o*"), key=lambda path: path.stat().st_size)
    assert [one.count for one in whole_runs(stream)] == [each] * threads


def test_threads_that_contend_for_the_exception_buffer_keep_their_order():
    """An emulator's slow counter makes this hard."""
    subject("threads=16,30000", options="none,exception=t.0,exception.output=o.tdft")
    assert [one.count for one in whole_runs("o.tdft")] == [30000] * 16


def test_nodynamic_counts_what_it_drops():
    each = scaled(1000000)
    subject(f"threads=8,{each}", options="output=o.tdft,buffers=nodynamic,ring={r.tdft,256k}")
    runs = tick_runs("o.tdft")
    assert sum(one.lost for one in runs) > 0
    assert [(one.count + one.lost, one.torn, one.repeated, one.gaps) for one in runs] == \
        [(each, 0, 0, 0)] * 8


@pytest.mark.parametrize("option, count, limit", [
    ("{g#.tdft,200k,3}", 3, 200), ("{g.tdft,200k}", 1, 200), ("{g#.tdft,4k,12}", 12, 4)])
def test_size_limits_and_generations(option, count, limit):
    subject("ticks=100000", options=f"output={option}")
    paths = files("g*.tdft")
    assert len(paths) == count and all(path.stat().st_size <= limit << 10 for path in paths)
    for path in paths:
        result = tool("format", path)
        assert result.stderr == "" and "seq=" in result.stdout
        assert "cleanly" in tool("info", path).stdout
    [together] = whole_runs(*paths)
    assert together.last == 99999


def test_after_a_kill_stream_and_recorder_hold_every_event_once():
    for delay in (0, 0.01, 0.05, 0.25):
        with Running("busy_threads=3", "wait", options="output=o.tdft,ring=r.tdft"):
            time.sleep(delay)
        both = whole_runs("o.tdft", "r.tdft")
        assert all(one.first == 0 for one in both)
        assert {one.thread: one.last for one in both} == \
            {one.thread: one.last for one in whole_runs("r.tdft")}


def test_flush_and_the_idle_flush():
    with Running("note=a", "flush", "wait", "note=b", "wait", options="output=o.tdft") as running:
        assert messages("o.tdft") == ["note=a"]
        running.proceed()
        deadline = time.monotonic() + 20
        while len(events("o.tdft")) < 2:
            assert time.monotonic() < deadline


def test_an_output_that_cannot_be_opened_costs_one_line():
    [line] = record("ticks=300000", options="output=absent/o.tdft").stderr.splitlines()
    assert "absent/o.tdft" in line and whole_runs("r.tdft")[0].last == 299999


def test_an_existing_file_is_replaced():
    Path("o.tdft").write_text("old")
    subject("note=a", options="output=o.tdft")
    subject("note=b", options="output=o.tdft")
    assert messages("o.tdft") == ["note=b"] and len(files("o*")) == 1


def test_ps_lists_and_cleans():
    subject("raise=9", status=-9)
    [dead] = leftovers()
    with Running("wait", options="ring=r.tdft") as named, Running("wait") as plain:
        rows = {line.split()[0]: line.split() for line in tool("ps").stdout.splitlines()}
        assert rows[str(named.pid)][1] == rows[str(plain.pid)][1] == "live"
        assert [row[1] for row in rows.values() if row[-1] == str(dead)] == ["dead"]
        tool("ps", "--clean")
        assert not dead.exists() and len(leftovers()) == 1


def test_ctl_changes_a_blocked_process():
    steps = ["detail=1", "wait", "detail=2", "note=a", f"load={PROGRAMS}/libplugin_a.so"]
    with Running(*steps, options="ring=r.tdft") as running:
        assert "below 10" in tool("ctl", running.pid, "none,maximal=t.10", status=2).stderr
        tool("ctl", running.pid, "output=x", status=2)
        result = tool("ctl", running.pid, "maximal={t.4,plug},trigger=tpnid{t.1,snap},what")
        assert "'plug' matches nothing" in result.stderr and "all{level2}" in result.stdout
        running.proceed()
    assert messages() == ["n=2", "note=a", "hello n=0", "plug detail"]
    assert len(files("Snap*")) == 1
    assert "no recorder file" in tool("ctl", os.getpid(), "none", status=1).stderr


@native_only
@unsanitized
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
def test_other_users_cannot_reach_a_process():
    with Running("wait") as running, open(TDFTRACE, "rb") as program:
        for command in (["ctl", running.pid, "none"], ["snap", running.pid],
                        ["follow", running.pid]):
            result = run(f"/proc/self/fd/{program.fileno()}", *command, status=1, user=65534,
                         pass_fds=[program.fileno()])
            assert "another user" in result.stderr


def test_1000_snaps_of_a_busy_process():
    ticks = 0
    with Running("busy_threads=1", "wait", options="ring={r.tdft,512k}") as running:
        for _ in range(scaled(1000)):
            tool("snap", running.pid, "-o", "s.tdft")
            ticks += sum(one.count for one in whole_runs("s.tdft"))
        tool("snap", running.pid, "-o", "absent/s.tdft", status=1)
        assert Path(tool("snap", running.pid).stdout.strip()).exists()
    assert ticks > scaled(1000) * 100


def test_follow_prints_new_events_and_reports_missed_ones():
    steps = ["note=old", "wait", "note=new", "wait", "ticks=100000", "note=end"]
    with Running(*steps, options="ring={r.tdft,256k}") as running:
        with subprocess.Popen([TDFTRACE, "follow", str(running.pid), "--tail", "1"], text=True,
                              stdout=subprocess.PIPE) as follower:
            assert "note=old" in follower.stdout.readline()
            running.proceed()
            assert "note=new" in follower.stdout.readline()
            running.proceed()
            rest = follower.stdout.read()
    assert follower.returncode == 0 and "events lost" in rest and rest.endswith("note=end\n")
    assert "note=new" not in rest
