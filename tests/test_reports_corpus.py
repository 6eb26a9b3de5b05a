"""Reports on real Snaps, and on scenarios recorded through the real definitions."""
import json
from pathlib import Path

import pytest

from support import CORPUS, build_program, needs_corpus, run, tool, unsanitized
from test_definitions import parse
from test_reports import report

pytestmark = needs_corpus


def real(name, trace):
    return report(*name.split(), CORPUS / f"trc/{trace}.trc", "--defs", CORPUS / "dat")


@pytest.mark.parametrize("snap, count, total, longest", [
    ("heap-exhausted", 6, 896.09, 552.35), ("native-fault", 14, 2480.63, 890.26),
    ("native-leak", 14, 16531.88, 3839.1)])
def test_gc(snap, count, total, longest):
    pauses = real("gc", f"jvm/{snap}")["pauses"]
    assert [pauses["count"], pauses["total_ms"], pauses["max_ms"]] == \
        pytest.approx([count, total, longest], abs=0.1)


def test_the_cause_leads_the_report():
    assert "1,048,584 bytes" in real("", "jvm/heap-exhausted")["findings"][0]["text"]
    assert "below 4 GB" in real("", "jvm/native-leak")["findings"][0]["text"]


def test_a_failed_32_bit_allocation_counts_once():
    rows = real("failures", "jvm/native-leak")["failures"]
    assert [(row["subject"], row["count"]) for row in rows if row["operation"] == "allocate"] == \
        [("vmthread.c:1393", 4), ("segment.c:233", 1)]


def test_the_thread_that_dumped_leads_the_report_of_a_crash():
    text = real("", "jvm/native-fault")["findings"][0]["text"]
    assert "Default Executor-thread-2239" in text and "fatal signals" in text


def test_a_high_percentile_of_few_calls_is_their_maximum():
    rows = [row for row in real("spans", "jvm/heap-exhausted")["spans"] if row["calls"] < 100]
    assert rows and all(row["p99_ms"] == row["max_ms"] for row in rows)


def test_memory():
    assert real("memory", "omr/port")["live"][0] == \
        {"site": "port.cpp:8", "blocks": 50, "bytes": 50100}
    minimal = real("memory", "omr/port-minimal")
    assert "No arguments were recorded" in minimal["notes"][0] and "totals" not in minimal


@pytest.mark.parametrize("snap",
                         ["agent", "heap-exhausted", "java21", "native-fault", "native-leak"])
def test_each_snap_gets_true_answers(snap):
    def count(where):
        return json.loads(tool("query", f"select count(*) n from events where {where}", "--json",
                               CORPUS / f"trc/jvm/{snap}.trc", "-d", CORPUS / "dat").stdout)[0]["n"]

    hits = real("cache", f"jvm/{snap}").get("classes", {}).get("hits", 0)
    assert hits == count("component = 'j9shr' and id = 1297")
    jvmti = real("jvmti", f"jvm/{snap}")
    calls = sum(row["calls"] for key in ("functions", "hooks", "blocking") for row in jvmti[key])
    assert 0 <= count("component = 'j9jvmti' and name like '%exit%'") - calls <= 2
    assert "maximal={j9jit.39-41,j9vm.333}" in real("profile", f"jvm/{snap}")["notes"][0]


def play(module, *steps):
    """Records (id, argument...) steps. Arguments that are left out are 0."""
    path = next(CORPUS.glob(f"tdf/*/{module}.tdf"))
    rows = parse(path)
    calls = ""
    for number, *values in steps:
        words = [json.dumps(value) for value in values]
        words = ["0"] * int(rows[number][7]) + words + ["0"] * (int(rows[number][10]) - len(words))
        calls += f"{rows[number][2]}({', '.join(words)});\n"
    build_program(Path(path).read_text(), f'#include "ut_{module}.h"\nint main(void) {{{calls}}}',
                  "-w", "-DTDFT_NO_TYPE_CHECKS")
    run("./program", options="ring=r.tdft,maximal=all")


@unsanitized
def test_cache():
    play("j9shr", (10, "shared"), (1761,), (1039, -2), (12,), *[(1326, "A"), (1297, "A")] * 3,
         (1327, "B"), (662, 4096), (662, 0), (659, 2), (659, 4096), (354, 0, 0, "store"),
         (355, 0, 0, "store", 0), (356,), (2045,))
    result = report("cache", "r.tdft")
    assert (result["classes"]["hit_rate"], result["aot"]["hit_rate"]) == (75, 50)
    assert (result["aot"]["stored"], result["aot"]["not_stored"]) == (1, 1)
    assert result["missed"] == [{"class": "B", "count": 1}]
    assert {(row["lock"], row["caller"]) for row in result["locks"]} == \
        {("write lock, waiting", "store"), ("write lock, held", "store")}
    assert "corrupt" in result["findings"][0]["text"] and "full" in result["findings"][1]["text"]


@unsanitized
def test_jvmti_with_its_mistyped_exits():
    play("j9jvmti", (107, 16), (108, 0), (107, 16), (108, 99), (107, 32), (108, 0), (358, 16),
         (359, 10), (565, 16), (566, 0), (567, 16), (568, 0), (344,), (343,), (513, 16), (514, 0),
         (58, 11))
    result = report("jvmti", "r.tdft")
    assert {(row["function"], row["agent"]): row["calls"] for row in result["functions"]} == {
        ("RedefineClasses", "0x10"): 2, ("RedefineClasses", "0x20"): 1,
        ("GetOSThreadID", "0x10"): 1,
        ("GetVirtualThread", "0x10"): 1, ("GetCarrierThread", "0x10"): 1,
        ("GetObjectSize", "0x10"): 1}
    assert [row["function"] for row in result["hooks"]] == ["jvmtiHookCompilingEnd"]
    assert {row["function"]: row["error"] for row in result["errors"]} == {
        "RedefineClasses": "MUST_POSSESS_CAPABILITY (99)", "GetOSThreadID": "INVALID_THREAD (10)",
        "GetThreadGroupInfo": "INVALID_THREAD_GROUP (11)"}


@unsanitized
def test_profile():
    play("omrti", (9, 1), (10, 1, "main"), (10, 2, "a;b"), *[(8, 2), (9, 1)] * 3, (11, 2, "new"),
         (8, 2), (9, 1), (8, 255))
    hot = report("profile", "r.tdft")["hot"]
    assert [(row["name"], row["samples"], row["total_share"]) for row in hot] == \
        [("a;b", 3, 60), ("0xff", 1, 20), ("new", 1, 20), ("main", 0, 80)]
    assert tool("export", "--to", "folded", "r.tdft").stdout == "main;a:b 3\nmain;new 1\n0xff 1\n"
