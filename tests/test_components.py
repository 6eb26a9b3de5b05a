"""The cache, jvmti, failures and memory reports on made-up JVM traces, with no .dat file."""
import json
import random
from collections import Counter
from pathlib import Path

import pytest

import trc_writer
from support import scaled, tool
from trc_writer import START_TICKS, Event, Layout

DEFAULTS = "MAXIMAL=all{level1}\nEXCEPTION=j9mm{gclogger}\nMAXIMAL=all{level2}"
# A letter for each argument: i 32 bits, q 64 bits, s a string, t a string with its length.
SHAPES = {
    "j9shr": {10: "si", 63: "ti", 69: "q", 1039: "i", 1289: "tii", 1290: "qqtii", 1295: "tii",
              1297: "sqii", 1326: "sqi", 1327: "s", 1514: "ti", 1672: "si", 1691: "iiis",
              1761: "qssq"},
    "j9jvmti": {11: "q", 12: "i", 15: "q", 16: "i", 107: "q", 108: "i", 231: "q", 232: "i",
                352: "q", 483: "i", 499: "s", 500: "si", 502: "s", 504: "s", 505: "si", 522: "s",
                523: "i", 533: "s", 535: "s", 575: "ss", 576: "ss", 577: "ssi", 578: "ss"},
    "omrti": {0: "iqqq", 3: "i", 7: "i", 8: "q"},
    "omrport": {219: "i", 220: "s", 221: "i", 226: "i", 256: "sii", 322: "q", 323: "q", 326: "i",
                327: "q", 332: "is", 333: "qs", 368: "sq", 369: "sq", 372: "sq", 429: "qqqqi",
                463: "qi", 504: "qii", 506: "i", 508: "ii", 509: "qq"},
}


def payload(shape, values):
    """Arguments that are left out are 0."""
    parts = []
    for letter, value in zip(shape, [*values, *[0] * len(shape)]):
        if letter == "s":
            parts.append((value or "").encode() + b"\0")
        elif letter == "t":
            parts.append(Layout().pack("H", len(value.encode())) + value.encode())
        else:
            parts.append(Layout().pack(letter, value))
    return b"".join(parts)


def write(module, steps, options="", is_snap=False, threads=None, runtime=None):
    """Steps are (id, argument...). `options` are the user's, which follow the JVM's own."""
    events = [Event(threads[i] if threads else 1, START_TICKS + (i + 1) * 1000, number,
                    payload(SHAPES[module].get(number, ""), values), module=module)
              for i, (number, *values) in enumerate(steps)]
    layout = Layout(options=f"{DEFAULTS}\n{options}".strip(), size=8192, ring=is_snap,
                    mode=0 if is_snap else 1)
    data = trc_writer.write(layout, events)[0]
    if options:
        data = data.replace(b"-Xone\n\0\0", b"-Xtrace\0")
    if runtime:
        data = data.replace(b"test runtime", runtime.ljust(12).encode())
    Path("x.trc").write_bytes(data)


def report(name, *arguments):
    return json.loads(tool("report", name, "--json", *(arguments or ["x.trc"])).stdout)


def findings(result):
    return [finding["text"] for finding in result["findings"]]


def rows(table, *keys):
    return [tuple(row[key] for key in keys) for row in table]


def figures(result):
    return {key: value for key, value in result["classes"].items() if value is not None}


# The shared cache

def hit(name):
    return [(1297, name), (1326, name)]


def test_a_rate_needs_both_sides():
    write("j9shr", [*hit("A"), *hit("B")], "maximal=j9shr{level3}")
    assert figures(report("cache")) == {"hits": 2, "misses": 0, "declined": 0, "stored": 0,
                                        "not_stored": 0, "stale": 0, "hit_rate": 100}
    write("j9shr", [*hit("A"), *hit("B")], "maximal=j9shr.1326")
    result = report("cache")
    assert figures(result) == {"hits": 2, "stored": 0, "stale": 0}
    assert findings(result) == [] and "j9shr.1326-1328" in result["notes"][0]
    write("j9shr", [(1326, "A"), (1327, "B")], "none\nmaximal=j9shr.1326-1327")
    assert figures(report("cache")) == {"hits": 1, "misses": 1, "hit_rate": 50}


def test_default_events_give_a_bound_and_a_snap_only_counts():
    steps = [(1295, "A"), (1297, "A"), (1290, 1, 2, "B"), (1295, "B"), (1297, "C"), (1297, "D")]
    write("j9shr", steps, "output=x.trc")
    result = report("cache")
    assert figures(result) == {"hits": 3, "misses_at_least": 1, "stored": 0, "stale": 0,
                               "estimated_hit_rate": 75}
    assert "at most 75.0%" in findings(result)[0]
    assert result["missed"] == [{"class": "B", "count": 1}]
    write("j9shr", steps, is_snap=True)
    result = report("cache")
    assert figures(result) == {"hits": 3, "misses_at_least": 1} and "%" not in findings(result)[0]


def test_level_2_is_late_only_without_xtrace():
    write("j9shr", [(1297, "A")])
    assert report("cache")["classes"]["stored"] is None
    write("j9shr", [(1297, "A")], "buffers=8k")
    assert report("cache")["classes"]["stored"] == 0


@pytest.mark.parametrize("steps, words", [
    ([(2045,), (2046,), (2047,), (2330,), (1424,)], "for classes, and the trace shows 2 refused"),
    ([(1566,)], "1 refused store."), ([(2046,)], "no room for compiled methods"),
    ([(63, "/lib/a.jar"), (69,), (69,)], "/lib/a.jar had changed, and the shared cache marked 2")])
def test_one_finding_for_a_full_or_stale_cache(steps, words):
    write("j9shr", steps, "maximal=j9shr")
    [finding] = findings(report("cache"))
    assert words in finding


@pytest.mark.parametrize("kinds", [1, 40])
def test_a_larger_cache_is_no_advice_for_one_class_missed_again_and_again(kinds):
    write("j9shr", [(2045,), *[(1327, f"C{i % kinds}") for i in range(40)]], "maximal=j9shr")
    text = " ".join(findings(report("cache")))
    assert ("C0 was missed 40 times" in text, "-Xscmx" in text) == (kinds == 1, kinds > 1)


def test_the_first_failure_of_the_last_try_is_the_reason():
    write("j9shr", [(10, "a"), (1761, 0, "a"), (1039, -3), (1761, 0, "a"),
                    (1691, 0, 0, -102, "Permission denied"), (1036,), (2307,), (2272,),
                    (10, "b"), (1761, 0, "b"), (1672, "/no/dir"), (1676,), (1036,), (2307,),
                    (10, "c"), (1761, 0, "c"), (1039, -4), (1761, 0, "c"), (1039, 0), (11,)])
    result = report("cache")
    assert rows(result["startup"], "cache", "reason") == [
        ("a", "Permission denied (portable error -102)"),
        ("b", "its directory /no/dir cannot be made"), ("c", None)]
    assert ["went on" in text for text in findings(result)[:2]] == [False, True]


@pytest.mark.parametrize("seed", range(scaled(10)))
def test_the_bound_holds_whatever_the_lookups(seed):
    rng = random.Random(seed)
    ways = [[1297], [1297], [1295, 1297], [1289], [1289, 1514], [1514], [], [1295], [1295, 1514]]
    lookups = [[1297], [1289], *rng.choices(ways, k=60)]
    queues = {thread: [] for thread in (1, 2, 3)}
    for ids in lookups:
        name = rng.choice("ABCDE")
        queues[rng.randint(1, 3)] += [(number, name) for number in ids]
    threads = [thread for thread, queue in queues.items() for _ in queue]
    rng.shuffle(threads)
    write("j9shr", [queues[thread].pop(0) for thread in threads], "output=x.trc", threads=threads)
    classes = report("cache")["classes"]
    hits = sum(1297 in ids for ids in lookups)
    assert (classes["hits"], classes["hit_rate"]) == (hits, None)
    assert classes["misses_at_least"] <= len(lookups) - hits
    assert classes["estimated_hit_rate"] >= 100 * hits / len(lookups)


# JVMTI

def search_in_executable(name):
    return [(502, name), (499, name), (500, name, -1), (576, name, f"Agent_OnLoad_{name}")]


def test_agents_and_no_errors_from_the_loader():
    write("j9jvmti", [
        (522, "good"), *search_in_executable("good"), (502, "good"), (578, "good"), (523, 0),
        (522, "lost"), *search_in_executable("lost"), (502, "lost"), (575, "lost", "no file"),
        (523, -1), (504, "shy"), (502, "shy"), (577, "shy", "Agent_OnAttach", 7), (505, "shy", -1),
        (522, "old"), (502, "old"), (535, "Agent_OnLoad_old"), (502, "old"), (533, "old"),
        (523, -1), (522, "stuck"), *search_in_executable("stuck")])
    result = report("jvmti")
    assert result["errors"] == result["functions"] == []
    assert rows(result["agents"], "agent", "outcome", "reason") == [
        ("good", "loaded", None), ("lost", "failed", "no file"),
        ("shy", "failed", "its load function gave 7"),
        ("old", "failed", "its library cannot be opened"),
        ("stuck", "no result in the trace", None)]
    assert [row["tracepoint"] for row in report("failures")["exceptions"]
            if row["tracepoint"] in ("j9jvmti.535", "j9jvmti.576")] == []


def test_calls_hooks_and_codes():
    write("j9jvmti", [(11, 16), (15, 16), (16, 0), (12, 0), (107, 16), (108, 64), (107, 16),
                      (108, 999), (352, 4096), (353,), (483, 5)])
    result = report("jvmti")
    assert sorted(rows(result["functions"], "function", "calls")) == \
        [("AddCapabilities", 1), ("RedefineClasses", 2)]
    assert rows(result["hooks"], "agent", "event") == [(None, "ClassUnload")]
    assert {row["error"] for row in result["errors"]} == {
        "UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED (64)", "error (999)", "UNSUPPORTED_VERSION (68)"}
    assert any("level 5, and they were off" in note for note in result["notes"])


def test_results_that_were_not_recorded_are_not_successes():
    events = [Event(1, START_TICKS + number, number, module="j9jvmti") for number in (231, 232)]
    Path("x.trc").write_bytes(trc_writer.write(Layout(options="minimal=all"), events)[0])
    result = report("jvmti")
    assert rows(result["functions"], "function", "calls") == [("GetTag", 1)]
    assert any("may have failed" in note for note in result["notes"])


def test_omrti():
    write("omrti", [(0,), (7, 0), (0,), (7, 1), (0,), (3, 12)])
    result = report("jvmti")
    assert rows(result["functions"], "function", "calls") == [("omrtiGetMemoryCategories", 3)]
    assert {row["error"] for row in result["errors"]} == {
        "OMR_ERROR_OUT_OF_NATIVE_MEMORY (1)", "OMR_ERROR_ILLEGAL_ARGUMENT (9)"}
    write("omrti", [(8, 4096)], "maximal=omrti")
    assert "jvmti" not in json.loads(tool("report", "x.trc", "--json").stdout)


# The port library

def test_each_kind_of_failure_has_its_row_once():
    region = [(332, 1 << 23, "a.c:1"), (372, "a.c:1", 1 << 23)]
    write("omrport", [(368, "a.c:1", 10), *region, (369, "a.c:1", 20), *region, *region, (506,),
                      (508, 30), (226, 0), (226, -1), (219, 5), (219, -105), (220, "/x"),
                      (221, -102)], "maximal=omrport")
    keys = "operation", "error", "count", "largest_bytes", "subject"
    assert Counter(rows(report("failures")["failures"], *keys)) == Counter([
        ("allocate", "out of memory", 1, 10, "a.c:1"),
        ("allocate", "out of memory below 4 GB", 1, 20, "a.c:1"),
        ("reserve", "no region below 4 GB", 2, 1 << 23, "a.c:1"),
        ("reserve", "unsupported page size", 1, None, None),
        ("reserve", "no large pages (shmget)", 1, 30, None),
        ("close", "no reason given", 1, None, None),
        ("write", "ENOSPC (disk full, -105)", 1, None, None),
        ("stat", "no permission (-102)", 1, None, "/x")])


def test_a_failed_allocation_in_plain_words():
    write("omrport", [(369, "a.c:1", 64)])
    assert "1 call to allocate failed for lack of memory" in findings(report("failures"))[0]


def test_probing_for_files_is_no_finding_and_long_paths_stay_apart():
    paths = [f"/{'a' * 200}/{middle}/{'b' * 200}" for middle in "xy"]
    write("omrport", [*[(256, path, 2, -108) for path in paths], (256, "/n", 17, -106),
                      (221, -108), (221, -109)])
    result = report("failures")
    assert findings(result) == [] and [row["count"] for row in result["failures"]] == [1] * 5


@pytest.mark.parametrize("runtime, signal, error", [
    ("Linux", "SIGBUS", "ELOOP (Too many levels of symbolic links)"),
    ("AIX", "SIGEMT", "error 40, ELOOP (too many symbolic links, -110)")])
def test_numbers_are_the_traced_systems(runtime, signal, error):
    write("omrport", [(429,), (447,), (463, 0, 7), (256, "/x", 40, -110)], runtime=runtime)
    result = report("failures")
    assert rows(result["signals"], "signal", "outcome") == [
        (None, "cut a guarded call short"), ("SIGQUIT", "was received"),
        (signal, "ended the process")]
    assert findings(result)[0] == f"{signal} ended the process."
    assert result["failures"][0]["error"] == error


@pytest.mark.parametrize("off, live, words", [
    ("j9vm", 30, None), ("omrport.328", None, "Frees may be missing"),
    ("omrport.323", None, "Frees may be missing"), ("omrport.374", 30, "maximal={omrport.374}"),
    ("omrport.353", 30, "maximal={omrport.353}"), ("omrport.325", 30, "allocations may be missing"),
    ("omrport.486", 30, "virtual memory may be missing")])
def test_memory_asks_about_all_that_it_relies_on(off, live, words):
    write("omrport", [(333, 10, "a.c:1"), (322, 16), (326, 20), (327, 32), (504, 0, 99), (509, 64)],
          f"maximal=omrport\nmaximal=!{off}")
    result = report("memory")
    assert result["totals"]["live_bytes"] == live
    assert [words in note for note in result["notes"]] == ([True] if words else [])
