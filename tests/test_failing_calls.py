"""strace fails each of the runtime's allocations and file operations in turn."""
import collections
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from support import (BUILD, LIBC, LIBRARIES, ROOT, TDFTRACE, files, native_only, needs, run,
                     unsanitized)

pytestmark = [needs("strace"), native_only, unsanitized]
ERRORS = {"mmap": "ENOMEM", "mprotect": "ENOMEM", "madvise": "ENOMEM", "clone3": "EAGAIN",
          "openat": "EMFILE", "open": "EMFILE",
          "mkdir": "ENOSPC", "flock": "ENOLCK", "ftruncate": "EFBIG",
          "fallocate": "ENOSPC", "write": "ENOSPC", "pwrite64": "EIO", "pwritev": "EIO",
          "writev": "ENOSPC", "rename": "ENOSPC", "pread64": "EIO"}
TICKS = 3000
# The child numbers its ticks on from its parent's.
STEPS = [f"ticks={TICKS}", "flush", f"forks=1,{TICKS}", "snap=snap.tdft"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """The subject without a dynamic loader, whose calls would be failed too."""
    folder = tmp_path_factory.mktemp("static")
    sources = ROOT / "tests/programs"
    run(TDFTRACE, "gen", sources / "subject.tdf", cwd=folder)
    run("gcc", "-static", "-D_GNU_SOURCE", "-I.", f"-I{ROOT}/include", sources / "subject.c",
        *sources.glob("steps_*.c"), "ut_t.c", LIBRARIES / "libtdftrace.a", "-o", "subject",
        cwd=folder)
    return folder / "subject"


def most_calls_by_one_thread(program, options):
    run("strace", "-f", "-o", "calls", "-e", "trace=?" + ",?".join(ERRORS), program, *STEPS,
        options=options)
    calls = re.findall(r"^(\d+) +(\w+)\((.*)", Path("calls").read_text(), re.MULTILINE)
    counts = collections.Counter((thread, name) for thread, name, _ in calls)
    most = collections.Counter()
    for (_, name), count in counts.items():
        most[name] = max(most[name], count)
    return most


def start_afresh():
    for path in Path().iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    os.mkdir("shm")


def ticks_and_complaints(paths):
    """How many ticks the files hold, and whether the reader says that some are missing."""
    result = run(BUILD / "tests/check_ticks", *paths, status=None)
    assert result.returncode in (0, 1)
    runs = [json.loads(line) for line in result.stdout.splitlines()]
    assert all(one["torn"] == one["repeated"] == 0 for one in runs)
    says_so = result.returncode != 0 or any(one["lost"] or one["gaps"] for one in runs)
    return sum(one["count"] for one in runs), says_so


@pytest.mark.parametrize("lasting", ["", "+"], ids=["once", "from then on"])
@pytest.mark.parametrize("options", ["ring={r.tdft,1m}", "output=r.tdft", "output={r#.tdft,64k,9}"])
def test_each_failure_is_survived_and_any_loss_is_stated(program, options, lasting):
    most = most_calls_by_one_thread(program, options)
    assert most["mmap"] > 2 and most["openat"] + most["open"] > 2
    for name, count in most.items():
        # The first of these is the C library's own, before any of our code.
        is_libcs = name == ("mmap" if LIBC == "musl" else "mprotect")
        for turn in range(2 if is_libcs else 1, count + 1):
            start_afresh()
            fault = f"inject={name}:error={ERRORS[name]}:when={turn}{lasting}"
            result = run("strace", "-f", "-o", "calls", "-e", f"trace={name}", "-e", fault,
                         program, *STEPS, options=options, status=None, timeout=30)
            assert result.returncode == 0, (fault, result.stderr)
            kept = files("r*.tdft") + files("shm/*/*.tdft")
            found, reader_says_so = ticks_and_complaints(kept) if kept else (0, False)
            is_stated = reader_says_so or "tdftrace: " in result.stderr
            assert found == 2 * TICKS or (found < 2 * TICKS and is_stated), fault
            if Path("snap.tdft").exists():
                assert ticks_and_complaints(["snap.tdft"])[0] == TICKS or is_stated, fault
            else:
                assert "snap failed" in result.stdout or name == "write", fault
