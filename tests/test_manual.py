"""The commands that the docs show, run as a reader would type them."""
import os
import re
import shutil
from pathlib import Path

import pytest

from support import ROOT, run, unsanitized

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:this as `([\w.]+)`:\n\n)?```(\w*)\n(.*?)```", re.S)
# These build and install the project itself, and .ci/run has them.
SET_UP = re.compile(r"^(sudo|make) .*\n", re.M)


@unsanitized
@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/definitions.md"])
def test_commands(prefix, page):
    """A block after "Save this as `name`:" is a file. Text blocks have lines of the output."""
    script = ""
    expected = []
    for name, language, text in BLOCK.findall((ROOT / page).read_text()):
        if name:
            Path(name).write_text(text)
        elif language == "sh":
            script += SET_UP.sub("", text)
        elif language == "text" and script:
            expected += text.splitlines()
    assert "tdftrace" in script
    shutil.copy(ROOT / "README.md", ".")
    output = run("bash", "-ec", "exec 2>&1\n" + script, status=None, env={
        "PATH": f"{prefix}/bin:{os.environ['PATH']}", "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"})
    assert output.returncode == 0, output.stdout[-3000:]
    for line in expected:
        assert without_numbers(line) in without_numbers(output.stdout), output.stdout


def without_numbers(text):
    return re.sub(r"\s+", " ", re.sub(r"\d+", "0", text)).strip()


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
