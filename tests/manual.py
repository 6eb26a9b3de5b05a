"""The manual's blocks of commands, and the files and programs that they take for granted."""
import os
import re
import shutil
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from jvm_scripts import MAIN, STAND_IN, java, write_script
from support import BUILD, CORPUS, ROOT, build_program
from test_jvm_agent import MB, collection

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"(?:this as `([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```\n", re.S | re.M)

# A name in the manual, and what stands for it in the corpus.
SENT = {
    "crash-segv": "incidents/crash-segv",
    "logs": "incidents/crash-segv",
    "stuck": "incidents/deadlock",
    "oom": "incidents/heap-gencon",
    "customer/node1": "incidents/assertion",
    "customer/node2": "incidents/deadlock",
    "good": "incidents/methods-good",
    "bad": "incidents/methods-bad",
    "jdk/lib": "dat",
    "released": "dat",
    "runtime/shared_common": "tdf/openj9",
    ".": "incidents/core-crash",
}
SENT_NAME = re.compile(r" (crash-segv|logs|stuck/|oom\.zip|customer\.zip|good/|released/|core\.)")

APP_TDF = "Executable=app\n" + "".join(
    f'TraceEvent=Trc_App_step{i} NoEnv Template="step rc=%d"\n' for i in range(8)) + """\
TraceEntry=Trc_App_read_Entry NoEnv Template="read"
TraceExit=Trc_App_read_Exit NoEnv Template="read gave bytes=%d"
"""
APP = """#include "ut_app.h"
#include <unistd.h>
int main(int count, char **words) {
    char byte;
    for (volatile int i = 0; i < 50000000; i++) {}
    Trc_App_step3(-1);
    return count > 1 && write(1, "\\n", 1) == 1 && read(0, &byte, 1) < 0;
}
"""

# Only a program that the manual kills or crashes may end badly, and only by a signal or a timeout.
SHELL = r"""
set -o pipefail
trap 'status=$?
      [[ $status =~ ^(124|137|139)$ && $BASH_COMMAND =~ ^(tdftrace\ run|java|wait)\  ]] ||
          { echo "status $status from: $BASH_COMMAND"; exit 1; }' ERR
"""


@dataclass
class Step:
    """Commands, and the output that the manual shows for them."""
    commands: str
    shown: str = ""


@dataclass
class Block:
    page: Path
    steps: list
    files: dict = field(default_factory=dict)

    @property
    def commands(self):
        return "".join(step.commands for step in self.steps)

    @property
    def needs_corpus(self):
        return bool(SENT_NAME.search(self.commands))


def blocks_of(page):
    """A block after "Save this as `name`:" is a file. A text block is the last one's output."""
    blocks, files = [], {}
    for name, language, text in FENCE.findall(page.read_text()):
        if name:
            files[name] = text
        elif language == "text":
            blocks[-1].steps[-1].shown += text
        elif language in ("sh", "console"):
            parts = [text] if language == "sh" else re.split(r"^[$#] (.*\n)", text, flags=re.M)[1:]
            steps = [Step(*parts[i:i + 2]) for i in range(0, len(parts), 2)]
            blocks.append(Block(page, steps, files))
            files = {}
    return blocks


def write_command(name, line):
    path = Path("stand-ins", name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/bash\n{line}\n")
    path.chmod(0o755)


def set_the_stage(blocks):
    """Makes what the commands name and do not make themselves. Returns the shell's part of that."""
    commands = "".join(block.commands for block in blocks)
    shutil.copy(ROOT / "README.md", ".")
    # The tests' own build has been made, and this is one of the tests.
    write_command("make", f'[ "$1" = test ] || exec "{ROOT}/scripts/$1" "{BUILD}"')
    if any(block.needs_corpus for block in blocks):
        for name, source in SENT.items():
            Path(name).mkdir(parents=True, exist_ok=True)
            for file in (CORPUS / source).iterdir():
                shutil.copyfile(file, Path(name, file.name))
        for name in ("oom", "customer"):
            shutil.make_archive(name, "zip", name)
    if "java " in commands:
        write_script(*collection(20 * MB), *collection(75 * MB), f"{MAIN} kill")
        Path("script").rename("app.jar")
        write_command("java", f'exec -a java "{STAND_IN}" {" ".join(java(agent=None)[1:-1])} "$@"')
    if "./app" in commands and "-o app" not in commands:
        build_program(APP_TDF, APP)
        Path("program").rename("app")
    if '"$PID"' in commands:
        return 'coproc APP { exec ./app wait; }; read -u "${APP[0]}"; PID=$APP_PID\n'
    return ""


def type_in(blocks, prefix):
    """Runs the blocks in one shell. Returns each step with all that it printed."""
    script = SHELL + set_the_stage(blocks)
    steps = [step for block in blocks for step in block.steps]
    for block in blocks:
        for name, text in block.files.items():
            Path(name).write_text(text)
    script += "".join("echo '@step'\n" + step.commands for step in steps) + "exit 0\n"
    environment = {**os.environ, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
                   "PATH": f"{Path.cwd()}/stand-ins:{prefix}/bin:{os.environ['PATH']}"}
    with open("typed.log", "a") as log:
        shell = subprocess.Popen(["bash", "-c", script.replace("/usr/local", str(prefix))],
                                 stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                 env=environment, start_new_session=True)
    try:
        status = shell.wait(120)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    output = Path("typed.log").read_text(errors="replace")
    assert status == 0, output[-3000:]
    return zip(steps, output.split("@step\n")[1:], strict=True)
