"""The effect of each destination, of suspension, and of each trigger action."""
import re
import resource
import signal
import time
from pathlib import Path

import pytest

from support import (PROGRAMS, events, files, messages, native_only, record, subject, tool,
                     unsanitized, whole_runs)


def test_minimal_keeps_no_arguments():
    record("note=a", "call=0", options="maximal=!t.1,minimal=t")
    assert messages() == ["note=???", "call ms=0", "returns rc=0"]
    assert events()[0]["args"] == {"note": None}


def test_none_turns_assertions_off_too():
    record("note=a", "check=0", options="none")
    assert events() == []


def test_nofatalassert_goes_on():
    assert "ASSERTION FAILED" in record("check=0", "note=on", options="nofatalassert").stderr
    assert [event["type"] for event in events()] == ["Assert", "Event"]


def test_count_is_exact_under_threads():
    subject("threads=4,50000", "note=a", options="none,count=t")
    assert Path("utTrcCounters").read_text() == "t.0 200000 \nt.1 1 \n"


def test_print_and_iprint():
    steps = ["enter", "trouble=50", "note=a\n\x1b", "leave"]
    lines = subject(*steps, options="print=t").stderr.splitlines()
    assert re.fullmatch(r"\d\d:\d\d:\d\d\.\d{3}\*0x[0-9a-f]+ {15}t\.2 {8}> call ms=0", lines[0])
    assert [line[12] + line.split(" t.")[1] for line in lines[1:]] == [
        " 7      * - ratio=0.50", " 1        - note=a\\n\\x1b", " 3        < returns rc=0"]
    lines = subject(*steps, options="iprint=t").stderr.splitlines()
    assert [re.search("[-<>]", line.split(" t.")[1]).start() for line in lines] == [10, 11, 11, 10]


def test_maxstringlength():
    options = "maxstringlength=5000,print=t.1"
    assert "x" * 5000 + "...[cut]\n" in record("long_note=5001", options=options).stderr
    record("note=abcé", options="maxstringlength=4")
    assert messages() == ["note=abc...[cut]"]


def test_the_exception_buffer_outlasts_a_million_events():
    record("trouble=1", "ticks=1000000", options="none=t.7,exception=t.7")
    [kept] = events("r.tdft", "--select", "t.7")
    assert kept["message"] == "ratio=0.01" and kept["thread"] == str(kept["pid"])


def test_the_exception_buffer_is_shared_by_threads():
    subject("threads=4,5000", options="none,exception=t.0,exception.output=x.tdft")
    assert [one.count for one in whole_runs("x.tdft")] == [5000] * 4


def test_external_calls_subscribers():
    output = record("note=early", "subscribe", "note=a", "call=0", "unsubscribe", "note=late",
                    options="external=t.1").stdout
    assert output == "t.1 Trc_T_note note=a\n" and len(events()) == 5


def test_rules_reach_modules_that_load_later():
    record(f"load={PROGRAMS}/libplugin_a.so", options="maximal=plug,none=plug.0")
    assert messages() == ["plug detail"]


def test_buffers_is_the_history_that_each_thread_keeps():
    record("blocked_threads=20,20000", "ticks=2000000", options="buffers=128k")
    assert min(one.count for one in whole_runs("r.tdft")) * 44 >= 128 << 10


def test_configure_and_snap_from_c():
    output = record("detail=1", "configure=maximal=t.4", "detail=2", "snap=s.tdft",
                    "configure=none,print=t.99", "detail=3", "snap=absent/s.tdft", "snap=r.tdft",
                    "configure=suspend", "detail=4", "configure=resume", "detail=5").stdout
    assert output.startswith("refused: position 12") and output.count("snap failed") == 2
    assert messages("s.tdft") == ["n=2"] and messages() == ["n=2", "n=3", "n=5"]


@pytest.mark.parametrize("options, kept", [
    ("suspend,trigger={tpnid{t.2,resume},tpnid{t.3,suspend}}", [2, 1, 3]),
    ("resumecount=1,trigger={group{entry,resumethis},group{exit,suspendthis}}", [2, 1, 3]),
    ("suspendcount=1,trigger=tpnid{t.2,suspendthis}", [1, 2]),
    ("suspend,resume", [1, 2, 1, 3, 1]),
])
def test_suspension(options, kept):
    record("note=a", "enter", "note=b", "leave", "note=c", options=options)
    assert [event["id"] for event in events()] == kept


def test_suspendthis_leaves_other_threads_alone():
    record("note=a", "ticks=3", "threads=1,2", options="trigger=tpnid{t.1,suspendthis}")
    assert [event["id"] for event in events()] == [1, 0, 0]


def snapped():
    return [messages(path)[-1] for path in files("Snap.*.tdft")]


def test_snap_honours_delay_and_match_and_never_empties():
    record(*(f"note={i}" for i in range(5)), options="trigger=tpnid{t.1,snap,1,2},output=o.tdft")
    assert snapped() == ["note=1", "note=2"] and len(events()) == len(events("o.tdft")) == 5


@pytest.mark.parametrize("clause, expected", [
    ("t.3,snap,if(rc<0)", ["returns rc=-1"]), ("Trc_T_note,snap,if(note==b)", ["note=b"]),
    ("t.7,snap,if(ratio>=0.5)", ["ratio=0.50"]), ("t.2,snap,if(duration>300ms)", ["returns rc=2"]),
    ("t.3,snap,1,1,if(a1!=-1)", ["returns rc=2"]), ("t.4,snap", ["returns rc=2"]),
])
def test_conditions(clause, expected):
    record("note=a", "note=b", "trouble=49", "trouble=50", "call=0,0", "call=0,-1", "call=400,2",
           "detail=1", options=f"trigger=tpnid{{{clause}}}")
    assert snapped() == expected


def test_fatal_actions_come_last():
    record("note=a", "note=b", options="trigger={tpnid{t.1,abort},tpnid{t.1,snap}}",
           status=-signal.SIGABRT)
    assert snapped() == messages() == ["note=a"]


@unsanitized
def test_segv():
    record("note=a", "note=b", options="trigger=tpnid{t.1,segv}", status=-signal.SIGSEGV)
    assert messages() == ["note=a"]


def test_sleep():
    start = time.monotonic()
    errors = record("note=a", options="sleeptime=300,trigger=tpnid{t.1,sleep}").stderr
    assert time.monotonic() - start >= 0.3 and len(errors.splitlines()) == 2


@unsanitized
@native_only
def test_coredump_leaves_the_process_running():
    highest = resource.getrlimit(resource.RLIMIT_CORE)[1]
    if highest == 0 or not Path("/proc/sys/kernel/core_pattern").read_text().startswith("core"):
        pytest.skip("core files do not go to the working folder here")
    resource.setrlimit(resource.RLIMIT_CORE, (highest, highest))
    record("note=a", "note=b", "note=c", options="trigger=tpnid{t.1,sysdump,1,1}")
    [core] = files("core*")
    assert core.read_bytes()[:4] == b"\x7fELF" and len(events()) == 3


@pytest.mark.parametrize("tracepoint, steps, options, answer", [
    ("Trc_T_costly", [], "", "compiled out"), ("t.4", [], "", "off: it is level 5"),
    ("t.1", ["note=a"], "suspend", "suspended"), ("t.1", ["note=a"], "", "present: 1 event"),
    ("t.1", ["note=a", "ticks=500000"], "", "overwritten"), ("t.1", [], "", "never reached"),
    ("t.1", ["long_note=32000", "blocked_threads=150,1"], "ring={r.tdft,256k}", "present"),
    ("t.1", ["blocked_threads=150,1", "note=a"], "ring={r.tdft,256k}", "dropped"),
])
def test_why(tracepoint, steps, options, answer):
    record(*steps, options=options)
    assert answer in tool("info", "r.tdft", "--why", tracepoint).stdout
    tool("info", "r.tdft", "--why", "Trc_nothing", status=1)
