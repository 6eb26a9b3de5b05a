"""format, info, run, and the command line itself."""
import datetime
import os
import pty
import subprocess
from pathlib import Path

import pytest

from support import (BUILD, SUBJECT, TDFTRACE, events, files, leftovers, messages, record, run,
                     subject, tool, whole_runs)


def listing(*arguments, **more):
    return tool("format", "r.tdft", *arguments, **more).stdout.splitlines()


def test_jsonl_has_the_fixed_keys():
    record("call=0,-2")
    event = events()[1]
    assert list(event) == ["time", "time_ns", "host", "pid", "thread", "thread_name", "component",
                           "id", "name", "type", "level", "args", "message", "file", "stack"]
    assert list(event.values())[2:] == [
        os.uname().nodename, event["pid"], str(event["pid"]), "subject", "t", 3, "Trc_T_call_Exit",
        "Exit", 2, {"rc": -2}, "returns rc=-2", "r.tdft", None]
    seconds, fraction = divmod(event["time_ns"], 10**9)
    moment = datetime.datetime.fromtimestamp(seconds, datetime.timezone.utc)
    assert event["time"] == f"{moment:%Y-%m-%dT%H:%M:%S}.{fraction:09}Z"


def test_indent_follows_calls_and_survives_a_stray_exit():
    record("leave", "enter", "enter", "note=deep", "leave", "leave")
    assert [line[line.index("t.") + 13:] for line in listing("--indent")] == [
        " < returns rc=0", " > call ms=0", "   > call ms=0", "       note=deep",
        "   < returns rc=0", " < returns rc=0"]


def test_filters():
    record("blocked_threads=2,3", "note=a", "sleep=300", "note=b", "call=0")
    everything = events()
    assert messages("r.tdft", "--tail", "2") == ["call ms=0", "returns rc=0"]
    assert len(listing("--tail", "1", "--per-thread")) == 3
    assert len(listing("--thread", "sleep*")) == 6
    assert len(listing("--thread", everything[0]["thread"])) == 3
    assert messages("r.tdft", "--select", "t{notes}") == ["note=a", "note=b"]
    assert messages("r.tdft", "-s", "!Trc_T_tick,t.2-3") == ["note=a", "note=b"]
    moment = everything[7]["time"]
    assert messages("r.tdft", "--since", moment, "--until", moment) == ["note=b"]
    assert len(listing("--since", "-150ms")) == len(listing("--since", moment[11:-1])) == 3
    assert "matches no tracepoint" in tool("format", "r.tdft", "-s", "nosuch").stderr


def test_time_zones():
    record("note=a")
    assert listing(env={"TZ": "JST-9"}) == listing(env={"TZ": "EST5"})
    utc = datetime.datetime.fromisoformat(listing()[0][:19] + "+00:00")
    for zone, suffix in [("+05:30", "+05:30"), ("-03:00", "-03:00"), ("local", "+09:00")]:
        stamp = listing("--timezone", zone, env={"TZ": "JST-9"})[0].split()[0]
        assert stamp.endswith(suffix)
        assert datetime.datetime.fromisoformat(stamp[:19] + suffix) == utc
    tool("format", "r.tdft", "--timezone", "Mars/Base", status=2)


def test_traced_text_stays_text():
    record("note=\x1b[2J\nfake é\udcff\u202e")
    assert listing()[0].endswith("note=\\x1b[2J\\nfake é\\xff\\u202e")
    assert messages() == ["note=\x1b[2J\nfake é\ufffd\u202e"]


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured):
    record("note=a")
    ours, theirs = pty.openpty()
    tool("format", "r.tdft", stdout=theirs, env={"NO_COLOR": no_color, "TERM": "xterm"})
    assert (b"\x1b[" in os.read(ours, 1000)) == coloured


def test_a_closed_pipe_is_quiet_and_a_full_disk_is_an_error():
    record("ticks=100000")
    for trap in ("", "trap '' PIPE;"):
        assert run("sh", "-c", f"{trap} {TDFTRACE} format r.tdft | head -1").stderr == ""
    with open("/dev/full", "w") as full:
        assert "No space left" in tool("format", "r.tdft", stdout=full, status=1).stderr


def test_a_trace_can_come_through_a_pipe():
    record("note=a")
    assert "note=a" in run("sh", "-c", f"cat r.tdft | {TDFTRACE} format -").stdout


def test_info():
    record("blocked_threads=1,2", options="maximal=t.4")
    text = tool("info", "r.tdft").stdout
    first, last = events()
    assert "Ended:      cleanly" in text and "maximal=t.4" in text
    assert f"{first['time']}  {last['time']}  sleeper" in text
    subject("raise=9", status=-9)
    assert "Ended:      unknown" in tool("info", "--last").stdout


def test_run_passes_on_the_exit_status():
    assert tool("run", "--", *SUBJECT, "note=a", "exit=7", status=7).stderr == ""
    assert leftovers() == []
    assert "cannot run" in tool("run", "--", "./absent", status=127).stderr


@pytest.mark.parametrize("options", ["maximal=t", "ring=r.tdft"])
def test_run_shows_the_last_events_of_a_death(options):
    errors = tool("run", "-x", options, "--", *SUBJECT, "note=bye", "raise=9", status=137).stderr
    path = errors.split("the trace is in ")[1].strip()
    assert "note=bye" in errors and "by signal 9 (SIGKILL)" in tool("info", path).stdout


def test_run_passes_on_a_signal():
    with subprocess.Popen([TDFTRACE, "run", "--", *SUBJECT, "wait"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait(30) == 143


@pytest.mark.parametrize("ending, status", [("exit=0", 0), ("raise=9", 137), ("check=0", 134)])
def test_run_with_a_file_is_complete_however_the_program_ends(ending, status):
    tool("run", "-o", "a,b%.tdft", "--", *SUBJECT, "threads=2,300000", "ticks=7", ending,
         status=status)
    assert sorted(one.count for one in whole_runs("a,b%.tdft")) == [7, 300000, 300000]


def test_run_keeps_every_process():
    program = str(SUBJECT[0])
    tool("run", "-o", "o.tdft", "--", "sh", "-c", f"{program} note=one; {program} note=two")
    assert messages(*files("o*.tdft")) == ["note=one", "note=two"]
    tool("run", "-o", "e.tdft", "--", program, "note=before", "exec=note=after")
    assert messages("e.tdft") == ["note=before", "note=after"] and len(files("e*")) == 1
    assert "nothing was recorded" in tool("run", "-o", "n.tdft", "true").stderr
    assert files("n*") == []


def test_the_reader_library_example():
    record("note=a", "trouble=150")
    output = run(BUILD / "examples/exceptions", "r.tdft").stdout
    assert output == "Trc_T_trouble: ratio=1.50\n2 events\n"
    assert "not a trace" in run(BUILD / "examples/exceptions", __file__, status=1).stderr


def test_help_version_and_suggestions():
    overview = tool("--help").stdout
    names = [line.split()[0]
             for line in overview.split("Commands:\n")[1].split("\n\n")[0].split("\n")]
    assert len(names) >= 11
    for name in names:
        assert f"Example:\n  tdftrace {name}" in tool(name, "--help").stdout
    assert tool("--version").stdout.startswith("tdftrace 1.")
    assert "did you mean 'format'" in tool("fromat", status=2).stderr
    assert "did you mean 'indent'" in tool("format", "--indnet", status=2).stderr
    tool("format", status=2)
    tool("format", "--last", status=1)


def test_an_export_never_replaces_its_input():
    record("note=a")
    before = Path("r.tdft").read_bytes()
    tool("export", "--to", "jsonl", "r.tdft", "-o", "./r.tdft", status=2)
    assert Path("r.tdft").read_bytes() == before


@pytest.mark.parametrize("program, status", [("no-such-program", 127), ("./old.tdft", 126)])
def test_a_program_that_cannot_run_costs_no_earlier_trace(program, status):
    Path("old.tdft").write_text("earlier")
    assert "cannot run" in tool("run", "-o", "old.tdft", "--", program, status=status).stderr
    assert Path("old.tdft").read_text() == "earlier"
