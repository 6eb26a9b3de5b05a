"""Each tuned way of recording gives what the general path gives, and what was passed."""
import operator
from pathlib import Path

import pytest

from support import (COMPILERS, LIBEXEC, ROOT, build_program, events, files, link_flags, messages,
                     native_only, needs, record, run, scaled, subject, tick_runs, unsanitized,
                     whole_runs, without_tsan)

TEXTS_TDF = '''Executable=app
TraceEvent=Trc_short NoEnv Level=1 Template="n=%d text=%s"
TraceEvent=Trc_long NoEnv Level=1 Template="n=%d a=%s c=%c h=%hd b=%.*s l=%lld z=%zu text=%s"
'''
# Each size of string, far from the end of a page, near it, and right against one that is not there.
TEXTS_MAIN = r'''#define _GNU_SOURCE
#include "ut_app.h"
#include <string.h>
#include <sys/mman.h>
#include <tdftrace/omr.h>
int main(void) {
    char *pages = mmap(0, 131072, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 65536, 65536, PROT_NONE);
    UT_MODULE_LOADED(tdft_ut_interface());
    for (int n = 0; n < 140; n++) {
        static const int gaps[] = {2000, 40, 1, 0};
        for (int i = 0; i < 4; i++) {
            memset(pages + 61440, '~', 4096);
            char *text = pages + 65535 - gaps[i] - n;
            for (int at = 0; at < n; at++)
                text[at] = (char)('a' + at % 26);
            text[n] = 0;
            Trc_short(n, text);
            Trc_long(n, text, 'c', (short)-n, n / 2, text, -1LL - n, (size_t)n, i ? text : NULL);
        }
    }
}'''
FALSE_TRIGGER = "trigger=tpnid{app,abort,if(a1<0)}"
PATHS = [("", {}), ("count=app", {}), (FALSE_TRIGGER, {}), ("none,exception=app", {}),
         ("", {"TDFTRACE_CLOCK": "monotonic"}),
         *((options, {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512VL"})
           for options in ("", FALSE_TRIGGER))]


def expected_texts(limit):
    def spelled(size):
        text = ("abcdefghijklmnopqrstuvwxyz" * 6)[:size]
        return text if size <= limit else text[:limit] + "...[cut]"

    return [message for n in range(140) for i in range(4) for message in (
        f"n={n} text={spelled(n)}",
        f"n={n} a={spelled(n)} c=c h={-n} b={spelled(n // 2)} l={-1 - n} z={n} "
        f"text={spelled(n) if i else '(null)'}")]


def assert_texts_are_recorded(options, env, *reading, limit=1024):
    run("./program", options=f"ring={{r.tdft,32m}},maxstringlength={limit},{options}", env=env)
    assert messages("r.tdft", *reading) == expected_texts(limit), (options, env)
    with open("r.tdft", "rb") as file:
        assert b"~~~~" not in file.read(), "bytes after a string were stored"


@unsanitized
def test_generated_writers_agree_on_every_path():
    build_program(TEXTS_TDF, TEXTS_MAIN, "-O2")
    for options, env in PATHS:
        assert_texts_are_recorded(options, env)
    for limit in (20, 63, 64):
        assert_texts_are_recorded("", {}, limit=limit)


@unsanitized
def test_omrs_abi_agrees_on_every_path():
    Path("app.tdf").write_text(TEXTS_TDF.replace("app\n", "app\nDATFileName=F.dat\n", 1))
    Path("main.c").write_text(TEXTS_MAIN)
    run(LIBEXEC / "tracegen", "-w2cd", "-generatecfiles", "-force", "-file", "app.tdf")
    run(LIBEXEC / "tracemerge", "-root", ".")
    run("gcc", "main.c", "ut_app.c", f"-I{ROOT}/tests/omr", "-o", "program", *link_flags())
    for options, env in PATHS:
        assert_texts_are_recorded(options, env, "--defs", "F.dat")


@unsanitized
@needs("clang")
@pytest.mark.skipif(run("uname", "-m").stdout != "x86_64\n", reason="the flags are x86's")
@pytest.mark.parametrize("compiler", [words[0] for words in COMPILERS[:2]])
def test_the_writers_assembly_holds_under_other_flags(compiler):
    build_program(TEXTS_TDF, TEXTS_MAIN)
    run(compiler, "-O2", "-masm=intel", "-march=native", "main.c", "ut_app.c", "-o", "program",
        *link_flags())
    assert_texts_are_recorded("", {})


NUMBERS = [-2**63, -2**31, -129, -128, -1, 0, 1, 127, 255, 2**31, 2**53 + 1, 2**63 - 1]
COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne,
               ">=": operator.ge, ">": operator.gt}


def arguments_of(number):
    def signed(bits):
        return (number + 2**(bits - 1)) % 2**bits - 2**(bits - 1)

    return {"b": signed(8), "h": number % 2**16, "i": signed(32), "u": number % 2**32, "l": number,
            "z": number % 2**64, "d": float(number), "s": str(number), "t": str(number)[:2]}


@unsanitized
def test_conditions_hold_for_exactly_the_right_arguments():
    """Clauses change while the program runs, so what was worked out for one must not outlive it."""
    conditions = [(name, sign, value) for name in "bhiulzd" for sign in COMPARISONS
                  for value in (-128, -1, 0, 0.5, 255, 2**31, 2**63)]
    conditions += [(name, sign, "-1") for name in "st" for sign in COMPARISONS]
    conditions += [("l", sign, 2**53) for sign in COMPARISONS]
    build_program('Executable=app\nTraceEvent=Trc_case NoEnv Level=1 Template="case=%d"\n'
                  'TraceEvent=Trc_all NoEnv Level=1 Template="t=%.2s b=%hhd h=%hu i=%d u=%u '
                  'l=%lld z=%llu d=%f s=%s"\n', r'''#include "ut_app.h"
        #include <stdio.h>
        #include <tdftrace/tdftrace.h>
        static const unsigned long long numbers[] = {NUMBERS};
        int main(int count, char **options) {
            for (int i = 1; i < count; i++) {
                if (tdft_configure(options[i], NULL, 0) != 0)
                    return 1;
                for (size_t at = 0; at < sizeof numbers / sizeof *numbers; at++) {
                    long long n = (long long)numbers[at];
                    char text[32];
                    sprintf(text, "%lld", n);
                    Trc_all(text, (int)n, (int)n, (int)n, (unsigned)n, n, n, (double)n, text);
                    Trc_case(i - 1);
                    tdft_configure("resume", NULL, 0);
                }
            }
        }'''.replace("NUMBERS", ",".join(f"{number % 2**64}u" for number in NUMBERS)))
    # Other false clauses come before and after, to fill a screen and to overfill it.
    never = "tpnid{Trc_all,abort,if(h>70000)}"
    options = ["none,maximal=app,trigger={" + ",".join(
        [never] * (case % 3 > 0) + [f"tpnid{{Trc_all,suspend,if({name}{sign}{value})}}"]
        + [never] * (case % 5 == 0)) + "}" for case, (name, sign, value) in enumerate(conditions)]
    run("./program", *options, options="ring=r.tdft")
    found = [event["args"].get("case") for event in events()]
    expected = []
    for case, (name, sign, value) in enumerate(conditions):
        for number in NUMBERS:
            argument = arguments_of(number)[name]
            holds = COMPARISONS[sign](argument, float(value) if name == "d" else value)
            expected += [None] if holds else [None, case]
    assert found == expected


@pytest.mark.parametrize("clock", ["", "monotonic"])
def test_a_slow_call_is_noticed_among_quick_ones(clock):
    record(*["call=0,0"] * 20, "call=400,1", "note=late", env={"TDFTRACE_CLOCK": clock},
           options="trigger=tpnid{t.2,suspend,if(duration>300ms)}")
    assert len(messages()) == 42 and messages()[-1] == "returns rc=1"


ONLY_EXCEPTIONS = "none,exception=t,exception.output=o.tdft"


def test_handlers_that_interrupt_the_exception_buffer_lose_nothing():
    output = subject(f"interrupted_ticks={scaled(500)}", options=ONLY_EXCEPTIONS).stdout
    [one] = whole_runs("o.tdft")
    assert [one.count, one.others] == [int(word) for word in output.split()]


@without_tsan
def test_jumps_out_of_the_exception_buffer_cost_only_their_events():
    output = subject(f"jumping_ticks={scaled(500)}", "ticks=1000", options=ONLY_EXCEPTIONS).stdout
    ticks, signals = map(int, output.split())
    [one] = tick_runs("o.tdft")
    assert (one.torn, one.repeated, one.gaps, one.lost, one.others) == (0, 0, 0, 0, signals)
    assert one.skipped <= signals and one.last == ticks + 999


@native_only
def test_a_child_is_itself_in_its_exception_buffer():
    record("ticks=500", "in_child", "ticks=500", options="none,exception=t")
    [child] = files("r.*.tdft")
    found = events(child)
    assert len(found) == 500 and {event["thread"] for event in found} == {str(found[0]["pid"])}
