"""Cores as input: synthetic ones, those of our own programs, and a real JVM's."""
import gzip
import json
import lzma
import random
import resource
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

import core_writer
import trc_writer
from core_writer import BASE, IN_USE, NOTHING_WRITTEN, QUEUED, Jvm
from sent_files import tarred, zipped, zstd
from support import (CORPUS, SUBJECT, TDFTRACE, Running, events, files, native_only, needs,
                     needs_corpus, peak_memory, run, tool, unsanitized)
from trc_writer import DAT, START_TICKS, Event, Layout

RINGS = Layout(ring=True, mode=0)
REAL = CORPUS / "incidents/core-crash"
SEGV = ("crash", "shown", "image-decoder-2")


def save(name, data):
    Path(name).write_bytes(data)
    return name


def listed(*arguments, **more):
    return [(one["thread"], one["thread_name"], (one["component"], one["id"]), one["time_ns"],
             one["message"]) for one in events(*arguments, **more)]


def verdicts(*arguments, **more):
    found = json.loads(tool("report", "verdict", "--json", *arguments, **more).stdout)["verdicts"]
    return [(one["cause"], one["certainty"], one["thread_name"]) for one in found]


def jvm_and_snap(layout=RINGS, count=300, **more):
    """A JVM, and the events of the Snap that it would write."""
    records, _ = trc_writer.write_records(
        layout, trc_writer.random_events(random.Random(count), layout, count, threads=4))
    save("m.dat", DAT.encode())
    snap = save("snap.trc", trc_writer.header(layout) + b"".join(records))
    return Jvm(layout, records, **more), listed(snap)


def both_ways(core, **more):
    """A plain core is read where it lies, and a compressed one in a single pass."""
    plain = listed(save("core", core), **more)
    assert listed(save("core.gz", gzip.compress(core, 1)), **more) == plain
    return plain


@pytest.mark.parametrize("big", [False, True])
@pytest.mark.parametrize("pointer", [4, 8])
@pytest.mark.parametrize("count", [12, 300])
def test_a_core_gives_what_the_snap_would(big, pointer, count):
    jvm, expected = jvm_and_snap(Layout(big, pointer, ring=True, mode=0), count)
    assert both_ways(jvm.core()) == expected != []
    for name in ("core", "core.gz"):
        shown = tool("info", name).stdout
        assert core_writer.SERVICE in shown and "MAXIMAL=all" in shown
        assert ("overwritten" in shown) == ("overwritten" in tool("info", "snap.trc").stdout)


@pytest.mark.parametrize("form", ["tdft", "trc"])
def test_a_merged_file_has_once_what_a_core_and_a_snap_share(form):
    jvm, expected = jvm_and_snap()
    save("core", jvm.core())
    done = tool("export", "--to", form, "core", "snap.trc", "-o", f"both.{form}")
    assert "overlaps" not in done.stderr
    assert sorted(one[2:] for one in listed(f"both.{form}")) == sorted(one[2:] for one in expected)


def test_listings_keep_what_files_share_and_warn_once():
    jvm, expected = jvm_and_snap()
    save("core", jvm.core())
    count = ("query", "--csv", "select count(*) from events")
    assert tool(*count, "core", "snap.trc").stdout.split()[1] == str(2 * len(expected))
    for command in (count, *(("export", "--to", form, "-o", "out")
                             for form in ("jsonl", "chrome", "perfetto"))):
        assert tool(*command, "core", "snap.trc").stderr.count("overlaps another") == 1
    for name, ticks in (("early", 1), ("late", 10**7)):
        save(name, trc_writer.write(RINGS, [Event(1, START_TICKS + ticks, 3)])[0])
    assert "overlaps" not in tool(*count, "early", "late").stderr


def test_any_packing_and_any_number_of_segments():
    jvm, expected = jvm_and_snap()
    empty = [(0x20000000 + 8192 * i, b"") for i in range(66000)]
    core = core_writer.core(RINGS, [*empty, (BASE, jvm.memory)], uncounted=True)
    for packed in (core, zstd(core), zipped({"a/core": core}), tarred({"c": zstd(core)}),
                   lzma.compress(jvm.core())):
        assert listed(save("sent", packed)) == expected
    with open(save("core", core), "rb") as source:
        piped = subprocess.Popen(["cat"], stdin=source, stdout=subprocess.PIPE)
        assert listed("-", stdin=piped.stdout) == expected
        piped.communicate()


def test_decoys_cycles_wild_pointers_and_other_builds():
    jvm, expected = jvm_and_snap()
    older, _ = jvm_and_snap(count=7, base=BASE // 2, start=(5, trc_writer.START_MS - 9000))
    stale = bytearray(jvm.peek(jvm.engine, 520))
    stale[240:248], stale[404:408] = struct.pack("<Q", jvm.buffers[0]), struct.pack("<i", 1)
    decoys = stale + jvm.tagged(b"UTGD", b"\x41" * 504) + b"UTGDUTTB" * 9
    assert both_ways(core_writer.core(
        RINGS, [(0x1000, decoys), (older.base, older.memory), (BASE, jvm.memory)])) == expected
    for link in (jvm.buffers[-1], 0xdead0000, jvm.engine, 0):
        jvm.poke(jvm.buffers[2] + 32, struct.pack("<Q", link))
        assert both_ways(jvm.core()) == expected
    assert both_ways(jvm_and_snap(shift=24)[0].core()) == expected
    assert core_writer.SERVICE in tool("info", "core.gz").stdout


def test_buffers_that_are_unused_freed_or_caught_in_a_write():
    save("m.dat", DAT.encode())
    threads = [(1, "ended"), (1, "new"), (2, "stale"), (3, "mid")]
    records, _ = trc_writer.write_records(RINGS, [
        Event(thread, START_TICKS + place, 3, thread_name=name)
        for place, (thread, name) in enumerate(threads)])
    jvm = Jvm(RINGS, records, {0: 0, 2: IN_USE | NOTHING_WRITTEN})
    assert [one[1] for one in both_ways(jvm.core())] == ["ended", "new", "mid"]
    jvm.poke(jvm.buffers[3] + 104 + 60, struct.pack("<i", -1))
    assert len(both_ways(jvm.core(), status=3)) == 2
    assert "middle of a write (thread 0x3 mid)" in tool("format", "core", status=3).stderr


def test_half_an_entry_over_the_oldest_ones_never_shows():
    save("m.dat", DAT.encode())
    ticks = (8 << 32) - 200
    written = [Event(1, ticks + n, 0, struct.pack("<i", n) + b"text\0") for n in range(100)]
    [record], _ = trc_writer.write_records(RINGS, written)
    whole = listed(save("core", Jvm(RINGS, [record]).core()))
    entry = trc_writer.encode(RINGS, Event(1, ticks + 300, 1, b"\0\1\4" * 120))
    after_last = struct.unpack_from("<i", record, 60)[0] + 1
    assert after_last + len(entry) < RINGS.size
    for size in [*range(24), *range(256, 280)]:
        torn = bytearray(record)
        torn[:8] = struct.pack("<Q", ticks + 300)
        torn[after_last:after_last + size] = entry[:size]
        found = listed(save("core", Jvm(RINGS, [torn]).core()))
        assert len(found) > len(whole) / 2 and found == whole[-len(found):], size


def test_queued_buffers_join_up_and_their_stream_has_the_verdict():
    layout = Layout(options="MAXIMAL=all\nOUTPUT=out.trc")
    jvm, expected = jvm_and_snap(layout, 60)
    for buffer in jvm.buffers:
        jvm.poke(buffer + 40, struct.pack("<I", QUEUED))
    assert both_ways(jvm.core()) == expected
    assert len(verdicts("core", "snap.trc")) == 1


def test_a_core_that_is_cut_short_gives_what_it_has():
    jvm, expected = jvm_and_snap()
    core = jvm.core()
    cut = core[:len(core) - len(jvm.memory) + jvm.buffers[2] - BASE + 8]
    found = both_ways(cut, status=3)
    threads = {one[0] for one in found}
    assert len(threads) == 2
    assert [one[4] for one in found] == [one[4] for one in expected if one[0] in threads]
    said = tool("format", "core", status=3).stderr
    assert "cut short" in said and "without its trace engine" in said
    for size in (70, 130, 200):
        assert "no trace in this core" in tool("format", save("core", core[:size]), status=1).stderr


@pytest.mark.parametrize("mapped, words", [
    (["/lib/libc.so.6"], "run --probe crash"), (["/j/libjvm.so"], "not OpenJ9"),
    (["/j/libjvm.so", "/j/libj9vm29.so"], "-Xtrace:none"), (["/shm/a.tdft"], "read /shm/a.tdft")])
def test_a_core_without_a_trace_says_what_to_do(mapped, words):
    save("core", core_writer.core(RINGS, [(BASE, b"data" * 99)], mapped=mapped))
    [line] = tool("report", "core", status=1).stderr.splitlines()
    assert "no trace in this core" in line and words in line


@unsanitized
def test_a_large_core_is_never_held_and_an_unpromising_one_is_searched_only_by_name():
    jvm, expected = jvm_and_snap()
    size = 20 << 24
    Path("sent").mkdir()
    start = core_writer.headers(RINGS, [(1 << 32, size), (BASE, len(jvm.memory))], ["/bin/app"])
    save("sent/core.zst", zstd(start) + zstd(b"-Dx=UTTB\n-X" * (1 << 20) + bytes(5 << 20)) * 20 +
         zstd(bytes(jvm.memory)))
    shutil.copy("m.dat", "sent")
    assert listed("sent/core.zst") == expected
    assert peak_memory(TDFTRACE, "format", "sent/core.zst") < 64 << 20
    shutil.copy("snap.trc", "sent")
    assert "was not searched" in tool("report", "sent").stderr
    with open("sparse", "wb") as sparse:
        sparse.write(core_writer.headers(RINGS, [(1 << 32, 1 << 40)]))
        sparse.truncate(sparse.tell() + (1 << 40))
    assert "no trace in this core" in tool("format", "sparse", status=1, timeout=30).stderr


def dump_event(ticks, number, name):
    return Event(1, START_TICKS + ticks, number, b"/logs/" + name.encode() + b"\0", module="j9dmp")


def test_a_core_alone_shows_no_fault_that_its_trace_does_not():
    layout = Layout(ring=True, mode=0, options="MAXIMAL=all\nTRIGGER=tpnid{m.3,snap}",
                    arguments="-Xdump:snap:events=user")
    uncaught = Event(1, START_TICKS + 1, 6, bytes(8), module="j9vm")
    asked = dump_event(2, 9, "core.20231114.221320.7.0001.dmp")
    for happened in ([uncaught], [asked], [Event(1, START_TICKS, 3)]):
        save("core", Jvm(layout, trc_writer.write_records(layout, happened)[0]).core())
        tool("export", "--to", "tdft", "core", "-o", "core.tdft")
        [(cause, certainty, _)] = verdicts("core")
        assert certainty != "shown" and cause in ("unknown", "uncaught-exception")
        assert verdicts("core.tdft")[0][:2] == (cause, certainty)


def test_an_archive_keeps_the_pid_that_a_dumps_name_gave():
    asked = dump_event(2, 9, "core.20231114.221320.4711.0001.dmp")
    save("core", Jvm(RINGS, trc_writer.write_records(RINGS, [asked])[0]).core())
    tool("export", "--to", "tdft", "core", "-o", "core.tdft")
    for name in ("core", "core.tdft"):
        assert "Pid: 4711" in tool("report", name).stdout


def test_only_the_core_of_the_same_dump_joins_a_snap():
    first, second = (f"core.20231114.221320.7.000{n}.dmp" for n in (1, 2))
    happened = [dump_event(1, 9, first), dump_event(2, 10, first), dump_event(10**7, 9, second),
                dump_event(2 * 10**7, 10, second),
                dump_event(3 * 10**7, 9, "Snap.20231114.221320.7.0003.trc")]
    for event in happened[:2]:
        event.thread = 2
    for name, count in (("a", 1), ("b", 3)):
        save(name, Jvm(RINGS, trc_writer.write_records(RINGS, happened[:count])[0]).core())
    save("snap", trc_writer.write(RINGS, happened)[0])
    assert len(verdicts("b", "snap")) == 1
    assert len(verdicts("a", "snap")) == len(verdicts("a", "b")) == 2


@unsanitized
@native_only
@needs("gcore")
@pytest.mark.parametrize("is_private, dumped", [(True, "0x33"), (False, "0x3b"), (False, "0x33")])
def test_our_own_ring(is_private, dumped, monkeypatch):
    if is_private:
        monkeypatch.setenv("TDFTRACE_DIR", "missing")
    with Running("note=kept", "wait") as running:
        Path(f"/proc/{running.pid}/coredump_filter").write_text(dumped)
        if run("gcore", "-o", "core", running.pid, status=None).returncode != 0:
            pytest.skip("gcore may not attach here")
    [core] = files("core.*")
    if is_private or dumped == "0x3b":
        assert "kept" in both_ways(core.read_bytes())[0][4]
        assert verdicts(core) == [("unknown", None, None)]
        assert f"Open the core {core} in gdb" in tool("report", core).stdout
        assert "still running" in tool("info", core).stdout
    else:
        assert "coredump_filter" in tool("format", core, status=1).stderr


@unsanitized
@native_only
def test_the_kernels_core_of_a_program_that_only_asked_for_one():
    highest = resource.getrlimit(resource.RLIMIT_CORE)[1]
    if highest == 0 or not Path("/proc/sys/kernel/core_pattern").read_text().startswith("core"):
        pytest.skip("core files do not go to the working folder here")
    resource.setrlimit(resource.RLIMIT_CORE, (highest, highest))
    run(*SUBJECT, "note=a", "note=b", options="trigger=tpnid{t.1,sysdump,1,1}",
        env={"TDFTRACE_DIR": "missing"})
    assert listed(*files("core*")) and verdicts(*files("core*")) == [("unknown", None, None)]


@needs_corpus
def test_a_real_core_has_the_events_of_its_snap():
    [core], [snap], [javacore] = (list(REAL.glob(kind + "*")) for kind in ("core", "Snap", "java"))
    defs = ("--defs", CORPUS / "dat")
    run("zstd", "-qd", core, "-o", "plain")
    expected = listed(snap, *defs)
    assert len(expected) == 209
    assert listed(core, *defs) == listed("plain", *defs) == expected[:205]
    assert verdicts(core) == [("crash", "likely", "image-decoder-2")]
    assert verdicts(REAL) == verdicts("plain", javacore) == verdicts(REAL, "plain") == [SEGV]
    assert len(verdicts("plain", snap)) == 1
    assert "ulimit" in tool("report", snap, javacore).stdout
    assert "ulimit" not in tool("report", "plain", snap, javacore).stdout
    assert "0xd1a00 GC Worker" in tool("report", "summary", "--all", "plain", javacore).stdout

    save("cut", Path("plain").read_bytes()[:0x16e000])
    for others in ([snap, javacore], [javacore]):
        assert verdicts("cut", *others, status=3) == [SEGV]
    save(snap.name, snap.read_bytes()[:struct.unpack_from("<i", snap.read_bytes(), 4)[0]])
    assert verdicts("plain", snap.name) == [("crash", "likely", "image-decoder-2")]


@needs_corpus
@pytest.mark.parametrize("name", ["heap-exhausted.trc", "native-fault.trc", "java21.trc"])
def test_real_rings_that_wrapped(name):
    snap = CORPUS / "trc/jvm" / name
    start, size, records = core_writer.split_trc(snap.read_bytes())
    save("core", Jvm(Layout(size=size, ring=True), records[::-1], start=start).core())
    defs = ("--defs", CORPUS / "dat")
    found, expected = (sorted((*one[:3], one[4]) for one in listed(path, *defs))
                       for path in ("core", snap))
    assert found == expected
