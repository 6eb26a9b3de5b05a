"""The verdict on a native program that was refused memory."""
import pytest

from support import ROOT, run, tool, unsanitized
from test_reports import report

pytestmark = unsanitized
EXHAUSTED = "native-memory-exhausted"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("refused") / "refused"
    run("g++", "-O2", "-g1", "-std=c++17", ROOT / "tests/probed/refused.cpp", "-o", path)
    return path


def verdict_on(program, mode, probes="all"):
    tool("run", "--probe", probes, "--", program, mode, status=None)
    verdict, = report("verdict", "probed.tdft")["verdicts"]
    return verdict


@pytest.mark.parametrize("mode, probes, signal, function", [
    ("unchecked", "all", "SIGSEGV", "fill"), ("mmap", "all", "SIGSEGV", "fill"),
    ("abort", "all", "SIGABRT", "ask_or_die"), ("new", "all", "SIGABRT", "main"),
    ("unchecked", "mem", "SIGSEGV", "ask"), ("new", "mem", "SIGABRT", "main")])
def test_a_death_straight_after_is_for_want_of_memory(program, mode, probes, signal, function):
    verdict = verdict_on(program, mode, probes)
    assert (verdict["cause"], verdict["signal"]) == (EXHAUSTED, signal)
    assert verdict["certainty"] == ("shown" if (mode, probes) == ("new", "all") else "likely")
    assert function in verdict["frames"] and verdict["threads"] == ["refused"]
    assert any("failed: size=" in item["text"] for item in verdict["evidence"])


@pytest.mark.parametrize("mode, cause", [
    ("handled", "none"), ("fallback", "crash"), ("fallback-abort", "crash"), ("later", "crash"),
    ("wild", "crash"), ("other-thread", "crash"), ("assert", "assertion")])
def test_a_failure_that_was_survived_is_no_cause(program, mode, cause):
    assert verdict_on(program, mode)["cause"] == cause


def test_the_leak_that_used_up_the_memory_is_named(program):
    assert verdict_on(program, "leak")["cause"] == EXHAUSTED
    top = report("memory", "probed.tdft")["stacks"][0]
    assert top["frames"][:2] == ["ask", "leak_until_refused"]
    assert top["bytes"] == top["blocks"] * 100000 > 100 << 20
