"""What the commands that read traces say about traced functions."""
import json
from pathlib import Path

import pytest

from support import link_flags, native_only, run, tool, unsanitized

pytestmark = [native_only, unsanitized]
FIB = """static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
int main(int count, char **words) { return count == 1 && fib(12) != 144; }
"""
MANY_FORMS = """#include <string>
namespace net {
template <typename T> T twice(T value) { return value + value; }
std::string label() { return ""; }
struct Queue {
    explicit operator bool() const { return true; }
    bool operator<(const Queue &) const { return false; }
    int operator[](int index) { return index; }
};
}
namespace { void hidden() {} }
int main(int count, char **) {
    net::Queue queue;
    if (count == 1 && queue && !(queue < queue))
        hidden(), net::label(), [](int value) { return net::twice(value); }(queue[1]);
}
"""


def build(source, *flags, compiler=("gcc", "-xc")):
    run(*compiler, "-", "-xnone", "-g", "-finstrument-functions", "-o", "program", *flags,
        input=source)


def trace(options, *arguments, output="r.tdft", **more):
    tool("run", "-x", options, "-o", output, "--", "./program", *arguments, **more)


def report(name, path="r.tdft"):
    return json.loads(tool("report", name, "--json", path).stdout)


def changed_counts(good="good.tdft", bad="bad.tdft"):
    found = json.loads(tool("diff", "--json", good, bad).stdout)
    return ([(row["change"], row["subject"], row["certainty"]) for row in found["changes"]
             if "time" not in row["change"]], " ".join(found["notes"]))


@pytest.mark.parametrize("options", ["methods={main}", "methods={*,!f*}", "methods={!*}",
                                     "methods={*},none,trigger=method{main,resume}"])
def test_diff_leaves_out_a_function_that_one_run_did_not_choose(options):
    build(FIB)
    trace("methods={*}", output="good.tdft")
    trace(options, output="bad.tdft")
    for order in (["good.tdft", "bad.tdft"], ["bad.tdft", "good.tdft"]):
        changes, notes = changed_counts(*order)
        assert changes == [] and "did not trace them from start to end" in notes


def test_diff_leaves_out_a_function_that_was_chosen_for_part_of_a_run():
    build("""#include <tdftrace/tdftrace.h>
        static void step(void) {}
        int main(int count, char **words) {
            tdft_configure(words[1], 0, 0);
            step();
            tdft_configure("methods={step}", 0, 0);
        }""", *link_flags())
    trace("methods={*}", "methods={*}", output="good.tdft")
    trace("methods={*}", "methods={!step}", output="bad.tdft")
    changes, notes = changed_counts()
    assert changes == [] and "some functions (1)" in notes


@pytest.mark.parametrize("options, certainty", [
    ("methods={*}", "shown"), ("methods={main,f*}", "likely"),
    ("methods={main},trigger=method{fib,resume}", "likely")])
def test_diff_shows_a_chosen_function_that_is_gone(options, certainty):
    build(FIB)
    trace("methods={*}", output="good.tdft")
    trace(options, "skip", output="bad.tdft")
    assert changed_counts()[0] == [("call gone", "fib", certainty)]


def test_diff_matches_cxx_names_as_the_runtime_does():
    patterns = ["net::twice", "net::label", "net::Queue::operator<", "net::Queue::operator[]",
                "(anonymous namespace)::hidden", "main::{lambda#1}::operator()",
                "net::Queue::operator"]
    options = "methods={" + ",".join(patterns) + "}"
    build(MANY_FORMS, compiler=("g++", "-xc++"))
    trace(options, output="good.tdft")
    trace(options, "skip", output="bad.tdft")
    changes, notes = changed_counts()
    assert len(changes) == len(patterns) and "left out" not in notes
