"""Writes the ring, snap and stream in fixtures/2 with today's build.

As root, in tests/:  unshare -u python3 -B store_stack_fixtures.py
"""
import os
import shutil
import socket
import tempfile
from pathlib import Path

from stack_programs import build_traced
from support import ROOT, TDFTRACE, Running, tool

STEPS = ["walk", "place", "wait", "flood=3000", "bare=3", "wait"]


def record(*starter, options):
    with Running(*STEPS, program=[*starter, "./walker"], options=options) as running:
        children = Path(f"/proc/{running.pid}/task/{running.pid}/children").read_text().split()
        tool("ctl", children[0] if starter else running.pid, "minimal=Trc_code")
        running.proceed()
        if not starter:
            tool("snap", running.pid, "-o", "snap.tdft")
        running.proceed()


def main():
    if os.readlink("/proc/self/ns/uts") == os.readlink(f"/proc/{os.getppid()}/ns/uts"):
        raise SystemExit(__doc__)
    socket.sethostname("example")
    target = ROOT / "tests/fixtures/2"
    target.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="example-", dir="/tmp") as folder:
        os.chdir(folder)
        os.environ["TDFTRACE_DIR"] = folder
        # Static, so that no library of this machine is in its stacks.
        build_traced("gcc", "walker.c", "walker", "-static")
        record(options="ring={ring.tdft,256k}")
        record(TDFTRACE, "run", "-o", "stream.tdft", "--", options="")
        assert b"TBLK\4\0" in Path("snap.tdft").read_bytes(), "it has no index block"
        for name in ("ring.tdft", "snap.tdft", "stream.tdft"):
            shutil.copyfile(name, target / name)


if __name__ == "__main__":
    main()
