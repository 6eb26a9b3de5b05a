"""The gc report from traces, and the heap's trend."""
import json
import random

import pytest

from gc_writer import HEAP, MB, OTHER, Log, Pause, event, events_of, sawtooth, snap, stream
from support import CORPUS, needs_corpus, tool

POLICIES = ["gencon", "optavgpause", "optthruput", "balanced", "metronome"]
CAUSES = {"af-start": "allocation failure", "sys-start": "explicit request",
          "system GC": "explicit request", "concurrent-global-final": "concurrent mark",
          "other": "concurrent kickoff", "allocation-taxation": "allocation taxation",
          "quantum": "quantum"}


def gc(*arguments):
    return json.loads(tool("report", "gc", *arguments, "--json").stdout)


def causes(result):
    counts = {}
    for row in result["by_cause"]:
        counts[row["cause"]] = counts.get(row["cause"], 0) + row["count"]
    return counts


def lengths(result):
    return [round(row["pause_ms"], 1) for row in result["collections"]]


def said(result):
    return " ".join([finding["text"] for finding in result["findings"]] + result["notes"])


def steps(*rows):
    return [event(*row) for row in rows]


def test_a_pause_is_a_stop_with_a_collection_or_after_a_kickoff():
    result = gc(stream("x.trc", steps(
        (1, "j9vm.371"), (2, "j9vm.376"),
        (10, "j9vm.371"), (11, "j9mm.133"), (12, "j9mm.474", None, OTHER),
        (13, "j9mm.475", None, OTHER), (14, "j9mm.134"), (15, "j9vm.376"),
        (20, "j9mm.69"), (21, "j9vm.371", None, OTHER), (22, "j9vm.376", None, OTHER),
        (23, "j9vm.371"), (23.5, "j9vm.376"), (30, "j9vm.371"), (31, "j9vm.376"))))
    assert lengths(result) == [5, 0.5] and result["concurrent"] == {"kickoffs": 1}
    assert causes(result) == {"allocation failure": 1, "concurrent kickoff": 1}


def test_a_stop_that_is_handed_on_ends_there():
    result = gc(stream("x.trc", steps(
        (10, "j9vm.371"), (11, "j9mm.131"), (14, "j9mm.51"), (15, "j9vm.371", None, OTHER),
        (15.5, "j9vm.376"), (16, "j9mm.133", None, OTHER), (18, "j9mm.134", None, OTHER),
        (19, "j9vm.376", None, OTHER))))
    assert lengths(result) == [3, 4]


def test_balanced_fails_an_allocation_in_the_stop_of_its_step():
    result = gc(snap("x.trc", steps(
        (10, "j9mm.345"), (12, "j9mm.346"), (12.06, "j9mm.133"), (13, "j9mm.345"),
        (14, "j9mm.346"), (15, "j9mm.134"), (15.2, "j9mm.345"), (16.2, "j9mm.346"),
        (30, "j9mm.133"), (32, "j9mm.134"))))
    assert lengths(result) == [5, 1, 2]
    assert causes(result) == {"allocation taxation": 2, "allocation failure": 1}


def test_metronome_has_quanta_and_pairs_that_overlap():
    result = gc(stream("x.trc", steps(
        (9, "j9mm.467"), (10, "j9mm.474"), (13, "j9mm.475"), (16, "j9mm.474"), (19, "j9mm.475"),
        (20, "j9mm.131"), (20.1, "j9mm.474"), (24, "j9mm.51"), (25, "j9mm.475"),
        (30, "j9mm.285"), (31, "j9mm.474"), (39, "j9mm.475"))))
    assert lengths(result) == [3, 3, 5, 8]
    assert causes(result) == {"quantum": 2, "explicit request": 1, "allocation failure": 1}


def test_kickoffs_that_were_not_traced_are_not_zero():
    events = list(events_of([Pause(10, 5, MB)]))
    assert gc(stream("x.trc", events))["concurrent"] == {"kickoffs": 0}
    result = gc(stream("x.trc", events, "MAXIMAL=all\nNONE=j9mm.69"))
    assert result["concurrent"] == {"kickoffs": None} and "maximal=j9mm.69" in said(result)


def test_the_share_leaves_out_dumps():
    events = [*events_of([Pause(100, 10, MB)]), *steps((150, "j9dmp.9"), (950, "j9dmp.10")),
              *events_of([Pause(1070, 30, MB)]),
              *steps((1300, "j9dmp.9"), (2000, "j9dmp.10"), (2001, "j9dmp.9"))]
    pauses = gc(snap("x.trc", events, kept_by_threads=20))["pauses"]
    assert [pauses["period_ms"], pauses["share"]] == pytest.approx([400, 10], rel=0.001)


def test_snaps_that_overlap_or_leave_a_gap():
    pauses = [Pause(100 * i, 10, MB + i) for i in range(1, 31)]
    files = [snap(f"{first}.trc", events_of(pauses[first:last]))
             for first, last in ((0, 6), (3, 10), (20, 30))]
    result = gc(*files)
    assert result["pauses"]["count"] == 20 and "No file covers 1.09 s" in said(result)
    assert result["pauses"]["share"] == pytest.approx(100 * 200 / 1820, rel=0.01)


def test_a_pause_that_has_not_ended_is_not_counted():
    result = gc(stream("x.trc", [*events_of([Pause(10, 5, MB)]), event(30, "j9mm.133")]))
    assert result["pauses"]["count"] == 1 and "had not ended" in said(result)


@pytest.mark.parametrize("seed", range(12))
def test_no_pause_is_counted_twice_or_missed(seed):
    rng = random.Random(seed)
    pauses, at = [], 50
    for i in range(40):
        is_kickoff = i % 9 == 4
        pauses.append(Pause(at, 0.04) if is_kickoff else
                      Pause(at, rng.choice([0.75, 3, 40]), rng.randrange(HEAP), 64 * (i % 13 == 1)))
        at += pauses[-1].length + rng.choice([3, 50, 4000])
    zone = rng.choice([0, 330, -480])
    log = Log(pauses, lambda ms: zone)
    files, covered = [log.save("first.xml", 0, 3)], set(range(3))
    for name in ("a.xml", "b.xml", "c.trc", "d.trc", "stream.trc")[:rng.choice([4, 5])]:
        first = rng.randrange(35)
        last = rng.randrange(first + 3, 41)
        covered |= set(range(first, last))
        events = list(events_of(pauses[first:last]))
        files.append(log.save(name, first, last) if name.endswith("xml") else
                     stream(name, events) if name == "stream.trc" else
                     snap(name, events, len(events)))
    rng.shuffle(files)
    result = gc(*files)
    known = [pauses[i] for i in sorted(covered)]
    assert lengths(result) == pytest.approx([pause.length for pause in known], abs=0.06)
    assert result["concurrent"]["kickoffs"] == sum(pause.used is None for pause in known)
    assert sum(row["count"] for row in result["failed_allocations"]) == \
        sum(pause.refused > 0 for pause in known)


@pytest.mark.parametrize("zone", [-300, 345])
def test_a_pause_in_both_gives_the_zone_of_a_log_without_its_start(zone):
    pauses = sawtooth([MB] * 20)
    log = Log(pauses, lambda ms: zone)
    result = gc(log.save("x.xml", 5, 16), snap("x.trc", events_of(pauses[12:])))
    assert result["pauses"]["count"] == 15 and "4 are from traces" in said(result)
    assert result["collections"][0]["time"].startswith("2023-11-14T22:14:20.000")
    result = gc(log.save("x.xml", 5, 10), "x.trc")
    assert result["pauses"]["count"] == 5 and "cannot be placed" in said(result)


def exhaustion(floors, refused=24, every=10_000):
    pauses = sawtooth(floors, every)
    return pauses + [Pause(pauses[-1].at + 100, 500, int(floors[-1]), refused)]


LEAK = [200 * MB + i * 2 * MB for i in range(400)]
LEVEL = [300 * MB] * 400
STORIES = {
    "grew steadily": exhaustion(LEAK),
    "in a spike": exhaustion(LEVEL + [(400 + 150 * i) * MB for i in range(5)]),
    "One huge allocation asked for 800.0 MiB": exhaustion(LEVEL, 800 * MB),
    "neither steadily nor": exhaustion(LEVEL[:200] + [990 * MB] * 200),
    "is not known": exhaustion([990 * MB] * 400),
}


@pytest.mark.parametrize("words", STORIES)
def test_how_the_heap_filled(words):
    pauses = STORIES[words]
    trace = stream("x.trc", events_of(pauses))
    for result in (gc(Log(pauses).save("x.xml")), gc(trace)):
        assert [story for story in STORIES if story in said(result)] == [words]


@pytest.mark.parametrize("words", list(STORIES)[:3])
def test_the_verdict_says_how_the_heap_filled(words):
    pauses = STORIES[words]
    end = pauses[-1].at + pauses[-1].length
    raised = event(end + 1, "j9vm.294", bytes([11]) + bytes(23))
    files = [snap("x.trc", [*events_of(pauses[-3:]), raised, event(end + 2, "j9dmp.9")]),
             Log(pauses, lambda ms: 60).save("x.xml")]
    [verdict] = json.loads(tool("report", "verdict", *files, "--json").stdout)["verdicts"]
    assert verdict["cause"] == "heap-exhausted" and words in verdict["text"]
    assert "x.xml" in [evidence["file"] for evidence in verdict["evidence"]]


def test_the_last_moments_alone_do_not_show_a_leak():
    pauses = exhaustion(LEAK[::20], every=100)
    assert "grew steadily" in said(gc(snap("x.trc", events_of(pauses))))
    for pause in pauses:
        pause.at += 3_600_000
    assert "is not known" in said(gc(snap("x.trc", events_of(pauses))))


def test_growth_without_a_failure_raises_no_alarm():
    result = gc(Log(sawtooth(LEAK[:200])).save("x.xml"))
    assert [finding["text"][:20] for finding in result["findings"]] == ["The collector paused"]


@needs_corpus
@pytest.mark.parametrize("policy", POLICIES)
def test_each_policy_counts_as_its_log(policy):
    folder = CORPUS / "incidents" / f"gc-{policy}"
    truth = json.loads((folder.parent / "truth.json").read_text())
    truth = truth.get("cases", truth)[folder.name]["gc"]
    traced = gc(folder / "gc.trc.zst")
    for result, error in ((traced, 0.03), (gc(folder / "verbosegc.xml"), 1e-5), (gc(folder), 1e-5)):
        assert result["pauses"]["count"] == truth["pauses"]
        assert result["pauses"]["total_ms"] == pytest.approx(truth["pause_ms_total"], rel=error)
        assert result["concurrent"]["kickoffs"] == truth["concurrent_kickoffs"]
        assert causes(result) == {CAUSES[name]: count for name, count in truth["causes"].items()}
    defined = gc(folder / "gc.trc.zst", "--defs", CORPUS / "dat")
    for key in ("pauses", "by_cause", "phases", "collections", "resizes"):
        assert defined[key] == traced[key]


@needs_corpus
@pytest.mark.parametrize("policy, in_snap, in_log",
                         [("gencon", 9, 94), ("optthruput", 14, 43), ("balanced", 4, 40)])
def test_real_leaks(policy, in_snap, in_log):
    folder = CORPUS / "incidents" / f"heap-{policy}"
    alone, whole = gc(*folder.glob("Snap*")), gc(folder)
    assert [alone["pauses"]["count"], whole["pauses"]["count"]] == [in_snap, in_log]
    assert "is not known" in said(alone) and "grew steadily" in said(whole)


@needs_corpus
def test_a_server_spent_nearly_all_its_time_collecting_before_the_dumps():
    result = gc(CORPUS / "trc/jvm/heap-exhausted.trc")
    assert result["pauses"]["share"] == pytest.approx(96.3, abs=0.1)
    assert result["concurrent"]["kickoffs"] == 2
