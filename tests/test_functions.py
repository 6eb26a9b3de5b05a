"""methods= on programs that were built with -finstrument-functions."""
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from support import (LIBRARIES, ROOT, Running, build_program, events, files, link_flags,
                     native_only, needs, needs_glibc, run, tool, unsanitized)

pytestmark = [native_only, unsanitized]
SOURCE = ROOT / "tests/probed/traced_calls.cpp"
FLAG = "-finstrument-functions"
BUILDS = {"gcc": ["g++", "-O2"], "clang": ["clang++", "-O2"],
          "linked": ["g++", "-O0", "-no-pie", "-fno-pie"]}
EMPTY_MAIN = "static void inner(void) {}\nint main(void) { inner(); }\n"
OWN_HOOKS = """#include <unistd.h>
void __cyg_profile_func_enter(void *function, void *site) { write(1, ">", 1); }
void __cyg_profile_func_exit(void *function, void *site) { write(1, "<", 1); }
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("functions")
    for name, compiler in BUILDS.items():
        libraries = link_flags() if name == "linked" else []
        run(*compiler, FLAG, "-pthread", SOURCE, "-o", folder / name, *libraries)
    return folder


def compile_c(output, source, *flags):
    run("gcc", "-xc", "-", "-xnone", "-o", output, *flags, input=source)


def trace(*command, options="methods={*}"):
    return tool("run", "-x", options, "-o", "r.tdft", "--", *command)


def shape(path="r.tdft"):
    """Such as "main( dive( ! )", where ! ends a call that was left without a return."""
    marks = {"Trc_Function_Exit": ")", "Trc_Function_Left": "!"}
    return " ".join(marks.get(event["name"]) or re.match(r"\w*", event["message"])[0] + "("
                    for event in events(path))


def table(report, key, path="r.tdft"):
    return json.loads(tool("report", "--json", path).stdout)[report][key]


def counts():
    return {row["name"]: row["calls"] for row in table("spans", "spans")}


@needs("valgrind")
def test_counts_equal_callgrinds(built):
    run("valgrind", "--tool=callgrind", "--callgrind-out-file=out", "--compress-strings=no",
        "--separate-recs=1", built / "linked", "count")
    theirs = Counter()
    for name, count in re.findall(r"^cfn=(.*)\ncalls=(\d+)", Path("out").read_text(), re.M):
        theirs[name] += int(count)
    for build in ("gcc", "linked"):
        trace(built / build, "count")
        ours = counts()
        assert len(ours) == 11 and ours["fib"] == 177
        assert ours == {name: theirs[name] for name in ours}


@pytest.mark.parametrize("patterns, expected", [
    ("shop::pay", {"shop::pay(int)", "shop::pay(char const*)"}),
    ("shop::*,!*::pay,!*Cart,!*::operator<", {"shop::Cart<long>::add(long)"}),
    ("shop::Cart<long>::operator<(shop::Cart<long> const&) const,*::~*",
     {"shop::Cart<long>::operator<(shop::Cart<long> const&) const", "shop::Cart<long>::~Cart()"}),
    ("!*::operator,leaf", {"leaf"}),
    ("*,!*,l*f,FIB", {"leaf"})])
def test_patterns(built, patterns, expected):
    trace(built / "gcc", "count", options=f"none,methods={{{patterns}}}")
    assert set(counts()) == expected


def test_every_name_in_a_report_is_a_pattern():
    run("g++", FLAG, SOURCE.with_name("traced_names.cpp"), "-o", "names")
    trace("./names")
    query = tool("query", "--json", "select distinct name from spans", "r.tdft").stdout
    names = [row["name"] for row in json.loads(query)]
    assert len(names) > 200
    for first in range(0, len(names), 8):
        batch = names[first:first + 8]
        said = trace("./names", options=f"methods={{{','.join(batch)}}}").stderr
        assert [line for line in said.splitlines() if "all overloads" not in line] == []


def test_each_pattern_that_matches_nothing_is_named(built):
    options = "methods={fib,mian,!laef},trigger=method{lod,suspend,resume}"
    said = trace(built / "gcc", "count", options=options).stderr
    assert re.findall(r"matches '(\w+)'", said) == ["mian", "laef", "lod"]
    said = trace(built / "gcc", "count", options="methods={*,!fib.part.0}").stderr
    assert "is about Java" in said and "methods=* if" in said


@pytest.mark.parametrize("build", BUILDS)
def test_calls_that_are_cut_short_still_nest(built, build):
    def twice(calls):
        return f"main( attempts( {calls} {calls} roomy( ) ) after( ) )"

    unwound = "! !" if build == "clang" else ") )"
    for scene, expected in {"throw": twice(f"dive( dive( {unwound}"),
                            "jump": twice("dive( dive( ! !"),
                            "signal": twice("dive( dive( on_signal( leaf( ) ) ) )"),
                            "escape": twice("dive( dive( escapes( ! ! !"),
                            "end": f"main( worker( dive( dive( {unwound} {unwound[0]} after( ) )",
                            "switch": "main( switches( coroutine( leaf( ) ) after( ) ) after( ) )",
                            }.items():
        trace(built / build, scene)
        assert shape() == expected, scene


def test_handlers_may_interrupt_the_hooks(built):
    trace(built / "gcc", "storm")
    rows = {row["name"]: row for row in table("spans", "spans")}
    assert rows["fib"]["calls"] == 1028457 and rows["on_signal"]["calls"] == rows["leaf"]["calls"]
    assert not any(row["unfinished"] or row["exceptions"] for row in rows.values())


def open_functions(path="r.tdft"):
    rows = table("summary", "open_functions", path)
    return [(row["name"], row["depth"], row["calls"]) for row in rows]


@pytest.mark.parametrize("depth, dives", [
    (200, [("dive", 1, 200)]),
    (1000, [("dive", 874, 127), ("(not known)", 128, 746), ("dive", 1, 127)])])
def test_open_calls_outlive_their_events(built, depth, dives):
    with Running("deep", str(depth), program=[built / "linked"],
                 options="methods={*},ring={r.tdft,512k}"):
        pass
    assert "dive" not in shape()
    assert open_functions() == [("pause_here", depth + 1, 1), *dives, ("main", 0, 1)]
    verdict = tool("report", "verdict", "--json", "r.tdft").stdout
    assert "innermost first: pause_here, dive x" in verdict


def test_a_child_inherits_the_open_calls(built):
    trace(built / "gcc", "fork")
    [child] = set(files("r*.tdft")) - {Path("r.tdft")}
    assert (shape(), shape(child)) == ("main( after( ) )", "leaf( )")
    assert open_functions(child) == [("main", 0, 1)]


def test_ctl_changes_the_choice_in_mid_call(built):
    with Running("pauses", program=[built / "linked"], options="ring=r.tdft") as running:
        for patterns in ("dive", "!dive,after"):
            assert tool("ctl", running.pid, f"methods={{{patterns}}}").stderr == ""
            running.proceed()
        running.proceed()
    assert shape() == "dive( dive( ) ) after( )"


def test_a_library_may_take_the_place_of_another(built):
    for name in ("one", "two"):
        compile_c(f"{name}.so", f"static void {name}(void) {{}} void entry(void) {{ {name}(); }}",
                  FLAG, "-shared", "-fPIC")
    for patterns, expected in {"one,two": "one( ) two( ) one( )", "two": "two( )"}.items():
        trace(built / "gcc", "plug", "./one.so", "./two.so", "./one.so",
              options=f"methods={{{patterns}}}")
        assert shape() == expected


@pytest.mark.parametrize("options, expected", [
    ("methods={*},trigger=tpnid{fn.1,suspend,if(duration>50ms)}", "main( slow( )"),
    ("trigger={method{slow,,suspend,if(duration>50ms)},method{main,,snap,9}}", "main( slow( )"),
    ("methods={*},trigger=method{slow,,suspend,if(duration>500s)}", "main( slow( ) after( ) )"),
    ("methods={*},suspend,trigger=method{slow,resume,suspend}", "slow( )")])
def test_triggers(built, options, expected):
    trace(built / "gcc", "slow", options=options)
    assert shape() == expected


def test_every_tool_names_the_calls(built):
    trace(built / "gcc", "count")
    Path("r.tdft").rename("before.tdft")
    trace(built / "gcc", "count", "with", "more")
    query = "select count(*), max(depth) from spans where name = 'fib'"
    assert re.findall(r"\d+", tool("query", query, "r.tdft").stdout)[-2:] == ["465", "12"]
    assert "main;grows;leaf " in tool("export", "--to", "folded", "r.tdft").stdout
    chrome = json.loads(tool("export", "--to", "chrome", "r.tdft").stdout)["traceEvents"]
    assert [event["ph"] for event in chrome if event["name"] == "grows"] == ["B", "E"]
    tool("export", "--to", "perfetto", "r.tdft", "-o", "r.pftrace")
    assert b"shop::pay(int)" in Path("r.pftrace").read_bytes()
    assert "fib" in tool("diff", "before.tdft", "r.tdft", status=None).stdout
    lines = tool("format", "--indent", "r.tdft").stdout.splitlines()
    columns = [next(line.index(name) for line in lines if name in line)
               for name in (" main ", " grows ", " leaf ")]
    assert columns[0] < columns[1] < columns[2]


@needs_glibc
def test_what_is_missing_is_said():
    compile_c("plain", EMPTY_MAIN)
    compile_c("linked", EMPTY_MAIN.replace("inner();", "tdft_flush();"), "-include",
              "tdftrace/tdftrace.h", *link_flags())
    compile_c("stripped", EMPTY_MAIN, FLAG, "-s")
    assert FLAG in trace("./plain").stderr
    assert FLAG in run("./linked", options="methods={*}").stderr
    assert trace("sh", "-c", "./stripped; :").stderr.count(FLAG) == 0
    said = trace("./stripped", options="methods={inner}").stderr
    assert "is stripped" in said and "matches 'inner'" in said
    trace("./stripped")
    assert all(name.startswith("stripped+0x") for name in counts()) and len(counts()) == 2


def test_other_hooks_keep_working():
    compile_c("hooks.o", OWN_HOOKS, "-c")
    compile_c("libhooks.so", OWN_HOOKS, "-shared", "-fPIC")
    compile_c("chained", EMPTY_MAIN, FLAG, "./libhooks.so")
    assert trace("./chained").stdout == ">><<" and shape() == "main( inner( ) )"
    compile_c("own", EMPTY_MAIN, FLAG, "hooks.o", "-u", "tdft_flush", LIBRARIES / "libtdftrace.a")
    result = trace("./own")
    assert result.stdout == ">><<" and "__cyg_profile_func_enter" in result.stderr
    compile_c("static", EMPTY_MAIN, FLAG, "-static", LIBRARIES / "libtdftrace.a")
    assert trace("./static").stderr == "" and shape() == "main( inner( ) )"


def test_generated_writers_are_not_traced():
    build_program('Executable=app\nTraceEvent=Trc_App_say NoEnv Level=1 Template="said %s"\n',
                  '#include "ut_app.h"\nint main(void) { Trc_App_say("it"); }\n', FLAG)
    run("./program", options="methods={*},ring=r.tdft")
    assert shape() == "main( said( )"
