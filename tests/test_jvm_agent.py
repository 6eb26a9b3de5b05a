"""The JVM agent, in a stand-in for OpenJ9 and in whichever other JVM is installed."""
import json
import re
import shutil
import signal
from pathlib import Path

import pytest

from families import in_namespace
from jvm_scripts import (AGENT, MAIN, event, java, real_home, replay_of, started, text,
                         write_script)
from support import (CORPUS, ROOT, STRICT, Running, events, files, leftovers, messages, needs,
                     needs_corpus, run, tool, unsanitized)
from test_left_on import GROUP_FILES, kill_in_mock_group

KILL = f"{MAIN} kill"
KILLED = -signal.SIGKILL
WORKER = 0x7F0012345600
LONG_NAME = "Default Executor-thread-165 of a pool with a long name"
MB = 1 << 20


def call(env=MAIN, number=1, note="one"):
    return event(env, "m.0", b"\x04\xff", number, note)


def rules():
    return Path("rules.txt").read_text().split()


def verdict(*paths):
    verdicts = json.loads(tool("report", "verdict", "--json", *paths).stdout)["verdicts"]
    assert len(verdicts) == 1, verdicts
    return verdicts[0]


def evidence(one):
    return "\n".join(item["text"] for item in one["evidence"])


def test_every_kind_of_argument_survives_a_kill():
    write_script(
        *started(WORKER, LONG_NAME),
        call(WORKER, -7, "é" * 1500), call(note=None),
        event(MAIN, "m.1", b"\x06\x0a\xff", 0xABC, 3, "abcdef"),
        event(MAIN, "m.1", b"\x06\x0a\xff", 0xABC, 3, None),
        event(0x2B00, "m.2", b"\x01\x02\x08\x07\x06", ord("k"), -2, 2**63, 0.5, 255),
        event(MAIN, "m.3", None), f"{MAIN} death", event(MAIN, "m.3", b""), KILL)
    assert run(*java(), status=KILLED).stderr == ""
    shutil.rmtree("home")
    assert [(one["thread"], one["thread_name"], one["message"]) for one in events()] == [
        (hex(WORKER), LONG_NAME, "a=-7 s=" + "é" * 1500),
        ("0x1a00", "main", "a=1 s=[Null Pointer]"),
        ("0x1a00", "main", "p=0xabc t=abc"),
        ("0x1a00", "main", "p=0xabc t="),
        ("0x2b00", "(unnamed thread)", f"k -2 {2**63} 0.500000 ff"),
        ("0x1a00", "main", "nothing"), ("0x1a00", "main", "nothing")]
    assert rules() == ["external=all{level2}"]


@pytest.mark.parametrize("options", ["", ",count=m", ",none,exception=m"])
def test_each_path_stores_the_same(options):
    notes = ["", "a\0b", "x" * 63, "y" * 64, "z" * 400]
    lines = [event(WORKER, "m.1", b"\x06\x0a\xff", 1, len(note), note + "!") for note in notes]
    write_script(*started(WORKER, LONG_NAME), call(WORKER), *lines, call(WORKER, note=None), KILL)
    run(*java(agent="ring=r.tdft" + options), status=KILLED)
    found = events()
    assert [one["args"]["t"] for one in found[1:-1]] == notes
    assert found[-1]["args"]["s"] == "[Null Pointer]"
    assert {(one["thread"], one["thread_name"]) for one in found} == {(hex(WORKER), LONG_NAME)}


def test_a_thread_that_ran_before_the_agent_has_its_name():
    write_script(call(WORKER), KILL, before=[f"{WORKER} name {text('JIT')}", f"{WORKER} early"])
    run(*java(), status=KILLED)
    assert [one["thread_name"] for one in events()] == ["JIT"]


def test_busy_threads_are_killed_in_mid_event():
    threads = [0x100 * (i + 1) for i in range(3)]
    write_script(*[line for env in threads
                   for line in [*started(env, f"{LONG_NAME} {env}"), f"{env} flood"]], KILL)
    run(*java(agent="ring={r.tdft,256k}"), status=KILLED)
    found = events()
    for env in threads:
        own = [one for one in found if one["thread"] == hex(env)]
        assert {one["thread_name"] for one in own} == {f"{LONG_NAME} {env}"}
        numbers = [one["args"]["a"] for one in own]
        assert numbers == list(range(numbers[0], numbers[-1] + 1)) and numbers[-1] >= 20000


def test_a_stream_keeps_whole_names_wherever_reading_starts():
    write_script(*started(WORKER, LONG_NAME), call(WORKER, 1), f"{MAIN} sleep 450", call(WORKER, 2))
    run(*java(agent="output=o.tdft"))
    for limit in ([], ["--tail", "1"], ["--since", events("o.tdft")[1]["time"]]):
        assert {one["thread_name"] for one in events("o.tdft", *limit)} == {LONG_NAME}
    assert LONG_NAME[:16] not in tool("info", "o.tdft").stdout.replace(LONG_NAME, "")


def test_events_that_no_dat_file_knows_are_kept():
    write_script(event(MAIN, "m.900", b"\x04", 0x01020304),
                 event(MAIN, "a_component_of_theirs.2", b"\xff", "hello"),
                 event(MAIN, "a_component_of_ours.2", b"\x04\x05\x04", 1, 2, 3), call(), KILL)
    run(*java(), status=KILLED)
    assert [(one["component"], one["id"], one["message"]) for one in events()] == [
        ("m", 900, "[no definition; 4 bytes: 04030201]"),
        ("a_component_of_theirs", 2, "[no definition] hello"),
        ("a_component_of_ours", 2, "[no definition; 4 bytes: 01000000]"), ("m", 0, "a=1 s=one")]


def test_without_dat_files_the_reader_can_bring_them():
    write_script(call(), KILL)
    assert "has no J9TraceFormat.dat" in run(*java(home="nowhere"), status=KILLED).stderr
    assert messages("r.tdft", "--defs", "home/lib") == ["a=1 s=one"]


def test_a_ring_that_is_too_small_for_the_definitions():
    write_script(call(), KILL)
    command = java(agent="ring={r.tdft,256k}")
    Path("home/lib/OMRTraceFormat.dat").write_text("5.1\n" + "".join(
        f'c{module}.{i} 0 1 1 N Trc_C_{i} "  {"long " * 20}"\n'
        for module in range(40) for i in range(250)))
    assert len(run(*command, status=KILLED).stderr.splitlines()) == 1
    assert messages("r.tdft", "--defs", "home/lib") == ["a=1 s=one"]
    assert verdict("r.tdft")["text"].startswith("The JVM")


def test_a_template_that_does_not_fit_is_never_applied():
    write_script(event(MAIN, "m.0", b"\x04\x06", 1, 8))
    options = 'print=m,trigger=tpnid{m.0,snap,if(s=="x")}'
    assert run(*java(agent=options)).stderr.endswith(" 1 0x8\n")


def test_a_failed_assertion_is_left_to_the_jvm():
    write_script(event(MAIN, f"m.{0x4000 | 6}", b"\xff\x04\xff", "a.c", 3, "(x)"), KILL)
    assert run(*java(), status=KILLED).stderr == ""
    found = verdict("r.tdft")
    assert (found["cause"], found["thread_name"]) == ("assertion", "main")
    assert "a.c:3" in found["text"]


@pytest.mark.parametrize("selection, asked", [
    ("m{level3}", ["external=m{level3}"]), ("m", ["external=m{level5}"]),
    ("Trc_M_detail", ["external=m.4-4"]), ("{m,!m.7}", ["external=m{level3}", "external=m.4-4"])])
def test_the_jvm_is_asked_for_what_the_options_select(selection, asked):
    write_script()
    run(*java(agent=f"maximal={selection}"))
    assert rules() == ["external=all{level2}", *asked]


def test_options_come_from_the_variable_and_then_from_the_path():
    write_script(call(), event(MAIN, "m.3", None))
    result = run(*java(f"-agentpath:{AGENT}", agent="maximal=m.3,bogus"),
                 options="ring=r.tdft,none=m")
    assert messages() == ["nothing"]
    assert len(result.stderr.splitlines()) == 1 and "bogus" in result.stderr


def test_ctl_triggers_and_snaps():
    wait = f"{MAIN} wait"
    write_script(call(number=1), wait, call(number=2), event(MAIN, "m.5", b"\x04", 3), wait)
    with Running(program=java(agent="ring=r.tdft,platform=m.5")) as jvm:
        change = "none=m.0,maximal=m.5,trigger=tpnid{m.5,snap,if(a1==3)}"
        assert tool("ctl", jvm.pid, change).stderr == ""
        assert "2 of these tracepoints will stay silent" in tool("ctl", jvm.pid, "maximal=m").stderr
        tool("ctl", jvm.pid, "none=m.0")
        jvm.proceed()
        tool("snap", jvm.pid, "-o", "s.tdft")
        assert "is still running" in verdict("r.tdft")["text"]
    assert messages("s.tdft") == messages(*files("Snap.*")) == ["a=1 s=one", "step 3"]
    assert "was running" in verdict("s.tdft")["text"]


@pytest.mark.parametrize("kind, reason", [(1, "not OpenJ9"), (2, "-Xtrace:none"),
                                          (3, "not OpenJ9")])
def test_a_jvm_without_the_engine_runs_on(kind, reason):
    write_script(*started(WORKER, "w"), call(), f"{MAIN} death")
    lines = run(*java(f"-Xkind:{kind}")).stderr.splitlines()
    assert len(lines) == 1 and reason in lines[0]
    assert files("*.tdft") == leftovers() == []


@unsanitized
@needs("java")
def test_the_installed_agent_leaves_another_jvm_running(prefix):
    plain = run("java", "--version")
    if "OpenJ9" in plain.stdout:
        pytest.skip("this JVM is OpenJ9")
    agent = next(prefix.rglob("libtdftrace-jvm.so"))
    result = run("java", f"-agentpath:{agent}", "--version", env={"LD_LIBRARY_PATH": ""})
    assert result.stdout == plain.stdout
    assert result.stderr == "tdftrace: this JVM is not OpenJ9, so the agent records nothing\n"
    needed = re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "-d", agent).stdout)
    assert {name for name in needed if not name.startswith("ld-")} == {"libtdftrace.so.1",
                                                                       "libc.so.6"}


def test_the_declarations_agree_with_a_jdk():
    headers = sorted(Path("/usr/lib/jvm").glob("*/include/jvmti.h"))
    if not headers:
        pytest.skip("no JDK is installed")
    run("gcc", *STRICT, "-fsyntax-only", f"-I{ROOT}/src", f"-I{headers[0].parent}",
        f"-I{headers[0].parent}/linux", "-xc", ROOT / "tests/jvm/against_jdk.c.in")


def test_run_reaches_a_jvm_in_a_script_and_keeps_its_options():
    write_script(call(), KILL)
    command = java(agent=None)[0]
    script = f'echo "$LD_PRELOAD"; {command} script; true'
    result = tool("run", "--probe", "jvm", "--", "sh", "-c", script,
                  env={"OPENJ9_JAVA_OPTIONS": "-Xhome:home", "LD_PRELOAD": ""})
    assert result.stdout == "\n"
    assert messages(*files("probed*.tdft")) == ["a=1 s=one"]


@unsanitized
def test_run_says_when_there_was_no_jvm_and_all_does_not_include_it():
    assert "started no OpenJ9 JVM" in tool("run", "--probe", "jvm", "--", "true").stderr
    shown = tool("run", "--probe", "all", "--", "sh", "-c", 'echo "$OPENJ9_JAVA_OPTIONS"')
    assert "agentpath" not in shown.stdout


def collection(used, total=100 * MB):
    spaces = (0, 0, total - used, total, 0, 0)
    return [event(MAIN, "j9mm.133", b"\x06" * 7, *spaces, 24), f"{MAIN} sleep 2",
            event(MAIN, "j9mm.474", b"\x06", 1),
            event(MAIN, "j9mm.475", b"\x06" * 4, 0, 0, total - used, total),
            event(MAIN, "j9mm.134", b"\x06" * 6, *spaces)]


def test_the_verdict_on_a_killed_jvm():
    write_script(*collection(20 * MB), *collection(75 * MB), *started(WORKER, LONG_NAME),
                 call(WORKER, 5, "left open"), call(0x2B00, 6, "gone"),
                 event(0x2B00, "j9trc.6", b"\x06\xff\x06", 0x2B00, "gone", 1), KILL)
    run(*java(), status=KILLED)
    found = verdict("r.tdft")
    assert (found["cause"], found["certainty"], found["signal"]) == ("unknown", None, None)
    for part in ("killed", "75.0 MiB of 100.0 MiB in use", "the 2 pauses", "Not known"):
        assert part in found["text"]
    assert f'{LONG_NAME} is still in Trc_M_call_Entry: a=5 s=left open' in evidence(found)
    assert "gone" not in evidence(found)

    said = tool("run", "--probe", "jvm", "--", *java(agent=None), status=128 + 9).stderr
    assert "75.0 MiB" in " ".join(said.split())
    found = verdict("probed.tdft")
    assert found["signal"] == "SIGKILL" and "75.0 MiB of 100.0 MiB" in found["text"]


@in_namespace
@pytest.mark.parametrize("version", GROUP_FILES)
def test_a_kill_for_memory(version):
    write_script(*collection(75 * MB), KILL)
    kill_in_mock_group(version, 1, "--probe", "jvm", program=java(agent=None))
    found = verdict("probed.tdft")
    assert (found["cause"], found["certainty"]) == ("native-memory-exhausted", "likely")
    assert "cgroup limit 200.0 MiB" in found["text"] and "75.0 MiB of 100" in found["text"]


def test_no_collection_is_no_empty_heap():
    write_script(call(), KILL)
    run(*java(), status=KILLED)
    assert "the Java heap's use is unknown" in verdict("r.tdft")["text"]


@unsanitized
def test_with_the_crash_and_wait_probes():
    write_script(*started(WORKER, LONG_NAME), call(WORKER), f"{WORKER} core", f"{WORKER} fault")
    tool("run", "--probe", "jvm,crash,wait", "-o", "o.tdft", "--", *java(agent=None), status=255)
    own = [one for one in events("o.tdft") if one["component"] == "m"]
    assert [(one["thread_name"], one["message"]) for one in own] == [
        (LONG_NAME, "a=1 s=one"), (LONG_NAME, "a=11 s=in the handler")]
    found = verdict("o.tdft")
    assert (found["cause"], found["signal"]) == ("crash", "SIGSEGV")
    assert "perform" in found["frames"] or "work" in found["frames"]
    copy, = set(files("o*.tdft")) - {Path("o.tdft")}
    assert verdict(copy)["cause"] == "none"


def replayed(trace):
    lines, expected = replay_of(trace)
    write_script(*lines, KILL)
    command = java(agent="ring={r.tdft,32m},maximal=all", home=real_home())
    assert run(*command, status=KILLED).stderr == ""
    return expected


def snap_of(incident):
    return next((CORPUS / "incidents" / incident).glob("*.trc*"))


@needs_corpus
@pytest.mark.parametrize("name", ["agent", "heap-exhausted", "java21", "native-fault"])
def test_a_real_snap_gives_the_same_text_after_a_kill(name):
    def shown(one):
        return [one[key] for key in ("thread", "thread_name", "component", "id", "name", "message")]
    expected = replayed(CORPUS / f"trc/jvm/{name}.trc")
    assert expected
    assert list(map(shown, events())) == list(map(shown, expected))


@needs_corpus
@pytest.mark.parametrize("incident", ["heap-gencon", "assertion", "crash-abort", "uncaught"])
def test_a_real_fault_gets_its_snaps_verdict(incident):
    replayed(snap_of(incident))
    truth = json.loads((CORPUS / "incidents/truth.json").read_text())[incident]
    found = verdict("r.tdft")
    assert (found["cause"], found["thread_name"]) == (truth["cause"], truth["thread_name"])
