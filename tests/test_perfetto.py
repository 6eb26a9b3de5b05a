"""Perfetto's own trace processor reads both exports, and finds in them what we say is there."""
import json
import random
from collections import Counter

import pytest

from call_programs import random_program, write_trace
from perfetto import ask, needs_perfetto
from probing import probed
from support import CORPUS, events, needs_corpus, record, tool, unsanitized

pytestmark = needs_perfetto
FORMATS = pytest.mark.parametrize("to", ["perfetto", "chrome"])
THREAD_SLICES = ("from slice join thread_track on track_id = thread_track.id "
                 "join thread using (utid)")


def exported(to, *arguments):
    tool("export", "--to", to, "-o", "exported", *arguments)
    return "exported"


def rows(question, *arguments):
    return [list(row.values())
            for row in json.loads(tool("query", "--json", question, *arguments).stdout)]


def assert_slices_are_spans(to, *arguments):
    """An instant is a slice too, and has neither an exit nor a want of one."""
    answers = ask(exported(to, *arguments), slices=(
        "ts, slice.name, depth, dur, extract_arg(arg_set_id, '{0}.unfinished'), "
        "extract_arg(arg_set_id, '{0}.exit')".format("debug" if to == "perfetto" else "args"),
        "from slice"))
    calls = Counter((time, name, depth, duration if exit is not None else None)
                    for time, name, depth, duration, unfinished, exit in answers["slices"]
                    if duration == -1 or unfinished or exit is not None)
    [[start, count]] = rows("select min(time_ns), count(*) from events", *arguments)
    spans = rows(f"select time_ns - {start}, name, depth, duration_ns from spans", *arguments)
    assert calls == Counter(map(tuple, spans))
    finished = sum(span[3] is not None for span in spans)
    assert len(answers["slices"]) == count - finished
    return spans


@FORMATS
def test_slices_equal_our_spans(to):
    write_trace(random_program(random.Random(5), 2000))
    spans = assert_slices_are_spans(to, "x.trc")
    assert len(spans) > 300 and 10 < sum(span[3] is None for span in spans) < len(spans) / 2


@needs_corpus
@FORMATS
def test_a_jvms_method_trace(to):
    [trace] = (CORPUS / "incidents/methods-bad").glob("*.trc")
    assert len(assert_slices_are_spans(to, trace, "--defs", CORPUS / "dat")) > 100


def test_threads_arguments_and_counters():
    record("name=first", "note=é \"x\" \udcff", "name=last", "detail=-7", "detail=9", "call=1",
           "trouble=150", "enter", options="maximal=all")
    found = ask(
        exported("perfetto", "r.tdft"),
        slices=("thread.name, tid, category, slice.name, dur = -1", THREAD_SLICES + " order by ts"),
        arguments=("key, coalesce(int_value, real_value, string_value)", "from args"),
        counters=("name, value", "from counter join process_counter_track t on track_id = t.id"),
        start=("clock_value", "from clock_snapshot where clock_name = 'REALTIME'"))
    ours = events()
    names = ["note", "detail", "detail", "call", "trouble", "call"]
    assert found["slices"] == [["last", ours[0]["pid"], "t", f"Trc_T_{name}", number == 5]
                               for number, name in enumerate(names)]
    for pair in (["debug.arguments.note", 'é "x" \ufffd'], ["debug.arguments.n", -7],
                 ["debug.arguments.ratio", 1.5], ["debug.results.rc", 0],
                 ["debug.message", "call ms=1"]):
        assert pair in found["arguments"]
    assert found["counters"] == [["Trc_T_detail n", -7], ["Trc_T_detail n", 9]]
    assert found["start"] == [[ours[0]["time_ns"]]]


def sampled_stacks(*arguments):
    found = ask(exported("perfetto", *arguments), samples=("callsite_id", "from perf_sample"),
                sites=("site.id, parent_id, name", "from stack_profile_callsite site "
                       "join stack_profile_frame frame on frame_id = frame.id order by site.id"))
    stacks = {None: []}
    for site, parent, name in found["sites"]:
        stacks[site] = [*stacks[parent], name.removesuffix(";").replace(";", ":")]
    return Counter(";".join(stacks[site]) for [site] in found["samples"])


def folded_stacks(*arguments):
    lines = tool("export", "--to", "folded", *arguments).stdout.splitlines()
    return Counter({stack: int(count) for stack, count in (line.rsplit(" ", 1) for line in lines)})


@unsanitized
def test_native_samples():
    probed("cpu", "sh", "-c", "i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done")
    expected = folded_stacks("p.tdft")
    assert sampled_stacks("p.tdft") == expected and expected.total() > 3


@needs_corpus
def test_java_samples():
    profile = CORPUS / "trc/jvm/profile.hcd"
    expected = folded_stacks(profile)
    assert sampled_stacks(profile) == expected and expected.total() > 100
