"""Reports and diff, on our own traces."""
import json
from pathlib import Path

import pytest

import trc_writer
from support import record, run, subject, tool
from trc_writer import START_TICKS, Event, Layout

MS = 10**6


def report(*arguments):
    return json.loads(tool("report", *arguments, "--json").stdout)


def scenario(module, definitions, steps):
    """Writes x.trc from (ms, thread, id, argument...) steps. Numbers are 64 bits wide."""
    Path(f"{module}.dat").write_text("5.1\n" + "".join(
        f'{module}.{i} {kind} 1 1 N {name} "  {template}"\n' for i in range(max(definitions) + 1)
        for kind, name, template in [definitions.get(i, (0, "unused", ""))]))
    events = [Event(thread, START_TICKS + int(ms * MS), number, module=module, payload=b"".join(
        value if isinstance(value, bytes) else Layout().pack("q", value) for value in values))
        for ms, thread, number, *values in steps]
    Path("x.trc").write_bytes(trc_writer.write(Layout(), events)[0])


def test_summary_and_spans():
    record("enter", "call=30", "call=10", "leave", "trouble=5", "enter", "check=0", status=-6)
    everything = report("r.tdft")
    assert "ASSERTION FAILED" in everything["findings"][0]["text"]
    summary = everything["summary"]
    assert [call["message"] for call in summary["open_calls"]] == ["call ms=0"]
    assert summary["trace"]["events"] == 9 and summary["tracepoints"][0]["tracepoint"] == "t.2"
    [calls] = everything["spans"]["spans"]
    assert (calls["calls"], calls["unfinished"]) == (3, 1) and calls["max_ms"] >= 40
    assert calls["self_ms"] == pytest.approx(calls["max_ms"])
    assert [(node["name"], node["calls"]) for node in everything["spans"]["tree"]] == \
        [("Trc_T_call", 1), ("  Trc_T_call", 2)]


def test_java_methods_and_percentiles():
    method = b"\1\0A\1\0f\3\0()V"
    steps = [step for i in range(1, 101) for step in
             [(200 * i, 1, 0, method), (200 * i + i, 1, 6, method)]]
    scenario("mt", {0: (2, "Trc_MethodEntry", "%.*s.%.*s%.*s"),
                    6: (4, "Trc_MethodExit", "%.*s.%.*s%.*s")}, steps)
    [row] = report("spans", "x.trc")["spans"]
    assert (row["name"], row["calls"], row["total_ms"], row["max_ms"]) == ("A.f()V", 100, 5050, 100)
    assert [row["p50_ms"], row["p99_ms"]] == pytest.approx([50, 99], rel=0.016)


def test_gc_takes_the_outermost_pair_once():
    spaces = "%zu %zu %zu %zu"
    definitions = {133: (0, "Start", spaces), 134: (0, "End", spaces), 474: (0, "Global", ""),
                   475: (0, "GlobalEnd", spaces)}
    steps = [(1, 474), (2, 475, 0, 0, 1, 1), (3, 134, 0, 0, 0, 0),
             (10, 133, 0, 10, 5, 90), (11, 474), (14, 475, 0, 0, 1, 1), (15, 134, 10, 10, 50, 90),
             (20, 474), (22, 475, 0, 0, 70, 100)]
    scenario("j9mm", definitions, [(ms + thread / 1000, 1 - thread, *rest)
                                   for ms, *rest in steps for thread in (0, 1)])
    result = report("gc", "x.trc")
    assert [result["pauses"][key] for key in ("count", "total_ms", "max_ms")] == [2, 7, 5]
    assert [(row["used_before"], row["used_after"]) for row in result["collections"]] == \
        [(95, 40), (None, 30)]


def test_memory_follows_addresses_across_threads():
    definitions = {333: (2, "A", "%zu %s"), 322: (4, "B", "%p"), 323: (2, "C", "%p"),
                   353: (2, "D", "%p %zu"), 325: (4, "E", "%p")}
    scenario("omrport", definitions, [
        (1, 1, 333, 10, b"a.c:1\0"), (2, 1, 322, 0x10), (3, 2, 333, 20, b"b.c:2\0"),
        (4, 1, 323, 0x10), (5, 2, 322, 0x10), (6, 1, 353, 0x10, 50), (7, 1, 325, 0x20),
        (8, 1, 353, 0x20, 99), (9, 1, 325, 0), (10, 1, 323, 0x999), (11, 1, 323, 0)])
    result = report("memory", "x.trc")
    assert result["live"] == [{"site": "b.c:2", "blocks": 1, "bytes": 50}]
    assert (result["totals"]["peak_bytes"], result["totals"]["unknown_frees"]) == (50, 1)


def test_failures_name_their_errors_and_put_routine_ones_last():
    steps = [(i, 1, 256, b"/probe\0", 2, -108) for i in range(3)]
    steps.append((5, 1, 256, b"/key\0", 13, -102))
    scenario("omrport", {256: (1, "A", "%s %zd %zd")}, steps)
    rows = report("failures", "x.trc")["failures"]
    assert [(row["subject"], row["count"], row["error"][:6]) for row in rows] == \
        [("/key", 1, "EACCES"), ("/probe", 3, "ENOENT")]


def test_what_was_not_measured_is_not_zero():
    record("note=a")
    result = report("gc", "r.tdft")
    assert result["pauses"]["count"] is None and "maximal=j9mm" in result["notes"][0]
    assert set(report("r.tdft")) == {"verdicts", "findings", "summary"}
    scenario("j9mm", {133: (0, "Start", "%s")}, [(1, 1, 133, b"text\0")])
    assert "another build" in report("gc", "x.trc")["notes"][0]
    assert "did you mean 'memory'" in tool("report", "memroy", "r.tdft", status=2).stderr


def test_partial_traces_say_so():
    subject("blocked_threads=300,1", options="ring={r.tdft,256k}")
    assert "the figures are partial" in tool("report", "r.tdft").stdout
    record("ticks=500000")
    assert "overwritten" in tool("report", "summary", "r.tdft").stdout


def test_text_views_escape_and_the_page_stays_small():
    record(*["note=\x1b[2J" + "<" * 1000] * 1100)
    assert "\x1b" not in tool("report", "r.tdft").stdout
    tool("report", "r.tdft", "--html", "r.html")
    assert Path("r.html").stat().st_size < 5 * 10**6
    assert run("grep", "-c", "<<", "r.html", status=1).stdout == "0\n"


def test_diff():
    subject("note=a", "ticks=100", "call=1", options="ring=good.tdft")
    subject("trouble=1", "ticks=1000", "call=200", options="ring=bad.tdft")
    changes = json.loads(tool("diff", "good.tdft", "bad.tdft", "--json").stdout)["changes"]
    assert changes[0]["change"] == "new exception"
    assert {row["subject"]: row["change"].split(" x")[0] for row in changes[1:]} == \
        {"Trc_T_call": "median time", "t.0 Trc_T_tick": "count",
         "t.1 Trc_T_note": "tracepoint gone"}
    assert "differs notably" in tool("diff", "good.tdft", "good.tdft").stdout
