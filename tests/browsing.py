"""Uses a page as a reader would, through tests/browser/drive.js."""
import json
import shutil
import subprocess
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from support import ROOT, tool


class Browser:
    def __init__(self):
        self.driver = subprocess.Popen(
            ["node", ROOT / "tests/browser/drive.js", shutil.which("chromium")],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self.is_strict = True
        self.visits = 0

    def close(self):
        self.driver.communicate(timeout=60)

    def call(self, *words):
        """Fails on any script error, dialog or request, unless the page is somebody else's."""
        print(json.dumps(words), file=self.driver.stdin, flush=True)
        answer = json.loads(self.driver.stdout.readline())
        assert not (self.is_strict and answer["trouble"]), answer["trouble"]
        assert "failure" not in answer, answer["failure"]
        return answer.get("result")

    def visit(self, address, size=(1200, 800), scheme="light", is_strict=True):
        """A query makes each address new, so that the page is loaded again."""
        self.is_strict = is_strict
        self.visits += 1
        file, _, view = address.partition("#")
        self.call("page", "setViewportSize", dict(zip(("width", "height"), size)))
        self.call("page", "emulateMedia", {"colorScheme": scheme})
        self.call("page", "goto", f"{file}?{self.visits}#{view}")

    def open(self, view=None, **options):
        self.visit(f"{Path('page.html').resolve().as_uri()}#{urlencode(view or {})}", **options)
        self.call("main > section", "waitFor")

    def report(self, *arguments, view=None, **options):
        tool("report", *arguments, "--html", "page.html")
        self.open(view, **options)

    def texts(self, selector):
        return self.call(f"{selector} >> visible=true", "allTextContents")

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def click(self, selector):
        self.call(f"{selector} >> visible=true >> nth=0", "click")

    def press(self, *keys):
        for key in keys:
            self.call("keyboard", "press", key)

    def type(self, selector, text):
        self.call(f"{selector} >> visible=true", "pressSequentially", text)

    def box(self, selector):
        return self.call(f"{selector} >> visible=true >> nth=0", "boundingBox")

    def point(self, selector, share, down=8):
        """Moves the mouse to a share of the element's width."""
        box = self.box(selector)
        self.call("mouse", "move", box["x"] + share * box["width"], box["y"] + down)

    def tap(self):
        self.call("mouse", "down")
        self.call("mouse", "up")

    def drag(self, selector, start, end):
        self.point(selector, start)
        self.call("mouse", "down")
        self.point(selector, end)
        self.call("mouse", "up")

    def view(self):
        """The address, which follows a gesture after a moment."""
        self.call("page", "waitForTimeout", 220)
        return dict(parse_qsl(self.call("page", "evaluate", "location.hash")[1:]))

    def period(self, key):
        return [int(end) for end in self.view()[key].split("_")]

    def messages(self):
        return [text.lstrip(" ").removeprefix("> ").removeprefix("< ")
                for text in self.texts(".row .message")]
