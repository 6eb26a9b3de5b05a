"""Workers, daemons and short-lived children are all recorded, and their files stay private."""
import os
import shutil
import signal
import socket
import tempfile
from pathlib import Path

import pytest

from families import NOBODY, as_root, children_of, eventually, in_namespace, state_of
from support import (LIBC, PROGRAMS, ROOT, SUBJECT, TDFTRACE, Running, events, files, leftovers,
                     messages, native_only, needs, newer_linux, record, run, subject, tool,
                     unsanitized, whole_runs)

pytestmark = [native_only, unsanitized]

UNDER_RUN = [TDFTRACE, "run", "-o", "o.tdft", "--", *SUBJECT]
# Several times what this ring holds, so that a stream is whole only if it was written on the way.
SMALL_RING = "ring={r.tdft,256k}"
MANY = 30000
BOTH_WAYS = pytest.mark.parametrize("program, options", [
    pytest.param(SUBJECT, "output=o.tdft,", id="output"), pytest.param(UNDER_RUN, "", id="run")])
CONFINEMENTS = [pytest.param([f"setuid={NOBODY}"], marks=as_root, id="setuid"),
                pytest.param(["chroot=jail"], marks=as_root, id="chroot"),
                pytest.param(["chroot=jail", f"setuid={NOBODY}"], marks=as_root, id="both")]
CHILDS_CONFINEMENTS = [*CONFINEMENTS, pytest.param(["unshare"], marks=in_namespace, id="unshare"),
                       pytest.param(["no_files"], id="setrlimit")]


@pytest.fixture(autouse=True)
def jail(own_folder):
    Path("jail").mkdir()


@pytest.fixture
def open_folder(own_folder, monkeypatch):
    """A TDFTRACE_DIR that every user can reach, with a copy of the subject."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o1777)
        monkeypatch.setenv("TDFTRACE_DIR", folder)
        shutil.copy(PROGRAMS / "subject_static", folder)
        yield Path(folder)


def streamed():
    """The messages in the streams so far. A file that is being made may not open yet."""
    result = tool("export", "--to", "csv", *files("o*.tdft"), status=None)
    return [word for word in ("first", "second", "third") if f"note={word}" in result.stdout]


def counts(*paths):
    return [one.count for one in whole_runs(*paths)]


def is_private(path):
    return (path.stat().st_uid, path.stat().st_mode & 0o077) == (os.geteuid(), 0)


@BOTH_WAYS
@pytest.mark.parametrize("confinement", CHILDS_CONFINEMENTS)
def test_a_confined_worker_is_streamed_whole(program, options, confinement):
    run(*program, "in_child", *confinement, f"ticks={MANY}", options=options + SMALL_RING)
    assert counts(*files("o*.tdft")) == [MANY]
    assert all(map(is_private, files("*.tdft")))


@pytest.mark.parametrize("confinement", CHILDS_CONFINEMENTS)
def test_a_confined_worker_has_a_recorder_file(confinement):
    assert record("in_child", *confinement, "note=worker", "_exit").stderr == ""
    assert messages(*files("r.*.tdft")) == ["note=worker"]


@as_root
def test_a_confined_worker_leaves_nothing_after_a_normal_exit():
    subject("in_child", f"setuid={NOBODY}", "note=worker")
    assert leftovers() == []


@BOTH_WAYS
@pytest.mark.parametrize("confinement", CONFINEMENTS)
@newer_linux
def test_children_of_a_confined_process(program, options, confinement):
    run(*program, *confinement, f"forks=2,-{MANY}", options=options + SMALL_RING)
    assert counts(*files("o*.tdft")) == [MANY, MANY]
    assert all(map(is_private, files("*.tdft"))) and files("jail/*") == []


@as_root
def test_ring_keeps_the_trace_of_a_child_that_cannot_reach_its_file(open_folder):
    errors = record(f"setuid={NOBODY}", "in_child", "note=worker").stderr
    [path] = leftovers()
    assert str(path) in errors and messages(path) == ["note=worker"]


@as_root
@needs("setpriv")
def test_a_program_that_is_run_as_another_user(open_folder):
    tool("run", "-o", "o.tdft", "--", "setpriv", f"--reuid={NOBODY}",
         open_folder / "subject_static", "ticks=1000", "raise=9", status=137)
    assert counts("o.tdft") == [1000] and is_private(Path("o.tdft"))
    assert "by signal 9" in tool("info", "o.tdft").stdout


@BOTH_WAYS
@in_namespace
def test_a_child_that_has_traced_is_still_single_threaded(program, options):
    run(*program, "in_child", "note=first", "flush", "unshare", "note=second", options=options)
    assert streamed() == ["first", "second"]


@BOTH_WAYS
@pytest.mark.parametrize("steps", [["in_child"], ["daemon", "daemon"], ["in_handlers_child"],
                                   ["busy_threads=1", "in_child"], ["in_child", "in_child"]])
def test_a_quiet_child_is_streamed_while_it_lives(program, options, steps):
    with Running("note=first", *steps, "note=second", "wait", "note=third", program=program,
                 options=options + "none=t.0") as running:
        eventually(lambda: streamed() == ["first", "second"])
        running.proceed()
        eventually(lambda: len(streamed()) == 3)


@BOTH_WAYS
@pytest.mark.parametrize("before", [[], ["in_child"]])
@pytest.mark.parametrize("ending", ["_exit", "raise=9", "exec=exec=_exit"])
def test_a_sudden_end_costs_the_stream_nothing(program, options, before, ending):
    run(*program, *before, "note=first", ending, options=options, status=None)
    eventually(lambda: streamed() == ["first"])


def test_a_stream_can_be_read_the_moment_that_its_process_is_killed():
    for _ in range(10):
        subject(f"ticks={MANY}", "raise=9", options="output=o.tdft", status=-9)
        assert counts("o.tdft") == [MANY]


def test_every_image_of_one_process_is_in_the_output():
    run(*UNDER_RUN, "exec=exec=exec=_exit", env={"SUBJECT_CONSTRUCTOR": "1"})
    assert messages("o.tdft") == ["note=constructor"] * 4 and len(files("o*")) == 1


@BOTH_WAYS
def test_300_short_lived_children(program, options):
    run(*program, "forks=300,-3", options=options)
    assert counts(*files("o*.tdft")) == [3] * 300


@pytest.mark.parametrize("options", ["", "ring=r.tdft", "ring=r.tdft,output=o.tdft"])
def test_children_that_never_trace_leave_no_files(options):
    with Running("fork_and_exec=60", "wait", options=options) as running:
        eventually(lambda: len(leftovers() + files("*.tdft")) < 30)
        running.proceed()
    assert leftovers() == [] and files("*.*.tdft") == []


@BOTH_WAYS
@pytest.mark.parametrize("steps", [["no_sockets", "forks=1,5"], ["no_sockets", "exec=forks=1,5"]])
def test_a_filter_that_kills_for_sockets_kills_no_child(program, options, steps):
    run(*program, *steps, options=options)
    assert counts(*files("o*.tdft")) == [5]


def test_a_childs_stream_keeps_to_its_size_and_generations():
    subject("forks=1,100000", options="output={g#.tdft,100k,3}")
    paths = files("g?.*.tdft")
    assert len(paths) == 3 and all(path.stat().st_size <= 100 << 10 for path in paths)
    assert whole_runs(*paths)[0].last == 99999


def test_a_childs_reserved_events_go_to_their_own_file():
    subject("in_child", "ticks=5", "note=a", options="exception=t.1,exception.output=e.tdft")
    assert messages(*files("e.*.tdft")) == ["note=a"]


def test_a_childs_stream_follows_new_modules_and_options():
    subject("in_child", "note=a", "flush", "configure=maximal=plug",
            f"load={PROGRAMS}/libplugin_a.so", options="output=o.tdft")
    [path] = files("o.*.tdft")
    assert messages(path) == ["note=a", "hello n=0", "plug detail"]
    assert "maximal=plug" in tool("info", path).stdout and "cleanly" in tool("info", path).stdout


def test_a_child_has_the_programs_name_whatever_its_title():
    record("retitle", "forks=1,1")
    assert "Program: subject " in tool("report", "summary", *files("r.*.tdft")).stdout


def test_the_collector_is_unseen_by_wait_and_ends_with_the_program():
    with Running("childless", "wait", options="output=o.tdft") as running:
        [collector] = children_of(running.pid, "tdft-collector")
        running.proceed()
    assert not Path(f"/proc/{collector}").exists()
    with Running("forks=1,1", "wait", options="output=o.tdft") as running:
        [collector] = children_of(running.pid, "tdft-collector")
    eventually(lambda: state_of(collector) == "Z")


def test_a_worker_outlives_its_scribe_and_run_says_so():
    steps = ["note=first", "flush", "wait", f"ticks={MANY}"]
    program = ["sh", "-c", 'exec "$@" 2>errors', "sh", *UNDER_RUN]
    with Running(*steps, program=program, options=SMALL_RING) as running:
        [collector] = children_of(running.pid, "tdft-collector")
        [scribe] = children_of(collector, "tdft-scribe")
        os.kill(scribe, signal.SIGKILL)
        running.proceed()
    assert running.process.returncode == 0
    assert "events may be missing" in Path("errors").read_text()


def test_the_collector_takes_no_ring_without_the_secret():
    script = 'echo "$TDFTRACE_COLLECTOR" >address; echo waiting; read line'
    with Running("-c", script, program=[*UNDER_RUN[:5], "sh"]) as running:
        number, secret, rest = Path("address").read_text().strip().split(":", 2)
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as silent:
            silent.connect(f"\0tdftrace-collector-{number}")
            for word, key in (("first", int(secret) ^ 1), ("second", secret)):
                subject(f"note={word}", env={"TDFTRACE_RUN": "1:unused",
                                             "TDFTRACE_COLLECTOR": f"{number}:{key}:{rest}"})
            running.proceed()
    assert streamed() == ["second"]


@as_root
@native_only
@unsanitized
@newer_linux
@needs("strace")
@pytest.mark.parametrize("call", ["acct", "close_range"])
def test_the_stream_outlasts_a_change_of_user_even_without_close_range(call):
    run("strace", "-f", "-o", "calls", "-e", f"trace={call}", "-e", f"inject={call}:error=ENOSYS",
        *SUBJECT, f"setuid={NOBODY}", f"ticks={MANY}", options="output=o.tdft," + SMALL_RING)
    assert counts("o.tdft") == [MANY]


def test_the_stream_goes_on_without_main_and_the_process_still_ends():
    """With other C libraries the stream lags from then on, but is whole in the end."""
    with Running("without_main", options="output=o.tdft") as running:
        eventually(lambda: LIBC or events("o.tdft"))
        assert running.process.communicate("\n", timeout=60)[0] == "last thread"
    assert events("o.tdft")
    assert running.process.returncode == 0 and "cleanly" in tool("info", "o.tdft").stdout


def test_the_stream_goes_on_without_the_thread_that_loaded_the_runtime():
    run("gcc", ROOT / "tests/probed/loader_thread.c", "-o", "host")
    with Running(PROGRAMS / "libplugin_a.so", program=["./host"],
                 options="output=o.tdft") as running:
        eventually(lambda: LIBC or messages("o.tdft") == ["hello n=1"])
        assert running.process.communicate("\n", timeout=60)[0] == "last thread"
    assert messages("o.tdft") == ["hello n=1"]


@as_root
def test_root_finds_and_cleans_what_another_user_left(open_folder):
    run(open_folder / "subject_static", "note=bye", "raise=9", status=-9, user=NOBODY)
    [path] = leftovers()
    assert str(path) in tool("ps").stdout and messages("--last") == ["note=bye"]
    tool("ps", "--clean")
    assert leftovers() == []


@as_root
def test_root_passes_over_all_but_a_users_own_files(open_folder):
    record("note=private", "raise=9", status=-9)
    Path("elsewhere").mkdir()
    shutil.copy("r.tdft", "elsewhere/r.tdft")
    folder = open_folder / f"tdftrace-{NOBODY}"
    folder.mkdir()
    os.mkfifo(folder / "pipe.tdft")
    (folder / "link.tdft").symlink_to(Path("r.tdft").resolve())
    (open_folder / "tdftrace-1").symlink_to(Path("elsewhere").resolve())
    for path in (folder, *folder.iterdir()):
        os.chown(path, NOBODY, NOBODY, follow_symlinks=False)
    shutil.copy("r.tdft", folder / "roots.tdft")
    assert str(open_folder) not in tool("ps", "--clean").stdout
    tool("format", "--last", status=1)
    assert len(list(folder.iterdir())) == 3 and len(files("**/r.tdft")) == 2


@as_root
def test_a_clean_end_that_cannot_remove_its_file_is_no_death_and_does_not_pile_up():
    subject("note=crash", "raise=9", status=-9)
    for _ in range(15):
        subject("note=root", f"setuid={NOBODY}", "note=nobody")
    states = [line.split()[1] for line in tool("ps").stdout.splitlines()
              if os.environ["TDFTRACE_DIR"] in line]
    assert states.count("dead") == 1 and set(states) == {"dead", "exited"} and len(states) <= 12
    assert messages("--last") == ["note=crash"]
