"""Nothing says "none", "never" or "still open" unless the events were on, kept and whole."""
import json
from pathlib import Path

import pytest

import trc_writer
from support import SUBJECT, Running, native_only, record, subject, tool, unsanitized
from trc_writer import START_TICKS, Event, Layout

NEVER = "never reached: it is on, and the history is complete."


def why(tracepoint, *paths, **more):
    output = tool("info", "--why", tracepoint, *(paths or ["r.tdft"]), **more).stdout
    return output.split(": ", 1)[1].strip()


def report(name, *arguments, **more):
    return json.loads(tool("report", name, "--json", *(arguments or ["r.tdft"]), **more).stdout)


def prose(*arguments, **more):
    return " ".join(tool(*arguments, **more).stdout.split())


def verdict_on_calls(*arguments, **more):
    """What the summary says of a thread with an Entry and no Exit."""
    text = prose("report", "summary", *(arguments or ["r.tdft"]), **more)
    phrases = {"open": "was inside a call", "perhaps": "may have been inside a call",
               "unlisted": "not listed as open"}
    return " ".join(verdict for verdict, phrase in phrases.items() if phrase in text)


def archive(*arguments, **more):
    tool("export", "--to", "tdft", "-o", "a.tdft", *arguments, **more)
    return "a.tdft"


def test_a_complete_trace_gets_plain_answers():
    record("threads=2,10", "enter", "snap=s.tdft", options="output=o.tdft")
    for path in ("r.tdft", "s.tdft", "o.tdft", archive("o.tdft")):
        assert (why("t.1", path), verdict_on_calls(path)) == (NEVER, "open")
        assert "History: complete" in prose("info", path)
        assert report("spans", path)["spans"][0]["unfinished"] == 1
    assert [why(f"t.{number}").split(":")[0] for number in (0, 4, 5, 8, 9)] == \
        ["present", "off", "never failed", "compiled out", "compiled out"]


@pytest.mark.parametrize("changes", [["none=t.1"], ["none=t.1", "maximal=t.1"],
                                     ["none=t{notes}", "maximal=all{level1}"]], ids=str)
def test_options_changed_by_the_program(changes):
    record(*[f"configure={change}" for change in changes], "ticks=1", "snap=s.tdft",
           options="output=o.tdft")
    for path in ("r.tdft", "s.tdft", "o.tdft", archive("r.tdft")):
        assert "on for only part of the run" in why("t.1", path)
        assert why("t.6", path) == NEVER


@native_only
def test_options_changed_from_outside():
    with Running("wait", "detail=1", "wait", options="ring=r.tdft") as process:
        process.proceed()
        tool("ctl", process.pid, "maximal=t.4")
        assert "on for only part of the run" in why("t.4")
        assert why("t.1") == NEVER


def test_more_changes_than_the_history_has_room_for():
    record(*["configure=maximal=t.6", "configure=none=t.6"] * 200, "configure=none=t.1",
           "note=unseen", "configure=maximal=t.1")
    assert why("t.1").startswith("perhaps off")


@pytest.mark.parametrize("action", ["suspend", "suspendthis", "SuspendThis"])
def test_suspended_tracing(action):
    record("enter", "ticks=1", "note=unseen", "leave", options=f"trigger=tpnid{{t.0,{action}}}")
    assert "suspended" in why("t.1") and verdict_on_calls() == "perhaps"


@pytest.mark.parametrize("steps", [["note=old", "ticks=50000"],
                                   ["thread_destructor", "short_threads=1500"]], ids=str)
def test_overwritten_events_and_evicted_threads(steps):
    subject(*steps, "enter", options="ring={r.tdft,256k}")
    for path in ("r.tdft", archive("r.tdft")):
        assert why("t.1", path).startswith("perhaps overwritten")
        # All that follows the Entry is there.
        assert verdict_on_calls(path) == "open"


def test_an_exception_may_have_been_overwritten():
    subject("ticks=100000", options="ring={r.tdft,256k}")
    assert "older history was overwritten" in tool("report", "failures", "r.tdft").stdout
    assert "overwritten" not in tool("report", "gc", "r.tdft").stdout


def test_lost_events():
    subject("blocked_threads=300,12", options="output=o.tdft,buffers=nodynamic,ring={r.tdft,256k}")
    for path in ("o.tdft", archive("o.tdft")):
        assert "perhaps dropped" in why("t.1", path)


@pytest.mark.parametrize("steps, options, verdict", [
    (["call=0"], "none=t.3", "unlisted"),
    (["enter", "configure=none=t.3", "leave", "configure=maximal=t.3"], "", "unlisted"),
    (["configure=none=t.3", "sleep=1", "configure=maximal=t.3", "sleep=1", "enter"], "", "open"),
    (["enter"], "minimal=t.3", "open")], ids=["off", "off meanwhile", "off before", "minimal"])
def test_a_call_is_open_only_if_its_exit_would_show(steps, options, verdict):
    record(*steps, options=options)
    assert verdict_on_calls() == verdict
    if verdict == "unlisted":
        assert report("spans")["spans"][0]["unfinished"] is None


def test_exits_that_the_reader_leaves_out():
    record("call=0")
    assert verdict_on_calls("--select", "t.2", "r.tdft") == "unlisted"


@pytest.mark.parametrize("flags", [["--select", "t.2"], ["--tail", "2", "--until", "+1ms"],
                                   ["--until", "+1ms"]], ids=str)
def test_a_filtered_archive(flags):
    record("call=5", "note=late")
    path = archive(*flags, "r.tdft")
    assert "exported with a filter" in why("t.1", path) and verdict_on_calls(path) == "perhaps"


def test_an_unfinished_stream():
    # A stream with a size limit is not completed after a kill.
    record("enter", "flush", "leave", "note=late", "raise=9", options="output={o.tdft,1m}",
           status=-9)
    for path in ("o.tdft", archive("o.tdft")):
        assert "not yet written" in why("t.1", path) and verdict_on_calls(path) == "perhaps"
    assert why("t.6", "o.tdft", "r.tdft") == NEVER


def test_a_cut_stream():
    record("enter", "ticks=20000", "leave", "note=late", options="output=o.tdft")
    Path("o.tdft").write_bytes(Path("o.tdft").read_bytes()[:60000])
    assert "damaged" in why("t.1", "o.tdft", status=3)
    assert verdict_on_calls("o.tdft", status=3) == "perhaps"


def test_one_generation_of_several():
    subject("enter", "ticks=30000", "leave", "note=late", options="output={g#.tdft,200k,9}")
    first, *later = sorted(Path().glob("g*.tdft"))
    assert later and why("t.6", first, *later) == NEVER
    assert why("t.1", first).startswith("perhaps") and verdict_on_calls(first) == "perhaps"
    assert why("t.6", *later).startswith("perhaps")


def probed(probe, options="", steps=("long_note=5000", "threads=2,1")):
    tool("run", "--probe", probe, "-o", "o.tdft", *(["-x", options] if options else []), "--",
         *SUBJECT, *steps)


@native_only
@unsanitized
def test_a_probe_that_was_not_asked_for():
    probed("mem")
    assert why("probe_vmem.0", "o.tdft").startswith("off: that probe was not asked for")
    assert why("probe_mem.3", "o.tdft") == NEVER


@native_only
@unsanitized
@pytest.mark.parametrize("options, knows", [("", True), ("none=probe_mem.1", False),
                                            ("none=probe_mem.2", False)])
def test_memory_is_live_only_if_its_free_would_show(options, knows):
    probed("mem", options)
    assert (report("memory", "o.tdft")["totals"]["live_bytes"] is not None) == knows
    assert ("holds the most live memory" in prose("report", "memory", "o.tdft")) == knows


def changes(*paths):
    return {(row["change"], row["certainty"])
            for row in json.loads(tool("diff", "--json", *paths).stdout)["changes"]}


def test_diff_with_different_options():
    subject("detail=1", options="ring=off.tdft")
    subject("detail=1", options="ring=on.tdft,maximal=t.4")
    subject("ticks=0", options="ring=idle.tdft,maximal=t.4")
    subject("detail=1", "configure=maximal=t.4", options="ring=late.tdft")
    assert changes("off.tdft", "on.tdft") == changes("on.tdft", "off.tdft") == set()
    assert "on in only one of the runs" in prose("diff", "off.tdft", "on.tdft")
    assert changes("idle.tdft", "on.tdft") == {("new tracepoint", "shown")}
    assert changes("late.tdft", "on.tdft") == {("new tracepoint", "likely")}


def test_diff_of_errors_with_and_without_arguments():
    Path("m.dat").write_text('5.1\nm.0 1 1 1 N Trc_M_failed "* open errno=%d"\n')
    for name, payload in (("minimal", b""), ("maximal", Layout().pack("i", 13))):
        Path(f"{name}.trc").write_bytes(trc_writer.write(
            Layout(options=f"{name}=all"), [Event(1, START_TICKS + 10**6, 0, payload)])[0])
    assert changes("minimal.trc", "maximal.trc") == set()
    assert "lacked their arguments" in prose("diff", "minimal.trc", "maximal.trc")


def write_trc(written, **layout):
    Path("m.dat").write_text(trc_writer.DAT.replace("m.3 0 1 1", "m.3 0 1 5"))
    Path("x.trc").write_bytes(trc_writer.write(Layout(**layout), [
        Event(thread, START_TICKS + (i + 1) * 10**6, number)
        for i, (thread, number) in enumerate(written)])[0])
    return "x.trc"


@pytest.mark.parametrize("options, answer", [
    ("MAXIMAL=all", "never reached"), ("MAXIMAL=all{level1}", "off"),
    ("MAXIMAL=all\nNONE=m.3", "off"), ("MAXIMAL=m{somegroup}", "probably off"),
    ("", "probably off")])
def test_the_options_of_an_openj9_trace(options, answer):
    assert why("m.3", write_trc([(1, 2)], options=options)).split(":")[0] == answer


def test_open_calls_of_an_openj9_trace():
    assert verdict_on_calls(write_trc([(1, 0)])) == "open"
    assert verdict_on_calls(write_trc([(1, 0)], options="MAXIMAL=m.0")) == "unlisted"


def test_the_windows_of_an_openj9_snap():
    assert "a thread that had ended" in why("m.3", write_trc([(1, 2)], ring=True, mode=0))
    path = write_trc([(1, 3), *[(1, 2)] * 200, (1, 0), (2, 2)], ring=True, mode=0)
    for path in (path, archive(path)):
        assert why("m.3", path).startswith("perhaps overwritten")
        assert verdict_on_calls(path) == "open"


def test_a_free_on_a_thread_that_the_reader_leaves_out():
    definitions = {322: "%p", 323: "%p", 333: "%zu %s"}
    Path("omrport.dat").write_text("5.1\n" + "".join(
        f'omrport.{i} 0 1 1 N Trc_{i} "  {definitions.get(i, "")}"\n' for i in range(400)))
    word = Layout().pack("Q", 4096)
    Path("x.trc").write_bytes(trc_writer.write(Layout(), [
        Event(thread, START_TICKS + (i + 1) * 10**6, number, payload, module="omrport")
        for i, (thread, number, payload) in enumerate(
            [(1, 333, word + b"site\0"), (1, 322, word), (2, 323, word), (2, 0, b""),
             (2, 0, b"")])])[0])
    assert report("memory", "x.trc")["totals"]["live_bytes"] == 0
    for flags in (["--thread", "1"], ["--tail", "2", "--per-thread"]):
        assert "site may hold" in prose("report", "memory", *flags, "x.trc")
    assert "site holds" in prose("report", "memory", "--until", "+1500us", "x.trc")
    assert "on throughout" not in prose("report", "memory", "--tail", "1", "x.trc")


@pytest.mark.parametrize("steps, selection", [
    (["enter", "leave"], ["--select", "t.2"]), (["note=a", "ticks=200000"], []),
    (["configure=none=t.1", "note=a", "configure=maximal=t.1", "enter"], [])],
    ids=["filtered", "wrapped", "switched"])
def test_a_trc_export_is_no_more_whole_than_its_source(steps, selection):
    subject(*steps, options="ring={r.tdft,256k}")
    tool("export", "--to", "trc", "-o", "x.trc", "r.tdft", *selection)
    assert why("t.1", "x.trc").startswith("perhaps left out")


def test_a_trc_export_of_a_whole_trace_is_whole():
    record("enter")
    tool("export", "--to", "trc", "-o", "x.trc", "r.tdft")
    assert why("t.1", "x.trc") == NEVER


@pytest.mark.parametrize("options", ["exception=t.3,maximal=!t.3", "exception=t.2-3",
                                     "exception=t.2-3,maximal=!t.2-3"])
def test_calls_pair_through_the_exception_buffer(options):
    record("call=0", "call=0", options=options)
    assert [(row["calls"], row["unfinished"]) for row in report("spans")["spans"]] == [(2, 0)]


def test_processes_read_together_keep_their_own_ends_and_share_rows():
    record("enter", "note=a")
    subject("sleep=300", "note=b", options="ring=later.tdft")
    alone, both = report("summary"), report("summary", "r.tdft", "later.tdft")
    assert both["open_calls"] == alone["open_calls"] != []
    assert [row["events"] for row in both["tracepoints"] if row["tracepoint"] == "t.1"] == [2]


def test_a_cut_archive_keeps_its_definitions_and_its_clock():
    subject("ticks=100000", options="output=o.tdft")
    whole = Path(archive("o.tdft")).read_bytes()
    Path("a.tdft").write_bytes(whole[:len(whole) // 2])
    assert why("t.0", "a.tdft", status=3).startswith("present")
    text = prose("info", "a.tdft", status=3)
    assert "History: partial: the file is damaged Events" in text and "Steps" not in text
