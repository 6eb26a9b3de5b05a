"""Never harm the host: forks, signals, lifetimes, surroundings, other users and time."""
import os
import random
import resource
import shlex
import shutil
import signal
import tempfile
import time
from pathlib import Path

import pytest

from families import as_root, in_namespace
from support import (EMULATOR, PROGRAMS, SUBJECT, Running, events, files, leftovers, messages,
                     native_only, newer_linux, record, run, scaled, skip_on, subject, tick_runs,
                     tool, unsanitized, whole_runs, without_tsan)

STREAMING = pytest.mark.parametrize("streams", ["", "output=o.tdft"])
COMMAND = shlex.join(map(str, SUBJECT))


@STREAMING
def test_a_child_has_its_own_file_only_if_it_traces(streams):
    record("ticks=2", "forks=1,0", "forks=1,300000", "ticks=1", options=streams)
    [child] = files("r.*.tdft")
    [ticks] = whole_runs(child)
    assert child.name == f"r.{ticks.pid}.tdft" and ticks.last == 300001
    assert [one.count for one in whole_runs("r.tdft")] == [3]
    if streams:
        assert [one.count for one in whole_runs("o.tdft")] == [3]
        assert [one.count for one in whole_runs(f"o.{ticks.pid}.tdft")] == [300000]


@without_tsan
@pytest.mark.parametrize("streams", ["", "output={o.tdft,1m}"])
def test_200_forks_while_threads_trace(streams):
    count = scaled(200)
    subject("busy_threads=4", f"forks={count},-3", options="ring={r.tdft,512k}," + streams)
    assert [one.count for one in whole_runs(*files("r.*.tdft"))] == [3] * count
    assert len(whole_runs("r.tdft")) == 4


@native_only
@without_tsan
@newer_linux
def test_a_fork_that_runs_no_handlers():
    record("ticks=1", "raw_fork=5", "ticks=1")
    assert [one.count for one in whole_runs("r.tdft", *files("r.*.tdft"))] == [2, 5]


@STREAMING
def test_daemon(streams):
    record("note=parent", "daemon", "note=child", options=streams)
    assert messages() == ["note=parent"] and messages(*files("r.*.tdft")) == ["note=child"]
    assert not streams or messages(*files("o.*.tdft")) == ["note=child"]


@native_only
@without_tsan
@pytest.mark.parametrize("before", [[], ["note=first"]])
def test_a_vfork_childs_events_are_the_parents(before):
    record(*before, "vfork", "note=after")
    assert messages()[-2:] == ["note=before exec", "note=after"] and len(files("r*")) == 1
    assert {event["thread"] for event in events()} == {str(events()[0]["pid"])}


@native_only
def test_exec_keeps_both_traces():
    record("note=before", "exec=note=after")
    assert messages(*files("r*.tdft")) == ["note=before", "note=after"]


@STREAMING
def test_an_allocator_can_be_traced_and_can_abort_under_its_lock(streams):
    run(*EMULATOR, PROGRAMS / "traced_allocator", options="ring=r.tdft," + streams, timeout=30,
        status=-signal.SIGABRT)
    assert messages()[-1] == "signal=666"
    assert messages(*files("o.*.tdft" if streams else "r.*.tdft")).count("signal=7") == 100000


@pytest.mark.parametrize("options", ["ring={o.tdft,1g}", "output=o.tdft"])
def test_handlers_that_interrupt_events_lose_nothing(options):
    output = subject(f"interrupted_ticks={scaled(2000)}", options=options).stdout
    [one] = whole_runs("o.tdft")
    assert [one.count, one.others] == [int(word) for word in output.split()]


@without_tsan
@pytest.mark.parametrize("options", ["ring={o.tdft,1g}", "output=o.tdft"])
def test_siglongjmp_costs_at_most_the_interrupted_event(options):
    output = subject(f"jumping_ticks={scaled(2000)}", "ticks=1000", options=options).stdout
    ticks, signals = map(int, output.split())
    [one] = tick_runs("o.tdft")
    assert (one.torn, one.repeated, one.gaps, one.lost, one.others) == (0, 0, 0, 0, signals)
    assert one.skipped <= signals and one.last == ticks + 999


@without_tsan
def test_a_chunk_left_empty_by_a_jump_is_no_gap_in_the_stream():
    """Only a run's last few jumps can leave one open at exit, so this takes many short runs."""
    for _ in range(scaled(100)):
        subject("jumping_ticks=10", options="output=o.tdft")
        assert tick_runs("o.tdft")[0].gaps == 0


@native_only
@unsanitized
def test_handlers_seven_deep_lose_nothing():
    record("note=a")
    if "monotonic" in tool("info", "r.tdft").stdout:
        pytest.skip("the inline path is closed without a trusted counter")
    record("nested_events=7", "note=after")
    assert [text for text in messages() if not text.startswith("seq=")] == \
        [*(f"signal={level}" for level in range(7, -1, -1)), "note=after"]
    assert whole_runs("r.tdft")[0].count >= 8


def test_a_threads_first_event_in_a_handler():
    record("first_event_in_handler")
    assert messages() == ["signal=0"]


def test_our_thread_takes_no_signal():
    record("await_own_signal", "note=alive", options="output=o.tdft")
    assert messages("o.tdft") == ["note=alive"]


@pytest.mark.parametrize("options", ["ring=o.tdft", "output=o.tdft"])
@pytest.mark.parametrize("program", ["subject", "subject_static"])
def test_constructors_and_destructors(options, program):
    run(*EMULATOR, PROGRAMS / program, "thread_destructor", "trace_at_exit", options=options,
        env={"SUBJECT_CONSTRUCTOR": "1"})
    assert messages("o.tdft") == \
        ["note=constructor", "note=thread destructor", "note=atexit", "note=destructor"]


@unsanitized
def test_the_drain_thread_does_not_outlive_main():
    assert subject("main_leaves=300000", options="output=o.tdft").stdout == "last thread"
    assert whole_runs("o.tdft")[0].count == 300000


def test_a_plugin_loaded_1000_times():
    plugin = PROGRAMS / "libplugin_a.so"
    count = scaled(1000)
    output = record(f"reload=10,{plugin}", "memory", f"reload={count},{plugin}", "memory").stdout
    before, after = map(int, output.split())
    assert count < 1000 or after - before < 256 << 10
    assert messages()[10:] == [f"hello n={i}" for i in range(count)]
    assert tool("info", "r.tdft").stdout.count("plug:") == 1


def test_one_module_in_several_objects_keeps_program_order():
    record(f"load={PROGRAMS}/libplugin_a.so", "note=between", "configure=maximal=plug",
           f"load={PROGRAMS}/libplugin_b.so")
    assert messages() == ["hello n=0", "note=between", "hello n=0", "plug detail"]


def test_100000_short_threads():
    count = scaled(scaled(100000))
    output = subject("short_threads=1000", "memory", f"short_threads={count}", "memory",
                     options="output=o.tdft").stdout
    before, after = map(int, output.split())
    assert count < 100000 or after - before < 16 << 20
    runs = tick_runs("o.tdft")
    assert (sum(one.count for one in runs), sum(one.lost for one in runs)) == (count + 1000, 0)


@pytest.mark.parametrize("size, fits", [("8m", True), ("256k", False)])
def test_2000_live_threads_fit_or_are_counted(size, fits):
    count = scaled(2000)
    subject(f"blocked_threads={count},3", options=f"ring={{r.tdft,{size}}}")
    runs = tick_runs("r.tdft")
    lost = sum(one.lost for one in runs)
    assert sum(one.count for one in runs) + lost == 3 * count and (lost == 0) == fits


def test_a_missing_folder_gives_one_line_and_private_memory():
    result = subject("ticks=300000", "snap=s.tdft", env={"TDFTRACE_DIR": "/nonexistent"})
    [line] = result.stderr.splitlines()
    assert "private memory" in line and whole_runs("s.tdft")[0].last == 299999


@in_namespace
@native_only  # qemu answers madvise with success, and does nothing
@pytest.mark.parametrize("mount, words", [("ro", "Read-only"), ("size=16k", "No space"),
                                          ("size=1m", "shorter history")])
def test_a_read_only_tiny_or_filling_tmpfs(mount, words):
    script = f"mount -t tmpfs -o {mount} none shm && {COMMAND} threads=2,300000 ticks=9 snap=s.tdft"
    [line] = run("unshare", "-rm", "sh", "-c", script).stderr.splitlines()
    assert words in line and 8 in [one.last for one in whole_runs("s.tdft")]


@in_namespace
def test_a_disk_that_fills_under_the_stream():
    script = f"mkdir d && mount -t tmpfs -o size=1m none d && {COMMAND} ticks=900000 && cp d/* ."
    result = run("unshare", "-rm", "sh", "-c", script, options="ring=r.tdft,output=d/o.tdft")
    [line] = result.stderr.splitlines()
    assert "No space" in line and "flight recorder" in line
    assert whole_runs("r.tdft")[0].last == 899999
    assert events("o.tdft", status=3)[0]["args"]["seq"] == 0


# qemu and TSan write files of their own, so with no room at all they die by themselves.
@pytest.mark.parametrize("limit", [1 << 20, pytest.param(0, marks=[native_only, without_tsan])])
def test_a_file_size_limit(limit):
    result = record("ticks=500000", options="output=o.tdft",
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert len(result.stderr.splitlines()) == 2
    assert limit == 0 or whole_runs("r.tdft")[0].last == 499999


def test_a_changed_working_folder():
    Path("elsewhere").mkdir()
    record("chdir=elsewhere", "ticks=100000", "forks=1,1", options="output={g#.tdft,100k,2}")
    assert files("elsewhere/*") == [] and len(files("g*.tdft")) == 3 and len(files("r*")) == 2


@unsanitized
def test_closed_and_reused_descriptors():
    record("reuse_descriptors=data", "ticks=300000", "forks=1,300000", "note=a",
           options="output=o.tdft,trigger=tpnid{t.1,snap}")
    assert Path("data").read_bytes() == b""
    assert [one.count for one in whole_runs(*files("o*.tdft"))] == [300000] * 2


@native_only
def test_any_locale():
    skip_on("glibc-2.17", "cannot read the files of this localedef")
    if not shutil.which("localedef") or not Path("/usr/share/i18n/locales/tr_TR").exists():
        pytest.skip("the locales package is not installed")
    run("localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "./dotless")
    result = record("locale=dotless", "configure=IPRINT=T.7", "trouble=150",
                    env={"LOCPATH": os.getcwd(), "ASAN_OPTIONS": "detect_leaks=0"})
    assert result.stdout == "" and "ratio=1.50" in result.stderr


@in_namespace
@unsanitized
def test_equal_pids_share_a_folder():
    container = ["unshare", "-rpf", "--kill-child", *SUBJECT]
    with Running("note=a", "wait", program=container, options="ring=r%p.tdft"):
        with Running("note=b", "wait", program=container, options="ring=r%p.tdft"):
            run(*container, "note=c", options="ring=r%p.tdft")
    found = events(*files("r*.tdft"))
    assert [(event["pid"], event["args"]["note"]) for event in found] == \
        [(1, "a"), (1, "b"), (1, "c")]


def test_planted_links_are_refused():
    Path("victim").write_text("precious")
    Path("lair").mkdir(0o700)
    for name in ("r.tdft", "o.tdft", "utTrcCounters"):
        Path(name).symlink_to("victim")
    Path(f"shm/tdftrace-{os.geteuid()}").symlink_to("../lair")
    errors = record("note=a", options="output=o.tdft,count=t").stderr
    assert errors.count("symbolic link") == 2 and "t.1 1 \n" in errors
    assert Path("victim").read_text() == "precious" and files("lair/*") == []


@as_root
def test_a_folder_of_another_user_is_refused():
    folder = Path("shm/tdftrace-0")
    folder.mkdir(0o700)
    os.chown(folder, 65534, 65534)
    assert "not this user's own" in subject("note=a", "raise=9", status=-9).stderr
    assert leftovers() == []


@as_root
@native_only
@unsanitized
def test_a_set_uid_program_ignores_the_environment():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        program = shutil.copy(PROGRAMS / "subject_static", folder)
        os.chown(program, 65534, 65534)
        os.chmod(program, 0o4755)
        assert run(program, "note=a", options=f"print=t,ring={folder}/r.tdft").stderr == ""
        assert os.listdir(folder) == ["subject_static"]


@without_tsan
@pytest.mark.parametrize("streams", ["", "output={o.tdft,1m}"])
def test_nothing_in_the_shared_file_can_misdirect_a_write(streams):
    rng = random.Random(4)
    # Active bytes and settings are the owner's to change, so they stay; all else is overwritten.
    with Running("busy_threads=2", "wait", "threads=2,50000", "snap=s.tdft",
                 options="ring={r.tdft,512k}," + streams) as running:
        with open("r.tdft", "r+b", buffering=0) as file:
            for _ in range(300):
                file.seek(rng.choice([rng.randrange(2000), rng.randrange(40000, 500000)]))
                file.write(rng.randbytes(40))
                time.sleep(0.0003)
        running.proceed()
        assert running.process.returncode == 0


@pytest.mark.parametrize("clock", ["", "monotonic"])
def test_time_stays_within_1_ms_of_the_system_clock(clock):
    seconds = 60 if os.environ.get("TDFTRACE_LONG_TESTS") and not clock else 1
    output = record(f"timed_ticks={seconds * 20},50", env={"TDFTRACE_CLOCK": clock}).stdout
    bounds = [tuple(map(int, line.split())) for line in output.splitlines()]
    times = [event["time_ns"] for event in events()]
    assert len(times) == len(bounds)
    assert all(low - 10**6 < at < high + 10**6 for at, (low, high) in zip(times, bounds))
    assert not clock or "the monotonic clock" in tool("info", "r.tdft").stdout


def test_time_is_right_when_killed_at_once():
    low, high = map(int, record("timed_ticks=1,0", "raise=9", status=-9).stdout.split())
    assert low - 10**6 < events()[0]["time_ns"] < high + 10**6


@without_tsan
@pytest.mark.parametrize("clock", ["", "monotonic"])
@pytest.mark.parametrize("shift", [90000, -3600])
def test_hours_between_events_and_a_clock_set_back(clock, shift):
    run(*EMULATOR, PROGRAMS / "time_travel", shift, options="ring=r.tdft",
        env={"TDFTRACE_CLOCK": clock})
    before, after = events()
    assert shift + 0.59 < (after["time_ns"] - before["time_ns"]) / 1e9 < shift + 10
