"""The commands that the docs show, run as a reader would type them."""
import re
from functools import cache

import pytest

from manual import FENCE, PAGES, blocks_of, type_in
from support import ROOT, needs_corpus, run, unsanitized

# Every other block of commands is run. Each key is a page and words from one of its blocks.
NOT_RUN = {
    ("containers.md", "tdftrace snap 4711"): "needs running containers",
    ("containers.md", "docker run"): "needs Docker",
    ("cores-and-running-jvms.md", "tdftrace snap"): "needs a real OpenJ9",
    ("hangs.md", "kill -3"): "needs a real OpenJ9",
    ("moving-from-openj9.md", "OMR_TOOLS_IMPORTFILE"): "needs OMR's source",
    ("performance.md", "make bench"): "builds the project twice, and takes minutes",
}
# The languages of blocks that hold no commands. test_exports.py runs the last four.
OTHER_LANGUAGES = {"", "text", "c", "cmake", "make", "meson", "yaml",
                   "sql", "duckdb", "spark", "fleet"}
OTHER_PROGRAMS_FLAGS = {"--build-id", "--cap-add"}
BLOCKS = [block for page in PAGES for block in blocks_of(page)]


def is_named(block, page, words):
    return block.page.name == page and words in block.commands


def sittings():
    """Each page's blocks run in order. Those that need the corpus run apart, to be skipped."""
    runnable = [block for block in BLOCKS if not any(is_named(block, *key) for key in NOT_RUN)]
    for page in PAGES:
        for suffix, marks in (("", []), ("-corpus", [needs_corpus])):
            if blocks := [block for block in runnable
                          if block.page == page and block.needs_corpus == bool(marks)]:
                yield pytest.param(blocks, id=page.name + suffix, marks=marks)


def without_numbers(text):
    # Which of the demo's threads and accounts meet in the cycle is chance.
    text = re.sub(r'"teller-\d"', '"bank"', " ".join(text.split()))
    text = re.sub(r"0x\w+ in accounts", "accounts", text)
    return re.sub(r"0x[0-9a-f]+|\d+([,.]\d+)*( [num]?s\b)?", "0", text)


@unsanitized
@pytest.mark.parametrize("blocks", sittings())
def test_commands(prefix, blocks):
    """What is shown must be printed in that order, with `...` for gaps."""
    for step, output in type_in(blocks, prefix):
        # A bad option costs only a line, and the status stays 0.
        assert not re.search(r"^tdftrace: .*(option|argument)", output, re.M), output
        rest = without_numbers(output)
        for piece in map(without_numbers, step.shown.split("...")):
            assert piece in rest, f"{step.commands}printed:\n{output}"
            rest = rest[rest.index(piece) + len(piece):]


@pytest.mark.parametrize("page, words", NOT_RUN)
def test_each_excuse_is_for_one_block(page, words):
    assert sum(is_named(block, page, words) for block in BLOCKS) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_command_hides_in_another_kind_of_block(page):
    text = page.read_text()
    assert "```" not in FENCE.sub("", text)
    for _, language, lines in FENCE.findall(text):
        if language == "console":
            assert lines.startswith(("$ ", "# "))
        elif language != "sh":
            assert language in OTHER_LANGUAGES
            assert not re.search(r"^(\$|tdftrace(?! =)|TDFTRACE=\S+|c?make|cc|java) ", lines, re.M)


@cache
def help_of(prefix, *command):
    return run(prefix / "bin/tdftrace", *command, "--help").stdout


def commands_of(prefix):
    return re.findall(r"^  (\w+)  ", help_of(prefix), re.M)


def flags_of(prefix, command):
    listed = re.findall(r"^ +(?:(-\w), )?(--[\w-]+)", help_of(prefix, command), re.M)
    return {flag for pair in listed for flag in pair}


def mistakes_in(prefix, line):
    """The words of a tdftrace command line that its help does not know."""
    line = re.sub(r"'[^']*'", "QUOTED", line)
    command, *words = re.split(r" (?:--|[|#]) ", line)[0].split()
    if command not in commands_of(prefix):
        return [] if command in ("COMMAND", "--version") else [command]
    wrong = [word for word in words
             if re.match(r"--?[a-z]", word) and word not in flags_of(prefix, command)]
    choices = [word for before, word in zip([command, *words], words)
               if before in ("report", "--to", "--probe") and re.fullmatch("[a-z,]+", word)]
    known = re.findall(r"\w+", help_of(prefix, command))
    return wrong + [name for word in choices for name in word.split(",") if name not in known]


def test_mistakes_are_found(prefix):
    assert [mistakes_in(prefix, line) for line in (
        "explode", "report leaks --htm x", "run --probe mem,gpu -- ls -l", "export --to xml"
    )] == [["explode"], ["--htm", "leaks"], ["gpu"], ["xml"]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_flags_that_are_mentioned_exist(prefix, page):
    commands = commands_of(prefix)
    spans = re.findall(r"`([^`]+)`", " ".join(FENCE.sub("", page.read_text()).split()))
    typed = [line for block in blocks_of(page) for line in block.commands.splitlines()]
    all_flags = OTHER_PROGRAMS_FLAGS.union(*(flags_of(prefix, command) for command in commands))
    for text in spans + typed:
        for line in re.findall(r"(?:^|[| ] )tdftrace (.+)", text):
            assert mistakes_in(prefix, line) == [], text
        for target in re.findall(r"^(?:sudo )?make ([a-z]+)", text):
            assert f"\n{target}:" in (ROOT / "Makefile").read_text(), text
    for text in spans:
        first = text.split()[0]
        if first in commands:
            assert mistakes_in(prefix, text) == [], text
        elif first in ("--probe", "--to"):
            assert mistakes_in(prefix, ("run " if first == "--probe" else "export ") + text) == []
        elif re.fullmatch(r"--[a-z-]+", first):
            assert first in all_flags, text


def test_the_examples_in_the_help_are_commands(prefix):
    examples = re.findall(r"^  tdftrace (.*)", help_of(prefix), re.M)
    assert [line.split()[0] for line in examples] == commands_of(prefix)
    assert [line for line in examples if mistakes_in(prefix, line)] == []


def test_each_command_and_page_is_listed(prefix):
    table = (ROOT / "docs/commands.md").read_text().split("\n## ")[0]
    assert [name for name in commands_of(prefix) if not re.search(f"`{name}[ `]", table)] == []
    index = (ROOT / "README.md").read_text().split("\n## Manual")[1]
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in index] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_each_promise_names_tests_that_exist():
    page = (ROOT / "docs/guarantees.md").read_text()
    known = set()
    for path in (ROOT / "tests").glob("test_*.py"):
        known |= {path.name, *re.findall(r"^def (test_\w+)", path.read_text(), re.MULTILINE)}
    assert set(re.findall(r"\btest_\w+(?:\.py)?", page)) - known == set()
    promises = re.findall(r"^- .*(?:\n  .*)*", page.split("## Names of code")[0], re.MULTILINE)
    assert len(promises) > 20 and [text for text in promises if "<!-- test_" not in text] == []
