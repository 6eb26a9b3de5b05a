"""Which files belong together, and how a report shows several incidents."""
import json
import random
import re
from pathlib import Path

import pytest
from fault_writer import (DEFAULT_TRACE, PID, aborted, assertion, crash_dumps, dump_name,
                          heap_error, memory_dumps, step, work, write)
from fault_writer import Thread as SnapThread
from gc_writer import MB, Log, sawtooth
from javacore_writer import OUT_OF_MEMORY, Javacore, Thread
from sent_files import lay_out, zipped
from support import CORPUS, ROOT, files, needs_corpus, tool
from trc_writer import DAT, START_MS

WORKER = Thread("worker", 0x1000, ["app/Cache.put"])
FULL_HEAP = {"event": "systhrow", "detail": OUT_OF_MEMORY, "message": "Java heap space",
             "current": WORKER, "sequence": 3}
HOUR_MS = 3_600_000


def report(*arguments):
    return json.loads(tool("report", "--json", *arguments).stdout)


def files_of_each(*inputs):
    """For each incident, the names of the files that its verdict names or cites."""
    return [{Path(item["file"]).name for item in (verdict, *verdict["evidence"])}
            for verdict in report("verdict", *inputs)["verdicts"]]


def heap_snap(stamp="221420"):
    return write(dump_name("Snap", stamp, 4), [*heap_error(), *memory_dumps(stamp=stamp)])


@pytest.mark.parametrize("java", [8, 17])
@pytest.mark.parametrize("zone_minutes, stamp", [(0, "221420"), (-480, "141420"), (45, "225920")])
def test_a_snap_and_its_javacore_pair_in_any_zone_and_under_any_names(java, zone_minutes, stamp):
    snap = heap_snap(stamp)
    javacore = Javacore(**FULL_HEAP, java=java, zone_minutes=zone_minutes).write(Path())
    assert files_of_each(".") == [{snap, javacore.name}]
    Path(snap).rename("first")
    javacore.rename("second")
    assert files_of_each(".") == [{"first", "second"}]
    [verdict] = report("verdict", ".")["verdicts"]
    assert verdict["pid"] == PID and abs(verdict["time_ns"] / 1e6 - START_MS - 60_000) < 100


@pytest.mark.parametrize("other", [
    pytest.param({"seconds": 58}, id="another dump"),
    pytest.param({"pid": PID + 1}, id="another process"),
    pytest.param({"start_ms": START_MS - 400_000, "seconds": 460}, id="same pid, other container"),
])
def test_a_javacore_of_something_else_stays_apart(other):
    snap = heap_snap()
    javacore = Javacore(**{**FULL_HEAP, **other}).write(Path())
    assert sorted(map(sorted, files_of_each("."))) == [[snap], [javacore.name]]


@pytest.mark.parametrize("story, cause", [([*heap_error(), *memory_dumps()], "heap-exhausted"),
                                          ([assertion()], "assertion")])
def test_a_request_in_the_second_of_a_fault_does_not_hide_it(story, cause):
    write(dump_name("Snap", sequence=4), story)
    Javacore(threads=[WORKER], sequence=1).write(Path())
    assert {verdict["cause"] for verdict in report(".")["verdicts"]} == {"requested", cause}


@pytest.mark.parametrize("spoil", [lambda content: content.replace(b"\n", b"\r\n"),
                                   *(lambda content, at=at: content[:at] for at in (420, 1000))])
def test_a_spoilt_copy_of_a_javacore_is_no_second_incident(spoil):
    whole = Javacore(**FULL_HEAP).write(Path())
    Path("z.txt").write_bytes(spoil(whole.read_bytes()))
    assert files_of_each(".") == [{whole.name}]


def test_a_broken_upload_of_a_snap_is_no_second_incident():
    write("whole.trc", [SnapThread(0x2000, "other"), *work(), SnapThread(0x1000, "worker"),
                        *heap_error(), *memory_dumps()])
    Path("cut.trc").write_bytes(Path("whole.trc").read_bytes()[:-4000])
    [verdict] = json.loads(tool("report", "--json", ".", status=3).stdout)["verdicts"]
    assert (Path(verdict["file"]).name, verdict["cause"]) == ("whole.trc", "heap-exhausted")


def test_a_snap_sent_as_text_gets_advice():
    content = Path(write("a.trc", [step("j9vm.1", "s", "\n" * 9)])).read_bytes()
    Path("a.trc").write_bytes(content.replace(b"\n", b"\r\n"))
    assert "binary mode" in tool("report", "a.trc", status=None).stderr


def test_evidence_from_another_kind_of_jvm_is_not_dropped_in_silence():
    Javacore().write(Path())
    Path("gc.log").write_text("[0.004s][info][gc] Using G1\n")
    assert "not read: 1 HotSpot log" in tool("report", ".").stderr


@pytest.mark.parametrize("event, shown", [
    (step("m.0", "is", 1, "-Ddb.password=hunter2"), "-Ddb.password=..."),
    (step("m.0", "is", 1, "-Xmx1g -javaagent:a.jar=hunter2"), "-javaagent:a.jar=..."),
    (step("m.3", "is", 1, "hunter2"), "does not fit"),
    (step("other.1", "is", 1, "hunter2"), "12 bytes"),
    (step("j9dmp.9", "s", "curl -u me:hunter2 host"), "curl ..."),
    (step("j9dmp.9", "s", "/my logs/" + dump_name("core")), "/my logs/" + dump_name("core")),
])
def test_reports_keep_a_jvms_secrets(event, shown):
    write("a.trc", [event])
    Path("a.dat").write_text(DAT)
    text = tool("report", "--json", "a.trc").stdout
    assert shown in text and "hunter2" not in text and b"hunter2".hex() not in text


@pytest.mark.parametrize("seed", range(3))
def test_incidents_come_in_order_of_time_whatever_their_zones(seed):
    rng = random.Random(seed)
    hours = rng.sample(range(24), 8)
    for pid, hour in enumerate(hours, 1):
        Javacore(pid=pid, start_ms=START_MS + hour * HOUR_MS,
                 zone_minutes=rng.randrange(-48, 56) * 15).write(Path())
    found = report("verdict", ".")["verdicts"]
    assert [hours[verdict["pid"] - 1] for verdict in found] == sorted(hours)
    assert [verdict["time_ns"] for verdict in found] == \
        [(START_MS + hour * HOUR_MS + 60_000) * 10**6 for hour in sorted(hours)]


def test_an_incident_has_the_time_of_its_fault_however_long_its_dumps_take():
    steps = memory_dumps()
    write("slow.trc", [*heap_error(), *steps[:3], 70, *steps[3:]])
    Javacore(pid=PID + 1, seconds=90).write(Path())
    first, second = report("verdict", ".")["verdicts"]
    assert (first["pid"], second["pid"]) == (PID, PID + 1)
    assert first["time_ns"] == first["evidence"][0]["time_ns"]
    assert first["time_ns"] // 10**6 == START_MS + 60_000
    text = tool("report", ".").stdout
    assert "1  2023-11-14T22:14:20Z" in text and "22:14:20.000Z (the fault)" in text


def test_a_late_javacore_has_the_time_in_its_name():
    dump = Javacore(**FULL_HEAP, seconds=130, zone_minutes=330)
    Path("a.txt").write_bytes(dump.bytes().replace(b".034530.", b".034420."))
    assert report("verdict", "a.txt")["verdicts"][0]["time_ns"] == (START_MS + 60_000) * 10**6


@pytest.mark.parametrize("seconds, pid, cause", [(55, PID, "heap-exhausted"), (55, 9, "unknown"),
                                                 (200, PID, "unknown")])
def test_a_snap_without_a_reason_is_tied_to_its_jvms_error_close_by(seconds, pid, cause):
    javacore = Javacore(**FULL_HEAP, seconds=seconds, pid=pid).write(Path())
    write("a.trc", [SnapThread(0x2000, "other"), *memory_dumps()])
    [verdict] = [each for each in report(".")["verdicts"] if each["file"].endswith("a.trc")]
    assert verdict["cause"] == cause and verdict["certainty"] != "shown"
    assert (javacore.name in verdict["text"]) == (cause != "unknown")


def test_repeats_are_those_of_one_jvm_and_one_kind():
    messages = ["Java heap space", "Direct buffer memory"] * 2
    for number, message in enumerate(messages, 1):
        Javacore(**{**FULL_HEAP, "message": message, "sequence": number},
                 seconds=100 * number).write(Path())
    Javacore(**FULL_HEAP, pid=9, seconds=900).write(Path())
    text = tool("report", ".").stdout
    assert re.findall(r"Incident (\d):.*repeat of incident (\d)", text) == [("3", "1"), ("4", "2")]
    assert text.count("File: ") == 5


def test_a_time_without_a_zone_is_not_given_as_utc():
    Javacore(java=8, zone_minutes=120).write(Path())
    assert report("verdict", ".")["verdicts"][0]["time_ns"] is None
    assert "2023-11-15T00:14:20.000 local" in tool("report", ".").stdout


def test_what_two_snaps_share_is_counted_once():
    write("one.trc", work(30))
    write("two.trc", work(45))
    found = report(".")
    assert len(found["verdicts"]) == 2 and found["summary"]["trace"]["events"] == 45


def test_a_log_goes_to_the_jvm_that_wrote_it():
    Javacore(pid=PID).write(Path())
    Path("own.xml").write_text(Log(sawtooth([100 * MB] * 5), pid=PID).text())
    assert len(files_of_each(".")) == 1
    Path("other.xml").write_text(Log(sawtooth([100 * MB] * 5), start=400_000, pid=PID).text())
    assert [verdict["cause"] for verdict in report(".")["verdicts"]] == ["requested", "unknown"]


@pytest.mark.parametrize("name, incidents", [("late.xml", 1), ("elsewhere/late.xml", 2)])
def test_a_log_without_a_pid_may_start_late_beside_its_jvm(name, incidents):
    Javacore().write(Path())
    lay_out(".", {name: Log(sawtooth([100 * MB] * 5), start=3000).text().encode()})
    assert len(files_of_each(".")) == incidents


def test_several_jvms_get_a_table_and_no_mixed_figures():
    for folder in ("node1", "node2"):
        Path(folder).mkdir()
    write("node1/a.trc", [*heap_error(), *memory_dumps()])
    write("node2/b.trc", [5, aborted(), *crash_dumps()], arguments=["-Xmx1g"],
          trace=DEFAULT_TRACE + "\nNONE=j9jit")
    Path("sent.zip").write_bytes(zipped({str(path): path.read_bytes() for path in files("*/*")}))
    text = tool("report", "sent.zip").stdout
    assert re.findall(r"^ +(\d) .* (\S+) +shown .* (\S+)$", text, re.M) == \
        [("1", "heap-exhausted", "node1/a.trc"), ("2", "crash", "node2/b.trc")]
    assert text.index("Incidents:") < text.index("Incident 1") and "Summary" not in text
    assert re.findall(r"File: (\S+)", text) == ["sent.zip/node1/a.trc", "sent.zip/node2/b.trc"]
    assert "Summary" in tool("report", "sent.zip/node2").stdout


def test_javacores_alone_have_no_count_of_events():
    Javacore(threads=[WORKER]).write(Path())
    result = tool("report", ".")
    assert "Events" not in result.stdout and result.stderr == ""
    assert "no trace" in tool("report", "summary", ".").stdout


def test_a_report_without_definitions_warns_of_nothing():
    write("a.trc", [("j9other", 7, b""), *heap_error(), *memory_dumps()])
    result = tool("report", "a.trc")
    assert result.stderr == "" and "--defs" in result.stdout


def test_a_thread_name_cannot_steer_the_terminal():
    thread = Thread("a\x1b[2Jb", 0x1000, ["app/\x1b]0;x.y"])
    Javacore(**{**FULL_HEAP, "current": thread}).write(Path())
    text = tool("report", ".").stdout
    assert "[2Jb" in text and "\x1b" not in text


@needs_corpus
def test_each_real_case_is_one_incident_among_all_the_others():
    folders = [path for path in (CORPUS / "incidents").iterdir() if path.is_dir()]
    together = report("verdict", CORPUS / "incidents")["verdicts"]
    alone = [report("verdict", folder)["verdicts"][0] for folder in folders]
    assert together == sorted(alone, key=lambda verdict: verdict["time_ns"])


@needs_corpus
def test_two_errors_of_one_server_are_two_incidents():
    snap, javacore = report("verdict", *(CORPUS / "trc/jvm").glob("java21.*[ct]"))["verdicts"]
    assert [(Path(each["file"]).name, each["cause"], each["certainty"])
            for each in (snap, javacore)] == [("java21.trc", "heap-exhausted", "likely"),
                                              ("java21.javacore.txt", "heap-exhausted", "shown")]
    assert "1,048,584 bytes at 19:17:16" in javacore["text"]
    assert snap["evidence"][-1]["line"] == javacore["evidence"][-1]["line"] == 4193


@needs_corpus
def test_the_readme_shows_real_output():
    command, shown = re.search(r"```console\n\$ tdftrace (.*)\n([^`]*)```",
                               (ROOT / "README.md").read_text()).groups()
    assert tool(*command.split(), cwd=CORPUS / "incidents").stdout.startswith(shown)
