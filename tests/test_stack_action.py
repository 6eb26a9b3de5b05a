"""The trigger action that records who reached a tracepoint."""
import json
from pathlib import Path

import pytest

from support import (Running, build_program, contents, events, files, link_flags, run, tool,
                     unsanitized)
from test_omr import build as build_for_omr

pytestmark = unsanitized
TDF = '''Executable=app
TraceEvent=Trc_App_step NoEnv Template="n=%d %s"
TraceEvent=Trc_App_quiet NoEnv Level=9 Template="quiet"
TraceEntry=Trc_App_call_Entry NoEnv Template="call"
TraceExit=Trc_App_call_Exit NoEnv Template="rc=%d"
'''
SOURCE = r'''#include "ut_app.h"
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __cplusplus
#include <string>
#define TEXT std::string("x")
#else
#define TEXT "x"
#endif
#define APART __attribute__((noipa)) static
static volatile int after;
APART void inner(int n) { Trc_App_step(n, TEXT); after++; }
APART void outer(int n) { inner(n); after++; }
APART void quiet(void) { Trc_App_quiet(); after++; }
APART void scoped(void) { TDFT_SCOPE(Trc_App_call_Entry); after++; }
APART void handler(int n) { inner(-n); after++; }
APART void raiser(void) { raise(SIGUSR1); after++; }
APART void branch(int n, int depth)
{
    if (depth == 0) inner(-1);
    else if (n & 1) { branch(n / 2, depth - 1); after++; }
    else { branch(n / 2, depth - 1); after--; }
    after++;
}
int main(int argc, char **argv)
{
    char mode = argc > 1 ? argv[1][0] : 0;
    if (mode == 'w') {
        puts("waiting");
        fflush(stdout);
        getchar();
    }
    signal(SIGUSR1, handler);
    for (int n = 1; n >= -1; n--) outer(n);
    inner(-2);
    quiet();
    scoped();
    raiser();
    for (int n = 0; mode == 'm' && n < 4096; n++) branch(n, 12);
    for (int turn = 0; mode == 'f' && turn < 2; turn++) {
        outer(-1);
        if (turn == 0 && fork() > 0) break;
    }
    wait(NULL);
}
'''
TRIGGERS = ("trigger=tpnid{Trc_App_step,stack,if(n<0)},trigger=tpnid{Trc_App_quiet,stack},"
            "trigger=tpnid{Trc_App_call_Exit,stack}")
OURS = ("inner", "outer", "quiet", "scoped", "handler", "raiser", "main")
EXPECTED = [None, None, "inner outer main", "inner main", "quiet main", None, "scoped main",
            "inner handler raiser main"]


def callers(*arguments):
    """The program's own functions in each stack, which must start with one."""
    found = []
    for event in events(*arguments):
        names = [(frame["function"] or "").split("(")[0] for frame in event["stack"] or []]
        assert not names or names[0] in OURS, names
        found.append(" ".join(name for name in names if name in OURS) or None)
    return found


def test_every_output_has_the_stack():
    build_program(TDF, SOURCE, "-g", "-O2")
    run("./program", options=f"ring=r.tdft,output=s.tdft,{TRIGGERS}")
    assert callers() == callers("s.tdft") == EXPECTED
    assert "n=-1 x\n    at inner (main.c:14)\n    at outer" in tool("format", "r.tdft").stdout
    stack = tool("query", "select stack from events where message = 'n=-2 x'", "r.tdft").stdout
    assert json.loads(stack[stack.index("["):])[0]["function"] == "inner"
    tool("export", "--to", "tdft", "r.tdft", "-o", "a.tdft")
    before = contents()
    Path("program").unlink()
    assert contents("a.tdft") == before


@pytest.mark.parametrize("flags", [["-O0"], ["-O2", "-g"]], ids=["plain", "optimised"])
def test_generated_code_is_left_out_in_cxx(flags):
    Path("app.tdf").write_text(TDF)
    Path("main.cpp").write_text(SOURCE)
    tool("gen", "app.tdf")
    run("g++", *flags, "main.cpp", "ut_app.c", "-o", "program", *link_flags())
    run("./program", options=f"ring=r.tdft,minimal=Trc_App_step,{TRIGGERS}")
    assert callers() == EXPECTED


def test_ctl_can_set_it_and_a_child_has_its_own():
    build_program(TDF, SOURCE)
    with Running("wait", options="ring=r.tdft", program=["./program"]) as running:
        tool("ctl", running.pid, TRIGGERS)
        running.proceed()
    assert callers() == EXPECTED
    tool("run", "-o", "f.tdft", "-x", TRIGGERS, "--", "./program", "fork")
    assert callers(*files("f*.tdft")) == [*EXPECTED, "inner outer main", "inner outer main"]


def test_events_go_on_when_stacks_find_no_room():
    build_program(TDF, SOURCE)
    warnings = run("./program", "many", options=f"ring={{r.tdft,1m}},{TRIGGERS}").stderr
    assert warnings.count("no room for more stacks") == 1
    found = callers()[len(EXPECTED):]
    assert (len(found), found[0], found[-1]) == (4096, "inner main", None)


def test_a_module_of_omrs_abi_gets_stacks():
    build_for_omr('''#include <tdftrace/omr.h>
        static void inner(void) { Trc_sub(); Assert_true(0); }
        int main(void) { UT_MODULE_LOADED(tdft_ut_interface()); inner(); }''', *link_flags())
    run("./program", options="ring=r.tdft,nofatalassert,trigger=tpnid{all,stack}")
    assert callers() == ["inner main"] * 2
