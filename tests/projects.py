"""Small projects that use tdftrace, and builds of tdftrace itself."""
import os
import shlex
from pathlib import Path

import pytest

from support import ROOT, messages, run

TDF = 'Executable=app\nTraceEvent=Trc_App_hello NoEnv Template="{} n=%d"\n'
MAIN = '#include "ut_app.h"\nint main(void) { Trc_App_hello(7); return 0; }\n'
HEAD = "cmake_minimum_required(VERSION 3.21)\nproject(app C)\n"
RUNTIME_ONLY = ["-DTDFTRACE_TOOLS=OFF", "-DTDFTRACE_TESTS=OFF"]

long_test = pytest.mark.skipif(not os.environ.get("TDFTRACE_LONG_TESTS"),
                               reason="TDFTRACE_LONG_TESTS is not set")


def write_files(texts, folder="."):
    """With app.tdf and main.c, unless the texts have others by those names."""
    for name, text in {"app.tdf": TDF.format("hello"), "main.c": MAIN, **texts}.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def build(folder, *arguments):
    result = run("cmake", "--build", folder, "-j2", *arguments, status=None, timeout=900)
    assert result.returncode == 0, (result.stdout + result.stderr)[-3000:]


def configure_tdftrace(*options, folder="b"):
    run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", "-DTDFTRACE_WERROR=ON", *options)


def recorded_by(program):
    Path("r.tdft").unlink(missing_ok=True)
    run(program, options="ring=r.tdft")
    return messages()


def pkg_config(libraries, *words):
    found = run("pkg-config", *words, env={"PKG_CONFIG_PATH": f"{libraries}/pkgconfig"})
    return shlex.split(found.stdout)
