"""Processes in other mount, pid, user and time namespaces, seen from the host and from within."""
import json
import os
import re
import shutil
import signal
import time
from pathlib import Path

import pytest

from containers import Host, Started, namespaces_are_allowed
from families import NOBODY, eventually
from probing import compiled
from stack_programs import LINES, SOURCES, build_plugin, build_traced
from support import (BUILD, SANITIZER, SUBJECT, TDFTRACE, events, messages, native_only, needs,
                     run, unsanitized, without_tsan)
from test_running_jvm import PLAYER, install, small_jvm
from trc_writer import DAT

pytestmark = [native_only, without_tsan, pytest.mark.skipif(
    not namespaces_are_allowed(), reason="it takes root and the right to make namespaces")]
WALK = [(name, LINES[mark]) for name, mark in (
    ("leaf", "leaf"), ("inner", "inner"), ("middle", "middle"), ("outer", "outer"),
    ("main", "walk"))]
# The shell stays as the first process, and so keeps the container running.
THEN_IDLE = ["sh", "-c", '"$@"; echo waiting; read line', "sh"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """`other` has the walker's code at the same addresses, under other names."""
    folder = tmp_path_factory.mktemp("built")
    flags = ["-fsanitize=address,undefined"] if SANITIZER else []
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        compiled("contain.c")
        build_traced("gcc", "walker.c", "walker", *flags)
        build_traced("gcc", "walker.c", "other", "-Dleaf=wrong", "-Dinner=wrong_too", *flags)
    return folder


@pytest.fixture
def host(built, monkeypatch):
    for name in ("TDFTRACE_DIR", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(name, raising=False)
    host = Host(built / "contain")
    yield host
    host.close()


@pytest.fixture
def app(host, built):
    """A path where the container "web" has the walker, and the host has another build."""
    path = host.folder / "walker"
    shutil.copy(built / "other", path)
    host.install("web", built / "walker", path)
    return path


def listed(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def read(host, *arguments, **more):
    return listed(host.tool("export", "--to", "jsonl", *arguments, **more))


def notes(host, *arguments, **more):
    return [event["args"]["note"] for event in read(host, *arguments, **more)]


def walk_in(found):
    """The program's own frames. ASan's backtrace adds one in front."""
    [stack] = [event["stack"] for event in found if event["name"] == "Trc_stack"]
    return [(frame["function"], frame["line"]) for frame in stack[bool(SANITIZER):]][:len(WALK)]


def snap(host, pid, **more):
    """Its events, read where neither the container nor its files can be seen."""
    assert host.tool("snap", pid, "-o", "s.tdft", **more).stderr == ""
    return events("s.tdft")


def child_of(host, pid):
    [child] = host.path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return child


def die_inside(host, note, **more):
    return host.start(*THEN_IDLE, *SUBJECT, f"note={note}", "raise=9", **more).waiting()


def kill(host, container):
    host.signal("KILL", container.pid)
    container.finish(status=137)


def volume(host):
    Path("volume").mkdir()
    Path("volume").chmod(0o1777)
    return {"/traces": host.folder / "volume"}


# Finding processes

@pytest.mark.parametrize("more", [
    {}, {"then": [f"user={NOBODY}"]}, {"then": ["users_from=100000"]}, {"way": "chroot"},
    {"binds": {"/dev/shm": "/dev/shm"}}, {"shm": None, "overlay": True}], ids=str)
def test_each_pid_1_is_reached_by_the_hosts_pid(host, more):
    started = {name: host.start(*SUBJECT, f"note={name}", "wait", "detail=5", "wait", name=name,
                                **more).waiting() for name in ("web", "db")}
    assert [(row.pid, row.state, row.own_pid, row.container) for row in host.ps("--clean")] == \
        [(str(one.pid), "live", "1", name) for name, one in started.items()]
    host.tool("ctl", started["db"].pid, "maximal=t{level5}")
    for name, expected in (("web", ["note=web"]), ("db", ["note=db", "n=5"])):
        found = snap(host, started[name].proceed().waiting().pid)
        assert [(event["message"], event["pid"], event["host"]) for event in found] == \
            [(message, 1, name) for message in expected]
    assert "no recorder file" in host.tool("snap", 1, status=1).stderr
    host.tool("format", "--last", status=1)


def test_ps_gives_the_programs_pid_and_not_its_scribes_also_without_nspid(host):
    started = host.start(TDFTRACE, "run", "-o", "/tmp/o.tdft", "--", "sh", "-c",
                         'echo $$; exec "$@"', "sh", *SUBJECT, "note=a", "wait")
    own_pid = started.line()
    started.waiting()
    pids = {path.parent.name: path.read_text() for path in host.path("/proc").glob("[0-9]*/status")}
    [pid] = [pid for pid, status in pids.items() if status.startswith("Name:\tsubject\n")]
    assert [(row.pid, row.own_pid) for row in host.ps()] == [(pid, own_pid)]
    # As on Linux 3.10.
    for number, status in pids.items():
        Path(number).write_text(re.sub(r"NS.*\n", "", status))
        host.run("mount", "-n", "--bind", number, f"/proc/{number}/status")
    assert [(row.pid, row.own_pid) for row in host.ps()] == [(pid, own_pid)]


def test_a_neighbours_recorder_is_live_and_has_no_pid_to_type(host):
    shared = {"binds": {"/dev/shm": "/dev/shm"}}
    host.start(*SUBJECT, "note=a", "wait", name="web", **shared).waiting()
    said = host.start("sh", "-c", '"$0" ps --clean; "$0" snap 1 -o /tmp/s', TDFTRACE, name="db",
                      **shared).finish(status=1)
    assert re.fullmatch(r"- +live .* \(pid 1 in web\)", said.stdout.splitlines()[1])
    assert "no recorder file" in said.stderr and [row.state for row in host.ps()] == ["live"]


@unsanitized
def test_a_user_gets_no_other_process_for_a_pid_and_is_told_what_was_not_seen(host):
    assert host.tool("ps", user=NOBODY).stderr == ""
    own = host.start(*SUBJECT, "note=a", "wait", binds={"/dev/shm": "/dev/shm"},
                     then=[f"user={NOBODY}"]).waiting()
    assert host.tool("ps", user=NOBODY).stderr == ""
    assert "another user" in host.tool("snap", 1, "-o", "/tmp/s", user=NOBODY, status=1).stderr
    host.tool("snap", own.pid, "-o", "/tmp/s", user=NOBODY)
    die_inside(host, "roots", name="db")
    assert "could not be looked into" in host.tool("ps", user=NOBODY).stderr
    assert "as root" in host.tool("format", "--last", user=NOBODY, status=1).stderr
    assert host.tool("ps").stderr == ""


@pytest.mark.parametrize("more", [
    {}, {"then": ["users_from=100000"]}, {"shm": None}, {"binds": {"/dev/shm": "/dev/shm"}},
    {"env": {"TDFTRACE_DIR": "/dev/shm/sub"}, "then": ["tmpfs=/dev/shm/sub:"]}], ids=str)
def test_last_finds_a_death_in_a_running_container(host, more):
    die_inside(host, "older", name="db", **more)
    die_inside(host, "newer", name="web", **more)
    assert notes(host, "--last") == ["newer"]
    rows = host.ps()
    assert [(row.pid, row.state, row.container) for row in rows] == \
        [("-", "dead", "db"), ("-", "dead", "web")]
    assert notes(host, rows[0].file) == ["older"]
    host.tool("format", "--last", env={"TDFTRACE_DIR": "shm"}, status=1)


def test_the_host_removes_nothing_in_a_container_and_follows_no_link_out_of_it(host):
    host.run("mkdir", "/tmp/private")
    host.run(*SUBJECT, "note=hosts", "raise=9", env={"TDFTRACE_DIR": "/tmp/private"}, status=None)
    [hosts] = host.path("/tmp/private").glob("*/*")
    root = host.root("web")
    (root / "traces").symlink_to("/tmp/private")
    (root / "dev/shm").symlink_to("../" * 20 + "tmp/private")
    (root / "tmp/tdftrace-0").mkdir(0o700)
    (root / "tmp/tdftrace-0/link.tdft").symlink_to(f"/tmp/private/tdftrace-0/{hosts.name}")
    (root / "tmp/tdftrace-0/loop.tdft").symlink_to("loop.tdft")
    (root / "tmp/tdftrace-1").symlink_to("/tmp/private/tdftrace-0")
    os.mkfifo(root / "tmp/tdftrace-0/pipe.tdft")
    host.start(*THEN_IDLE, "env", "TDFTRACE_DIR=/tmp", *SUBJECT, "note=own", "raise=9", shm=None,
               env={"TDFTRACE_DIR": "/traces"}).waiting()
    assert "stay" in host.tool("ps", "--clean").stderr
    [row] = host.ps()
    assert notes(host, row.file) == ["own"] and hosts.exists()


def test_a_ring_that_a_mount_hides_is_not_mistaken_for_the_hosts(host):
    Path("rings").mkdir()
    ring = f"ring={host.folder}/rings/r.tdft"
    (host.root("web") / str(host.folder / "rings")[1:]).mkdir(parents=True)
    inner = host.start(*SUBJECT, "note=inner", "wait", env={"TDFTRACE": ring}).waiting()
    host.start(*SUBJECT, "note=outer", "wait", name="db", env={"TDFTRACE": ring},
               binds={host.folder / "rings": host.folder / "rings"}).waiting()
    host.run("nsenter", "-t", inner.pid, "-m", "-p", "mount", "-n", "-t", "tmpfs", "none",
             host.folder / "rings")
    host.path(f"/proc/{inner.pid}/root{host.folder}/rings/r.tdft").symlink_to(
        host.folder / "rings/r.tdft")
    assert [event["message"] for event in snap(host, inner.pid)] == ["note=inner"]


@pytest.mark.skipif(not Path("/proc/self/ns/time").exists(), reason="there are no time namespaces")
def test_ctl_dates_a_change_by_the_containers_clock(host):
    started = host.start("unshare", "-T", "--monotonic=100000", "--fork", *SUBJECT, "wait")
    pid = child_of(host, started.waiting().pid)
    before = time.monotonic()
    host.tool("ctl", pid, "maximal=t{level5}")
    [row] = host.ps()
    [stamp] = re.findall(rb"@(\d+)\n.*level5", host.path(row.file).read_bytes())
    assert before < int(stamp) / 1e9 - 100000 < time.monotonic()


# Names

def test_a_snap_carries_the_containers_names(host, app, built):
    started = host.start(app, "walk", "wait").waiting()
    found = snap(host, started.pid)
    assert walk_in(found) == WALK
    frame = found[0]["stack"][bool(SANITIZER)]
    start = int(host.path(f"/proc/{started.pid}/maps").read_text().split("-")[0], 16)
    if not SANITIZER:
        call = int(frame["address"], 16) - start - 1
        told = run("addr2line", "-sfe", built / "walker", hex(call))
        assert told.stdout.split() == [frame["function"], frame["line"]]


def test_follow_names_code_after_the_container_has_ended(host, app):
    started = host.start(app, "place", "wait", "walk").waiting()
    follower = Started([*host.enter, "sh", "-c", 'echo $$; exec "$@"', "sh", TDFTRACE,
                        "follow", started.pid, "--stacks", "--tail", 1])
    assert "place code=" in follower.line()
    host.signal("STOP", follower.pid)
    started.proceed().finish()
    host.signal("CONT", follower.pid)
    follower.process.send_signal(signal.SIGCONT)  # nsenter stops with its child
    shown = follower.finish().stdout
    assert LINES["inner"] in shown and "wrong" not in shown


@pytest.mark.parametrize("binds", [{}, {"/dev/shm": "/dev/shm"}], ids=["own", "shared"])
def test_last_is_named_from_the_container_and_never_from_the_host(host, app, binds):
    started = host.start(*THEN_IDLE, app, "walk", "kill", binds=binds).waiting()
    assert walk_in(read(host, "--last")) == WALK
    [row] = host.ps()
    path = row.file if not binds else f"/proc/{started.pid}/root{row.file}"
    assert walk_in(read(host, path)) == WALK
    (host.root("web") / str(app)[1:]).unlink()
    result = host.tool("export", "--to", "jsonl", "--last")
    assert walk_in(listed(result))[0] == (None, None) and "No names for code" in result.stderr


@unsanitized
@pytest.mark.parametrize("flags", [[], ["-Wl,--build-id=none"]], ids=["id", "no id"])
def test_a_library_behind_an_absolute_link(host, app, flags):
    build_plugin("inside", *flags)
    host.install("web", "libinside.so", host.folder / "real.so")
    build_plugin("beyond", *flags, output="real.so")
    (host.root("web") / "link.so").symlink_to(host.folder / "real.so")
    host.start(*THEN_IDLE, app, "load=/link.so", "call", "kill").waiting()
    assert walk_in(read(host, "--last"))[1] == ("inside", LINES["plugin"])


def strip_into(host, app, debug_file, place):
    inside = host.root("web") / str(app)[1:]
    host.install("web", debug_file, place)
    run("objcopy", "--strip-all", f"--add-gnu-debuglink={debug_file}", inside)


@pytest.mark.parametrize("way", ["build id", "debuglink"])
def test_debug_files_inside_the_container(host, app, built, way):
    run("objcopy", "--only-keep-debug", "--compress-debug-sections", built / "walker", "w.debug")
    strip_into(host, app, "w.debug", "/store/w.debug")
    [build_id] = re.findall(r"Build ID: (\w+)", run("readelf", "-n", built / "walker").stdout)
    name = f".build-id/{build_id[:2]}/{build_id[2:]}.debug" if way == "build id" else \
        f"{str(app.parent)[1:]}/w.debug"
    link = host.root("web") / "usr/lib/debug" / name
    link.parent.mkdir(parents=True)
    link.symlink_to("/store/w.debug")
    os.mkfifo(host.root("web") / str(app.parent)[1:] / "w.debug")
    run("objcopy", "--only-keep-debug", built / "other", "w.debug")
    assert walk_in(snap(host, host.start(app, "walk", "wait").waiting().pid)) == WALK


@needs("dwz")
@unsanitized
def test_what_dwz_shares_is_not_taken_from_the_host(host, app, built):
    """Red Hat's debug files keep the names of inlined functions there."""
    shared = host.folder / "shared.debug"
    for name in ("walker", "other"):
        for copy in ("a", "b"):
            shutil.copy(built / name, copy)
        run("dwz", "-m", shared, "-M", shared, "a", "b")
        if name == "walker":
            host.install("web", "a", app)
            inside = host.install("web", shared, shared)
    started = host.start(app, "walk", "wait").waiting()
    assert walk_in(snap(host, started.pid)) == WALK
    inside.unlink()
    assert walk_in(snap(host, started.pid))[:2] == [("leaf", None), ("outer", None)]


@unsanitized
def test_split_debug_data_leads_to_no_file_of_the_hosts(host):
    Path("walker.c").write_text(SOURCES["walker.c"])
    host.install("web", build_traced("gcc", "walker.c", "split", "-gsplit-dwarf"), "/split")
    for path in list(Path().glob("*.dwo")):
        path.unlink()
        os.mkfifo(path)
    assert walk_in(snap(host, host.start("/split", "walk", "wait").waiting().pid))[0] == WALK[0]


def test_a_jvms_definitions_come_from_its_container(host):
    small_jvm(folders=f"{host.folder}/link")
    install("lib", DAT.replace("nothing", "wrong"))
    inside = host.root("web") / str(host.folder)[1:]
    install(inside / "lib")
    for folder in (inside, host.folder):
        (folder / "link").symlink_to(host.folder / "lib")
    host.install("web", "core", "/core")

    def try_to_play():
        """The core's addresses may be taken, and another try gets other ones."""
        started = host.start(PLAYER, "/core", 0, host.folder / "lib/default/libj9trc29.so")
        return started.process.stdout.readline() == "waiting\n" and started

    started = eventually(try_to_play)
    assert [(row.pid, row.own_pid, row.container) for row in host.ps()] == \
        [(str(started.pid), "1", "web")]
    assert [(event["message"], event["pid"]) for event in snap(host, started.pid)] == \
        [("nothing", 1)] * 3


# Restarts

@pytest.mark.parametrize("env", [{"TDFTRACE_DIR": "/traces"}, {"TDFTRACE": "ring=/traces/r.tdft"}],
                         ids=["folder", "ring"])
def test_a_restart_with_the_same_pid_keeps_each_earlier_life(host, env):
    binds = volume(host)
    for life in "abc":
        kill(host, host.start(*SUBJECT, f"note={life}", "wait", binds=binds, env=env).waiting())
    for name in ("web", "replica"):
        host.start(*SUBJECT, f"note={name}", "wait", name=name, binds=binds, env=env).waiting()
    assert messages(*Path("volume").rglob("*.tdft")) == \
        [f"note={note}" for note in ("a", "b", "c", "web", "replica")]
    assert [row.container for row in host.ps() if row.state == "live"] == ["web", "replica"]


def test_the_manuals_restart(host, app):
    more = {"binds": volume(host), "env": {"TDFTRACE_DIR": "/traces"},
            "then": ["users_from=100000"]}
    kill(host, host.start(app, "walk", "wait", **more).waiting())
    on_volume = {"TDFTRACE_DIR": str(host.folder / "volume")}
    assert [row.state for row in host.ps(env=on_volume)] == ["dead"]
    host.start(app, "wait", **more).waiting()
    assert walk_in(read(host, "--last")) == walk_in(read(host, "--last", env=on_volume)) == WALK


def test_a_crash_loop_leaves_room_in_a_small_dev_shm(host):
    loop = 'for life in 1 2 3 4 5 6; do "$@" note=$life raise=9 2>&1; done 2>/dev/null'
    started = host.start(*THEN_IDLE, "sh", "-c", loop, "sh", *SUBJECT, "ticks=60000", shm="size=4m",
                         env={"TDFTRACE": "ring={/nowhere/r,1m}"})
    while started.line() != "waiting":
        continue
    kept = [notes(host, row.file, "--select", "t.1") for row in host.ps()]
    assert kept == [["4"], ["5"], ["6"]]


# Small and read-only file systems

@pytest.mark.parametrize("shm, words", [
    (None, "No such file.*recording in /tmp/"), ("size=16k", "No space.*recording in /tmp/"),
    ("size=1m", "shorter history"), ("size=64m", "")])
def test_dev_shm_of_any_size(host, shm, words):
    started = host.start(*SUBJECT, "ticks=100000", "note=last", "wait", shm=shm).waiting()
    snap_path = host.tool("snap", started.pid).stdout.strip()
    assert messages(snap_path, "--tail", 1) == ["note=last"]
    said = started.proceed().finish().stderr
    assert re.search(words, said) and len(said.splitlines()) == bool(words)


def test_a_read_only_root(host):
    script = '"$0" run -o o.tdft -- true;' \
             'TDFTRACE=output=o.tdft,trigger=tpnid{t.1,snap} "$1" note=a'
    said = host.start("sh", "-c", script, TDFTRACE, *SUBJECT, then=["read_only=/"]).finish().stderr
    assert [("Read-only" in line) for line in said.splitlines()] == [True] * 3, said
    started = host.start(*SUBJECT, "note=a", "wait", shm=None, then=["read_only=/"]).waiting()
    assert "private memory" in host.tool("snap", started.pid, status=1).stderr
    assert "TDFTRACE_DIR" in started.proceed().finish().stderr


@unsanitized
def test_probing_under_a_read_only_root(host):
    command = [TDFTRACE, "run", "--probe", "all", "--", *SUBJECT, "note=a", "wait", "raise=11"]
    started = host.start(*THEN_IDLE, *command, then=["read_only=/"]).waiting()
    output = f"/proc/{started.pid}/root/dev/shm/tdftrace-0/probed.tdft"
    assert notes(host, output, "--select", "t.1") == ["a"]
    started.proceed().waiting()
    assert "SIGSEGV" in host.tool("report", output).stdout
    said = host.start(*command, shm=None, then=["read_only=/"]).finish(status=1).stderr
    assert "-o" in said and "TDFTRACE_DIR" in said and "recording into" not in said


@unsanitized
def test_without_proc(host):
    script = '"$1" note=a raise=9; "$0" format --last && "$0" run -o /tmp/o -- "$1" note=b &&' \
             '"$0" format /tmp/o && "$0" snap 1'
    said = host.start("sh", "-c", script, TDFTRACE, *SUBJECT, proc=False,
                      env={"LD_LIBRARY_PATH": BUILD / "lib"}).finish(status=1)
    assert re.findall(r"note=(\w)", said.stdout) == ["a", "b"]
    assert "process 1: /proc is not mounted" in said.stderr


# Overlayfs, where a mapping keeps no lock

def test_a_stream_on_overlayfs_is_whole_and_in_use(host):
    started = host.start(*THEN_IDLE, TDFTRACE, "run", "-o", "/o.tdft", "--", *SUBJECT, "note=a",
                         "wait", "in_child", "sleep=100", "note=b", shm=None,
                         overlay=True).waiting()
    root = f"/proc/{started.pid}/root"
    eventually(lambda: host.path(f"{root}/o.tdft").stat().st_size > 1000)
    assert "is writing" in host.tool("run", "-o", f"{root}/o.tdft", "--", "true", status=1).stderr
    started.proceed().waiting()
    names = sorted(path.name for path in host.path(root).glob("o*.tdft"))
    assert notes(host, *(f"{root}/{name}" for name in names)) == ["a", "b"]


def test_on_overlayfs_a_child_does_not_keep_its_parent_alive(host):
    started = host.start(*THEN_IDLE, *SUBJECT, "note=parent", "in_child", "note=child", "wait",
                         shm=None, overlay=True).waiting()
    parent = child_of(host, started.pid)
    child = child_of(host, parent)
    host.signal("KILL", parent)
    started.waiting()
    assert [(row.pid, row.state) for row in host.ps()] == [("-", "dead"), (child, "live")]
    assert notes(host, "--last") == ["parent"]


@unsanitized
def test_on_overlayfs_a_process_that_closes_all_descriptors_is_still_live(host):
    Path("closer.c").write_text(SOURCES["walker.c"].replace("outer(); // at walk", "closefrom(3);"))
    host.install("web", build_traced("gcc", "closer.c", "closer"), "/closer")
    started = host.start("/closer", "place", "walk", "wait", shm=None, overlay=True).waiting()
    assert [(row.pid, row.state) for row in host.ps()] == [(str(started.pid), "live")]
    assert len(snap(host, started.pid)) == 1
    host.tool("format", "--last", status=1)


# run as the first process

def test_run_as_pid_1_reaps_orphans_and_passes_on_signals(host):
    script = '(true & echo $!); (true &); exec "$@"'
    started = host.start(TDFTRACE, "run", "-o", "/tmp/o.tdft", "--", "sh", "-c", script, "sh",
                         *SUBJECT, "note=a", "wait")
    orphan = started.line()
    started.waiting()
    eventually(lambda: not host.path(f"/proc/{started.pid}/root/proc/{orphan}").exists())
    host.signal("TERM", started.pid)
    started.process.wait(30)
    assert "died by signal 15" in started.finish(status=143).stderr
    assert messages(host.root("web") / "tmp/o.tdft") == ["note=a"]


def test_run_as_pid_1_gives_the_status_and_promises_nothing_for_those_left(host):
    script = '"$0" note=a wait sleep=60000 </dev/null | read line & "$0" sleep=300 exit=7'
    said = host.start(TDFTRACE, "run", "-o", "/tmp/o.tdft", "--", "sh", "-c", script,
                      *SUBJECT).finish(status=7).stderr
    assert "killed with the container" in said and "goes on" not in said
