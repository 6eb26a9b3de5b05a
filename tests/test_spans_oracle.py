"""Every view of calls agrees with a plain model, however the calls nest."""
import json
import os
import random
from collections import Counter, defaultdict

import pytest

from call_programs import NAMES, Step, calls_of, random_program, time_inside, write_trace
from support import build_program, events, run, scaled, tool, unsanitized

SEEDS = int(os.environ.get("TDFTRACE_SEEDS", scaled(30)))
TREE_DEPTH_LIMIT = 4096


def as_json(*arguments):
    return json.loads(tool(*arguments, "--json").stdout)


def folded(trace):
    lines = tool("export", "--to", "folded", trace).stdout.splitlines()
    return {stack: int(weight) for stack, weight in (line.split() for line in lines)}


def check_sql(calls):
    expected = [(hex(call.thread), call.start, call.name, len(call.stack) - 1, call.end,
                 call.end and call.end - call.start, call.end and call.self_time(), call.exit)
                for call in calls]
    rows = as_json("query", "select thread, time_ns, name, depth, end_ns, duration_ns, self_ns, "
                   "exit from spans order by time_ns", "x.trc")
    assert [tuple(row.values()) for row in rows] == expected


def check_report(calls):
    rows = {row["name"]: row for row in as_json("report", "spans", "x.trc")["spans"]}
    assert set(rows) == {call.name for call in calls}
    for name, row in rows.items():
        named = [call for call in calls if call.name == name]
        finished = [call for call in named if call.end]
        assert (row["calls"], row["unfinished"]) == (len(finished), len(named) - len(finished))
        expected = [time_inside(finished), sum(call.self_time() for call in finished),
                    max(call.end - call.start for call in finished)] if finished else [None] * 3
        found = [row[key] and round(row[key] * 1e6) for key in ("total_ms", "self_ms", "max_ms")]
        assert found == expected, name


def check_folded(calls):
    expected = Counter()
    for call in calls:
        expected[";".join(call.stack)] += call.self_time() if call.end else 0
    assert folded("x.trc") == +expected


def check_chrome(calls):
    """As the strictest viewer: an E ends the innermost B, and has its category and name."""
    stacks, latest, found = defaultdict(list), Counter(), []
    for event in json.loads(tool("export", "--to", "chrome", "x.trc").stdout)["traceEvents"]:
        thread = event["pid"], event["tid"]
        assert event.get("ts", 0) >= latest[thread]
        latest[thread] = event.get("ts", 0)
        if event["ph"] == "B":
            stacks[thread].append(event)
        elif event["ph"] == "E":
            begin = stacks[thread].pop()
            assert (begin["cat"], begin["name"]) == (event["cat"], event["name"])
            duration = round(1000 * (event["ts"] - begin["ts"]))
            found.append((begin["name"], len(stacks[thread]),
                          None if event["args"].get("unfinished") else duration))
    assert not any(stacks.values())
    assert Counter(found) == Counter(
        (call.name, len(call.stack) - 1, call.end and call.end - call.start) for call in calls)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_programs(seed):
    rng = random.Random(seed)
    steps = random_program(rng, rng.choice([10, 100, 400]))
    write_trace(steps)
    calls = calls_of(steps, [event["time_ns"] for event in events("x.trc") if event["name"]])
    for check in (check_sql, check_report, check_folded, check_chrome):
        check(calls)


def write_descent(depth):
    walk, visit, leaf = NAMES
    names = [(walk, visit)[level % 2] for level in range(depth - 1)] + [leaf]
    write_trace([Step(1, "enter", name) for name in names]
                + [Step(1, "leave", name) for name in reversed(names)])


def test_deep_calls_are_whole_in_every_view():
    depth = 10000
    write_descent(depth)
    report = as_json("report", "x.trc")
    rows = report["spans"]["spans"]
    assert sum(row["calls"] for row in rows) == depth and not any(row["unfinished"] for row in rows)
    assert max(row["total_ms"] for row in rows) == report["summary"]["trace"]["period_ms"]
    assert any("cut at a depth of 4,096" in note for note in report["spans"]["notes"])
    assert as_json("query", "select max(depth) d, count(exit) n from spans", "x.trc") == \
        [{"d": depth - 1, "n": depth}]
    assert f"[depth {depth - 1}] " in tool("format", "--indent", "x.trc").stdout
    tool("report", "x.trc", "--html", "x.html")


def test_the_innermost_call_keeps_its_time_in_a_cut_stack():
    walk, _, leaf = NAMES
    write_trace([Step(1, "enter", walk)] * 5000 + [Step(1, "enter", leaf), Step(1, "leave", leaf)])
    [line] = tool("export", "--to", "folded", "x.trc").stdout.splitlines()
    assert line.startswith(f"{walk};" * TREE_DEPTH_LIMIT + f"(deeper calls);{leaf} ")


@unsanitized
def test_the_limit_on_open_calls_is_stated():
    build_program('Executable=app\nTraceEntry=A_Entry NoEnv Template="a"\n'
                  'TraceEntry=B_Entry NoEnv Template="b"\nTraceExit=B_Exit NoEnv Template="b"\n',
                  '#include "ut_app.h"\n'
                  'int main(void) { for (int i = 0; i < 1100000; i++) { A_Entry(); B_Exit(); } }')
    run("./program", options="output=o.tdft")
    assert "nest too deep" in " ".join(as_json("report", "spans", "o.tdft")["notes"])
    assert "nest too deep" in tool("query", "select count(*) from spans", "o.tdft").stderr
