"""tracegen, tracemerge and the module ABI."""
import os
import shutil
from pathlib import Path

import pytest

from support import (COMPILERS, CORPUS, LIBEXEC, ROOT, STRICT, Running, files, link_flags,
                     messages, needs_corpus, run, tool, unsanitized)

TRACEGEN, TRACEMERGE = LIBEXEC / "tracegen", LIBEXEC / "tracemerge"
HOST = f"-I{ROOT}/tests/omr"
MODULES = {
    "top": '''Submodules=sub,aux
TraceEntry=Trc_all Level=3 Group=one,two Test Template="%c %hd %d %zu %f %lld %s %.*s %p %Lf"
TraceEvent=Trc_quick NoEnv Template="%c %hd %d %llu %s %s"
TraceAssert=Assert_true NoEnv Assert="P1"
TraceEvent=Trc_costly NoEnv Overhead=2 Template="x"''',
    "sub": 'TraceEvent=Trc_sub NoEnv Template="in sub"',
    "aux": 'Auxiliary\nTraceEvent=Trc_aux NoEnv Level=9 Template="aux %d"',
}
INCLUDES = '#include "ut_sub.h"\n#include "ut_aux.h"\n#include "ut_top.h"\n'


def generate():
    for name, text in MODULES.items():
        Path(f"{name}.tdf").write_text(f"Executable={name}\nDATFileName=F.dat\n{text}\n")
    run(TRACEGEN, "-treatWarningAsError", "-generatecfiles", "-threshold", "1", "-root", ".")
    run(TRACEMERGE)


def build(source, *flags):
    generate()
    Path("main.c").write_text(INCLUDES + source)
    run("gcc", *STRICT, HOST, "main.c", *files("ut_*.c"), "-o", "program", *flags)


@unsanitized
def test_generated_code_talks_to_a_hosts_engine():
    build(r'''
    static void trace(void *env, UtModuleInfo *m, uint32_t id, const char *spec, ...) {
        printf("trace %s %x env=%d", m->name, id, env != NULL);
        for (; spec && *spec; spec++) printf(" %02x", (unsigned char)*spec);
        puts(spec ? "" : " null");
    }
    static UtModuleInterface engine;
    static void init(void *env, UtModuleInfo *m) {
        printf("init %s %d in %s %s\n", m->name, m->count + !!env,
               m->containerModule ? m->containerModule->name : "-", m->formatStringsFileName);
        m->intf = &engine;
    }
    static void term(void *env, UtModuleInfo *m) { printf("term %s\n", env ? "?" : m->name); }
    int main(void) {
        engine = (UtModuleInterface){.Trace = trace, .TraceInit = init, .TraceTerm = term};
        UtInterface host = {.module = &engine};
        Assert_true(1 + 1 == 3);
        printf("%d %s %d\n", UT_MODULE_LOADED(NULL), UT_MODULE_INFO.name, TrcEnabled_Trc_all);
        UT_MODULE_LOADED(&host);
        for (UtGroupDetails *g = top_UtModuleInfo.groupDetails; g; g = g->next)
            printf("%s:%d ", g->groupName, g->count);
        top_UtActive[0] = sub_UtActive[0] = 0x82;
        Trc_all(&host, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        Trc_quick(0, 0, 0, 0, 0, 0); Trc_costly(); Trc_sub(); Trc_aux(1); Assert_true(0);
        return UT_TOP_MODULE_UNLOADED(&host);
    }''')
    result = run("./program")
    assert result.stderr == "** ASSERTION FAILED ** top.2 at main.c:20 Assert_true(1 + 1 == 3)\n"
    assert result.stdout.splitlines() == [
        "-1 sub 0", "init top 4 in - F.dat", "init sub 1 in top F.dat", "init aux 1 in top F.dat",
        "Entry:1 Exit:0 Event:2 Exception:0 Debug:0 one:1 two:1 Assertion:1 "
        "trace top 82 env=1 01 02 04 06 07 08 ff 0a ff 06 09", "trace sub 82 env=0 null",
        "trace aux 0 env=0 04", "trace top 400201 env=0 ff 04 ff", "term top", "term sub",
        "term aux"]


@pytest.fixture
def recording_program():
    build(r'''#include <tdftrace/omr.h>
    #include <signal.h>
    int main(int argc, char **argv) {
        UT_MODULE_LOADED(tdft_ut_interface()); UT_MODULE_LOADED(tdft_ut_interface());
        UT_MODULE_UNLOADED(tdft_ut_interface());
        if (argc > 1 && argv) { puts("waiting"); fflush(stdout); getchar(); }
        for (int i = 0; i < 2; i++) {
            Trc_all(NULL, 'k', -2, -3, (size_t)4, 0.5, -(1LL << 40), "s", 3, "a\0bc",
                    main ? (void *)16 : 0, 1.5L);
            Trc_quick('q', -2, -3, 1ULL << 63, "text", NULL);
        }
        Trc_aux(7); Trc_sub();
        UT_MODULE_UNLOADED(tdft_ut_interface());
        Trc_sub();
        raise(SIGKILL);
    }''', "-Wno-address", *link_flags())


@unsanitized
def test_such_code_records_into_our_engine(recording_program):
    run("./program", options="ring=r.tdft,maximal=top{two}", status=-9)
    assert messages("r.tdft", "--defs", "F.dat") == [
        "k -2 -3 4 0.500000 -1099511627776 s a\0b 0x10 1.500000",
        "q -2 -3 9223372036854775808 text (null)"] * 2 + ["aux 7", "in sub"]
    Path("far").mkdir()
    assert "component top" in tool("format", shutil.move("r.tdft", "far")).stderr


@unsanitized
def test_ctl_says_that_it_cannot_switch_such_modules(recording_program):
    with Running("wait", program=["./program"]) as running:
        assert "cannot be changed from outside" in tool("ctl", running.pid, "maximal=top").stderr


def test_type_checks_are_opt_in():
    generate()
    Path("main.c").write_text(INCLUDES + 'void f(void) { Trc_aux("text"); }')
    run("gcc", *STRICT, HOST, "-c", "main.c")
    run("gcc", HOST, "-DTDFT_TYPE_CHECKS", f"-I{ROOT}/include", "-c", "main.c", status=1)


def test_merging_keeps_other_modules_and_sorts():
    Path("F.dat").write_bytes(b'5.0\nzed.0 0 1 1 N Z "  z"\r\nsub.0 0 1 1 N Old "  old"\r\n')
    generate()
    lines = Path("F.dat").read_bytes().split(b"\r\n")
    assert lines[:2] == \
        [b'5.0\naux.0 0 0 9 N Trc_aux "  aux %d"', b'sub.0 0 0 1 N Trc_sub "  in sub"']
    assert lines[-2:] == [b'zed.0 0 1 1 N Z "  z"', b""] and len(lines) == 8
    before = Path("F.dat").read_bytes()
    Path("ut_bad.pdat").write_text("datfilename=F.dat\nexecutable=bad\nnonsense\n")
    assert "ut_bad.pdat:3" in run(TRACEMERGE, status=255).stderr
    assert Path("F.dat").read_bytes() == before


def test_command_lines():
    Path("src").mkdir()
    Path("src/x.tdf").write_text('Executable=app\nTraceEvent=A Template="%ld"\n')
    os.utime("src/x.tdf", (1, 1))
    assert "warning" in run(TRACEGEN, "-W2CD", "-file", "absent", "-file", "src/x.tdf").stderr
    assert [path.name for path in files("ut_*")] == ["ut_app.h", "ut_app.pdat"]
    os.utime("ut_app.h", (5, 5))
    run(TRACEGEN, "-w2cd")
    assert Path("ut_app.h").stat().st_mtime == 5
    run(TRACEGEN, "-w2cd", "-threshold", "3")
    assert "#define UT_TRACE_OVERHEAD 3" in Path("ut_app.h").read_text()
    run(TRACEGEN, "-treatWarningAsError", status=255)
    run(TRACEGEN, "-unknown", status=255)
    assert "Usage" in run(TRACEMERGE, "/help").stdout
    Path("src/x.tdf").write_text('Executable=app\nTraceEvent=A Template="%hhu"\n')
    run(TRACEGEN, "-root", "src", status=255)
    assert files("src/ut_*") == []


@needs_corpus
@unsanitized
def test_the_corpus_merges_byte_for_byte_and_compiles():
    run(TRACEGEN, "-w2cd", "-treatWarningAsError", "-generatecfiles", "-root", CORPUS / "tdf")
    run(TRACEMERGE, "-majorversion", "5", "-minorversion", "1", "-root", ".")
    modules = {path.stem[3:].encode() for path in files("*.pdat")}
    assert len(modules) == 36 and len(files("*.dat")) == 3
    for path in files("*.dat"):
        lines = (CORPUS / "dat" / path.name).read_bytes().splitlines(keepends=True)
        assert path.read_bytes() == \
            b"".join(lines[:1] + [line for line in lines if line.split(b".")[0] in modules])
    for compiler in [*COMPILERS, ["gcc", "-DHOST_WITHOUT_TRACE"]]:
        if shutil.which(compiler[0]):
            run(*compiler, *STRICT, HOST, "-fsyntax-only", *files("ut_*.c"))
