"""Live blocks by stack: against valgrind, after the ring has wrapped, and when room runs out."""
import functools
import re
from collections import Counter
from pathlib import Path

import pytest

from probing import library
from support import ROOT, events, files, needs, run, skip_on, tool, unsanitized
from test_reports import report

pytestmark = unsanitized
SOURCE = ROOT / "tests/probed/leaks.cpp"
OWN_FUNCTIONS = {"main", *re.findall(r"^FUNCTION void \*?(\w+)", SOURCE.read_text(), re.M)}
ENOUGH_TO_WRAP = 50000


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @functools.cache
    def build(compiler="g++"):
        program = tmp_path_factory.mktemp("leaks") / "leaks"
        run(compiler, "-O2", "-gdwarf-4", "-g1", SOURCE, "-o", program)
        return program
    return build


def whole(*command, **more):
    tool("run", "--probe", "mem", "-o", "whole.tdft", "--", *command, **more)
    result = report("memory", *files("whole*.tdft"))
    assert not is_from_ledgers(result)
    return result


def wrapped(*command, probes="mem", **more):
    tool("run", "--probe", probes, "-x", "ring={r.tdft,1m}", "--", *command, **more)
    result = report("memory", *files("probed*.tdft"))
    assert is_from_ledgers(result) and not re.search("partial|lower bounds", str(result["notes"]))
    return result


def is_from_ledgers(result):
    return any("probe's own counts" in note for note in result["notes"])


def by_own_frames(rows):
    sums = Counter()
    for row in rows:
        frames = tuple(frame for frame in row["frames"] if frame in OWN_FUNCTIONS)
        sums[frames, "blocks"] += row["blocks"]
        sums[frames, "bytes"] += row["bytes"]
    return sums


def valgrinds_stacks(*command):
    said = run("valgrind", "--leak-check=full", "--show-leak-kinds=all", "--num-callers=100",
               "--undef-value-errors=no", "--run-libc-freeres=no", "--run-cxx-freeres=no",
               *command).stderr
    pattern = r"(\d+)(?: direct, \d+ indirect\))? bytes in (\d+) blocks are.*\n((?:.* 0x.*\n)+)"
    return [{"bytes": int(size), "blocks": int(blocks), "frames": re.findall(r": (\w+) \(", lines)}
            for size, blocks, lines in re.findall(pattern, re.sub(r"(?<=\d),", "", said))]


@needs("valgrind")
@pytest.mark.parametrize("compiler", ["g++", pytest.param("clang++", marks=needs("clang++"))])
def test_stacks_agree_with_valgrind(built, compiler):
    expected = by_own_frames(valgrinds_stacks(built(compiler), "exit"))
    assert expected[("xmalloc", "make_node", "by_two_wrappers", "plant_leaks", "main"),
                    "bytes"] == 3 * 1002
    for result in whole(built(compiler), "exit"), wrapped(built(compiler), "exit", ENOUGH_TO_WRAP):
        assert by_own_frames(result["stacks"]) == expected
        sizes = [row["bytes"] for row in result["stacks"]]
        assert sizes == sorted(sizes, reverse=True)
        assert sum(sizes) == result["totals"]["live_bytes"]


def test_an_event_has_its_whole_stack_and_no_frame_of_new(built):
    whole(built(), "exit")
    stacks = {tuple(frame["function"] for frame in event["stack"])
              for event in events("whole.tdft", "-s", "probe_mem")
              if event["args"].get("size") == 1003}
    assert [stack[:3] for stack in stacks] == [("by_new", "plant_leaks", "main")]


@pytest.mark.parametrize("mode, status, allocator", [
    ("exit", 0, None), ("kill", 137, None), ("fork", 0, None), ("_Fork", 0, None),
    ("exec", 0, None), ("exit", 0, "libjemalloc.so.2")])
def test_the_ledger_agrees_with_all_the_events(built, mode, status, allocator):
    if mode == "_Fork":
        skip_on("glibc-2.17", "is run without the means to notice such a fork")
    more = {"status": status, "env": {"LD_PRELOAD": library(allocator)} if allocator else {}}
    expected = whole(built(), mode, ENOUGH_TO_WRAP, **more)
    result = wrapped(built(), mode, ENOUGH_TO_WRAP, **more)
    assert abs(result["totals"].pop("peak_bytes") - expected["totals"].pop("peak_bytes")) <= (
        1003 + 216 if "ork" in mode else 0)
    del result["totals"]["peak_time"], expected["totals"]["peak_time"]
    for key in "totals", "live", "stacks":
        assert result[key] == expected[key]
    for words in "Children of fork freed 1 ", "exec replaced":
        assert (words in str(result["notes"])) == (words in str(expected["notes"]))


def test_blocks_that_other_threads_free(built):
    result = wrapped(built(), "threads", probes="all")
    sums = by_own_frames(result["stacks"])
    assert sums[("xmalloc", "pass_blocks_on"), "bytes"] == 997 * 48
    assert sums[("by_new", "pass_blocks_on"), "blocks"] == 20 * 20
    totals = result["totals"]
    assert totals["allocations"] - totals["frees"] == totals["live_blocks"]
    assert totals["unknown_frees"] == 0


@pytest.mark.parametrize("record", [whole, wrapped])
def test_growth_set_up_and_the_peak_are_told_apart(built, record):
    result = record(built(), "server")
    growing = [row for row in result["trends"] if row["trend"] == "growing"]
    assert [(row["frames"][2], row["bytes"]) for row in growing] == [("serve_request", 60000)]
    tables, = (row for row in result["trends"] if "load_tables" in row["frames"])
    assert tables["trend"] == "set-up"
    assert "serve_request" in result["findings"][0]["text"]
    assert (result["peak"][0]["frames"][1], result["peak"][0]["bytes"]) == ("spike", 5000000)
    assert sum(row["bytes"] for row in result["peak"]) == result["totals"]["peak_bytes"]
    assert "serve_request" not in str(result["peak"])


def test_stacks_behind_the_same_wrappers_are_labelled_by_their_callers(built):
    cache, buffer = (row["site"] for row in whole(built(), "layers")["peak"][:2])
    assert cache.startswith("xmalloc") and " < ... < fill_cache" in cache
    assert " < ... < lose_buffer" in buffer


def test_a_leak_by_ever_new_stacks_is_growth(built):
    trends = Counter(row["trend"] for row in whole(built(), "interpreter")["trends"]
                     if "evaluate" in row["frames"])
    assert trends["growing"] >= 80


def test_a_handler_that_interrupts_the_probe_does_not_hang_and_is_owned_up_to(built):
    skip_on("glibc-2.17", "locks for every malloc, so that such a handler hangs without us too")
    result = wrapped(built(), "handlers")
    assert any("could not be counted" in note for note in result["notes"])
    assert by_own_frames(result["stacks"])[("by_new", "plant_leaks", "main"), "bytes"] == 3 * 1003


def test_a_filter_goes_by_the_events(built):
    wrapped(built(), "exit", ENOUGH_TO_WRAP)
    result = report("memory", "--thread", "leaks", "probed.tdft")
    assert not is_from_ledgers(result) and result["totals"]["allocations"] < ENOUGH_TO_WRAP


def test_late_stacks_are_shortened_and_no_byte_is_lost(built):
    result = wrapped(built(), "branches", ENOUGH_TO_WRAP)
    rows = [row for row in result["stacks"] if "branch" in row["frames"]]
    assert sum(row["blocks"] for row in rows) == 2 ** 13
    assert {"main" in row["frames"] for row in rows} == {True, False}
    assert any("room for stacks ran short" in note for note in result["notes"])
    assert by_own_frames(result["stacks"])[("by_new", "plant_leaks", "main"), "bytes"] == 3 * 1003
    assert Path("probed.tdft").stat().st_size < 1 << 20
