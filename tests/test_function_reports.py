"""What the commands that read traces say about traced functions."""
import json

import pytest

from browsing import Browser
from support import (ROOT, build_program, files, link_flags, native_only, needs, run, tool,
                     unsanitized)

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


SERVER = """#include <tdftrace/tdftrace.h>
#include <unistd.h>
static void handle(int ms) { usleep(1000 * ms); }
int main(void) { handle(0); tdft_snap("asked.tdft"); handle(70); handle(0); }
"""


def verdict(path="r.tdft"):
    [one] = report("verdict", path)["verdicts"]
    return one


@pytest.mark.parametrize("clause, deed", [
    ("method{handle,,snap,if(duration>60ms)}", "left handle after"),
    ("method{hand*,resume,snap,1,1}", "left handle after"),
    ("method{handle,snap,,1,1}", "reached Trc_Function_Entry: handle")])
def test_a_snap_names_the_trigger_that_took_it(clause, deed):
    build(SERVER, *link_flags())
    trace("trigger=" + clause)
    found = verdict(files("Snap*")[-1])
    assert f"trigger={clause}" in found["text"] and deed in found["text"]
    assert found["thread_name"] == "program" and "hang" not in " ".join(found["next"])


@pytest.mark.parametrize("clause", ["method{handle,,snap,if(duration>60s)}", "method{main,,snap}",
                                    "method{handle,,resume}"])
def test_a_snap_that_was_asked_for_names_no_trigger(clause):
    build(SERVER, *link_flags())
    trace("methods={*},trigger=" + clause)
    assert "trigger" not in verdict("asked.tdft")["text"]


@pytest.mark.parametrize("clause, deed", [
    ("tpnid{app.2,snap,if(rc<0)}", "reached Trc_App_done: rc=-1 path=/b"),
    ('tpnid{app.2,snap,if(path=="/b")}', "reached Trc_App_done: rc=-1 path=/b"),
    ("tpnid{app.0,snap,if(duration>60ms)}", "left Trc_App_read after")])
def test_a_snap_names_the_trigger_of_a_tracepoint(clause, deed):
    build_program("""Executable=app
        TraceEntry=Trc_App_read_Entry NoEnv Level=1 Template="read"
        TraceExit=Trc_App_read_Exit NoEnv Level=1 Template="read"
        TraceEvent=Trc_App_done NoEnv Level=1 Template="rc=%d path=%s"
        """, """#include "ut_app.h"
        #include <tdftrace/tdftrace.h>
        #include <unistd.h>
        int main(void) {
            Trc_App_done(1, "/a");
            tdft_snap("asked.tdft");
            Trc_App_read_Entry();
            usleep(70000);
            Trc_App_read_Exit();
            Trc_App_done(-1, "/b");
        }""")
    run("./program", options="trigger=" + clause)
    [snap] = files("Snap*")
    assert f"trigger={clause}" in verdict(snap)["text"] and deed in verdict(snap)["text"]
    assert "trigger" not in verdict("asked.tdft")["text"]


def test_an_overflow_in_the_hooks_is_told_of_the_programs_function():
    build("int dive(int n) { return dive(n + 1) + 1; }\nint main(void) { dive(0); }")
    tool("run", "-x", "methods={*},crash", "-o", "r.tdft", "--",
         "prlimit", "--stack=1048576", "--core=0", "./program", status=None)
    text = report("verdict")["verdicts"][-1]["text"]
    assert "crashed with SIGSEGV in dive (" in text and "stack overflow" in text


def test_what_the_runtime_calls_in_libc_is_not_the_programs_time():
    build("""#include <time.h>
        static void step(void) {}
        int main(void) { while (clock() < CLOCKS_PER_SEC / 4) step(); }""")
    tool("run", "--probe", "cpu", "-x", "methods={step},print=fn.0", "-o", "r.tdft", "--",
         "sh", "-c", "exec ./program 2>/dev/null")
    callers = {row["caller"] for row in report("profile")["hot"] if row["samples"] > 0}
    assert callers and "[tdftrace itself]" not in callers


def test_open_calls_are_all_counted_and_lost_callers_are_owned_up_to():
    build("""#include <signal.h>
        static void step(void) {}
        static void dive(int n) { n ? dive(n - 1) : (void)raise(SIGKILL); }
        int main(void) {
            for (int i = 0; i < 200000; i++)
                step();
            dive(29);
        }""", *link_flags())
    run("./program", options="methods={*},ring={r.tdft,1m}", status=-9)
    summary = tool("report", "summary", "r.tdft").stdout
    assert "innermost first (8 of 30)" in summary and "Of the 30 open calls" in summary
    assert "whose Entry is not here" in summary
    assert "spans.depth start at the outermost" in " ".join(report("spans")["notes"])


def test_the_finding_names_the_function_with_most_self_time():
    build(SERVER, *link_flags())
    trace("methods={*}")
    [finding] = report("spans")["findings"]
    assert finding["text"].startswith("handle is the function with the most self time")


def test_a_killed_child_of_run_is_not_told_to_use_run():
    build("""#include <signal.h>
        #include <sys/wait.h>
        #include <unistd.h>
        static void die(void) { raise(SIGKILL); }
        int main(void) { fork() ? (void)wait(0) : die(); }""")
    trace("methods={*}")
    [child] = files("r.*.tdft")
    assert verdict(child)["next"][0].startswith("Ask its parent")


def test_a_trc_export_warns_that_functions_lose_their_names():
    build(FIB)
    trace("methods={*}")
    assert "Trc_Function" in tool("export", "--to", "trc", "-o", "r.trc", "r.tdft").stderr


@needs("chromium")
@pytest.mark.skipif(not (ROOT / "tests/browser/node_modules").exists(),
                    reason="run npm install in tests/browser")
def test_the_page_opens_on_the_calls():
    build("""#include <unistd.h>
        static void work(void) { usleep(1000); }
        int main(void) { work(); usleep(200000); }""")
    trace("methods={work}")
    page = Browser()
    try:
        page.report("r.tdft")
        assert page.text("nav a[aria-current=page]") == "Timeline"
        page.press("w")
        start, end = page.period("view")
        assert end - start < 50e6
        page.press("f")
        start, end = page.period("view")
        assert end - start > 200e6
    finally:
        page.close()
