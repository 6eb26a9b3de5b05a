"""What was written against a release, or by one, still works. released/pin.py adds a release.

Later releases may add keys, columns at the end, flags and functions, so these tests look only for
what a release had.
"""
import contextlib
import json
import os
import sqlite3
import subprocess
from pathlib import Path

import pytest

from released import layouts, survey
from released.building import build, build_runtime, generate, is_in_history, linking
from released.store import RELEASES, expected, expected_events, interface, stored_traces, thaw
from support import (BUILD, ROOT, TDFTRACE, Running, events, files, messages, needs, run, tool,
                     unsanitized)

INCLUDE = ROOT / "include"
CLOCK_SOURCE = Path("/sys/devices/system/clocksource/clocksource0/current_clocksource")
# The message and arguments of each event of the step `values` in released/programs/sample.c.
VALUES = [
    ("no arguments", {}),
    (f"tiny=-128 small=-32768 plain={-2**31} wide=-4 huge={-2**63} size=-6 most=-7 gap=-8",
     dict(tiny=-128, small=-32768, plain=-2**31, wide=-4, huge=-2**63, size=-6, most=-7, gap=-8)),
    (f"tiny=255 small=65535 plain={2**32 - 1} huge={2**64 - 1} size=5 hex=0xbeef octal=10",
     dict(tiny=255, small=65535, plain=2**32 - 1, huge=2**64 - 1, size=5, hex=0xbeef, octal=8)),
    ("fixed=1.25 exponent=-1.000000e+100 general=0.5 extended=2.500000",
     dict(fixed=1.25, exponent=-1e100, general=0.5, extended=2.5)),
    ("letter=k pointer=0x7f00 padded=  42 rounded=0.8 100%",
     dict(letter="k", pointer="0x7f00", padded=42, rounded=0.75)),
    ("text=café null=(null) fixed=abc counted=xy",
     dict(text="café", null=None, fixed="abc", counted="xy")),
    *((f"note={note}", dict(note=note)) for note in
      ["", "twelve bytes", "twenty bytes of text", "forty bytes of text, which take a memcpy"]),
]
VALUE_MESSAGES = [message for message, _ in VALUES]

each_trace = pytest.mark.parametrize(
    "trace", [trace for release in RELEASES for trace in stored_traces(release).values()],
    ids=lambda trace: trace.stem)
each_linkage = pytest.mark.parametrize("linkage", ["shared", "static"])


@pytest.fixture(scope="session", params=RELEASES)
def release(request):
    return request.param


def cut_to(old, new):
    """The new JSON value without the keys that the old one lacks."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], item) for key, item in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list):
        return [cut_to(*pair) for pair in zip(old, new)] + new[len(old):]
    return new


def assert_same_events(old, new):
    assert old and cut_to(old, new) == old


def assert_columns_kept(old, new):
    assert {table: new[table][:len(names)] for table, names in old.items()} == old


def test_the_first_release_is_pinned():
    assert "1.0.0" in RELEASES


# Stored traces

@each_trace
def test_a_stored_trace_formats_as_it_did(trace):
    result = tool("format", trace)
    assert (result.stdout, result.stderr) == (expected(trace, ".txt"), "")


@each_trace
def test_a_stored_trace_exports_as_it_did(trace):
    assert_same_events(expected_events(trace), events(trace))


@each_trace
def test_a_stored_trace_gives_the_same_figures(trace):
    old = json.loads(expected(trace, ".json"))
    if "classes" in old.get("cache", {}):
        # The first release gave null for a count of zero, even where its tracepoint was on.
        old["cache"]["classes"]["stored"] = old["cache"]["classes"]["stored"] or 0
    for row in old.get("spans", {}).get("spans", []):
        # It also counted recursion twice. This call has no callee but itself.
        if row["name"] == "Trc_Sample_call":
            row["total_ms"] = row["self_ms"]
    if old.get("gc", {}).get("pauses", {}).get("count") == 1:
        # And it gave a share for one pause, which does not show how often they come.
        old["gc"]["pauses"]["share"] = None
    assert cut_to(old, survey.figures(BUILD, trace)) == old


@each_trace
def test_a_stored_trace_can_be_read_in_part(trace):
    old = [event for event in expected_events(trace) if event["type"] != "Lost"]
    since, until = old[len(old) // 3]["time"], old[2 * len(old) // 3]["time"]
    window = events(trace, "--since", since, "--until", until)
    assert_same_events([event for event in old if since <= event["time"] <= until],
                       [event for event in window if event["type"] != "Lost"])
    assert_same_events(expected_events(trace)[-3:], events(trace, "--tail", "3"))


@each_trace
def test_a_stored_trace_survives_todays_archive(trace):
    tool("export", "--to", "tdft", trace, "-o", "again.tdft")
    assert_same_events(expected_events(trace), events("again.tdft"))
    old, new = json.loads(expected(trace, ".json")), survey.figures(BUILD, "again.tdft")
    # These have the stored names of functions.
    for name in old.keys() & {"memory", "profile"}:
        assert cut_to(old[name], new[name]) == old[name]


def test_stored_traces_merge_with_todays(release):
    run(BUILD / "tests/programs/subject", "note=today", options="output=today.tdft")
    stream = stored_traces(release)["stream"]
    assert sorted(messages(stream, "today.tdft")) == \
        sorted(["note=today", *(event["message"] for event in expected_events(stream))])


# Programs, linked to today's libraries

@pytest.fixture(params=["old code, old headers", "old code, new headers", "new code, new headers"])
def include(request, release):
    """Fills ./generated. A program may be only relinked, or recompiled, or also regenerated."""
    if "old code" in request.param:
        thaw(release, "generated")
    else:
        generate(BUILD)
    return thaw(release, "include") if "old headers" in request.param else INCLUDE


def recorded_values(path):
    return [(event["message"], event["args"]) for event in events(path)]


@unsanitized
@each_linkage
def test_a_program_from_gen_records(include, linkage):
    sample = build("sample", include, *linking(linkage, BUILD))
    # A second destination, or a clock other than the counter, closes the inline path.
    for options, clock in [("", ""), ("count=sample", ""), ("", "monotonic")]:
        run(sample, "values", "detail", "values", options=f"ring=r.tdft,{options}",
            env={"TDFTRACE_CLOCK": clock} if clock else {})
        assert recorded_values("r.tdft") == VALUES * 2

    run(sample, "flood", "flush", "detail", options="output=o.tdft,maximal=sample{level5}")
    assert messages("o.tdft") == [f"seq={i} pad={'.' * 999}" for i in range(2000)] + ["detail n=5"]

    run(sample, "values", "snap", options="none,maximal=sample{numbers}")
    assert recorded_values("snap.tdft") == VALUES[1:4]
    run(sample, "values", options="ring=r.tdft,maxstringlength=6")
    assert messages()[-1] == "note=forty ...[cut]"
    assert run(sample, "subscribe").stdout == "sample.6 Trc_Sample_note note=heard\n"

    assert "ASSERTION FAILED" in run(sample, "fail", options="ring=r.tdft", status=-6).stderr
    [failure] = events()
    assert (failure["name"], failure["type"]) == ("Assert_Sample_less", "Assert")
    assert "sample.c:" in failure["message"] and "(2) < (1)" in failure["message"]


@unsanitized
@pytest.mark.skipif(not CLOCK_SOURCE.exists() or CLOCK_SOURCE.read_text() != "tsc\n",
                    reason="the inline path needs the CPU's counter")
def test_old_inline_code_still_writes_its_own_records(release):
    """It would also give the right values if the library always declined it, only slowly."""
    thaw(release, "generated")
    Path("count.c").write_text("""#include <stdio.h>
        void __real_tdft_emit(void *, unsigned, void *, void *);
        void __wrap_tdft_emit(void *module, unsigned id, void *signature, void *arguments) {
            puts("general"); __real_tdft_emit(module, id, signature, arguments); }""")
    sample = build("sample", thaw(release, "include"), "count.c", "-Wl,--wrap=tdft_emit",
                   *linking("shared", BUILD))
    general = run(sample, *["values"] * 20, options="ring=r.tdft").stdout.count("general")
    assert recorded_values("r.tdft") == VALUES * 20
    assert 0 < general < len(VALUES) * 20 / 4


@unsanitized
@each_linkage
def test_a_program_from_tracegen_records(include, linkage):
    hosted = build("hosted", include, *linking(linkage, BUILD))
    options = "ring=r.tdft,maximal=hosted{chosen}"
    assert run(hosted, options=options).stdout == "extra references: 1\n"
    assert messages("r.tdft", "--defs", "generated/Hosted.dat") == [
        "no arguments", f"letter=k small=-2 plain=-3 size=4 huge={-2**40} pointer=0x7f00",
        "fixed=0.500000 extended=1.500000", "text=text null=(null) counted=xy",
        "chosen by its group", "helper n=7"] * 2
    assert "ASSERTION FAILED" in run(hosted, "fail", options=options, status=-6).stderr
    assert "argc == 1" in messages("r.tdft", "--defs", "generated/Hosted.dat")[-1]


def listed_events(output):
    """The lines of list_events, as (fields, {argument: (kind, value)})."""
    listed = []
    for line in output.splitlines():
        first, *rest = line.split("\t")
        if first:
            listed.append(([first, *rest[:-1]], {}))
        else:
            listed[-1][1][rest[0]] = (rest[1], rest[2])
    return listed


@unsanitized
def test_a_program_reads_through_the_old_reader_header(release):
    lister = build("list_events", thaw(release, "include"),
                   *linking("shared", BUILD, "tdftrace-reader"))
    stored = stored_traces(release)
    for trace in (stored["ring"], stored["killed"], stored["probed"]):
        numbers = ["time_ns", "pid", "thread", "id", "level", "count"]
        texts = ["host", "thread_name", "component", "name", "type", "message"]
        assert [fields for fields, _ in listed_events(run(lister, trace).stdout)] == [
            [str(-1 if event.get(key) is None else event[key]) for key in numbers]
            + ["(none)" if event[key] is None else event[key] for key in texts]
            for event in expected_events(trace)]

    values = [values for _, values in listed_events(run(lister, stored["ring"]).stdout)]
    assert [values[1]["huge"], values[2]["huge"], values[3]["fixed"], values[4]["pointer"],
            values[5]["text"], values[5]["null"], values[9]["note"]] == [
        ("signed", str(-2**63)), ("unsigned", str(2**64 - 1)), ("real", "1.25"),
        ("pointer", "0x7f00"), ("text", "café"), ("absent", ""),
        ("cut", "forty bytes of text, which take ")]

    run(BUILD / "tests/programs/subject", "call=0,-2", options="output=today.tdft")
    assert listed_events(run(lister, "today.tdft").stdout)[-1][1] == {"rc": ("signed", "-2")}
    Path("cut.tdft").write_bytes(stored["killed"].read_bytes()[:5000])
    assert "damaged" in run(lister, "cut.tdft", status=3).stderr
    assert "absent.tdft" in run(lister, "absent.tdft", status=1).stderr


# Layouts and names

@pytest.fixture
def old_headers(release):
    return thaw(release, "include"), thaw(release, "generated")


NEW_HEADERS = INCLUDE, ROOT / "tests/omr"


def test_layouts_and_constants_are_the_same(old_headers):
    expressions = layouts.layout_expressions(*old_headers)
    assert {"sizeof(struct tdft_value)", "offsetof(struct tdft_lane, busy)", "TDFT_TO_TRIGGER",
            "offsetof(struct UtModuleInterface, TraceTerm)", "TDFT_READ_OK"} <= set(expressions)
    assert layouts.evaluate(expressions, *NEW_HEADERS) == \
        layouts.evaluate(expressions, *old_headers)


def test_functions_keep_their_prototypes(old_headers):
    old = layouts.prototypes(*old_headers)
    assert "int tdft_flush (void)" in old and old - layouts.prototypes(*NEW_HEADERS) == set()


def test_inline_code_writes_the_same_bytes(old_headers):
    main = """
        uint32_t chunk[8] = {0};
        struct tdft_lane lane = {.records = (unsigned char *)(chunk + 1), .busy = 1};
        struct tdft_record record = {.lane = &lane, .records = lane.records};
        tdft_record_place(&record, 4, 0x0123, 0xa1b2c3d4, 18);
        tdft_put_text(&record, tdft_measure("ab", -1, 2));
        tdft_put_text(&record, tdft_measure("xyz", -1, 2));
        tdft_put_text(&record, tdft_measure(NULL, -1, 2));
        tdft_record_end(&record);
        for (size_t i = 0; i < 4 + lane.used; i++)
            printf("%02x", ((unsigned char *)chunk)[i]);"""
    published_size, earlier_records, header = "16000000", "00000000", "2301" "1200" "d4c3b2a1"
    texts = "0200" "6162", "0280" "7879", "ffff"
    for headers in (old_headers, NEW_HEADERS):
        assert layouts.output_of(main, *headers) == \
            "".join([published_size, earlier_records, header, *texts])


def missing_from(new, old):
    """For each key, the old names that are gone."""
    gone = {key: sorted(set(names) - set(new.get(key, []))) for key, names in old.items()}
    return {key: names for key, names in gone.items() if names}


def test_commands_keep_their_flags(release):
    assert missing_from(survey.flags(BUILD), interface(release)["flags"]) == {}


def test_reports_keep_their_json_keys(release):
    new = survey.json_keys(BUILD, list(stored_traces(release).values()))
    assert missing_from(new, interface(release)["json_keys"]) == {}


def test_tables_keep_their_columns_in_place(release):
    old = interface(release)
    stream = stored_traces(release)["stream"]
    assert_columns_kept(old["columns"], survey.columns(BUILD, stream, old["columns"]))

    tool("export", "--to", "sqlite", stream, "-o", "trace.db")
    with contextlib.closing(sqlite3.connect("trace.db")) as database:
        assert_columns_kept(old["columns"], {
            table: [row[1] for row in database.execute(f"pragma table_info({table})")]
            for table in old["columns"]})

    header = tool("export", "--to", "csv", stream).stdout.splitlines()[0].split(",")
    assert header[:len(old["csv"])] == old["csv"]


@unsanitized
def test_probes_keep_their_tracepoints_and_columns(release):
    old = interface(release)
    trace = survey.record_with_all_probes(BUILD)
    assert cut_to(old["probe_tracepoints"], survey.probe_tracepoints(BUILD, trace)) == \
        old["probe_tracepoints"]
    assert_columns_kept(old["probe_columns"], survey.columns(BUILD, trace, old["probe_columns"]))


# Today's commands, on processes with an old runtime

@pytest.fixture(scope="session")
def old_runtime(release, tmp_path_factory):
    commit = interface(release)["commit"]
    if not is_in_history(commit):
        pytest.skip(f"commit {commit[:7]} is not in this copy's git history")
    folder = tmp_path_factory.getbasetemp()
    # Each of xdist's workers has a folder inside that of the run.
    return build_runtime(commit, folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder)


@pytest.fixture(params=["shared", "static"])
def old_program(request, release, old_runtime):
    thaw(release, "generated")
    return build("sample", thaw(release, "include"), *linking(request.param, old_runtime))


@needs("git")
def test_ps_snap_and_ctl_reach_an_old_process(old_program):
    steps = ["values", "detail", "wait", "detail", "values", "wait"]
    with Running(*steps, program=[old_program]) as running:
        [row] = [line.split() for line in tool("ps").stdout.splitlines()
                 if line.split()[0] == str(running.pid)]
        assert "live" in row and "sample" in row
        tool("snap", running.pid, "-o", "before.tdft")
        assert recorded_values("before.tdft") == VALUES

        tool("ctl", running.pid, "none,maximal=Trc_Sample_detail,trigger=tpnid{sample.11,snap}")
        running.proceed()
        tool("snap", running.pid, "-o", "after.tdft")
    # The trigger's snap shows that the process understood the new options too.
    [triggered] = files("Snap.*.tdft")
    assert messages("after.tdft") == messages(triggered) == messages("--last") == \
        VALUE_MESSAGES + ["detail n=5"]


@needs("git")
def test_follow_reads_an_old_process(old_program):
    with Running("enter", "wait", "values", program=[old_program]) as running:
        with subprocess.Popen([TDFTRACE, "follow", str(running.pid), "--tail", "1"],
                              encoding="utf-8", stdout=subprocess.PIPE) as follower:
            history = follower.stdout.readline()
            running.proceed()
            lines = follower.stdout.read().splitlines()
    assert follower.returncode == 0 and history.endswith("call depth=0\n")
    assert [line.split(maxsplit=4)[4] for line in lines] == VALUE_MESSAGES


@needs("git")
@pytest.mark.parametrize("ending, status", [([], 0), (["kill"], 137)], ids=["exit", "kill"])
def test_run_records_an_old_program(old_program, ending, status):
    result = tool("run", "-o", "o.tdft", "--", old_program, "values", "flush", "values", *ending,
                  status=status)
    assert recorded_values("o.tdft") == VALUES * 2
    assert (VALUE_MESSAGES[-1] in result.stderr) == bool(ending)


@needs("git")
@unsanitized
@pytest.mark.parametrize("ending, status", [([], 0), (["kill"], 137)], ids=["exit", "kill"])
def test_run_probes_an_old_program(old_program, ending, status):
    tool("run", "--probe", "mem", "-o", "o.tdft", "--", old_program, "values", "leak", *ending,
         status=status)
    assert messages("o.tdft", "--select", "sample") == VALUE_MESSAGES
    live = survey.json_answer(BUILD, "report", "memory", "o.tdft")["live"]
    assert [(row["blocks"], row["bytes"]) for row in live
            if row["site"].startswith("leak (sample.c:")] == [(3, 3000)]
