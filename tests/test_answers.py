"""Times, text and comparisons come out right in every command."""
import datetime
import json
import os
import pty
import re
import subprocess
import tty
from pathlib import Path

import pytest

import trc_writer
from support import LIBEXEC, TDFTRACE, events, record, tool
from trc_writer import START_TICKS, Event, Layout

CONTROLS = "<\x1b[7m\x07\x7f\x9b31m\u202e>"
LISTINGS = [
    ["format", "--color", "never"], ["info"], ["report", "--all"], ["report", "--json"],
    *(["query", "select * from events", *style] for style in ([], ["--csv"], ["--json"])),
    *(["export", "--to", to] for to in ("jsonl", "csv", "chrome"))]


def on_terminal(*command):
    """All that a command writes, when that goes to a terminal."""
    screen, device = pty.openpty()
    tty.setraw(device)
    with subprocess.Popen(command, stdout=device, stderr=device), open(screen, "rb", 0) as shown:
        os.close(device)
        text = b""
        try:
            while block := shown.read(65536):
                text += block
        except OSError:  # how Linux says that the other side is closed
            pass
    # A slow command erases its own line of progress.
    return text.decode().replace("\x1b[K", "")


def assert_harmless(text):
    assert "[7m" in text and not re.search("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]", text)


def write_hostile_trace():
    Path("m.dat").write_text(f'5.1\nm.0 2 1 1 N Trc_M_call_Entry " >{CONTROLS} s=%s"\n')
    event = Event(1, START_TICKS, 0, CONTROLS.encode() + b"\0", thread_name=CONTROLS)
    Path(f"{CONTROLS}.trc").write_bytes(trc_writer.write(Layout(options=CONTROLS), [event])[0])
    return f"{CONTROLS}.trc"


@pytest.mark.parametrize("command", LISTINGS, ids=" ".join)
def test_no_control_character_reaches_a_terminal(command):
    assert_harmless(on_terminal(TDFTRACE, *command, write_hostile_trace()))


def test_nor_through_traceformat_or_a_diagnostic():
    assert_harmless(on_terminal(LIBEXEC / "traceformat", write_hostile_trace(), "/dev/stdout"))
    Path(f"{CONTROLS}.tdf").write_text(f"Executable=app\n{CONTROLS}\n")
    assert_harmless(on_terminal(TDFTRACE, "check", f"{CONTROLS}.tdf"))


def test_data_keeps_its_control_characters():
    trace = write_hostile_trace()
    assert events(trace)[0]["args"] == {"s": CONTROLS}
    assert f'"{CONTROLS}"' in tool("export", "--to", "csv", trace).stdout


def test_infinities_and_wide_operators_are_no_formulas():
    record("note=\uff1d1+1")
    sql = "select note, -1e999 low from Trc_T_note"
    assert tool("query", sql, "r.tdft", "--csv").stdout.split()[1] == \
        "\"'\uff1d1+1\",\"'-Infinity\""
    assert json.loads(tool("query", sql, "r.tdft", "--json").stdout)[0]["low"] == "-Infinity"


@pytest.mark.parametrize("command", [*LISTINGS, ["report", "--html", "/dev/stdout"]], ids=" ".join)
def test_every_time_is_in_the_chosen_zone(command):
    record("note=a")
    zone = datetime.timezone(datetime.timedelta(hours=5, minutes=30))
    moment = datetime.datetime.fromtimestamp(events()[0]["time_ns"] // 10**9, zone)
    times = re.findall(r"(\d\d\d\d-\d\d-\d\dT[\d:]+)\.\d+(Z|[-+][\d:]+)",
                       tool(*command, "r.tdft", "-z", "+05:30").stdout)
    assert moment.isoformat() in ["".join(time) for time in times]
    assert {offset for _, offset in times} == {"+05:30"}


def changes(good, bad):
    """What diff says of two runs, given the durations of their calls in microseconds."""
    Path("m.dat").write_text(trc_writer.DAT)
    for name, durations in (("good.trc", good), ("bad.trc", bad)):
        written = [Event(1, START_TICKS + 10**7 * (i + 1) + 1000 * duration * is_exit, is_exit)
                   for i, duration in enumerate(durations) for is_exit in (0, 1)]
        Path(name).write_bytes(trc_writer.write(Layout(), written)[0])
    found = json.loads(tool("diff", "good.trc", "bad.trc", "--json").stdout)["changes"]
    return [row["change"] for row in found]


def test_diff_has_no_ratio_with_zero():
    assert changes([0] * 5, [50] * 5) == ["median time up from 0"]
    assert changes([50] * 5, [0] * 5) == ["median time down to 0"]


@pytest.mark.parametrize("calls, slow, is_change", [(2, 1, False), (100, 2, False),
                                                    (200, 2, False), (200, 3, True)])
def test_one_or_two_slow_calls_are_no_change_of_p99(calls, slow, is_change):
    found = changes([10] * calls, [10] * (calls - slow) + [5000] * slow)
    assert [change[:8] for change in found] == ["p99 time"] * is_change


def test_why_counts_an_event_in_both_buffers_once():
    record("note=a", "note=a", options="exception=t.1")
    assert len(events()) == 4
    assert "present: 2 events" in tool("info", "r.tdft", "--why", "t.1").stdout
