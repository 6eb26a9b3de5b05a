"""Code addresses and stacks: their names are those of the source, or there are none."""
import contextlib
import csv
import io
import json
import re
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest

from stack_programs import LINES, SOURCES, TDF, build_plugin, build_traced, compile_source
from support import (COMPILERS, LIBC, LIBEXEC, ROOT, STRICT, TDFTRACE, Running, events, files,
                     leftovers, messages, needs, needs_recent_glibc, run, tool, unsanitized)
from test_adoption import complete_in_bash

pytestmark = unsanitized
NO_BUILD_ID = "-Wl,--build-id=none"
WALK = [("leaf", LINES["leaf"]), ("inner", LINES["inner"]), ("middle", LINES["middle"]),
        ("outer", LINES["outer"]), ("main", LINES["walk"])]
UNNAMED = (None, None)
CHANGED = "is no longer the one that ran"
GONE = "is gone or cannot be read"


@pytest.fixture(scope="session")
def built_walker(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("walker"))
        return Path(build_traced("gcc", "walker.c", "walker")).resolve()


@pytest.fixture
def walker(built_walker):
    """A copy, which the test may delete."""
    shutil.copy(built_walker, "walker")
    return "./walker"


def record(program, *steps, options="", **more):
    return run(program, *steps, options="ring=r.tdft," + options, **more)


def names(stack):
    return [(frame["function"], frame["line"]) for frame in stack]


def stacks(*arguments):
    return [event["stack"] for event in events(*arguments) if event["name"] == "Trc_stack"]


def walks(*arguments):
    """The innermost frames of each stack, as many as the step `walk` has in the program."""
    return [names(stack[:len(WALK)]) for stack in stacks(*arguments)]


def plugin_frames(*arguments):
    return [names(stack)[1] for stack in stacks(*arguments)]


def warnings(*arguments):
    return tool("format", "--stacks", *(arguments or ["r.tdft"])).stderr


def query(sql, trace="r.tdft"):
    return list(csv.reader(io.StringIO(tool("query", "--csv", sql, trace).stdout)))


# Arguments

@pytest.mark.parametrize("compiler, flags", [
    ("gcc", ["-gdwarf-5"]), ("gcc", ["-gdwarf-4", "-no-pie", "-gz"]), ("gcc", ["-gsplit-dwarf"]),
    ("gcc", ["-flto"]), ("clang", ["-gdwarf-5"]), ("clang", ["-gdwarf-4"]), ("g++", []),
], ids=lambda value: "".join(value))
def test_each_kind_of_code_argument_is_named(compiler, flags):
    record(build_traced(compiler, "walker.c", "walker", *flags), "walk", "place", "flood=1")
    walk, place, plain = events()
    assert names(walk["stack"][:5]) == WALK
    assert names(place["stack"]) == [("target", LINES["target"]), ("main", LINES["place"])]
    assert plain["stack"] is None and warnings() == ""


def test_the_shape_of_an_event(walker):
    record(walker, "walk", "place")
    walk, place = events()
    assert list(walk)[-2:] == ["file", "stack"] and walk["file"] == "r.tdft"
    assert (walk["message"], walk["args"]) == ("stack file=f", {"file": "f"})
    assert {tuple(frame) for frame in walk["stack"]} == {("function", "line", "object", "address")}
    assert {frame["object"] for frame in walk["stack"][:5]} == {str(Path(walker).resolve())}
    assert "libc.so" in walk["stack"][5]["object"]
    inlined_at = {frame["address"] for frame in walk["stack"][1:4]}
    assert len(inlined_at) == 1 and walk["stack"][0]["address"] not in inlined_at
    assert [frame["address"] for frame in place["stack"]] == list(place["args"].values())
    assert place["message"] == "place code={code} caller={caller}".format(**place["args"])


@needs("llvm-addr2line")
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_every_address_agrees_with_addr2line(compiler):
    record(build_traced(compiler, "walker.c", "walker"), "sweep")
    ours = {event["args"]["offset"]: names(event["stack"]) for event in events()}
    answers = run("llvm-addr2line", "-fis", "--output-style=JSON", "-e", "walker",
                  input="".join(f"{offset:#x}\n" for offset in ours)).stdout
    compared = 0
    for answer in map(json.loads, answers.splitlines()):
        frames = answer["Symbol"]
        # It gives the padding between functions a line, and the name of the function before.
        if frames[-1]["StartLine"]:
            compared += 1
            assert ours[int(answer["Address"], 16)] == [
                (frame["FunctionName"].split(".")[0],
                 f"{frame['FileName']}:{frame['Line']}" if frame["Line"] else None)
                for frame in frames], answer
    assert compared > 1000 and any(len(frames) > 2 for frames in ours.values())


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_cpp_names_are_demangled(compiler):
    record(build_traced(compiler, "shop.cpp", "shop"))
    assert names(stacks()[0][:4]) == [
        ("shop::Basket<long>::add(long const&, int)", LINES["add"]),
        ("shop::Basket<long>::operator+=(long const&)", LINES["operator"]),
        ("shop::(anonymous namespace)::fill(char)", LINES["fill"]), ("main", LINES["shop"])]


def test_code_that_the_linker_discarded_lends_no_lines():
    """Its lines stay in the debug data, from address 0 up to where the real code is."""
    Path("walker.c").write_text(
        SOURCES["walker.c"] + "void unused(void) {\n" + "work++;\n" * 1000 + "}\n")
    record(build_traced("gcc", "walker.c", "walker", "-ffunction-sections", "-Wl,--gc-sections"),
           "walk")
    for (function, line), (right_function, right_line) in zip(walks()[0], WALK):
        assert function == right_function and line in (right_line, None)


def test_stacks_of_any_depth_and_addresses_in_no_object(walker):
    record(walker, "bare=0", "bare=-1", "bare=1", "bare=2000", "nowhere")
    empty, negative, one, deep, nowhere = [event["stack"] for event in events()]
    assert empty is None and negative is None
    assert names(one) == [("target", LINES["target"])] and deep == one * 1024
    assert [(frame["function"], frame["line"], frame["object"]) for frame in nowhere] == \
        [(None, None, None)] * 2


def test_each_destination_takes_a_stack(walker):
    printed = record(walker, "walk", "bare=2000", options="none,exception=app,print=app").stderr
    assert re.search(r"stack file=f\n.* bare\n", printed)
    assert walks() == [WALK] and len(events()[1]["stack"]) == 1024
    record(walker, "walk", "bare=3", options="none,minimal=app")
    assert [event["stack"] for event in events()] == [None, None]


@pytest.mark.parametrize("template", ["%K then", "%K%K", "%K%d", "%4K", "%lK", "%.*K"])
def test_a_misplaced_stack_is_refused(template):
    Path("bad.tdf").write_text(f'Executable=bad\nTraceEvent=Trc_bad NoEnv Template="{template}"\n')
    assert re.search(r"bad.tdf:2.*bare %K at the very end", tool("gen", "bad.tdf", status=1).stderr)
    assert files("ut_*") == []


@pytest.mark.parametrize("letter", "CRK")
def test_omr_code_takes_no_code_arguments(letter):
    Path("bad.tdf").write_text(f'Executable=bad\nTraceEvent=Trc_bad NoEnv Template="%{letter}"\n')
    result = run(LIBEXEC / "tracegen", "-file", "bad.tdf", status=None)
    assert result.returncode != 0 and "use %p" in result.stderr


@pytest.mark.parametrize("compiler", COMPILERS, ids=lambda words: words[0])
def test_wrong_arguments_do_not_compile(compiler):
    if not shutil.which(compiler[0]):
        pytest.skip(f"{compiler[0]} is not installed")
    Path("app.tdf").write_text(TDF)
    tool("gen", "app.tdf")
    calls = ["Trc_place(1.5, p);", "Trc_place(p, c);", "Trc_bare(c, 1.5);", "Trc_bare(p, c);",
             "Trc_bare(p);"]
    Path("calls.c").write_text('#include "ut_app.h"\nvoid f(void **p, char c) {\n'
                               + "\n".join(calls) + "\n}\n")
    errors = run(*compiler, *STRICT, f"-I{ROOT}/include", "-fsyntax-only", "calls.c",
                 status=1).stderr
    assert {int(line) for line in re.findall(r"calls.c:(\d+):", errors)} >= {3, 4, 5, 6, 7}


# Which file gives the names

def split_debug_data(program, debug_file):
    run("objcopy", "--only-keep-debug", program, debug_file)
    run("objcopy", "--strip-all", f"--add-gnu-debuglink={debug_file}", program)


def rebuild_with_other_lines(*flags):
    """The code stays where it was, so only a check of the file keeps wrong lines away."""
    Path("walker.c").write_text("\n" * 7 + SOURCES["walker.c"])
    build_traced("gcc", "walker.c", "walker", *flags)


@pytest.mark.parametrize("flags", [[], [NO_BUILD_ID]], ids=["build id", "no build id"])
def test_a_debug_file_counts_only_if_it_belongs(flags):
    split_debug_data(build_traced("gcc", "walker.c", "walker", *flags), "walker.debug")
    record("./walker", "walk")
    assert walks() == [WALK]
    Path(".debug").mkdir()
    Path("walker.debug").rename(".debug/walker.debug")
    assert walks() == [WALK]

    Path("walker").rename("stripped")
    rebuild_with_other_lines(*flags)
    split_debug_data("walker", ".debug/walker.debug")
    Path("stripped").rename("walker")
    assert walks()[0][:3] == [UNNAMED] * 3
    assert re.search(r"^    at walker\+0x[0-9a-f]+$", tool("format", "--stacks", "r.tdft").stdout,
                     re.M)


def test_a_debug_file_is_found_beside_the_target_of_a_link(walker):
    Path("real").mkdir()
    split_debug_data(build_plugin("first", output="real/libfirst.so"), "real/libfirst.debug")
    Path("liblink.so").symlink_to("real/libfirst.so")
    record(walker, f"load={Path.cwd()}/liblink.so", "call")
    assert plugin_frames() == [("first", LINES["plugin"])]


def test_symbols_alone_give_functions(walker):
    run("objcopy", "--strip-debug", walker)
    record(walker, "walk")
    assert walks()[0][:3] == [("leaf", None), ("outer", None), ("main", None)]


@pytest.mark.parametrize("flags", [[], [NO_BUILD_ID]], ids=["build id", "no build id"])
def test_a_rebuilt_or_missing_binary_gives_no_names_and_says_so(flags):
    record(build_traced("gcc", "walker.c", "walker", *flags), "walk")
    assert walks() == [WALK]
    Path("walker").rename("original")
    assert walks()[0][:3] == [UNNAMED] * 3 and f"/walker: the file {GONE}" in warnings()

    rebuild_with_other_lines(*flags)
    assert walks()[0][:3] == [UNNAMED] * 3 and warnings().count(f"/walker: the file {CHANGED}") == 1
    assert CHANGED in tool("query", "select stack from events", "r.tdft").stderr
    assert CHANGED in tool("export", "--to", "tdft", "r.tdft", "-o", "a.tdft").stderr
    assert walks("a.tdft")[0][:3] == [UNNAMED] * 3 and CHANGED in warnings("a.tdft")

    Path("original").rename("walker")
    assert walks() == walks("a.tdft") == [WALK]


def test_a_static_program_is_named():
    record(build_traced("gcc", "walker.c", "walker", "-static"), "walk")
    assert walks() == [WALK]


# Libraries

def plugin_addresses(*arguments):
    return {stack[1]["address"] for stack in stacks(*arguments)}


@pytest.mark.parametrize("flags", [[], [NO_BUILD_ID]], ids=["build id", "no build id"])
def test_libraries_that_take_turns_at_one_address(walker, flags):
    first, second = build_plugin("first", *flags), build_plugin("other", *flags)
    # The walk loads the unwinder's own library, which would otherwise come between them.
    steps = ["walk", *(step for library in (first, second, first)
                       for step in (f"load={library}", "call", "unload"))]
    expected = [(name, LINES["plugin"]) for name in ("first", "other", "first")]
    record(walker, *steps)
    assert plugin_frames()[1:] == expected and len(plugin_addresses()) == 2
    tool("run", "-o", "o.tdft", "--", walker, *steps)
    tool("export", "--to", "tdft", "r.tdft", "-o", "a.tdft")
    for path in (first, second):
        Path(path).unlink()
    assert plugin_frames("o.tdft")[1:] == plugin_frames("a.tdft")[1:] == expected


def test_libraries_with_one_name_and_no_build_id_are_told_apart(walker):
    for folder, name, flags in [("a", "first", []), ("b", "other", ["-O1"])]:
        Path(folder).mkdir()
        build_plugin(name, NO_BUILD_ID, *flags, output=f"{folder}/libsame.so")
    record(walker, "walk", "cd=a", "load=./libsame.so", "call", "unload",
           "cd=../b", "load=./libsame.so", "call")
    assert plugin_frames()[1:] == [("first", LINES["plugin"]), ("other", LINES["plugin"])]


@pytest.mark.parametrize("flags", [[], [NO_BUILD_ID]], ids=["build id", "no build id"])
@pytest.mark.parametrize("loading", ["path", "search", "start"])
def test_a_library_that_is_deleted_at_once_is_named_under_probes(walker, flags, loading):
    library = build_plugin("first", *flags)
    steps = {"path": [f"load={library}"], "search": ["load=libfirst.so"], "start": []}[loading]
    if loading == "start":
        walker = build_traced("gcc", "walker.c", "linked", "-L.", "-Wl,--no-as-needed", "-lfirst")
    result = tool("run", "--probe", "dl", "-o", "o.tdft", "--", walker, *steps, f"delete={library}",
                  f"delete={walker}", "call", env={"LD_LIBRARY_PATH": str(Path.cwd())})
    assert result.stderr == "" and names(stacks("o.tdft")[0][:2]) == \
        [WALK[0], ("first", LINES["plugin"])]


@pytest.mark.parametrize("steps", [[], ["exec", "./walker"]], ids=["same program", "next program"])
def test_a_program_that_gave_up_sockets_is_not_made_to_use_one(walker, steps):
    """`run` starts under a filter of its own, as it does in a container."""
    library = build_plugin("first")
    run(walker, "sandbox=acct", "exec", TDFTRACE, "run", "--probe", "dl", "-o", "o.tdft", "--",
        walker, "sandbox=socket", *steps, f"load={library}", "call")
    assert plugin_frames(*files("o*.tdft")) == [("first", LINES["plugin"])]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def holds_open(pid, path):
    with contextlib.suppress(OSError):
        return any(link.samefile(path) for link in Path(f"/proc/{pid}/fd").iterdir())


def test_a_deleted_library_is_named_under_run_with_no_probes(walker):
    library = build_plugin("first")
    with Running(f"load={library}", "wait", "call",
                 program=[TDFTRACE, "run", "-o", "o.tdft", "--", walker]) as running:
        wait_until(lambda: holds_open(running.pid, library))
        Path(library).unlink()
        running.proceed()
    assert plugin_frames("o.tdft") == [("first", LINES["plugin"])]


def test_a_deleted_library_is_reported_in_a_ring(walker):
    library = build_plugin("first")
    record(walker, f"load={library}", f"delete={library}", "call")
    assert names(stacks()[0][:2]) == [WALK[0], UNNAMED]
    assert f"/libfirst.so: the file {GONE}" in warnings()


# Where the mappings are kept

def test_mappings_outlast_wrapping_and_changes_of_options(walker):
    steps = [f"load={build_plugin('first')}", "call", "wait", "flood=200000", "call", "wait"]
    with Running(*steps, program=[walker], options="ring={r.tdft,256k}") as running:
        tool("ctl", running.pid, "none")
        tool("ctl", running.pid, "maximal=app")
        running.proceed()
    assert "plain stack=0" not in messages("r.tdft")
    assert plugin_frames() == [("first", LINES["plugin"])]


def test_the_last_recorder_of_a_killed_process(walker):
    run(walker, "walk", "kill", status=-9)
    assert walks("--last") == [WALK]


def test_a_forked_child_keeps_the_mappings_and_adds_its_own(walker):
    library = build_plugin("first")
    tool("run", "-o", "o.tdft", "--", walker, "walk", "fork", "walk", f"load={library}", "call")
    Path(walker).unlink()
    Path(library).unlink()
    [child] = set(files("o*.tdft")) - {Path("o.tdft")}
    assert walks("o.tdft") == walks(child)[:1] == [WALK]
    assert plugin_frames(child)[1] == ("first", LINES["plugin"])


def test_a_daemon_is_named_live_and_dead(walker):
    library = build_plugin("first")
    with subprocess.Popen([walker, f"load={library}", "walk", "daemon", "walk", "call", "wait",
                           "kill"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as starter:
        pid = int(starter.stdout.readline())
        assert starter.stdout.readline() == "waiting\n"
        tool("snap", pid, "-o", "s.tdft")
        starter.communicate("\n")
    [left] = [path for path in leftovers() if str(pid) in path.name]
    for trace in ("s.tdft", left):
        assert walks(trace)[0] == WALK and plugin_frames(trace)[1] == ("first", LINES["plugin"])


def test_stored_names_need_no_binaries(walker):
    library = build_plugin("first")
    steps = ["walk", f"load={library}", "call", "place"]
    tool("run", "-o", "run.tdft", "--", walker, *steps)
    tool("run", "-o", "killed.tdft", "--", walker, *steps, "kill", status=137)
    with Running(*steps, "wait", program=[walker], options="ring=r.tdft") as running:
        tool("snap", running.pid, "-o", "snap.tdft")
    tool("export", "--to", "tdft", "r.tdft", "-o", "archive.tdft")
    expected = [names(event["stack"]) for event in events()]
    assert expected[0][:5] == WALK and expected[1][1] == ("first", LINES["plugin"])
    Path(walker).unlink()
    Path(library).write_text("something else")
    tool("export", "--to", "tdft", "snap.tdft", "-o", "again.tdft")
    for trace in ("run", "killed", "snap", "archive", "again"):
        assert [names(event["stack"]) for event in events(f"{trace}.tdft")] == expected, trace
        assert warnings(f"{trace}.tdft") == ""


def test_a_snap_names_a_program_that_was_replaced_while_it_ran(walker):
    with Running("walk", "wait", program=[walker]) as running:
        Path(walker).unlink()
        shutil.copy(TDFTRACE, walker)
        assert tool("snap", running.pid, "-o", "s.tdft").stderr == ""
    assert walks("s.tdft") == [WALK]


@pytest.mark.parametrize("kind", ["ring", "snap", "stream"])
def test_stored_files_of_format_2_still_open(kind):
    """store_stack_fixtures.py wrote them, from a program that is gone."""
    trace = ROOT / f"tests/fixtures/2/{kind}.tdft"
    walk, place, *flood, bare = events(trace)
    assert [event["args"]["stack"] for event in flood] == list(range(3000))
    assert events(trace, "--tail", "1") == [bare]
    assert events(trace, "--since", flood[-1]["time"])[-2:] == [flood[-1], bare]
    assert "minimal=Trc_code" in tool("info", trace).stdout
    assert {Path(frame["object"]).name for frame in walk["stack"]} == {"walker"}
    if kind == "ring":
        assert set(names(walk["stack"])) == {UNNAMED} and GONE in warnings(trace)
        return
    assert names(walk["stack"][:5] + place["stack"] + bare["stack"]) == [
        (function, f"walker.c:{line}") for function, line in [
            ("leaf", 25), ("inner", 32), ("middle", 38), ("outer", 44), ("main", 103),
            ("target", 48), ("main", 105), *[("target", 48)] * 3]]
    assert warnings(trace) == ""


# Programs with no tracepoints

def test_a_snap_of_an_unmodified_program_has_its_stacks():
    spinner = compile_source("gcc", "spinner.c", "spinner")
    with subprocess.Popen([TDFTRACE, "run", "--probe", "cpu", "--", spinner], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        tool("snap", int(running.stdout.readline()), "-o", "s.tdft")
    Path(spinner).unlink()
    hot = [("spin", LINES["spin"]), ("main", LINES["spinner"])]
    samples = events("s.tdft", "-s", "Trc_Cpu_sample")
    count = sum(names(sample["stack"][:2]) == hot for sample in samples)
    assert count > len(samples) / 2
    assert query(f"""select count(*) as n from events where stack ->> '$[0].function' = 'spin'
                     and stack ->> '$[0].line' = '{LINES["spin"]}'
                     and stack ->> '$[1].line' = '{LINES["spinner"]}'""",
                 "s.tdft") == [["n"], [str(count)]]
    folded = tool("export", "--to", "folded", "s.tdft").stdout
    outermost = "" if LIBC else "_start;"
    assert re.search(rf"^{outermost}.*;main;spin (\d+)$", folded, re.M)[1] == \
        str(sum(sample["stack"][0]["function"] == "spin" for sample in samples))


@needs_recent_glibc
def test_probes_bring_their_own_runtime_past_a_run_path():
    """A stand-in for an older libtdftrace, which lacks what the probes call."""
    Path("old").mkdir()
    run("gcc", "-shared", "-xc", "-", "-o", "old/libtdftrace.so.1", "-Wl,-soname,libtdftrace.so.1",
        input="int tdft_flush(void) { return 0; }")
    run("gcc", "-g", "-xc", "-", "-xnone", "old/libtdftrace.so.1", "-o", "linked",
        "-Wl,--enable-new-dtags,-rpath,$ORIGIN/old",
        input="void *malloc(unsigned long); int tdft_flush(void);\n"
              "int main(void) { return !malloc(4321) + tdft_flush(); }")
    tool("run", "--probe", "mem", "-o", "o.tdft", "--", "./linked")
    assert [names(event["stack"][:1]) for event in events("o.tdft")
            if event["args"].get("size") == 4321] == [[("main", "<stdin>:2")]]


# Outputs

def test_format_shows_stacks_when_asked(walker):
    record(walker, "walk", "flood=1")
    plain = tool("format", "r.tdft").stdout.splitlines()
    shown = tool("format", "--stacks", "r.tdft").stdout.splitlines()
    assert [line for line in shown if not line.startswith("    at ")] == plain
    first = shown.index(next(line for line in plain if "stack file=f" in line)) + 1
    assert shown[first:first + 5] == [f"    at {function} ({line})" for function, line in WALK]


def test_tables_have_the_stack_last_and_tracepoints_keep_their_columns(walker):
    record(walker, "walk", "place", "flood=1")
    expected = [event["stack"] for event in events()]
    tool("export", "--to", "sqlite", "r.tdft", "-o", "t.db")
    with contextlib.closing(sqlite3.connect("t.db")) as database:
        def exported(sql):
            rows = database.execute(sql)
            return [[column[0] for column in rows.description], *map(list, rows)]

        listed = list(csv.reader(io.StringIO(tool("export", "--to", "csv", "r.tdft").stdout)))
        for header, *rows in (listed, query("select * from events"),
                              exported("select * from events")):
            assert header[-2:] == ["file", "stack"]
            assert [json.loads(row[-1] or "null") for row in rows] == expected
        for ask in (query, exported):
            assert [row[-1] for row in ask("select * from Trc_stack")] == ["file", "f"]
            assert [str(row[-1]) for row in ask("select * from Trc_plain")] == ["stack", "0"]
            assert ask("select * from Trc_place")[0][-2:] == ["code", "caller"]


def test_chrome_has_the_stack_among_an_events_arguments(walker):
    record(walker, "walk", "flood=1")
    exported = json.loads(tool("export", "--to", "chrome", "r.tdft").stdout)["traceEvents"]
    assert [event["args"].get("stack") for event in exported if event["ph"] == "i"] == \
        [stacks()[0], None]


def test_trc_keeps_the_other_arguments(walker):
    record(walker, "walk", "place", "bare=2000", "flood=1")
    tool("export", "--to", "trc", "r.tdft", "-o", "t.trc")
    [definitions] = files("*.dat")
    assert not re.search("%[CRK]", definitions.read_text())
    assert [(event["message"], event["stack"]) for event in events("t.trc", "-d", definitions)] == \
        [(message, None) for message in messages("r.tdft")]


def test_completion_offers_the_flag():
    """It comes from the help, as the man pages do; test_adoption.py compares those two."""
    assert complete_in_bash("format", "--sta") == complete_in_bash("follow", "--sta") == \
        ["--stacks"]
