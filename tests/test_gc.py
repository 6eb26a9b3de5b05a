"""The gc report from traces, and the heap's trend."""
import json
import random
from pathlib import Path

import pytest

from gc_writer import (HEAP, MB, OTHER, Log, Pause, event, events_of, numbers, sawtooth, snap,
                       stream)
from javacore_writer import Javacore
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


def test_the_time_at_a_full_heap_is_not_part_of_the_growth():
    rise = [Pause(1000 * i, 1, (100 + 8 * i) * MB) for i in range(1, 101)]
    full = [Pause(100_000 + 1000 * i, 999, 900 * MB, 24 * (i == 300)) for i in range(1, 301)]
    text = said(gc(Log(rise + full).save("x.xml")))
    assert "from 188.0 MiB to 900.0 MiB in 89.00 s" in text
    assert "stayed that full for 301.00 s" in text


def test_the_last_moments_alone_do_not_show_a_leak():
    pauses = exhaustion(LEAK[::20], every=100)
    assert "grew steadily" in said(gc(snap("x.trc", events_of(pauses))))
    for pause in pauses:
        pause.at += 3_600_000
    assert "is not known" in said(gc(snap("x.trc", events_of(pauses))))


def findings(result):
    return [finding["text"] for finding in result["findings"]]


@pytest.mark.parametrize("megabytes, first, second", [
    (400, "grew steadily", "was large, 400.0 MiB"), (900, "One huge allocation", "grew steadily")])
def test_a_leak_that_ends_in_a_large_request(megabytes, first, second):
    text = findings(gc(Log(exhaustion(LEAK[:260], megabytes * MB)).save("x.xml")))[0]
    assert text.index(first) < text.index(second)


def test_each_failure_has_its_own_figures():
    pauses = exhaustion(LEAK)
    pauses[10].refused = 900 * MB
    huge, leak = findings(gc(Log(pauses).save("x.xml")))[:2]
    assert huge.startswith("At 2023-11-14 22:15:10 local time an allocation of 943,718,400 bytes")
    assert "asked for 900.0 MiB, of a heap of 1000.0 MiB that held 220.0 MiB" in huge
    assert "of 24 bytes" in leak and "grew steadily" in leak and "900" not in leak
    [verdict] = json.loads(tool("report", "verdict", "x.xml", "--json").stdout)["verdicts"]
    assert "22:15:10 local time: one huge" in verdict["text"]
    assert "23:20:00 local time: what survived" in verdict["text"]


def test_a_huge_request_just_before_a_small_one_does_not_explain_it():
    pauses = exhaustion(LEAK)
    pauses[-2].refused = 900 * MB
    small = findings(gc(Log(pauses).save("x.xml")))[1]
    assert "of 24 bytes" in small and "huge" not in small


def test_many_failures_are_counted():
    pauses = [Pause(60_000 * i, 5, 990 * MB, 8 * i) for i in range(1, 10)]
    told = findings(gc(Log(pauses).save("x.xml")))
    assert "of 72 bytes" in told[3] and "ran out 9 times" in told[4]


def test_the_overview_tells_the_trend_once():
    assert tool("report", Log(exhaustion(LEAK)).save("x.xml")).stdout.count("steadily") == 1


def test_sizes_in_a_sentence_are_rounded_alike():
    pauses = exhaustion([max(i - 50, 1) * 5 * MB for i in range(232)])
    assert "from 5.0 MiB to 905.0 MiB" in said(gc(Log(pauses).save("x.xml")))


def test_growth_is_told_before_anything_fails():
    pauses = [Pause(60_000 * i, 5, (200 + 2 * i) * MB) for i in range(1, 201)]
    text = findings(gc(Log(pauses).save("x.xml")))[0]
    assert "grew steadily" in text and "the limit of 1000.0 MiB in another 3.3 h" in text
    assert "grew steadily" in said(gc(Log(sawtooth(LEAK[:200])).save("x.xml")))
    filled = sawtooth(LEAK[:350] + LEAK[350:351] * 200, every=100)
    assert "grew steadily" in said(gc(Log(filled).save("x.xml")))


@pytest.mark.parametrize("pauses, kind", [
    (sawtooth(LEVEL), "global"),
    (sawtooth(LEAK[:200] + LEAK[200:201] * 200), "global"),
    (sawtooth(LEAK[:150], every=100), "global"),
    (sawtooth(LEAK[:200]), "scavenge"),
    (sawtooth(LEAK[:200]), "partial gc"),
], ids=["level", "levelled off", "start-up", "old garbage", "never marked"])
def test_growth_that_raises_no_alarm(pauses, kind):
    Path("x.xml").write_text(Log(pauses).text().replace('"global"', f'"{kind}"'))
    assert [text[:20] for text in findings(gc("x.xml"))] == ["The collector paused"]


@pytest.mark.parametrize("floors, is_leak", [(LEAK[:200], True), (LEVEL[:203], False)])
def test_balanced_shows_growth_after_its_mark_phases(floors, is_leak):
    log = Log([Pause(10_000 * (i + 1), 5, floor + (i + 7) % 10 * 20 * MB)
               for i, floor in enumerate(floors)])
    Path("x.xml").write_text(log.text(0, 0) + "".join(
        entry.replace("global", "global mark phase" if i % 10 < 3 else "partial gc")
        for i, entry in enumerate(log.entries)))
    assert ("grew steadily" in said(gc("x.xml"))) == is_leak


def test_one_pause_has_no_share():
    result = gc(stream("x.trc", [*events_of([Pause(10, 5, MB)]), event(500, "j9vm.371")]))
    assert result["pauses"]["share"] is None
    assert findings(result) == ["The collector paused once, for 5.00 ms."]


def test_what_a_snap_kept_from_before_its_pauses_is_not_counted_with_them():
    def pressure(ms):
        return [event(ms, "j9mm.24", numbers(4096)), event(ms + 1, "j9mm.156")]

    events = [*pressure(5), *events_of([Pause(900, 5, MB)]), *pressure(950),
              *events_of([Pause(990, 5, MB)])]
    result = gc(snap("x.trc", events, len(events)))
    assert [row["count"] for row in result["resizes"] + result["troubles"]] == [1, 1]
    assert "hold 2 from outside it" in said(result)
    result = gc(stream("x.trc", events))
    assert [row["count"] for row in result["resizes"] + result["troubles"]] == [2, 2]


@pytest.mark.parametrize("every, words", [(10_000, "waited 7.50 s in all, and up to 2.50 s"),
                                          (3010, "one pause the collector waited 2.50 s")])
def test_long_waits_to_stop_the_world(every, words):
    log = Log([Pause(every * i, 3000, MB) for i in (1, 2, 3)])
    Path("x.xml").write_text(log.text().replace('timems="0.250"', 'timems="2500"'))
    assert words in said(gc("x.xml"))


def test_a_failure_that_only_javacores_have():
    history = (
        "3STHSTTYPE     22:13:30:020000000 GMT j9mm.101 -   J9AllocateIndexableObject() returning "
        "NULL! 4096 bytes requested for object of class 00 from memory space 'Flat' id=00\n"
        "3STHSTTYPE     22:13:30:019000000 GMT j9mm.475 -   GlobalGC end: workstackoverflow=0 "
        f"overflowcount=0 memory={10 * MB}/{HEAP}\n1STHEAPTOTAL").encode()
    files = [Javacore(sequence=i, seconds=60 + i).write(Path()) for i in (1, 2)]
    for path in files:
        path.write_bytes(path.read_bytes().replace(b"1STHEAPTOTAL", history))
    result = gc(*files)
    assert result["failed_allocations"] == [{"space": "Flat", "bytes": 4096, "count": 1}]
    assert "at 22:13:30 UTC" in said(result) and "99% full: 990.0 MiB" in said(result)
    assert result["pauses"]["count"] is None
    result = gc(*files, Log([Pause(10_000, 20, 990 * MB, 4096)], pid=812).save("x.xml"))
    assert result["failed_allocations"][0]["count"] == 1 and "GC history" not in said(result)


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
    assert [row["count"] for row in result["troubles"]] == [6, 2] and not result["resizes"]


@needs_corpus
def test_a_server_waited_long_and_another_has_only_a_javacore():
    assert "waited 16.18 s in all" in said(gc(CORPUS / "trc/jvm/native-leak.trc"))
    assert "(line 4193) shows that at 19:17:16 UTC an allocation of 1,048,584 bytes" in \
        said(gc(CORPUS / "trc/jvm/java21.javacore.txt"))
