"""TDFT_SCOPE, and C++ strings for %s."""
import re
import shutil
from pathlib import Path

import pytest

from support import (COMPILERS, FOREIGN_COMPILERS, LIBC, ROOT, STRICT, build_program, events, files,
                     link_flags, messages, run, tool, unsanitized)

pytestmark = unsanitized
SOURCES = ROOT / "tests/scopes"
WARNINGS = [*STRICT, "-Wshadow", "-Wpedantic", "-Wconversion", "-Wvla"]


def generate(compiler, *flags):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    for definitions in SOURCES.glob("*.tdf"):
        tool("gen", definitions, *flags)


def build(source, compiler, standard, *flags):
    if LIBC and compiler in FOREIGN_COMPILERS:
        pytest.skip(f"{compiler} cannot build for {LIBC}")
    generate(compiler, *(flag for flag in flags if flag == "--usdt"))
    run("gcc", "-c", *files("ut_*.c"), *link_flags()[:2])
    run(compiler, f"-std={standard}", "-xc++" if "++" in standard else "-xc", SOURCES / source,
        "-xnone", *files("ut_*.o"), *WARNINGS, *(flag for flag in flags if flag != "--usdt"),
        *["-fexceptions"] * (LIBC != "musl"), "-pthread", "-o", "program", *link_flags())


def errors_of(compiler, body):
    generate(compiler[0])
    Path("calls.c").write_text(f'#include "ut_app.h"\n{body}\n')
    return run(*compiler, "-fsyntax-only", "calls.c", *link_flags()[:2], status=1).stderr


@pytest.mark.parametrize("how", ["gcc c11 -O2", "clang c11 -O0", "g++ c++11 -O0",
                                 "clang++ c++20 -O2"])
def test_a_scope_ends_once(how):
    build("scopes.c.in", *how.split())
    for clock in ("", "monotonic"):
        run("./program", options="ring=r.tdft", env={"TDFTRACE_CLOCK": clock})
        cases = []
        for event in events():
            if event["name"] == "Trc_App_text":
                cases.append((event["args"]["text"], []))
            else:
                cases[-1][1].append(event["message"])
        assert len(cases) >= 12
        assert ["|".join(seen) for _, seen in cases] == [expected for expected, _ in cases]


def test_the_end_of_a_scope_has_no_values_anywhere():
    build_program((SOURCES / "app.tdf").read_text(),
                  '#include "ut_app.h"\nint main(void) { TDFT_SCOPE(Trc_App_a_Entry, 1); }')
    printed = run("./program", options="ring=r.tdft,print=app,"
                  "trigger=tpnid{Trc_App_a_Exit,abort,if(rc==0)},"
                  "trigger=tpnid{Trc_App_a_Exit,snap,if(duration>0ns)}").stderr
    assert "< a rc=???" in printed and len(files("Snap.*")) == 1
    assert events()[1]["args"] == {"rc": None}
    assert tool("query", "select count(duration_ns) from spans", "r.tdft").stdout.split()[-1] == "1"


@pytest.mark.parametrize("compiler", COMPILERS, ids=lambda words: words[0])
def test_scopes_that_cannot_end_are_refused(compiler):
    errors = errors_of(compiler, "void f(void) { TDFT_SCOPE(Trc_App_forked_Entry); }\n"
                       "void g(void) { TDFT_SCOPE(Trc_App_endless_Entry); }\n"
                       "void h(void) { goto out; TDFT_SCOPE(Trc_App_b_Entry); out:; }\n"
                       "void i(char *p) { TDFT_SCOPE(Trc_App_a_Entry, p); }")
    assert re.findall(r"error: .*named (\w+)", errors) == \
        ["Trc_App_forked_Exit", "Trc_App_endless_Exit"]
    assert re.search("error: .*jump", errors) and "Trc_App_a_Entry: argument 1" in errors


@pytest.mark.parametrize("how", ["g++ c++17 -O2", "clang++ c++11 -O2", "clang++ c++20 --usdt"])
def test_cxx_strings_are_recorded_by_their_size(how):
    if "--usdt" in how and not list(Path("/usr/include").glob("**/sys/sdt.h")):
        pytest.skip("sys/sdt.h is not installed")
    build("strings.cpp.in", *how.split())
    expected = ["text=whole", "text=wholesome", "text=edge", "text=", "text=", "text=a\0b",
                f"text={'x' * 100}...[cut]", "-1  who ed 0.500000 plain 7",
                "-1 whole edge e 0.500000 (null) 7", "whole at 0x1", "c name=whole", "c name=edge"]
    options = "ring=r.tdft,maxstringlength=100"
    run("./program", options=options)
    assert messages() == expected
    printed = run("./program", options=options + ",print=app,"
                  "trigger=tpnid{Trc_App_text,snap,if(text==edge)},"
                  "trigger=tpnid{Trc_App_mixed,abort,if(a7<0)}").stderr
    assert messages() == expected and len(files("Snap.*")) == 1
    assert all(f" {message}\n" in printed for message in expected if "\0" not in message)


@pytest.mark.parametrize("compiler", COMPILERS[2:], ids=lambda words: words[0])
def test_other_objects_are_no_strings(compiler):
    errors = errors_of(compiler, "#include <string>\n#include <vector>\n"
                       "void f(std::wstring w, std::vector<char> v, std::string s) {\n"
                       "Trc_App_text(w); Trc_App_c_Exit(v); Trc_App_located(&s, 0);\n"
                       "Trc_App_a_Exit(s); }")
    assert re.findall(r"error: static.*Trc_App_(\w+): argument 1", errors) == \
        ["text", "c_Exit", "located", "a_Exit"]
