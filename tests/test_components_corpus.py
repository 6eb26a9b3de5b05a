"""The cache, jvmti, failures and memory reports on real JVMs' traces, against other accounts."""
import json
import re
from collections import Counter
from pathlib import Path

import pytest

import trc_writer
from support import CORPUS, needs_corpus
from test_components import findings, payload, report, rows
from trc_writer import START_TICKS, Event, Layout

pytestmark = needs_corpus
PROSE = {"findings", "notes", "notices", "exceptions", "verdict"}


def truth(case):
    return json.loads((CORPUS / "incidents/truth.json").read_text())[case]


def without_prose(value):
    if isinstance(value, dict):
        return {key: without_prose(item) for key, item in value.items() if key not in PROSE}
    return [without_prose(item) for item in value] if isinstance(value, list) else value


def either_way(name, path, definitions=None):
    """The report without definitions, after checking that it has the same figures with them."""
    result = report(name, path)
    assert without_prose(result) == \
        without_prose(report(name, path, "--defs", definitions or CORPUS / "dat"))
    return result


@pytest.mark.parametrize("case, words", [("cold", "was new"), ("warm", "99.9%"),
                                         ("stale", "parts.jar had changed"), ("full", "is full")])
def test_the_cache_agrees_with_the_jvms_log(case, words):
    true = truth(f"cache-{case}")["cache"]
    result = either_way("cache", CORPUS / f"incidents/cache-{case}")
    for ours, theirs in [("hits", "hits"), ("misses", "misses"), ("stored", "stores"),
                         ("not_stored", "failed_stores"), ("stale", "stale")]:
        assert 0 <= true.get(theirs, 0) - result["classes"][ours] <= true["lookups_not_traced"]
    assert words in findings(result)[0]


@pytest.mark.parametrize("name, case", [("cache", "startup-cache-dir"), ("jvmti", "startup-agent")])
def test_why_start_up_failed(name, case):
    [finding] = findings(either_way(name, CORPUS / "incidents" / case))
    assert truth(case)["mentions"][0] in finding


def test_jvmti_agrees_with_the_agents_own_counts():
    true = truth("jvmti")["jvmti"]
    result = either_way("jvmti", CORPUS / "incidents/jvmti")
    errors = {}
    for function, error, count in rows(result["errors"], "function", "error", "count"):
        errors.setdefault(function, {})["JVMTI_ERROR_" + error.split()[0]] = count
    assert errors == true["errors"]
    assert dict(rows(result["functions"], "function", "calls")) == true["calls"]
    assert {row["event"] for row in result["hooks"]} - {None} == set(true["events"])


def test_our_table_has_every_jvmti_function_and_hook():
    letters = {"%p": "q", "%d": "i", "%lld": "q", "%s": "s", "%.*s": "t"}
    text = (CORPUS / "dat/J9TraceFormat.dat").read_text(errors="replace")
    pattern = r"^j9jvmti\.(\d+) .* Trc_JVMTI_jvmti([A-Za-z0-9]+)_(Entry|Exit) (.*)"
    lines = re.findall(pattern, text, re.M)
    events = []
    for number, _, _, template in sorted(lines, key=lambda line: line[1:3]):
        shape = "".join(letters[word] for word in re.findall(r"%[.*l]*\w", template))
        values = ["a" if letter in "st" else 113 for letter in shape]
        events.append(Event(1, START_TICKS + 1000 * len(events), int(number),
                            payload(shape, values), module="j9jvmti"))
    Path("x.trc").write_bytes(trc_writer.write(Layout(), events)[0])
    result = either_way("jvmti", "x.trc")
    assert sum(row["calls"] for key in ("functions", "hooks", "blocking")
               for row in result[key]) == len(events) // 2
    assert {row["error"] for row in result["errors"]} == {"INTERNAL (113)"}


@pytest.mark.parametrize("snap",
                         ["agent", "heap-exhausted", "java21", "native-fault", "native-leak"])
def test_a_servers_snap_agrees_with_traceformat(snap):
    path = CORPUS / f"trc/jvm/{snap}.trc"
    text = path.with_suffix(".fmt").read_text(errors="replace")
    counts = Counter(re.findall(r" ((?:j9shr|omrport)\.\d+) ", text))
    classes = either_way("cache", path).get("classes", {})
    assert classes.get("misses_at_least", 0) == counts["j9shr.1289"]
    assert classes.get("not_stored", 0) == counts["j9shr.1566"]
    assert [classes.get(key) for key in ("hit_rate", "estimated_hit_rate", "stored")] == [None] * 3

    failed = Counter()
    for operation, count in rows(either_way("failures", path)["failures"], "operation", "count"):
        failed[operation] += count
    assert failed == +Counter(open=counts["omrport.256"], stat=counts["omrport.221"],
                              allocate=counts["omrport.369"])

    jvmti = either_way("jvmti", path)
    assert dict(rows(jvmti["hooks"], "function", "calls")) == \
        Counter("jvmti" + name for name in re.findall(r" j9jvmti\.\d+ .*<(Hook\w+)", text))
    assert jvmti["errors"] == []


def test_a_healthy_run_raises_no_alarm():
    assert findings(either_way("failures", CORPUS / "incidents/healthy")) == []


def test_an_abort_is_among_the_signals():
    signals = either_way("failures", CORPUS / "incidents/crash-abort")["signals"]
    assert rows(signals, "signal", "count") == [("SIGABRT", 1)]


def test_memory_needs_no_definitions():
    result = either_way("memory", CORPUS / "trc/omr/port.trc")
    assert result["live"][0] == {"site": "port.cpp:8", "blocks": 50, "bytes": 50100}
    assert result["notes"] == []
