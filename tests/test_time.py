"""Times follow a step of the system clock. Order and durations do not."""
import json
import os
import re
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import trc_writer
from support import (EMULATOR, PROGRAMS, Running, contents, events, messages, run, tool,
                     without_tsan)

pytestmark = without_tsan

SHIFTED = [*EMULATOR, PROGRAMS / "subject_shifted"]
SECOND = 10**9
# A recorder looks at the system clock twice a second.
NOTICE = "sleep=550"
NOTES = ["note=a1", "note=b1", "note=b2", "note=a2"]


def set_clock(seconds):
    os.symlink(str(seconds), "next")
    os.rename("next", "shift")


@pytest.fixture(scope="module", params=[7200, -7200], ids=["forward", "back"])
def stepped(request, tmp_path_factory):
    """Two processes live through a step, one inside a call. A third starts after it."""
    folder = tmp_path_factory.mktemp("stepped")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        start = time.time_ns()
        with Running("note=a1", "threads=2,1", "enter", "snap=early.tdft", "wait", NOTICE,
                     "threads=2,1", "leave", "note=a2", "configure=maximal=t.4", "snap=late.tdft",
                     options="ring=a.tdft,output=stream.tdft", program=SHIFTED) as first, \
                Running("note=b1", "wait", NOTICE, "note=b2", options="ring=b.tdft",
                        program=SHIFTED) as second:
            set_clock(request.param)
            second.proceed()
            first.proceed()
        run(*SHIFTED, "note=c", options="ring=c.tdft")
        end = time.time_ns()
        tool("export", "--to", "tdft", "-o", "archive.tdft", "c.tdft", "a.tdft", "b.tdft")
    return SimpleNamespace(folder=folder, by=request.param * SECOND, start=start, end=end,
                           words="set forward by" if request.param > 0 else "set back by")


@pytest.fixture(autouse=True)
def in_its_folder(own_folder, stepped, monkeypatch):
    monkeypatch.chdir(stepped.folder)


ALL = pytest.mark.parametrize("paths", [
    ["a.tdft", "b.tdft", "c.tdft"], ["c.tdft", "b.tdft", "stream.tdft"], ["archive.tdft"]],
    ids=["rings", "stream", "archive"])


def query(sql, *paths):
    return json.loads(tool("query", "--json", sql, *paths).stdout)


def notes(*arguments):
    return messages("--select", "t.1", *arguments)


@ALL
def test_times_step_and_order_does_not(stepped, paths):
    listing = events(*paths)
    assert notes(*paths) == [*NOTES, "note=c"]
    after = [event["message"] for event in listing].index("note=b2")
    assert (after, len(listing)) == (5, 11)
    unstepped = [event["time_ns"] - stepped.by * (i >= after) for i, event in enumerate(listing)]
    assert stepped.start < unstepped[0] and unstepped[-1] < stepped.end
    assert unstepped == sorted(unstepped)


@ALL
def test_durations_leave_out_the_step(stepped, paths):
    report = json.loads(tool("report", "--json", *paths).stdout)
    [span] = query("select duration_ns, end_ns - time_ns as apart from spans", *paths)
    assert 1.1 * SECOND <= span["duration_ns"] < stepped.end - stepped.start
    assert span["apart"] == pytest.approx(span["duration_ns"] + stepped.by, abs=10**6)
    assert report["spans"]["spans"][0]["max_ms"] == pytest.approx(span["duration_ns"] / 1e6, 1e-3)
    assert 1100 <= report["summary"]["trace"]["period_ms"] < (stepped.end - stepped.start) / 1e6

    chrome = json.loads(tool("export", "--to", "chrome", *paths).stdout)["traceEvents"]
    begin, end = [event["ts"] for event in chrome if event["ph"] in "BE"]
    assert end - begin == pytest.approx(span["duration_ns"] / 1000)
    stamps = [event["ts"] for event in chrome if "ts" in event]
    assert stamps == sorted(stamps)


@ALL
def test_the_step_is_stated_once(stepped, paths):
    summary = " ".join(tool("report", "summary", *paths).stdout.split())
    assert re.findall(r"clock was (set \w+ by) (\S+ h)", summary) == [(stepped.words, "2.0 h")]
    # The third process saw none.
    assert re.findall(r"set \w+ by", tool("info", *paths).stdout) == [stepped.words] * 2


@ALL
def test_distances_from_the_ends_are_durations(stepped, paths):
    first, second = events("--select", "t.1", *paths)[1:3]
    start, end = events(*paths)[0]["time_ns"], events(*paths)[-1]["time_ns"] - stepped.by
    between = (first["time_ns"] + second["time_ns"] - stepped.by) // 2
    for moment in (f"+{(between - start) // 10**6}ms", f"-{(end - between) // 10**6}ms"):
        assert notes("--until", moment, *paths) == NOTES[:2]
        assert notes("--since", moment, *paths) == [*NOTES[2:], "note=c"]
    assert notes("--tail", "2", *paths) == ["note=a2", "note=c"]


@ALL
def test_dates_are_wall_time(stepped, paths):
    listing = events(*paths)
    for limit in (listing[2], listing[7]):
        assert events("--since", limit["time"], *paths) == \
            [event for event in listing if event["time_ns"] >= limit["time_ns"]]
        earlier = [event for event in listing if event["time_ns"] <= limit["time_ns"]]
        assert events("--until", limit["time"], *paths) == earlier
        assert query(f"select time_ns from events where time_ns <= {limit['time_ns']} order by 1",
                     *paths) == [{"time_ns": ns} for ns in sorted(e["time_ns"] for e in earlier)]


def test_an_archive_keeps_every_time():
    assert contents("archive.tdft") == contents("a.tdft", "b.tdft", "c.tdft")


@pytest.mark.parametrize("paths", [["early.tdft", "late.tdft"], ["late.tdft", "early.tdft"],
                                   ["a.tdft", "early.tdft"], ["stream.tdft", "early.tdft"]])
def test_the_later_file_gives_the_options(paths):
    assert "only part of the run" in tool("info", "--why", "t.4", *paths).stdout
    enabled = [re.search("Enabled:.*", tool("info", *some).stdout)[0]
               for some in (paths, ["late.tdft"], ["early.tdft"])]
    assert enabled[0] == enabled[1] != enabled[2]


def test_an_openj9_trace_merges_by_wall_time(stepped, tmp_path, monkeypatch):
    monkeypatch.setattr(trc_writer, "START_MS", (stepped.end + stepped.by // 2) // 10**6)
    trace = Path(tmp_path, "x.trc")
    trace.write_bytes(trc_writer.write(
        trc_writer.Layout(), [trc_writer.Event(1, trc_writer.START_TICKS + 10**6, 3)])[0])
    trace.with_suffix(".dat").write_text(trc_writer.DAT)
    expected = ["note=b1", "nothing", "note=b2"] if stepped.by > 0 else ["nothing", *NOTES[1:3]]
    assert messages("b.tdft", trace) == expected


def test_a_process_with_a_clock_of_its_own_gives_no_further_steps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Running("wait", *["note=a", "sleep=50"] * 24, options="ring=true.tdft") as plain, \
            Running("note=a", "wait", *["note=a", "sleep=50"] * 24, options="ring=faked.tdft",
                    program=SHIFTED) as faked:
        set_clock(7200)
        plain.process.stdin.write("\n")
        plain.process.stdin.flush()
        faked.proceed()
    text = tool("report", "summary", "true.tdft", "faked.tdft").stdout
    assert (text.count("set forward"), text.count("set back")) == (1, 0)
