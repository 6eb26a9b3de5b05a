"""Verbose GC logs, as they are sent."""
import gzip
import json
import random
from pathlib import Path

import pytest

from gc_writer import HEAD, HEAP, MB, TAIL, Log, Pause, events_of, sawtooth, stream
from support import TDFTRACE, peak_memory, tool, unsanitized
from test_gc import causes, gc, lengths, said

PAUSES = [Pause(100, 5, MB), Pause(200, 0.04), Pause(300, 7.5, 2 * MB), Pause(400, 2, 3 * MB)]
NOISE = ["\tat a.B.<init>(B.java:1)", "if a < b && c > d", "\x1b[31mcaf\xe9\xff", "<!-- open",
         "<?php", "<![CDATA[", "</html>", "&nothing;", '<a href="', "<!DOCTYPE html>", "</_>", "<"]


def gc_of(text):
    Path("x.xml").write_bytes(text if isinstance(text, bytes) else text.encode("latin-1"))
    return gc("x.xml")


def test_a_log_alone():
    result = gc(Log(PAUSES).save("x.xml"))
    assert result["pauses"] == {"count": 4, "total_ms": 14.54, "max_ms": 7.5, "period_ms": 303,
                                "share": pytest.approx(14.54 / 3.03), "source": "verbose GC log"}
    assert causes(result) == {"allocation failure": 3, "concurrent kickoff": 1}
    assert [(row["wait_ms"], row["used_before"], row["used_after"], row["heap"])
            for row in result["collections"][1:3]] == \
        [(0.25, None, None, None), (0.25, HEAP, 2 * MB, HEAP)]
    assert "no file gives their zone" in said(result)
    assert "hunter2" not in tool("report", "x.xml", "--json").stdout


@pytest.mark.parametrize("change", [
    lambda text: "\xef\xbb\xbf" + text.replace("\n", "\r\n"),
    lambda text: text.replace("\n", ""),
    lambda text: text.replace("\n", "\n2026-01-01T00:00:00Z stderr F "),
    lambda text: text.replace("main", "<a & b>"),
    lambda text: text.replace(TAIL, f"<!-- {Log([Pause(900, 9, MB)]).text(0)[60:]} -->"),
    lambda text: text + text,
])
def test_other_forms_read_the_same(change):
    assert lengths(gc_of(change(Log(PAUSES).text() + TAIL))) == [5, 0, 7.5, 2]


@pytest.mark.parametrize("seed", range(4))
def test_other_output_between_the_lines(seed):
    rng = random.Random(seed)
    pauses = sawtooth([MB] * 900)
    lines = Log(pauses).text().split("\n")
    result = gc_of("starting\n" + "".join(
        line + "\n" + (rng.choice(NOISE) + "\n" if rng.random() < 0.2 else "") for line in lines))
    assert result["pauses"]["count"] == len(pauses)
    assert [row["used_after"] for row in result["collections"]] == \
        [pause.used for pause in pauses[-200:]]


def test_cut_short_anywhere():
    log = Log(PAUSES)
    text = log.text()
    for size in random.Random(1).sample(range(len(log.text(0, 1)), len(text)), 25):
        lines = text[:size].split("\n")
        ends = sum(line.startswith("<exclusive-end") and line.endswith(">") for line in lines)
        starts = sum(line.startswith("<exclusive-start") and line.endswith(">") for line in lines)
        result = gc_of(text[:size])
        assert result["pauses"]["count"] == ends
        assert ("lacks the end of 1 pause" in said(result)) == (starts > ends)


def test_a_log_that_has_lost_its_beginning():
    text = Log(PAUSES).text()
    result = gc_of(text[text.index("<gc-end") - 20:])
    assert lengths(result) == [5, 0, 7.5, 2] and causes(result)["not recorded"] == 1


def test_rotated_files_with_one_missing():
    log = Log([Pause(1000 * i, 100, MB) for i in range(1, 31)])
    files = [log.save("gc.003", 0, 10), log.save("gc.001", 10, 20), log.save("gc.002", 20, 30)]
    result = gc(*sorted(files))
    assert result["pauses"]["count"] == 30 and "No file covers" not in said(result)
    result = gc(files[0], files[2])
    assert result["pauses"]["count"] == 20 and "No file covers 10.90 s" in said(result)
    assert result["pauses"]["share"] == pytest.approx(100 * 2 / 18.2, rel=0.001)


def test_runs_appended_to_one_file_are_several_jvms():
    result = gc_of(Log(PAUSES).text()[:-40] + "\n" + Log(PAUSES, start=60_000).text())
    assert result["pauses"]["count"] == 7 and result["pauses"]["share"] is None
    assert "from 2 JVMs" in said(result)


@pytest.mark.parametrize("change", [60, -60])
def test_summer_time_is_no_part_of_the_period(change):
    pauses = [Pause(1000 * i, 100 + i, MB) for i in range(1, 11)]
    result = gc(Log(pauses, lambda ms: change * (ms > 5500)).save("x.xml"))
    assert result["pauses"]["period_ms"] == 9111
    assert lengths(result) == [pause.length for pause in pauses]


def test_metronome():
    log = Log([])
    result = gc_of(
        log.text() + log.entry("gc-op", 50, 'type="heartbeat"')
        + '<quanta quantumCount="3" meanTimeMs="2.000" maxTimeMs="3.000" />\n</gc-op>\n'
        + log.entry("gc-op", 90, 'type="syncgc" timems="4.000"')
        + '<syncgc-info reason="system GC" />\n'
        + f'<free-mem-delta type="heap" bytesBefore="0" bytesAfter="{HEAP - MB}" />\n</gc-op>\n')
    assert causes(result) == {"quantum": 3, "explicit request": 1}
    assert [result["pauses"]["total_ms"], result["collections"][1]["used_after"]] == [10, MB]


def test_metronome_runs_out_of_memory():
    log = Log([])
    result = gc_of(
        log.text() + log.entry("gc-op", 90, 'type="syncgc" timems="4.000"')
        + '<syncgc-info reason="out of memory" />\n</gc-op>\n'
        + log.entry("out-of-memory", 90, 'memorySpaceName="Heap" memorySpaceAddress="080E" /'))
    assert result["failed_allocations"] == [{"space": None, "bytes": None, "count": 1}]
    assert "An allocation failed;" in said(result)
    assert "heap-exhausted (likely)" in tool("report", "x.xml").stdout
    result = gc("x.xml", stream("x.trc", events_of([Pause(86, 4, HEAP, 64)])))
    assert result["failed_allocations"] == [{"space": "Flat", "bytes": 64, "count": 1}]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("lines", [500, 6550, 30_000])
def test_a_log_after_much_other_output(pack, lines):
    text = "a <line>.\n" * lines + Log([*PAUSES, Pause(500, 1, MB, HEAP)]).text()
    assert lengths(gc_of(pack(text.encode()))) == [5, 0, 7.5, 2, 1]
    [verdict] = json.loads(tool("report", "x.xml", "--json").stdout)["verdicts"]
    assert "allocation-unsatisfied" in text.split("\n")[verdict["evidence"][0]["line"] - 1]


def test_entities_are_never_expanded():
    Path("length").write_text("99")
    declarations = '<!DOCTYPE verbosegc [<!ENTITY a "99"><!ENTITY b SYSTEM "length">]>\n'
    text = Log(PAUSES).text().replace("<verbosegc", declarations + "<verbosegc")
    result = gc_of(text.replace('ms="5"', 'ms="&a;"').replace('ms="7.5"', 'ms="&b;"'))
    assert lengths(result) == [0, 2] and "lacks the end of 2 pauses" in said(result)


def test_logs_without_pauses():
    result = gc(Log([]).save("x.xml"))
    assert result["pauses"]["count"] is None and "holds no whole pause" in said(result)
    Path("x.xml").write_text(HEAD)
    assert "has no whole entry" in tool("report", "gc", "x.xml", status=1).stderr


def test_time_limits_apply():
    result = gc(Log(PAUSES).save("x.xml"), "--since", "2023-11-14T22:13:20.25Z")
    assert lengths(result) == [7.5, 2]


@unsanitized
def test_memory_does_not_follow_the_size_of_the_file():
    log = Log(PAUSES)
    small = peak_memory(TDFTRACE, "report", "gc", log.save("x.xml"))
    Path("x.xml").write_text(log.text(0, 2) + "<open>filler\n" * 2_000_000 + log.entries[2])
    assert peak_memory(TDFTRACE, "report", "gc", "x.xml") < 2 * small
