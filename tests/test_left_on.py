"""A run that is left on: its size limits, and what it says when the program ends."""
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from families import eventually, in_namespace
from support import SUBJECT, TDFTRACE, events, files, leftovers, run, tool, unsanitized

pytestmark = unsanitized
MIB = 1 << 20
SMALL_RING = ["-x", "ring={r.tdft,1m}"]


def verdicts(*paths):
    return json.loads(tool("report", "verdict", "--json", *paths).stdout)["verdicts"]


def ticks(*paths):
    return [event["args"]["seq"] for event in events(*paths) if event["name"] == "Trc_T_tick"]


def test_only_the_newest_events_are_kept_and_the_trace_says_so():
    said = tool("run", "--probe", "all", *SMALL_RING, "--", *SUBJECT, "ticks=200000").stderr
    assert "keeps the newest 1 MiB" in said
    assert Path("probed.tdft").stat().st_size < MIB
    kept = ticks("probed.tdft")
    assert 5000 < len(kept) < 100000 and kept == list(range(200000 - len(kept), 200000))
    assert "partial: older history was overwritten\n" in tool("info", "probed.tdft").stdout
    assert not leftovers()


def test_old_chunks_that_survive_between_stored_stacks_are_no_loss():
    script = "import decimal, json\nfor _ in range(100000): bytearray(1000)"
    tool("run", "--probe", "mem", "-x", "ring={r.tdft,4m}", "--", sys.executable, "-Bc", script)
    assert "partial: older history was overwritten\n" in tool("info", "probed.tdft").stdout


def test_with_an_output_every_event_is_kept():
    tool("run", "--probe", "all", "-o", "all.tdft", *SMALL_RING, "--", *SUBJECT, "ticks=100000")
    assert ticks("all.tdft") == list(range(100000))


@in_namespace
def test_a_small_shared_memory_is_left_mostly_to_the_program():
    Path("small").mkdir()
    script = 'mount -t tmpfs -o size=80m none small && exec "$@"'
    said = run("unshare", "-rm", "sh", "-c", script, "-", TDFTRACE, "run", "--probe", "mem", "--",
               "true", env={"TDFTRACE_DIR": os.path.abspath("small")}).stderr
    assert "keeps the newest 10 MiB" in said


def test_the_file_can_be_read_while_the_program_runs():
    with subprocess.Popen([TDFTRACE, "run", "--probe", "file", "--", *SUBJECT, "ticks=5", "wait"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        running.stdout.readline()
        eventually(lambda: Path("probed.tdft").stat().st_size > 0)
        eventually(lambda: tool("info", "probed.tdft", status=None).returncode == 0)
        assert ticks("probed.tdft") == list(range(5))
        assert "still running" in verdicts("probed.tdft")[0]["text"]


def test_children_have_a_limit_together():
    script = "i=0; while [ $i -lt 1100 ]; do /bin/true; i=$((i + 1)); done"
    said = tool("run", "--probe", "dl", "--", "sh", "-c", script).stderr
    kept = len(files("probed.*.tdft"))
    assert 1024 <= kept < 1100 and f"{1100 - kept} were not kept" in said
    assert not leftovers()


@pytest.mark.parametrize("script, words", [
    ("exit 0", ["status 0"]), ("exit 3", ["status 3"]),
    ("exec /bin/false", ["status 1"]),
    ("sh -c 'exit 4'; exit 5", ["status 5", "status 4"])])
def test_leaving_without_exit_handlers_is_no_fault(script, words):
    tool("run", "--probe", "crash", "--", "sh", "-c", script, status=None)
    found = sorted(verdicts(*files("probed*.tdft")), key=lambda verdict: verdict["pid"])
    assert [verdict["cause"] for verdict in found] == ["none"] * len(words)
    assert all(word in verdict["text"] for word, verdict in zip(words, found))


def test_a_report_on_the_run_includes_the_children_of_a_script():
    script = ["sh", "-c", '"$@"; exit 0', "-", *SUBJECT, "raise=11"]
    assert "Verdict: crash" in tool("run", "--probe", "crash", "--", *script).stderr
    assert sorted(verdict["cause"] for verdict in verdicts("probed.tdft")) == ["crash", "none"]
    tool("run", "--probe", "crash", "-o", "all.tdft", "--", *script)
    assert "leaves out the program's children" in tool("report", "all.tdft").stderr
    for command in (["query", "select 1"], ["export", "--to", "jsonl"]):
        assert "leaves out the program's children" in tool(*command, "probed.tdft").stderr


def test_a_limited_address_space_is_left_to_the_program():
    def added_kib(limit):
        script = f"ulimit -v {limit}; exec grep VmSize /proc/self/status"
        probed = tool("run", "--probe", "all", "--", "sh", "-c", script).stdout
        return int(probed.split()[1]) - int(run("sh", "-c", script).stdout.split()[1])
    assert added_kib(150_000) < 15_000
    run("sh", "-c", 'ulimit -v 150000; exec "$@"', "-", TDFTRACE, "run", "--probe", "all", "--",
        *SUBJECT, "ticks=3")
    assert ticks("probed.tdft") == [0, 1, 2]


def test_the_verdict_has_the_open_calls_and_last_events_of_its_thread():
    said = tool("run", "-x", "maximal=all", "--", *SUBJECT, "threads=1,5",
                "enter", "note=first", "note=second", "note=third", "check=0", status=134).stderr
    cited = [line.split("  ")[-1] for line in said.splitlines() if "Trc_T_" in line]
    assert [line.split(maxsplit=2)[2] for line in cited] == [
        "is still in Trc_T_call_Entry: call ms=0", "traced Trc_T_note: note=second",
        "traced Trc_T_note: note=third"]
    assert "Verdict: assertion (shown)" in said


# The kernel's files, as its documentation gives them for each version of cgroups.
GROUP_FILES = {
    "cgroup": {"memory.oom_control": "oom_kill_disable 0\nunder_oom 0\noom_kill {}\n",
               "memory.limit_in_bytes": f"{200 * MIB}\n",
               "memory.max_usage_in_bytes": f"{199 * MIB}\n"},
    "cgroup2": {"memory.events": "low 0\nhigh 0\nmax 9\noom 8\noom_kill {}\noom_group_kill 0\n",
                "memory.max": f"{200 * MIB}\n", "memory.peak": f"{199 * MIB}\n"},
}


def kill_in_mock_group(version, kills, *options,
                       program=(*SUBJECT, "ticks=1", f"raise={signal.SIGKILL}")):
    """No real group is driven out of memory, since that could take others down."""
    mounts = [line.split() for line in Path("/proc/self/mounts").read_text().splitlines()]
    mounts = [(kind, place) for _, place, kind, flags, *_ in mounts
              if kind == "cgroup2" or kind == "cgroup" and "memory" in flags.split(",")]
    if version not in dict(mounts):
        pytest.skip(f"{version} is not mounted")
    for kind in GROUP_FILES:
        Path(kind).mkdir()
    for name, text in GROUP_FILES[version].items():
        Path(version, name).write_text(text.format(7))
    name, text = next(iter(GROUP_FILES[version].items()))
    Path("later").write_text(text.format(7 + kills))
    binding = "".join(f"mount --bind {kind} {place} && " for kind, place in mounts)
    return run("unshare", "-rm", "sh", "-c", binding + 'exec "$@"', "-", TDFTRACE, "run", *options,
               "--", "sh", "-c", f'cp later {version}/{name}; exec "$@"', "-", *program,
               status=137).stderr


@in_namespace
@pytest.mark.parametrize("version", GROUP_FILES)
@pytest.mark.parametrize("options, trace", [([], "--last"), (["--probe", "dl"], "probed.tdft")])
def test_a_kill_while_the_count_rises_is_likely_for_memory(version, options, trace):
    assert "native-memory-exhausted (likely)" in kill_in_mock_group(version, 1, *options)
    [verdict] = [verdict for verdict in verdicts(trace) if verdict["signal"]]
    assert (verdict["cause"], verdict["certainty"]) == ("native-memory-exhausted", "likely")
    assert "limit 200.0 MiB, cgroup peak 199.0 MiB" in verdict["text"]


@in_namespace
@pytest.mark.parametrize("version", GROUP_FILES)
def test_earlier_kills_for_memory_do_not_count(version):
    kill_in_mock_group(version, 0)
    [verdict] = verdicts("--last")
    assert (verdict["cause"], verdict["signal"]) == ("unknown", "SIGKILL")
    assert "killed from outside" in verdict["text"] and "200.0 MiB" in verdict["text"]
