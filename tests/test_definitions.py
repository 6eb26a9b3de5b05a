"""The .tdf language."""
from pathlib import Path

import pytest

from support import BUILD, CORPUS, files, needs_corpus, run, tool

CLEAN = '''Executable=app
TraceEntry=Trc_A Level=3 Overhead=1 Group=a,b,c Template="one %d \\"q\\""
TraceEvent=Trc_B NoEnv Test Template="two %s"
TraceAssert=Assert_C NoEnv Assert="P1 != P2"
'''


def parse(path):
    return [line.split("\t", 12) for line in
            run(BUILD / "tests/dump_tdf", path).stdout.split("\n") if line]


def parse_text(text):
    Path("x.tdf").write_bytes(text.encode())
    return parse("x.tdf")


def test_a_clean_file():
    assert [row[1:11] for row in parse_text(CLEAN)] == [
        ["0", "Trc_A", "2", "3", "1", "a|b|c", "1", "0", "0", "1"],
        ["1", "Trc_B", "0", "1", "0", "-", "0", "1", "0", "1"],
        ["2", "Assert_C", "12", "1", "0", "-", "0", "0", "0", "2"]]


@pytest.mark.parametrize("text", [
    "\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), CLEAN.replace("\n", "\r"), CLEAN.rstrip(),
    CLEAN.replace("\n", " \t\n\n\t  "), CLEAN.replace('"\n', '";\n'),
    CLEAN.replace("TraceE", "tracee").replace("Level", "LEVEL").replace("NoEnv", "noenv"),
    CLEAN.replace('"\n', '" // Obsolete "soon" Level=9\n'),
    CLEAN.replace("Trc_B ", "Trc_B" + " " * 5000), "//" + "x" * 5000 + "\n" + CLEAN,
])
def test_a_file_as_people_save_it(text):
    assert parse_text(text) == parse_text(CLEAN)


def test_a_title_is_skipped_with_one_warning():
    Path("x.tdf").write_text("app.tdf at main\n1\n2\n" + CLEAN)
    assert tool("gen", "x.tdf").stderr.count("warning") == 1
    assert parse("x.tdf") == parse_text(CLEAN)


@pytest.mark.parametrize("line, column, advice", [
    ('TraceEvnt=Trc_D Template="x"', 1, "did you mean 'TraceEvent'"),
    ("stray words", 1, "begin a comment with //"),
    ('TraceEvent=Trc_D Levle=1 Template="x"', 18, "did you mean 'Level'"),
    ('TraceEvent=Trc_B Template="x"', 12, "already defined on line 3"),
    ('TraceEvent=Trc_D Template="open', 27, "never closed"),
    ('TraceEvent=Trc_D Template="%n"', 28, "use %p"),
])
def test_errors_are_in_compiler_style_and_write_nothing(line, column, advice):
    Path("good.tdf").write_text("Executable=good\n")
    Path("x.tdf").write_text(CLEAN + line + "\n")
    heading, excerpt, caret = tool("gen", "good.tdf", "x.tdf", status=1).stderr.splitlines()
    assert heading.startswith(f"x.tdf:5:{column}: error: ") and advice in heading
    assert excerpt.strip() == line and caret == " " * (3 + column) + "^"
    assert files("ut_*") == []


@pytest.mark.parametrize("content, cause", [
    (b'TraceEvent=A Template="x"\n', "Executable="), (CLEAN.encode("utf-16"), "UTF-16"),
    (b"Executable=a\n" + b"TraceEvent=A Obsolete\n" * 16385, "at most 16384"),
], ids=["no module", "utf-16", "too many"])
def test_unusable_files_name_the_cause(content, cause):
    Path("x.tdf").write_bytes(content)
    assert cause in tool("gen", "x.tdf", status=1).stderr


def table():
    return [line.split("\t") for line in
            (CORPUS / "tdf/tracepoints.tsv").read_text().splitlines()[1:]]


@needs_corpus
def test_the_corpus_parses_to_its_table():
    rows = [row[:12] for path in CORPUS.glob("tdf/*/*.tdf") for row in parse(path)]
    assert len(rows) > 6000 and sorted(rows) == sorted(table())


@needs_corpus
@pytest.mark.parametrize("module", ["omrport", "j9shr", "j9jvmti", "omrti", "j9mm"])
def test_pasted_files_keep_their_ids(module):
    pasted = [row[:3] for row in parse(CORPUS / f"pasted/{module}.txt")]
    assert len(pasted) > 10
    assert pasted == [row[:3] for row in table() if row[0] == module][:len(pasted)]
