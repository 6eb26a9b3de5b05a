"""OpenJ9's format, from our own writer."""
import itertools
import random
from pathlib import Path

import pytest

import trc_writer
from support import LIBEXEC, events, messages, run, tool
from trc_writer import START_MS, START_TICKS, Event, Layout


@pytest.fixture(autouse=True)
def definitions(own_folder):
    Path("m.dat").write_text(trc_writer.DAT)


def save(layout, written, name="x.trc"):
    content, kept = trc_writer.write(layout, written)
    Path(name).write_bytes(content)
    return kept


def as_written(kept):
    return [(hex(event.thread), START_MS * 10**6 + event.ticks - START_TICKS, event.id, event.args)
            for event in kept]


def as_read(*arguments, **more):
    return [(event["thread"], event["time_ns"], event["id"], list(event["args"].values()))
            for event in events(*arguments, **more) if event["type"] != "Lost"]


@pytest.mark.parametrize("big, pointer, size, kind", list(itertools.product(
    [False, True], [4, 8], [200, 1000, 8192], ["ring", "external", "external under mode 0"])))
def test_random_traces_read_back_exactly(big, pointer, size, kind):
    layout = Layout(big, pointer, size, ring=kind == "ring", mode=int(kind == "external"))
    for seed in range(4):
        rng = random.Random(f"{layout} {seed}")
        kept = save(layout, trc_writer.random_events(rng, layout, 600, 4))
        assert as_read("x.trc") == as_written(kept)


def test_a_reused_id_in_a_snap_keeps_both_wrapped_rings():
    written = [Event(0x10, START_TICKS + i, 3, args=[], thread_name="old" if i < 200 else "new")
               for i in range(1, 400)]
    kept = save(Layout(ring=True, mode=0), written)
    assert as_read("x.trc") == as_written(kept) and len(kept) > 130
    assert {event["thread_name"] for event in events("x.trc")} == {"old", "new"}


def streamed_records():
    layout = Layout()
    written = trc_writer.random_events(random.Random(5), layout, 500, 1)
    return trc_writer.header(layout), *trc_writer.write_records(layout, written)


def test_generations_in_any_order_and_size_wrapped_files():
    head, records, kept = streamed_records()
    Path("g0.trc").write_bytes(head + b"".join(records[20:]))
    Path("g1.trc").write_bytes(head + b"".join(records[:20]))
    assert as_read("g0.trc", "g1.trc") == as_written(kept)
    assert "of 500 tracepoints" in run(LIBEXEC / "traceformat", "g#.trc", "all.fmt").stdout
    Path("wrapped.trc").write_bytes(head + b"".join(records[30:] + records[10:30]))
    read = as_read("wrapped.trc")
    assert len(read) > 300 and read == as_written(kept)[-len(read):]


def test_a_lost_record_marker():
    head, records, _ = streamed_records()
    data = b"\0" + b"\0\1\0" + Layout().pack("I", 3) + b"\x08"
    data += trc_writer.encode(Layout(), Event(1, START_TICKS, 3))
    record = Layout().pack("7Qii", START_TICKS, 0, START_TICKS + 10**6, START_MS + 1, 1, 0, 0, 65,
                           64 + len(data)) + b"\0" + data
    Path("x.trc").write_bytes(head + record.ljust(1024, b"\0"))
    lost, _ = events("x.trc")
    assert (lost["type"], lost["thread"], lost["count"]) == ("Lost", "0x1", None)
    assert lost["message"] == "3 buffers of events lost"


def test_a_rate_near_a_power_of_ten_is_that_power():
    hour = 3600 * 10**9
    save(Layout(), [Event(1, START_TICKS + hour, 3)])
    content = bytearray(Path("x.trc").read_bytes())
    write_ticks = len(trc_writer.header(Layout())) + 16
    content[write_ticks:write_ticks + 8] = Layout().pack("Q", START_TICKS + hour + 400000)
    Path("x.trc").write_bytes(content)
    assert events("x.trc")[0]["time_ns"] == START_MS * 10**6 + hour


def test_missing_definitions_warn_once_and_still_list():
    save(Layout(), [Event(1, START_TICKS + 1, 0, b"said so\0", module="App"),
                    Event(1, START_TICKS + 2, 1, b"\1\2", module="App"),
                    Event(1, START_TICKS + 3, 3)])
    [warning] = tool("format", "x.trc").stderr.splitlines()
    assert "component App" in warning and "J9TraceFormat.dat" in warning
    assert messages("x.trc") == \
        ["[no definition] said so", "[no definition; 2 bytes: 0102]", "nothing"]


def test_bytes_that_do_not_fit_are_marked_and_never_guessed():
    save(Layout(), [Event(1, START_TICKS + 1, 0, b"\1\0\0\0a\0extra")])
    assert "another build" in tool("format", "x.trc").stderr
    [event] = events("x.trc")
    assert event["args"] == {"a": None, "s": None} and "does not fit" in event["message"]


def test_where_definitions_come_from():
    save(Layout(), [Event(1, START_TICKS + 1, 3)])
    Path("jdk/jre/lib").mkdir(parents=True)
    Path("m.dat").rename("jdk/jre/lib/J9TraceFormat.dat")
    assert events("x.trc", env={"JAVA_HOME": "jdk"})[0]["message"] == "nothing"
    Path("jdk/old").write_text("5.0\r\n" + 'm 0 1 1 N A "  old"\r\n' * 4)
    assert messages("x.trc", "--defs", "jdk/old") == ["old"]
    Path("jdk/m.tdf").write_text("Executable=m\n" + 'TraceEvent=A Obsolete Template="tdf"\n' * 4)
    assert messages("x.trc", "--defs", "jdk/m.tdf") == ["tdf"]
    Path("jdk/bad.dat").write_text('5.1\nm.1 0 1 1 N A "  x"\n')
    assert "bad.dat:2:3" in tool("format", "x.trc", "--defs", "jdk/bad.dat", status=1).stderr


@pytest.mark.parametrize("content, cause", [
    (trc_writer.header(Layout(version=1)), "below version 5"),
    (b"\xe4\xe3\xe3\xc8" + bytes(100), "EBCDIC"), (b"hello", "not a trace"), (b"", "empty"),
], ids=["old", "ebcdic", "text", "empty"])
def test_what_cannot_be_read_gets_one_line(content, cause):
    Path("x.trc").write_bytes(content)
    [line] = tool("format", "x.trc", status=1).stderr.splitlines()
    assert cause in line


def test_damage_gives_all_that_can_be_read():
    head, records, kept = streamed_records()
    whole, truth = head + b"".join(records), as_written(kept)
    Path("x.trc").write_bytes(whole[:len(head) + 20 * 1024 + 700])
    cut = as_read("x.trc", status=3)
    assert [event[2:] for event in cut] == [event[2:] for event in truth[:len(cut)]]
    assert len(cut) > 100
    assert f"offset {len(head) + 20 * 1024 + 700}" in tool("format", "x.trc", status=3).stderr
    at = len(head) + 9 * 1024
    Path("x.trc").write_bytes(whole[:at] + b"\xff" * 1024 + whole[at + 1024:])
    read = as_read("x.trc", status=3)
    assert len(read) > 470 and all(event in truth for event in read)
    assert f"offset {at}" in tool("format", "x.trc", status=3).stderr


def test_a_folder_of_definitions_with_odd_links():
    Path("defs/deep").mkdir(parents=True)
    Path("defs/deep/m.dat").write_text(trc_writer.DAT)
    for name, target in (("circle", ".."), ("gone.dat", "nowhere"), ("itself", "itself")):
        Path("defs/deep", name).symlink_to(target)
    written = [trc_writer.Event(1, trc_writer.START_TICKS + 1, 3)]
    Path("x.trc").write_bytes(trc_writer.write(trc_writer.Layout(), written)[0])
    assert [event["message"] for event in events("--defs", "defs/", "x.trc")] == ["nothing"]
