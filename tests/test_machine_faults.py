"""Allocations, reads and writes fail in turn. The answer is the usual one, or there is an error."""
import contextlib
import json
import os
import random
import sqlite3
from pathlib import Path

import pytest

import trc_writer
from support import (BUILD, ROOT, STRICT, SUBJECT, TDFTRACE, Running, contents, record, run, tool,
                     unsanitized, whole_runs)

pytestmark = unsanitized

# A command that makes more calls of a kind has this many of them failed, chosen by a seed.
TRIALS = int(os.environ.get("TDFTRACE_FAULT_TRIALS", 10))
CAUSES = {"allocate": ["memory"], "read": ["Input/output error", "disk"],
          "write": ["No space left", "disk is full"]}
COMMANDS = [
    "format o.tdft", "format r.tdft --indent", "format x.trc --defs m.dat", "info o.tdft",
    "info x.trc --defs m.dat", "report o.tdft", "report a.tdft --json", "report r.tdft --html out",
    "diff a.tdft r.tdft", "export --to jsonl a.tdft", "export --to tdft x.trc --defs m.dat -o out",
    *(f"export --to {form} o.tdft -o out"
      for form in ("jsonl", "csv", "chrome", "perfetto", "folded", "sqlite", "trc", "tdft")),
    "query select*from(events) o.tdft", "query select*from(spans) o.tdft --json",
    "query select*from(Trc_T_tick) r.tdft --csv",
]


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    library = tmp_path_factory.mktemp("failing") / "failing_machine.so"
    run("gcc", *STRICT, "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library,
        ROOT / "tests/programs/failing_machine.c")

    def each_failure(kind, *command, before=lambda: None, **more):
        """Yields the undisturbed run, and then one for each failure."""
        environment = {"LD_PRELOAD": str(library), "FAIL_CALLS": kind}
        usual = run(*command, env=environment, **more)
        yield "nothing fails", usual
        calls = range(1, int(usual.stderr.split()[-1]) + 1)
        for call in sorted(random.Random(1).sample(calls, min(len(calls), TRIALS))):
            for onwards in ({}, {"FAIL_ONWARDS": "1"}):
                before()
                yield f"{kind} {call} {onwards}", run(
                    *command, env={**environment, "FAIL_AT": str(call), **onwards}, status=None,
                    **more)
    return each_failure


def write_traces():
    record("threads=2,20", "call=0", "trouble=1.5", "enter", options="output=o.tdft")
    tool("export", "--to", "tdft", "-o", "a.tdft", "o.tdft")
    layout = trc_writer.Layout()
    events = trc_writer.random_events(random.Random(1), layout, 40, 2)
    Path("x.trc").write_bytes(trc_writer.write(layout, events)[0])
    Path("m.dat").write_text(trc_writer.DAT)


def remove_outputs():
    for path in Path().glob("out*"):
        path.unlink()


def outputs():
    """What the files hold. An archive has a random id, and SQLite's bytes are its own affair."""
    found = {path.name: path.read_bytes() for path in Path().glob("out*")}
    if found.get("out", b"").startswith(b"SQLite"):
        with contextlib.closing(sqlite3.connect("out")) as database:
            found["out"] = list(database.iterdump())
    elif found.get("out", b"").startswith(b"\x89TDFT"):
        found["out"] = contents("out")
    return found


def fault_of(kind, result, usual):
    if result.returncode == 0:
        return None if (result.stdout, outputs()) == usual else "a wrong answer is called good"
    if result.returncode not in ((1, 3) if kind == "read" else (1,)):
        return f"status {result.returncode}"
    if not any(cause in result.stderr for cause in CAUSES[kind]):
        return f"the cause is not named: {result.stderr}"
    if result.returncode == 1:
        return None if outputs() in ({}, usual[1]) else f"it leaves {list(outputs())} unfinished"
    return "the history is called complete" if " complete\n" in result.stdout else None


@pytest.mark.parametrize("command", COMMANDS)
def test_commands(failing, command):
    write_traces()
    faults = {}
    for kind in CAUSES:
        remove_outputs()
        results = failing(kind, TDFTRACE, *command.split(), before=remove_outputs)
        usual = next(results)[1].stdout, outputs()
        for what, result in results:
            faults.setdefault(fault_of(kind, result, usual), []).append(what)
    del faults[None]
    assert not faults


@pytest.mark.parametrize("arguments", [["a.tdft"], ["r.tdft"], ["x.trc", "m.dat"]], ids=str)
def test_the_reader_library_when_reads_fail(failing, arguments):
    write_traces()
    run("gcc", *STRICT, ROOT / "tests/programs/plain_reader.c", "-o", "reader",
        f"-I{ROOT}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-ltdftrace-reader")
    results = failing("read", "./reader", *arguments)
    usual = next(results)[1].stdout, {}
    assert {fault_of("read", result, usual) for _, result in results} == {None}


@pytest.mark.parametrize("option", ["out.tdft", "{out.tdft,16k}", "{out#.tdft,8k,3}"])
def test_a_stream_whose_write_failed_says_so(failing, option):
    steps = ["ticks=300", "flush"] * 4
    results = failing("write", *SUBJECT, *steps, options=f"output={option}", before=remove_outputs)
    statuses = set()
    for what, _ in results:
        paths = [path for path in Path().glob("out*") if path.stat().st_size > 0]
        if not paths:
            continue
        info = tool("info", *paths, status=None)
        statuses.add(info.returncode)
        if info.returncode == 3:
            assert "could write no more" in info.stderr and "stops before" in info.stdout, what
        elif "stops before" in info.stdout:
            assert "ONWARDS" in what, "only a file that takes no write at all may look abandoned"
        else:
            assert whole_runs(*paths)[0].last == 1199, what
    assert statuses == {0, 3}


def test_a_stream_at_the_file_size_limit_says_so():
    run("prlimit", "--fsize=300000", *SUBJECT, "ticks=60000", options="output=o.tdft")
    summary = tool("report", "summary", "--json", "o.tdft", status=3)
    assert "could write no more" in summary.stderr
    assert json.loads(summary.stdout)["trace"]["lost"] is None


def test_a_stream_that_trails_its_process_is_neither_damaged_nor_complete():
    def check():
        assert "stops before" in tool("info", "o.tdft").stdout
        summary = json.loads(tool("report", "summary", "--json", "o.tdft").stdout)["trace"]
        assert (summary["events"], summary["lost"]) == (100, None)

    # A stream with a size limit is not completed after a kill.
    with Running("ticks=100", "flush", "wait", options="output={o.tdft,1m}"):
        check()
    check()
