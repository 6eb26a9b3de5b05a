"""Trends of the heap and of mappings, for a program that knows what it holds."""
import pytest

from probing import compiled, probed
from support import files, tool, unsanitized
from test_allocation_stacks import is_from_ledgers
from test_reports import report

pytestmark = unsanitized
NO_LEAK = {"set-up", "levelled", "unclear", "recent"}


def record(probes, shape, source, base, wraps=False):
    """Gives the report, and the program's own count of its bytes."""
    ring = ["-x", "ring={r.tdft,1m}"] if wraps else []
    held = tool("run", "--probe", probes, *ring, "--", compiled("growth.c"), shape, source, base,
                150 if wraps else 1).stdout
    result = report("memory", *files("probed*.tdft"))
    assert is_from_ledgers(result) == wraps
    return result, int(held)


def findings(result):
    return [finding["text"] for finding in result["findings"]]


@pytest.mark.parametrize("wraps", [False, True], ids=["events", "ledger"])
@pytest.mark.parametrize("shape, base, trends", [
    ("leak", 3000, {"growing"}), ("leak", 20000, {"growing"}), ("late", 20000, {"growing"}),
    ("drained", 3000, {"growing"}), ("rare", 3000, {"growing", "unclear"}),
    ("cache", 0, {"levelled"}), ("cache", 10000, {"levelled"}), ("flat", 1000, {"set-up"}),
    ("noise", 3000, NO_LEAK), ("noise", 0, NO_LEAK), ("batches", 100, NO_LEAK)])
def test_only_what_has_stopped_is_said_to_have(shape, base, trends, wraps):
    result, held = record("mem", shape, "heap", base, wraps)
    row, = (row for row in result["trends"] if row["frames"][0] == "hold")
    assert row["bytes"] == held and row["trend"] in trends
    assert ("kept growing" in findings(result)[0]) == (row["trend"] == "growing")


@pytest.mark.parametrize("shape, base, trends", [
    ("leak", 0, {"growing"}), ("leak", 8000, {"growing"}), ("cache", 0, {"levelled"}),
    ("flat", 100, {"set-up"}), ("noise", 1000, NO_LEAK)])
def test_mappings_have_a_caller_a_trend_and_the_first_finding(shape, base, trends):
    result, held = record("mem,vmem", shape, "map", base)
    row = result["mappings"][0]
    assert row["site"].startswith("hold (growth.c:") and row["bytes"] == held
    assert row["trend"] in trends and row["site"] in findings(result)[0]
    assert ("kept growing" in findings(result)[0]) == (row["trend"] == "growing")


def test_mappings_have_no_trend_once_the_ring_has_wrapped():
    result, held = record("mem,vmem", "leak", "map", 0, wraps=True)
    row = result["mappings"][0]
    assert row["trend"] == "unclear" and 0 < row["bytes"] < held
    assert "in the events that remain" in findings(result)[0]


@pytest.mark.parametrize("probes", ["vmem", "mem,vmem"])
def test_a_probe_is_advised_only_if_it_was_off(probes):
    probed(probes, compiled("growth.c"), "flat", "map", 100, 0)
    result = report("memory", "p.tdft")
    assert not result.get("totals")
    assert ("--probe mem" in str(result["notes"])) == (probes == "vmem")
