"""A program under `tdftrace run` fares as it would alone, and `run` says what its trace lacks."""
import ctypes
import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from families import NOBODY, as_root, eventually, in_namespace, state_of
from support import SUBJECT, TDFTRACE, events, files, messages, run, tool, unsanitized

pytestmark = unsanitized

RUN = [TDFTRACE, "run", "-o", "o.tdft", "--"]
# These queue, so a second delivery cannot merge with the first.
QUEUED = signal.SIGRTMIN + 1


class Listener:
    """`run` in a group of its own, with a program that lists its signals."""

    def __init__(self, **how):
        self.process = subprocess.Popen([*RUN, *SUBJECT, "list_signals"], stdout=subprocess.PIPE,
                                        text=True, **(how or {"preexec_fn": os.setpgrp}))
        self.pid = self.process.pid

    def __enter__(self):
        self.program = int(self.process.stdout.readline())
        return self

    def next_signal(self):
        return tuple(map(int, self.process.stdout.readline().split()))

    def has_had_no_more(self):
        os.kill(self.pid, signal.SIGRTMAX)
        return self.next_signal() == (signal.SIGRTMAX, 0) and self.process.wait(60) == 0

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()


@pytest.mark.parametrize("senders", [[os.kill], [os.killpg], [os.killpg, os.kill] * 2])
def test_each_signal_arrives_once(senders):
    numbers = [signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGUSR1,
               signal.SIGALRM, signal.SIGPIPE, signal.SIGWINCH, signal.SIGCHLD, signal.SIGABRT]
    with Listener() as listener:
        for number, send in zip(numbers, senders * len(numbers)):
            send(listener.pid, number)
            assert listener.next_signal() == (number, 0)
        for send in senders:
            send(listener.pid, QUEUED)
        assert [listener.next_signal() for _ in senders] == [(QUEUED, 0)] * len(senders)
        assert listener.has_had_no_more()


def test_a_queued_signal_keeps_its_value():
    with Listener() as listener:
        ctypes.CDLL(None).sigqueue(listener.pid, QUEUED, ctypes.c_void_p(42))
        assert listener.next_signal() == (QUEUED, 42)


def test_the_terminals_signals_arrive_once():
    keyboard, terminal = pty.openpty()
    name = os.ttyname(terminal)
    with Listener(start_new_session=True,
                  preexec_fn=lambda: os.close(os.open(name, os.O_RDWR))) as listener:
        os.write(keyboard, b"\x03")
        assert listener.next_signal() == (signal.SIGINT, 0)
        # A hang-up goes to the leader of the session alone.
        os.close(keyboard)
        assert listener.next_signal() == (signal.SIGHUP, 0)
        assert listener.has_had_no_more()
    os.close(terminal)


@pytest.mark.parametrize("stopped, number, continued", [
    ("run", signal.SIGTSTP, "run"), ("group", signal.SIGTSTP, "group"),
    ("group", signal.SIGSTOP, "run"), ("program", signal.SIGSTOP, "program")])
def test_run_stops_and_continues_with_its_program(stopped, number, continued):
    with Listener() as listener:
        targets = {"run": listener.pid, "group": -listener.pid, "program": listener.program}
        os.kill(targets[stopped], number)
        assert os.WSTOPSIG(os.waitpid(listener.pid, os.WUNTRACED)[1]) == number
        eventually(lambda: state_of(listener.program) == "T")
        os.kill(targets[continued], signal.SIGCONT)
        eventually(lambda: "T" not in (state_of(listener.pid), state_of(listener.program)))
        assert listener.has_had_no_more()


def test_killing_run_kills_the_program():
    with Listener() as listener:
        listener.process.kill()
        eventually(lambda: state_of(listener.program) == "Z")


def test_ctrl_c_ends_run_by_the_signal_so_that_a_script_stops():
    with subprocess.Popen([*RUN, *SUBJECT, "note=a", "wait"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as job:
        job.stdout.readline()
        os.killpg(job.pid, signal.SIGINT)
        assert job.wait(60) == -signal.SIGINT
    assert messages("o.tdft") == ["note=a"]


def test_the_program_inherits_what_run_did():
    def arrange():
        for number in (signal.SIGCHLD, signal.SIGHUP, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, 200))

    for show in (["grep", "-hE", "^(Sig[BIC]|Umask|Max)", "/proc/self/status", "/proc/self/limits"],
                 ["ls", "/proc/self/fd"]):
        assert run(*RUN, *show, preexec_fn=arrange).stdout == run(*show, preexec_fn=arrange).stdout


@unsanitized
def test_run_works_with_a_small_stack():
    run("prlimit", f"--stack={256 << 10}", TDFTRACE, "run", "-o", "r.tdft", "--", *SUBJECT,
        "ticks=3")
    assert len(events()) == 3


def test_run_survives_a_closed_error_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    command = [TDFTRACE, "run", "--probe", "file", "--", *SUBJECT, "forks=1,1", "exit=7"]
    assert subprocess.run(command, stderr=writer, timeout=60).returncode == 7
    os.close(writer)


@pytest.mark.parametrize("limit", [0, 1 << 20])
def test_run_survives_a_file_size_limit_and_says_what_it_cost(limit):
    errors = run(*RUN, *SUBJECT, "ticks=300000", "exit=7", status=7,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit,) * 2)).stderr
    assert "File too large" in errors and "no tracepoints" not in errors
    if limit == 0:
        assert files("o*") == []
    else:
        assert events("o.tdft", status=None)[0]["args"]["seq"] == 0


@in_namespace
def test_run_survives_a_full_disk_and_calls_no_short_file_recorded():
    script = 'mkdir d && mount -t tmpfs -o size=64k none d && cd d && exec "$@"'
    errors = run("unshare", "-rm", "sh", "-c", script, "sh", *RUN, *SUBJECT, "forks=3,100000",
                 "exit=7", status=7).stderr
    assert "No space" in errors and "events may be missing" in errors
    assert "recorded into" not in errors


def test_run_says_that_a_daemon_is_still_running():
    with open("errors", "w") as errors:
        job = subprocess.Popen([*RUN, *SUBJECT, "daemon", "wait", "note=late"], stderr=errors,
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert job.wait(60) == 0
    assert "1 process is still running" in Path("errors").read_text()
    job.communicate(b"\n")
    assert messages(*files("o*.tdft")) == ["note=late"]


@as_root
def test_another_users_file_or_link_is_no_output():
    for name in ("precious", "theirs.tdft"):
        Path(name).write_text("precious")
    Path("link.tdft").symlink_to("precious")
    for name in ("theirs.tdft", "link.tdft"):
        os.chown(name, NOBODY, NOBODY, follow_symlinks=False)
        assert "another user" in tool("run", "-o", name, "true", status=1).stderr
        assert Path(name).read_text() == "precious"


def run_family(output):
    """A shell, and two children that each exec another program."""
    script = '"$0" note=one exec=note=two; "$0" note=three exec=note=four; true'
    tool("run", "--probe", "dl", "-o", output, "--", "sh", "-c", script, *SUBJECT)


def test_a_new_run_removes_the_files_of_the_replaced_runs_children_and_no_others():
    run_family("o.tdft")
    children = files("o.*.tdft")
    copies = {"o.saved.tdft": children[0], "other.1.tdft": children[0], "o.1.tdft": Path("o.tdft")}
    for name, original in copies.items():
        Path(name).write_bytes(original.read_bytes())
    tool("run", "-o", "o.2.tdft", "--", *SUBJECT, "note=apart")
    run(*RUN, *SUBJECT, "note=new")
    assert {path.name for path in files("*.tdft")} == {"o.tdft", "o.2.tdft", *copies}


def test_the_summary_says_when_it_mixes_runs():
    run_family("a.tdft")
    run_family("b.tdft")
    assert "separate uses" not in tool("report", "summary", *files("a*.tdft")).stdout
    assert "2 separate uses" in tool("report", "summary", *files("*.tdft")).stdout


def test_the_summary_counts_processes_and_names_the_first_program():
    run_family("o.tdft")
    for paths in (files("o*.tdft"), files("o*.tdft")[::-1]):
        assert " sh (3 processes in all)" in tool("report", "summary", *paths).stdout
