"""The report page and the exports for viewers, in headless Chromium."""
import json
import shutil
from pathlib import Path

import pytest

from javacore_writer import Javacore, Thread
from support import ROOT, needs, record, run, tool

pytestmark = [needs("chromium"), needs("node"), pytest.mark.skipif(
    not (ROOT / "tests/browser/node_modules").exists(), reason="run npm install in tests/browser")]
MARKUP = "</script><img src=x onerror=document.title='run'><!--"


def drive(*arguments):
    return json.loads(run("node", ROOT / "tests/browser/drive.js", shutil.which("chromium"),
                          *arguments).stdout)


@pytest.fixture(autouse=True)
def trace(own_folder):
    record("enter", "sleep=40", "call=20", "leave", f"note={MARKUP}", "threads=2,10")


def test_the_page():
    tool("report", "r.tdft", "--html", "r.html")
    found = drive("report", "r.html")
    assert found["errors"] == [] and len(found["requests"]) == 1
    assert (found["images"], found["title"]) == (0, "r.tdft · tdftrace")
    assert found["widths"][1] > 1.2 * found["widths"][0] and found["matches"] == [f"note={MARKUP}"]


def test_the_page_leads_with_verdicts():
    thread = Thread(MARKUP, 0x1000, [f"app/{MARKUP}.run"])
    dumps = [Javacore(pid=pid, event="uncaught", detail="app/Oops", message=MARKUP, current=thread)
             for pid in (1, 2)]
    tool("report", *(dump.write(Path()) for dump in dumps), "--html", "r.html")
    found = drive("verdicts", "r.html")
    assert (found["errors"], found["images"], found["rows"]) == ([], 0, 2)
    assert [text.count(MARKUP) >= 3 for text in found["texts"]] == [True, True]


@pytest.mark.parametrize("to, name", [("chrome", "trace.json"), ("folded", "stacks.txt")])
def test_speedscope(to, name):
    tool("export", "--to", to, "r.tdft", "-o", name)
    found = drive("speedscope", name)
    assert found["errors"] == [] and "Trc_T_call" in found["text"]
