"""snap and ps of a JVM that knows nothing of us. A process that maps a core stands in for it."""
import contextlib
import json
import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

import trc_writer
from core_writer import Jvm
from families import as_root
from support import (BUILD, CORPUS, TDFTRACE, contents, files, needs, needs_corpus, run, scaled,
                     tool, without_tsan, unsanitized)
from trc_writer import DAT, START_TICKS, Event, Layout

pytestmark = without_tsan
LAYOUT = Layout(size=8192, ring=True, mode=0)
PLAYER = BUILD / "tests/core_player"


@contextlib.contextmanager
def playing(core, writers=0, *mapped, launcher=()):
    """Gives the pid. The core's addresses may be taken, and another try gets other ones."""
    for _ in range(5):
        with subprocess.Popen([*launcher, PLAYER, core, str(writers), *mapped], text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as player:
            if player.stdout.readline() == "waiting\n":
                yield player.pid
                return
    pytest.fail("the core cannot be mapped")


def small_jvm(**more):
    records, _ = trc_writer.write_records(
        LAYOUT, [Event(thread, START_TICKS + thread, 3) for thread in (1, 2, 3)])
    jvm = Jvm(LAYOUT, records, **more)
    Path("core").write_bytes(jvm.core())
    return jvm


def install(folder, dat=DAT):
    Path(folder, "default").mkdir(parents=True)
    Path(folder, "J9TraceFormat.dat").write_text(dat)
    Path(folder, "default/libj9trc29.so").write_text("x")
    return Path(folder, "default/libj9trc29.so").resolve()


def messages_of(snap):
    return [event["message"] for event in contents(snap)]


def snap_often(core):
    with playing(core, 2) as pid:
        tally = json.loads(run(BUILD / "tests/snap_often", pid, scaled(1000)).stdout)
    assert (tally["torn"], tally["breaks"]) == (0, 0)
    assert tally["numbered"] > 50 * scaled(1000) and tally["advanced"] > 1


def test_a_thousand_snaps_of_busy_buffers_have_no_torn_event():
    small_jvm()
    snap_often("core")


@needs_corpus
@unsanitized
def test_a_real_jvms_memory():
    run("zstd", "-qd", *CORPUS.glob("incidents/core-crash/core*"), "-o", "core")
    engine = install("jdk/lib")
    for name in ("J9TraceFormat.dat", "OMRTraceFormat.dat"):
        shutil.copyfile(CORPUS / "dat" / name, "jdk/lib/" + name)
    with playing("core", 0, engine) as pid:
        assert tool("snap", pid, "-o", "s.tdft").stderr == ""
    expected = contents("core", "--defs", CORPUS / "dat")
    assert [{**event, "pid": None} for event in contents("s.tdft")] == \
        [{**event, "pid": None} for event in expected] and len(expected) == 205
    snap_often("core")


def test_the_snap_describes_itself_and_ps_lists_the_jvm():
    small_jvm(folders=f"{os.getcwd()}/own/lib;.")
    install("own/lib")
    with playing("core", 0, install("other/lib", DAT.replace("nothing", "wrong"))) as pid:
        name = tool("snap", pid).stdout.strip()
        [line] = [line for line in tool("ps").stdout.splitlines() if line.startswith(f"{pid} ")]
    shutil.rmtree("own")
    assert "live" in line and "core_player" in line and "OpenJ9" in line
    assert files(f"Snap.*.{pid}.0001.tdft") == [Path(name)] and os.stat(name).st_mode & 0o77 == 0
    assert messages_of(name) == ["nothing"] * 3
    [verdict] = json.loads(tool("report", name, "--json").stdout)["verdicts"]
    assert (verdict["cause"], verdict["pid"]) == ("unknown", pid) and "running" in verdict["text"]


def test_without_its_own_definitions_none_are_stored():
    small_jvm(folders=f"{os.getcwd()}/lib")
    install("other/lib", DAT.replace("nothing", "wrong"))
    Path("lib").mkdir()
    os.mkfifo("lib/J9TraceFormat.dat")
    Path("lib/OMRTraceFormat.dat").write_text("private\n")
    with playing("core") as pid:
        said = tool("snap", pid, "-o", "s.tdft", env={"JAVA_HOME": "other"}).stderr
    assert "--defs" in said and "private" not in said
    Path("m.dat").write_text(DAT)
    assert [event["message"] for event in contents("s.tdft", "--defs", "m.dat")] == ["nothing"] * 3


@as_root
@needs("unshare")
def test_definitions_come_from_the_jvms_own_file_system():
    """The link is absolute, so it must be followed within the JVM's root too."""
    small_jvm(folders=f"{os.getcwd()}/link")
    install("lib", DAT.replace("nothing", "wrong"))
    install("inner")
    Path("link").symlink_to(Path("lib").resolve())
    launcher = ["unshare", "-m", "sh", "-c", 'mount --bind inner lib && exec "$@"', "sh"]
    if run(*launcher, "true", status=None).returncode != 0:
        pytest.skip("there are no mount namespaces here")
    with playing("core", launcher=launcher) as pid:
        tool("snap", pid, "-o", "s.tdft")
    assert messages_of("s.tdft") == ["nothing"] * 3


def test_a_buffer_that_is_given_up_on_is_named():
    jvm = small_jvm()
    jvm.poke(jvm.buffers[1] + 104 + 60, struct.pack("<i", -1))
    Path("core").write_bytes(jvm.core())
    with playing("core") as pid:
        assert "thread 0x2 thread-2" in tool("snap", pid, "-o", "s.tdft", status=3).stderr
    assert len(contents("s.tdft")) == 2


def test_other_processes_are_told_apart():
    Path("core").write_bytes(b"\x7fELF".ljust(64, b"\0"))
    for name, words in (("libjvm.so", "not OpenJ9"), ("libj9vm29.so", "-Xtrace:none"),
                        ("libother.so", "no recorder file")):
        Path(name).write_text("x")
        with playing("core", 0, name) as pid:
            assert words in tool("snap", pid, status=1).stderr
    assert "no such process" in tool("snap", pid, status=1).stderr


@as_root
@unsanitized
def test_missing_permission_is_said_plainly():
    small_jvm()
    with playing("core") as pid, open(TDFTRACE, "rb") as command:
        said = run(f"/proc/self/fd/{command.fileno()}", "snap", pid, status=1, user=65534, cwd="/",
                   pass_fds=[command.fileno()]).stderr
    assert "no permission" in said and "another user" in said and "as root" in said
    assert "JVM" not in said, "a process with one thread is no JVM"
