"""tdftrace check."""
from pathlib import Path

import pytest

from support import CORPUS, LIBEXEC, needs_corpus, run, tool

PAIR = 'TraceEntry=Trc_A_f_Entry Template="x"\nTraceExit=Trc_A_f_Exit Template="x"\n'
OLD = ['TraceEvent=A Template="fd=%d"', 'TraceEvent=B Template="%s"', 'TraceEvent=C Template="c"']


def save(name, *lines):
    Path(name).write_text("\n".join(["Executable=app", *lines]) + "\n")


@pytest.mark.parametrize("rule, line", [
    ("entry-named-exit", 'TraceEntry=Trc_A_f_Other_Exit Template="x"'),
    ("exit-without-entry", 'TraceExit=Trc_A_g_Exit Template="x"'),
    ("level-mismatch", 'TraceExit=Trc_A_f_Exit2 Level=3 Template="x"'),
    ("hex-prefix", 'TraceEvent=E Template="at 0x%u"'),
    ("malformed-attribute", 'TraceEvent=E Overhead==1 Template="x"'),
    ("prose-percent", 'TraceEvent=E Template="100% done"'),
    ("compiled-out", 'TraceEvent=E Overhead=2 Template="x"'),
])
def test_each_rule(rule, line):
    save("x.tdf", PAIR + line)
    errors = tool("check", "x.tdf").stderr
    assert errors.startswith("x.tdf:4:") and errors.count("warning") == 1 and f"[{rule}]" in errors
    tool("check", "--strict", "x.tdf", status=1)
    assert tool("check", "--strict", "--disable", rule, "x.tdf").stderr == ""


@pytest.mark.parametrize("old", ["old.tdf", "c_TraceFormat.dat"])
@pytest.mark.parametrize("lines, status, words", [
    (OLD + ['TraceEvent=D Template="d"'], 0, ""),
    ([OLD[0].replace("fd=%d", "now fd=%x"), OLD[1] + " Obsolete", OLD[2]], 0, ""),
    ([OLD[0].replace("fd=", "file="), *OLD[1:]], 0, "'fd' becomes 'file'"),
    ([OLD[0], 'TraceEvent=D Template="d"', *OLD[1:]], 1, "append it at the end"),
    ([OLD[0], OLD[2]], 1, "mark it Obsolete"), (OLD[:2], 1, "mark it Obsolete"),
    ([OLD[1], OLD[0], OLD[2]], 1, "was moved"),
    ([OLD[0].replace("%d", "%lld"), *OLD[1:]], 1, "stored arguments changed"),
])
def test_against(old, lines, status, words):
    save("old.tdf", *OLD)
    run(LIBEXEC / "tracegen")
    run(LIBEXEC / "tracemerge")
    save("new.tdf", *lines)
    errors = tool("check", "new.tdf", "--against", old, status=status).stderr
    assert words in errors and len(errors.splitlines()) == bool(words)


@needs_corpus
def test_the_real_mistakes_in_the_corpus():
    paths = sorted(CORPUS.glob("tdf/*/*.tdf"))
    lines = tool("check", *paths, "--against", CORPUS / "dat").stderr.splitlines()
    for rule, places in {
        "entry-named-exit": ["j9jvmti.359 ", "j9jvmti.566 ", "j9jvmti.568 ", "j9shr.1754 ",
                             "j9shr.1768 "],
        "malformed-attribute": ["j9jvmti.575:", "j9jvmti.576:", "j9jvmti.577:"],
        "hex-prefix": ["j9shr.1199 "],
    }.items():
        for place in places:
            assert any(place in line and f"[{rule}]" in line for line in lines)
