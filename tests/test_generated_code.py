"""What `gen` writes, compiled and run."""
import re
import shutil
from pathlib import Path

import pytest

from support import (COMPILERS, CORPUS, ROOT, STRICT, build_program, events, files, link_flags,
                     messages, needs, needs_corpus, run, tool, unsanitized)
from test_definitions import parse

pytestmark = unsanitized
CONVERSION = re.compile(r"%%|(0[xX])?%([-+ #0]*)(\*|\d*)(\.\*|\.\d*)?(hh|ll|[hljztL])?([a-zA-Z])")
KINDS = '''Executable=app
TraceEvent=Trc_int Test Template="%d"
TraceEvent=Trc_text NoEnv Template="%s"
TraceEvent=Trc_wide NoEnv Template="%llu"
TraceEvent=Trc_pointer NoEnv Template="%p %zu %f %.*s"
TraceEvent=Trc_costly NoEnv Test Overhead=2 Template="%d"
TraceAssert=Assert_ok NoEnv Assert="P1 /* why */, P2"
'''


def compile_calls(compiler, calls, *flags, status=0):
    if not shutil.which(compiler[0]):
        pytest.skip(f"{compiler[0]} is not installed")
    Path("app.tdf").write_text(KINDS)
    tool("gen", "app.tdf")
    Path("calls.c").write_text('#include "ut_app.h"\nenum e { A };\nstruct s { int bits : 3; };\n'
                               "void f(int i, size_t z, char *p, struct s *s, enum e e) {\n"
                               f"(void)i; (void)z; (void)p; (void)s; (void)e;\n{calls}\n}}\n")
    return run(*compiler, *STRICT, *flags, f"-I{ROOT}/include", "-O2", "-c", "calls.c", "ut_app.c",
               status=status)


@pytest.mark.parametrize("compiler", COMPILERS, ids=lambda words: words[0])
def test_good_calls_compile_cleanly(compiler):
    compile_calls(compiler, '''UT_MODULE_LOADED(NULL); char array[4] = "abc";
        if (TrcEnabled_Trc_int && !TrcEnabled_Trc_costly) Trc_int(p, i); else Trc_int(NULL, 'c');
        Trc_int(s, s->bits); Trc_int(s, e); Trc_int(s, i > 0); Trc_costly(undeclared);
        Trc_text(p); Trc_text("x"); Trc_text(array); Trc_text(NULL); Trc_wide(z); Trc_wide(0);
        Trc_pointer(f, z, 1.0f, z, p); Trc_pointer(NULL, i, 2.0, 1, array);
        Assert_ok((void)i, p != NULL); UT_MODULE_UNLOADED(NULL);''')


@pytest.mark.parametrize("compiler", COMPILERS, ids=lambda words: words[0])
@pytest.mark.parametrize("call", ["Trc_text(i);", "Trc_int(0, p);", "Trc_int(0, z);",
                                  "Trc_wide(i);"])
def test_wrong_types_are_diagnosed_at_the_call_site(compiler, call):
    errors = compile_calls(compiler, call, status=1).stderr
    assert "calls.c:6" in errors and "argument 1" in errors
    compile_calls(compiler, call, "-DTDFT_NO_TYPE_CHECKS", "-Wno-int-to-pointer-cast")


@pytest.mark.parametrize("compiler", COMPILERS, ids=lambda words: words[0])
@pytest.mark.parametrize("flags", [[], ["-DTDFT_NO_TYPE_CHECKS"]], ids=["checked", "unchecked"])
def test_an_argument_too_many_is_not_taken_for_a_comma_operator(compiler, flags):
    assert "calls.c:6" in compile_calls(compiler, "Trc_int(0, i++, i);", "-w", *flags,
                                        status=1).stderr


@pytest.mark.parametrize("compiler", COMPILERS[2:], ids=lambda words: words[0])
def test_wrong_types_from_lambdas_are_diagnosed(compiler):
    wrong = {"Trc_int": "0, [] { return 1.0; }()", "Trc_text": "[&] { return i; }()",
             "Trc_wide": "[&i, z] { return i + (int)z; }()"}
    calls = "".join(f"{name}({arguments});" for name, arguments in wrong.items())
    errors = compile_calls(compiler, calls, "-std=c++11", status=1).stderr
    assert re.findall(r"error: static.*(Trc_\w+): argument 1", errors) == list(wrong)


@pytest.mark.parametrize("compiler, standard", [
    ("gcc", "c11"), ("clang", "c11"),
    *((compiler, f"c++{year}") for compiler in ("g++", "clang++") for year in (11, 14, 17, 20))])
def test_any_expression_can_be_an_argument(compiler, standard):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    language, suffix = ("c++", "cpp") if "++" in standard else ("c", "c")
    source = ROOT / f"tests/arguments/expressions.{suffix}.in"
    tool("gen", source.with_name("app.tdf"))
    command = [compiler, f"-std={standard}", f"-x{language}", source]
    run(*command, "ut_app.c", *STRICT, "-Wpedantic", "-o", "program", *link_flags())
    run("./program", options="ring=r.tdft")

    # The comments of the lines that this standard compiles.
    text = run(*command, "-E", "-C", *link_flags()[:2]).stdout
    main = text[text.rindex("int main("):]
    assert messages() == re.findall(r"// (.*?)(?= //|$)", main, re.M)


def test_output_is_deterministic_under_parallel_builds():
    Path("app.tdf").write_text(KINDS)
    tool("gen", "app.tdf", "-o", "once")
    run("xargs", "-P16", "-I@", *tool("--version").args[:1], "gen", Path("app.tdf").resolve(),
        "-o", "many", input="x\n" * 50)
    assert [(path.name, path.read_bytes()) for path in files("many/*")] == \
        [(path.name, path.read_bytes()) for path in files("once/*")]


def sample(match, position):
    """The C arguments for a conversion, and its spelling for printf."""
    prefix, flags, width, precision, length, letter = (part or "" for part in match.groups())
    stars = ["7"] * (width == "*") + ["3"] * (precision == ".*")
    spelling = match.group(0)
    value = f"(int)({position} * 1234567 - 3000000)"
    if letter == "p":
        value = f"(uintptr_t)0xfedc00000000abc{position % 10}"
        spelling = f"{prefix}%{'' if prefix else '#'}{flags}{width}{precision}zx"
    elif letter == "s":
        value, spelling = f'"text {position}"', f"{prefix}%{flags}{width}{precision}s"
    elif letter == "c":
        value = "'k'"
    elif letter in "eEfgG":
        value = f"{position}.0625"
    elif length not in ("", "h", "hh"):
        value = f"({position}LL * 0x123456789ab - 0x200000000000)"
    return [*stars, value], spelling


def fire_and_print(row):
    arguments = []

    def respell(match):
        if match.group(0) == "%%":
            return "%%"
        values, spelling = sample(match, len(arguments) + 1)
        arguments.extend(values)
        return spelling

    literal = CONVERSION.sub(respell, row[12]).replace("\\", "\\\\").replace('"', '\\"')
    thread = ["NULL"] if row[7] == "1" else []
    return (f"{row[2]}({', '.join(thread + arguments)});\n"
            f"printf({', '.join([chr(34) + literal + chr(92) + 'n' + chr(34), *arguments])});\n")


def assert_messages_match_printf(path):
    rows = [row for row in parse(path) if row[9] == "0"]
    plain = [row for row in rows if row[3] != "12"]
    assertions = [row for row in rows if row[3] == "12"]
    # The conditions are C text for other code to compile, so these fail without them.
    failures = "".join(f'tdft_assertion_failed(&tdft_module_{row[0]}, {row[1]}, "f.c", 7, "(x)");'
                       'puts("** ASSERTION FAILED ** at f.c:7: (x)");\n' for row in assertions)
    build_program(Path(path).read_text(),
                  f'#include "ut_{rows[0][0]}.h"\n#include <stdio.h>\nint main(void) {{\n'
                  + "".join(map(fire_and_print, plain)) + failures + "}\n",
                  "-w", "-DUT_TRACE_OVERHEAD=100")
    printed = run("./program", options="ring=r.tdft,maximal=all,nofatalassert").stdout
    recorded = events()
    assert [(event["id"], event["name"]) for event in recorded] == \
        [(int(row[1]), row[2]) for row in plain + assertions]
    assert [event["message"] for event in recorded] == printed.split("\n")[:-1]


def test_every_type_and_conversion_matches_printf():
    types = ("Event Exception Entry Entry-Exception Exit Exit-Exception Mem MemException Debug "
             "Debug-Exception Perf Perf-Exception").split()
    templates = ["%ld %lu", "%hhu %hd", "%jd %td", "%lf %e", "%*d|%-*d|", "%.*f", "%.100s %.3s",
                 "%.*s %c", "%p 0x%p", "100%% \\n", "%#o %+05d %X", "%s %s %s %s %s %zu"]
    Path("all.tdf").write_text("Executable=app\n" + "".join(
        f'Trace{kind}=Trc_{i} Template="{template}"\n'
        for i, (kind, template) in enumerate(zip(types, templates))))
    assert_messages_match_printf("all.tdf")
    assert [event["type"] for event in events()] == types


@needs_corpus
@pytest.mark.parametrize("module", ["omrport", "j9shr", "j9jvmti", "omrti", "j9mm"])
def test_every_live_tracepoint_matches_printf(module):
    assert_messages_match_printf(next(
        path for path in sorted(CORPUS.glob("tdf/*/*.tdf"))
        if re.search(rf"^Executable={module}\s*$", path.read_text(), re.M)))


def test_a_precision_bounds_the_read_and_arguments_get_names():
    build_program('Executable=app\nTraceEvent=A NoEnv Template="%.3s fd=%d p=0x%p size = %zu '
                  'count: %u fd=%d"\n', '''#include "ut_app.h"
        #include <sys/mman.h>
        int main(void) {
            char *page = mmap(0, 131072, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            mprotect(page + 65536, 65536, PROT_NONE);
            A((char *)memcpy(page + 65533, "abc", 3), 1, (void *)0, (size_t)-1, 4u, 5);
        }''')
    run("./program", options="ring=r.tdft")
    assert events()[0]["args"] == \
        {"a1": "abc", "fd": 1, "p": "0x0", "size": 2**64 - 1, "count": 4, "a6": 5}


@needs("gdb")
def test_gdb_stops_at_a_usdt_probe_that_is_otherwise_off():
    if not Path("/usr/include/x86_64-linux-gnu/sys/sdt.h").exists():
        pytest.skip("sys/sdt.h is not installed")
    build_program(KINDS + 'TraceEvent=Trc_two NoEnv Level=9 Template="%d %s"\n',
                  '#include "ut_app.h"\n'
                  'int main(void) { Trc_two(-7, "seven"); Assert_ok((void)0, 1); }',
                  "-O2", *STRICT, gen=["--usdt"])
    run("g++", *STRICT, "-xc++", "-c", "ut_app.c", *link_flags()[:2])
    output = run("gdb", "-nx", "-batch", "-ex", "break -probe-stap app:Trc_two", "-ex", "run",
                 "-ex", "print $_probe_arg0", "-ex", "printf \"%s\\n\", $_probe_arg1",
                 "./program").stdout
    assert "$1 = -7\nseven\n" in output
