"""What all end-to-end tests share."""
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[1]
BUILD = Path(os.environ.get("TDFTRACE_BUILD", ROOT / "build")).resolve()
LIBEXEC = BUILD / "libexec/tdftrace"
# What runs in the recorded program may come from a build for another processor or C library.
TARGET = Path(os.environ.get("TDFTRACE_PROGRAMS", BUILD)).resolve()
PROGRAMS = TARGET / "tests/programs"
LIBRARIES = TARGET / "lib"
EMULATOR = shlex.split(os.environ.get("TDFTRACE_EMULATOR", ""))
LIBC = os.environ.get("TDFTRACE_LIBC", "")
TDFTRACE = (TARGET if LIBC else BUILD) / "bin/tdftrace"
SANITIZER = os.environ.get("TDFTRACE_SANITIZER", "")
SUBJECT = [*EMULATOR, PROGRAMS / "subject"]
CORPUS = Path(os.environ.get("TDFTRACE_CORPUS", "/nonexistent")).resolve()
STRICT = ["-Wall", "-Wextra", "-Werror"]
COMPILERS = [["gcc", "-std=c11"], ["clang", "-std=c11"],
             ["g++", "-std=c++17", "-xc++"], ["clang++", "-std=c++17", "-xc++"]]

FOREIGN_COMPILERS = ["clang", "clang++", "go", *(["g++"] if LIBC == "musl" else [])]

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="TDFTRACE_CORPUS is not set")
native_only = pytest.mark.skipif(bool(EMULATOR), reason="the emulator cannot do this")
unsanitized = pytest.mark.skipif(bool(SANITIZER), reason="a sanitizer would get in the way")
needs_glibc = pytest.mark.skipif(LIBC == "musl", reason="this is about glibc's own ways")
needs_recent_glibc = pytest.mark.skipif(bool(LIBC), reason="this needs glibc 2.34 or later")
newer_linux = pytest.mark.skipif(LIBC == "glibc-2.17", reason="Linux 3.10 cannot do this")
without_tsan = pytest.mark.skipif(SANITIZER == "thread", reason="TSan cannot do this")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def skip_on(libc, reason):
    if LIBC == libc:
        pytest.skip(f"{libc} {reason}")


def scaled(count):
    """Full size on a plain build, and a tenth where everything runs many times slower."""
    return count // 10 if SANITIZER or EMULATOR else count


def run(*command, status=0, options=None, env=None, timeout=120, **more):
    if command[0] in ("clang", "clang++") and not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    if LIBC and command[0] in FOREIGN_COMPILERS:
        pytest.skip(f"{command[0]} cannot build for {LIBC}")
    environment = {**os.environ, **(env or {})}
    if options is not None:
        environment["TDFTRACE"] = options
    more.setdefault("stdout", subprocess.PIPE)
    result = subprocess.run([str(word) for word in command], env=environment, timeout=timeout,
                            stderr=subprocess.PIPE, encoding="utf-8", errors="surrogateescape",
                            **more)
    assert status is None or result.returncode == status, result.stderr[-3000:]
    assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr, result.stderr
    return result


def tool(*arguments, **more):
    return run(TDFTRACE, *arguments, **more)


def subject(*steps, **more):
    return run(*SUBJECT, *steps, **more)


def record(*steps, options="", **more):
    """Runs the subject with its recorder in r.tdft."""
    return subject(*steps, options="ring=r.tdft," + options, **more)


def events(*arguments, **more):
    output = tool("export", "--to", "jsonl", *(arguments or ["r.tdft"]), **more).stdout
    return [json.loads(line) for line in output.split("\n") if line]


def contents(*arguments, **more):
    """The events without the name of their file, to compare one copy of a trace with another."""
    return [{key: value for key, value in event.items() if key != "file"}
            for event in events(*arguments, **more)]


def messages(*arguments):
    return [event["message"] for event in events(*arguments)]


def tick_runs(*paths):
    output = run(BUILD / "tests/check_ticks", *paths).stdout
    return [SimpleNamespace(**json.loads(line)) for line in output.splitlines()]


def whole_runs(*paths):
    runs = tick_runs(*paths)
    for one in runs:
        assert (one.torn, one.skipped, one.repeated, one.gaps, one.lost) == (0, 0, 0, 0, 0), one
    return runs


def files(pattern):
    return sorted(Path().glob(pattern))


def leftovers():
    return sorted(Path(os.environ["TDFTRACE_DIR"]).glob("*/*.tdft"))


class Running:
    """A subject that has reached its first `wait` step. It is killed at the end of the block."""

    def __init__(self, *steps, options="", program=SUBJECT):
        self.process = subprocess.Popen([*program, *steps], stdin=subprocess.PIPE, text=True,
                                        stdout=subprocess.PIPE,
                                        env={**os.environ, "TDFTRACE": options})
        self.pid = self.process.pid

    def __enter__(self):
        assert self.process.stdout.readline() == "waiting\n"
        return self

    def proceed(self):
        """Goes on to the next `wait`, or to the end."""
        self.process.stdin.write("\n")
        self.process.stdin.flush()
        if self.process.stdout.readline() != "waiting\n":
            self.process.wait(60)

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()


def link_flags():
    return [f"-I{ROOT}/include", "-I.", f"-L{LIBRARIES}", f"-Wl,-rpath,{LIBRARIES}", "-ltdftrace"]


def build_program(tdf, source, *flags, gen=()):
    """Builds ./program from a .tdf file's text and a C file's."""
    Path("app.tdf").write_text(tdf)
    Path("main.c").write_text(source)
    tool("gen", "app.tdf", *gen)
    run("gcc", "main.c", *files("ut_*.c"), "-o", "program", *flags, *link_flags())


def peak_memory(*command):
    """The most resident bytes of a command whose output is thrown away."""
    result = run("/usr/bin/time", "-f", "%M", *command, stdout=subprocess.DEVNULL)
    return int(result.stderr.split()[-1]) * 1024
