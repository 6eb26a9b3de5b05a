"""--probe wait: planted hangs against gdb, and waits against a program's own counters."""
import contextlib
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from probing import compiled, probed
from support import (LIBC, ROOT, TDFTRACE, native_only, needs, needs_glibc, run, skip_on, tool,
                     unsanitized)

pytestmark = [native_only, unsanitized]
SMALL_RING = ["-x", "ring={r.tdft,512k}"]
BOTH = ["gcc", pytest.param("clang", marks=needs("clang"))]

# For each thread: where it waits, and then the lock and where its owner took that.
CROSSED = {"left": ("want_berry", "berry", "take_berry"),
           "right": ("want_apple", "apple", "take_apple")}
FOR_APPLE = {"left": ("want_apple", "apple", "take_apple")}
CLERKS = {"clerk": ("at_write_lock", "ledger", "audit"),
          "auditor": ("at_mutex", "till", "count_till")}
DEADLOCKS = {
    "two_locks": CROSSED,
    "three_locks": {"one": CROSSED["left"], "two": ("want_cherry", "cherry", "take_cherry"),
                    "three": CROSSED["right"]},
    "self": FOR_APPLE,
    "ended": {**FOR_APPLE, "gone": None},
    "upgrade": {"left": ("write_shelf", "shelf", "read_shelf")},
    "reader": {**FOR_APPLE, "right": ("write_shelf", "shelf", "read_shelf")},
    "writer_first": {"left": ("read_shelf", "shelf", "right"),
                     "right": ("write_shelf", "shelf", "read_shelf")},
    "join": {"left": ("finish", "join", "right"), "right": CROSSED["right"]},
    "condition": {"left": ("await_ripe", "apple", "take_apple"), "right": CROSSED["left"]},
    "cancel": {"left": ("want_apple", "apple", "await_ripe"), "gone": None},
    **dict.fromkeys(["kinds", "priority", "interrupted", "wrapped"], CROSSED),
    "c11": {"left": ("c11_forward", "second_c11", "c11_backward"),
            "right": ("c11_backward", "first_c11", "c11_forward")},
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("waits")

    def build(name, compiler="gcc"):
        program = folder / f"{Path(name).stem}-{compiler}"
        if not program.exists():
            cpp = name.endswith(".cpp")
            run({"gcc": "g++", "clang": "clang++"}[compiler] if cpp else compiler, "-O2", "-g",
                "-std=c++17" if cpp else "-D_GNU_SOURCE", ROOT / "tests/probed" / name,
                "-o", program)
        return program
    return build


def is_asleep(pid):
    return all(path.read_text().rpartition(") ")[2][0] == "S"
               for path in Path(f"/proc/{pid}/task").glob("*/stat"))


@contextlib.contextmanager
def hung(*command, options=(), ending=signal.SIGKILL):
    """Gives the pid once all threads have slept for a while. Its trace is then probed.tdft."""
    words = [TDFTRACE, "run", "--probe", "wait", *options, "--", *command]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as launcher:
        pid = int(launcher.stdout.readline().split()[1])
        try:
            quiet = 0
            for _ in range(1000):
                quiet = quiet + 1 if is_asleep(pid) else 0
                if quiet == 10:
                    break
                time.sleep(0.02)
            yield pid
        finally:
            os.kill(pid, ending)


def report(kind, *arguments):
    return json.loads(tool("report", kind, "--json", *arguments).stdout)


def verdict_of(path):
    [verdict] = report("verdict", path)["verdicts"]
    return verdict


def snap_of(pid):
    tool("snap", pid, "-o", "snap.tdft")
    return "snap.tdft"


def check_deadlock(verdict, expected):
    assert (verdict["cause"], verdict["certainty"]) == ("deadlock", "shown"), verdict
    assert sorted(verdict["threads"]) == sorted(expected)
    assert expected[verdict["thread_name"]][0] in verdict["frames"]
    for name, words in expected.items():
        if words:
            assert re.search(f'"{name}" waits in ' + r"\b[^;]*\b".join(words), verdict["text"])


@pytest.mark.parametrize("mode, compiler", [
    pytest.param(mode, compiler, marks=needs(compiler))
    for mode, compiler in zip(DEADLOCKS, itertools.cycle(["gcc", "clang"]))])
def test_a_deadlock_is_named_while_it_lasts_and_after_a_kill(built, mode, compiler):
    if mode == "writer_first":
        skip_on("musl", "has no lock that prefers writers")
    if mode == "c11":
        skip_on("glibc-2.17", "has no C11 threads")
    compiler = "gcc" if LIBC else compiler
    with hung(built("hangs.c", compiler), mode, options=SMALL_RING) as pid:
        check_deadlock(verdict_of(snap_of(pid)), DEADLOCKS[mode])
    check_deadlock(verdict_of("probed.tdft"), DEADLOCKS[mode])
    if mode == "ended":
        assert "Only an unlock by a thread that does not own" in verdict_of("probed.tdft")["text"]
    if mode == "wrapped":
        assert tool("format", "probed.tdft").stdout.count("kind=barrier") < 200000


def stacks_by_gdb(pid):
    output = run("gdb", "-q", "-nx", "-batch", "-iex", "set debuginfod enabled off",
                 "-iex", "set debug-file-directory /none", "-p", pid,
                 "-ex", "thread apply all bt", "-ex", "p apple.__data.__owner", status=None).stdout
    if "Thread 1" not in output:
        pytest.skip("gdb may not attach here")
    threads = re.findall(r"^Thread \d+ .*?LWP (\d+)\b(.*?)(?=^Thread|\Z)", output, re.M | re.S)
    stacks = {thread: re.findall(r"^#\d+ +(?:0x\w+ in )?(\w+) .*hangs\.c:", text, re.M)
              for thread, text in threads}
    return stacks, re.search(r"\$1 = (\d+)", output)[1]


@needs("gdb")
@pytest.mark.parametrize("mode, compiler", [
    ("three_locks", "gcc"), ("reader", "gcc"), ("join", "gcc"),
    *(pytest.param(mode, "clang", marks=needs("clang")) for mode in ["self", "kinds", "ended"])])
@needs_glibc
def test_stacks_and_owners_agree_with_gdb(built, mode, compiler):
    with hung(built("hangs.c", compiler), mode) as pid:
        waiting = report("waits", snap_of(pid))["waiting"]
        stacks, owner = stacks_by_gdb(pid)
    assert {row["thread"] for row in waiting} == set(stacks)
    for row in waiting:
        assert row["frames"][:len(stacks[row["thread"]])] == stacks[row["thread"]] != []
    for_apple = [row for row in waiting if row["object"] == "mutex apple"]
    assert {row["behind"].split()[0] for row in for_apple} == {owner}


@pytest.mark.parametrize("compiler", BOTH)
def test_the_locks_of_cpp_are_named_by_the_programs_own_functions(built, compiler):
    with hung(built("waiters.cpp", compiler), "hang", ending=signal.SIGTERM):
        pass
    check_deadlock(verdict_of("probed.tdft"), CLERKS)


def test_unoptimised_cpp_is_named_by_the_programs_own_functions_too():
    with hung(compiled("waiters.cpp", "-O0"), "hang"):
        pass
    check_deadlock(verdict_of("probed.tdft"), CLERKS)


def test_a_cycle_through_long_names_is_told_to_its_end(built):
    with hung(built("long_names.cpp")):
        pass
    verdict = verdict_of("probed.tdft")
    [finding] = [one["text"] for one in report("waits", "probed.tdft")["findings"]
                 if "deadlocked" in one["text"]]
    for text in verdict["text"], finding:
        assert len(text) > 800 and text.count("took in") == 2 and text.endswith(".")
    assert report("verdict", "probed.tdft")["findings"][0]["text"] == verdict["text"]


def test_a_live_recorder_and_a_moved_stream_give_the_same_cycle(built):
    shutil.copy(built("hangs.c"), "hangs")
    with hung("./hangs", "two_locks", options=["-x", "ring=r.tdft", "-o", "s.tdft"]):
        check_deadlock(verdict_of("r.tdft"), CROSSED)
    os.remove("hangs")
    verdict = verdict_of("s.tdft")
    check_deadlock(verdict, CROSSED)
    assert "1 other thread waits behind" in verdict["text"] and verdict["signal"] == "SIGKILL"


@pytest.mark.parametrize("mode", ["slow_owner", "timed", "passed", "renewed", "robust", "jump",
                                  "cleaned"])
def test_a_wait_that_could_end_is_no_deadlock(built, mode):
    with hung(built("hangs.c"), mode) as pid:
        live = verdict_of(snap_of(pid))
    assert live["cause"] == verdict_of("probed.tdft")["cause"] == "unknown"
    assert "No deadlock was found" in live["text"] and "for mutex" in live["text"]


@needs_glibc
def test_an_owner_that_is_not_listed_makes_it_likely(built):
    with hung(built("hangs.c"), "hoard"):
        pass
    verdict = verdict_of("probed.tdft")
    assert (verdict["cause"], verdict["certainty"]) == ("deadlock", "likely")
    assert sorted(verdict["threads"]) == ["left", "right"]


@needs_glibc
def test_a_child_waits_for_a_thread_of_its_parent(built):
    with subprocess.Popen([TDFTRACE, "run", "--probe", "wait", "--", built("hangs.c"), "forked"],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as launcher:
        parent, child = map(int, launcher.stdout.readline().split())
        time.sleep(0.3)
        try:
            verdicts = [verdict_of(snap_of(pid)) for pid in (parent, child)]
        finally:
            os.kill(child, signal.SIGKILL)
    assert [(one["cause"], one["certainty"]) for one in verdicts] == [("unknown", None),
                                                                      ("deadlock", "likely")]


def test_an_exit_hides_no_cycle_but_a_parked_thread_is_no_fault(built):
    probed("wait", built("hangs.c"), "leave")
    verdict = verdict_of("p.tdft")
    check_deadlock(verdict, CROSSED)
    assert "program then ended normally" in verdict["text"]
    probed("wait", built("stalls.cpp"), "parked")
    assert verdict_of("p.tdft")["cause"] == "none"


@pytest.mark.parametrize("mode, handler, ending, cause, named", [
    ("self", "reset", signal.SIGINT, "deadlock", "SIGINT"),
    ("idle", "info", signal.SIGTERM, "none", "SIGTERM"),
    ("idle", "once", signal.SIGINT, "none", "SIGINT"),
    ("idle", "shared", signal.SIGTERM, "none", None)])
def test_an_exit_from_a_handler_is_told(built, mode, handler, ending, cause, named):
    with hung(built("stalls.cpp"), mode, handler, ending=ending):
        pass
    verdict = verdict_of("probed.tdft")
    assert (verdict["cause"], verdict["signal"]) == (cause, named)
    assert f"from its handler of {named or 'a signal'}." in verdict["text"]


def test_a_long_wait_for_a_future_is_named_however_the_program_is_stopped(built):
    with hung(built("stalls.cpp"), "future", "reset", ending=signal.SIGINT):
        time.sleep(1)
    verdict = verdict_of("probed.tdft")
    assert verdict["cause"] == "none"
    assert re.search(r"SIGINT\. .* waits in await_answer \(.*\) for futex", verdict["text"])
    with hung(built("stalls.cpp"), "future", ending=signal.SIGTERM):
        time.sleep(1)
    text = tool("report", "verdict", "probed.tdft").stdout
    assert "await_answer" in text and "who sent" not in text


def test_a_thread_that_spins_is_named_rather_than_its_joiner(built):
    probed("wait,cpu", built("stalls.cpp"), "spin", status=128 + signal.SIGTERM)
    assert re.search(r"was running in spin \(stalls.cpp:\d+\)", verdict_of("p.tdft")["text"])


@pytest.mark.parametrize("compiler", BOTH)
def test_the_guard_of_a_static_is_a_lock(built, compiler):
    program = built("stalls.cpp", compiler)
    with hung(program, "guard"):
        pass
    check_deadlock(verdict_of("probed.tdft"), {"loader": ("enrol", "registry"),
                                               program.name: ("settings", "guard", "loader")})
    with hung(program, "retried"):
        pass
    assert verdict_of("probed.tdft")["cause"] == "unknown"


def check_totals(output, waits):
    kinds = {"read_lock": "rwlock-read", "write_lock": "rwlock-write"}
    for line in output.splitlines():
        place, count, total_ms = line.split()
        kind = kinds.get(place[3:], place[3:])
        [row] = [row for row in waits if place in row["frames"] and row["kind"] == kind and
                 "linger" not in row["frames"]]
        # On a busy machine a thread may come too late to wait, or be held up outside its wait.
        assert 0 < row["count"] <= int(count) and row["site"].startswith(place)
        assert 0 < row["max_ms"] <= row["total_ms"] <= float(total_ms)
        if kind in ("sleep", "poll", "condition"):
            assert row["count"] == int(count) and row["total_ms"] >= 9 * int(count)
    assert [row["total_ms"] for row in waits] == sorted(row["total_ms"] for row in waits)[::-1]


def test_totals_outlive_wrapping_and_agree_with_the_programs_own(built):
    output = tool("run", "--probe", "wait", *SMALL_RING, "--", built("waiters.cpp")).stdout
    assert "Trc_Wait" not in str(json.loads(tool("report", "--json", "r.tdft").stdout)["findings"])
    found = report("waits", "probed.tdft")
    waits = found["waits"]
    check_totals(output, waits)
    assert [row["count"] for row in waits if "churn" in row["frames"]] == [100000]
    assert not any("uncontended" in row["frames"] for row in waits)
    assert found["findings"] and all("_lock" in one["text"] or "at_mutex" in one["text"]
                                     for one in found["findings"])


def test_a_filter_counts_events_instead(built):
    output = probed("wait", built("waiters.cpp")).stdout
    check_totals(output, report("waits", "--thread", "waiters*", "p.tdft")["waits"])


def totals_by_kind(*options):
    return {row["kind"]: row["total_ms"] for row in report("waits", "p.tdft", *options)["waits"]}


def test_a_filter_keeps_the_part_of_each_wait_that_is_in_its_window(built):
    probed("wait", built("phases.c"))
    late = totals_by_kind("--since", "-400ms", "--until", "-300ms")
    assert late == {"poll": pytest.approx(100), "signal": pytest.approx(100)}
    assert totals_by_kind("--since", "-400ms")["poll"] <= 400
    assert set(totals_by_kind("--until", "+400ms")) == {"sleep", "signal"}
    assert set(totals_by_kind("--thread", "idler")) == {"signal"}
    assert set(totals_by_kind("--thread", "phases*")) == {"sleep", "poll"}
    [row] = report("waits", "p.tdft", "--since", "-100ms")["waiting"]
    assert row["thread_name"] == "idler" and row["waited_ms"] > 600 and "pid" not in row


@pytest.mark.parametrize("options", [["--thread", "nobody"], ["--since", "+1h"],
                                     ["--select", "probe_map"]])
def test_what_a_filter_left_out_is_not_called_absent(built, options):
    probed("wait", built("phases.c"))
    found = report("waits", "p.tdft", *options)
    [note] = found["notes"]
    assert found["waits"] == [] and "passes the filter" in note


def test_a_filter_keeps_a_deadlock_of_its_threads(built):
    with hung(built("hangs.c"), "two_locks"):
        pass
    for options, is_kept in [(["--since", "-1ns"], True), (["--thread", "left"], True),
                             (["--thread", "hangs*"], False)]:
        assert ("deadlocked" in str(report("waits", "probed.tdft", *options))) == is_kept


@pytest.mark.parametrize("script", ['/bin/true; "$@"; :', '"$@" & wait',
                                    'sh -c \'"$@"; :\' inner "$@"; :'])
def test_a_hang_behind_a_script_comes_first(built, script):
    program = built("hangs.c")
    with hung("sh", "-c", script, "outer", program, "slow_owner") as pid:
        text = tool("report", "verdict", "probed.tdft").stdout
        overview = tool("report", "probed.tdft").stdout
        first = report("verdict", "probed.tdft")["verdicts"][0]
        waits = report("waits", "probed.tdft")
    assert first["pid"] == pid and "for mutex apple" in first["text"]
    for output in text, overview:
        assert re.findall(r"^Incident .*\n  (.*?) is", output, re.M) == [
            f"{program.name} (pid {pid})"]
        assert "Evidence:" in output
    assert waits["waiting"][0]["pid"] == str(pid)
    assert {row["program"] for row in waits["waits"]} == {"sh", program.name}
    assert [row["pid"] for row in waits["contended"]] == [str(pid)]


def test_a_hang_comes_before_the_script_that_was_killed(built):
    with hung("sh", "-c", '"$@"; :', "outer", built("hangs.c"), "slow_owner") as pid:
        script = int(Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[1])
        os.kill(script, signal.SIGTERM)
        time.sleep(0.5)
        text = tool("report", "verdict", "probed.tdft").stdout
    assert re.findall(r"^Incident .*\n.*?\(pid (\d+)", text, re.M) == [str(pid), str(script)]


def test_the_table_of_incidents_keeps_the_root_of_a_path():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        for path in "here.tdft", f"{folder}/there.tdft":
            tool("run", "--probe", "wait", "-o", path, "--", "sh", "-c", "kill $$", status=None)
        paths = {str(Path("here.tdft").resolve()), f"{folder}/there.tdft"}
        if Path.cwd().parts[1] == "dev":
            pytest.skip("the two files share a folder")
        text = tool("report", "verdict", "--all", *paths).stdout
    assert set(re.findall(r"killed by SIGTERM +(\S+)$", text, re.M)) == paths


def test_a_script_is_no_witness_for_children_that_were_not_probed():
    probed("crash", "sh", "-c", "env -i /bin/true; exit 0")
    assert "cannot be probed" in tool("report", "verdict", "p.tdft").stdout
    probed("crash", "true")
    assert "cannot be probed" not in tool("report", "verdict", "p.tdft").stdout


def test_the_stack_of_a_deadlock_has_lines(built):
    with hung(built("hangs.c"), "self"):
        pass
    assert re.search(r"^    want_apple \(hangs.c:\d+\)$",
                     tool("report", "verdict", "probed.tdft").stdout, re.M)


def test_results_and_errno_are_those_of_libc(built):
    program = built("lock_results.c")
    expected = run(program).stdout
    assert probed("wait", program).stdout == probed("dl", program).stdout == expected


def test_waits_in_record_locks_commands_and_streams():
    run("gcc", "-g", "-xc", "-", "-o", "slow", input=r"""
        #include <fcntl.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        void by_fcntl(int fd) { fcntl(fd, F_SETLKW, &(struct flock){.l_type = F_WRLCK}); }
        void by_lockf(int fd) { lockf(fd, F_LOCK, 0); }
        void by_system(void) { system("sleep 0.2"); }
        void by_fgets(FILE *pipe) { fgets((char[8]){0}, 8, pipe); }
        void by_pclose(FILE *pipe) { pclose(pipe); }
        int contended(const char *path) {
            int fd = creat(path, 0600), ends[2];
            pipe(ends);
            if (fork() == 0)
                _exit(lockf(fd, F_LOCK, 0) + close(ends[1]) + usleep(200000));
            close(ends[1]);
            read(ends[0], ends, 1);
            return fd;
        }
        int main(void) {
            by_fcntl(contended("a")), by_lockf(contended("b")), by_system();
            FILE *pipe = popen("sleep 0.2; echo; sleep 0.2", "r");
            by_fgets(pipe), by_pclose(pipe);
        }""")
    probed("wait", "./slow")
    found = {name: row["kind"] for row in report("waits", "p.tdft")["waits"]
             for name in row["frames"] if name.startswith("by_") and row["total_ms"] > 50}
    assert found == {"by_fcntl": "file-lock", "by_lockf": "file-lock", "by_system": "child",
                     "by_pclose": "child", **({} if LIBC == "musl" else {"by_fgets": "read"})}
