"""Writes the fuzzers' first inputs into the folder named on the command line."""
import random
import re
import shutil
import struct
import sys
from pathlib import Path

import core_writer
import gc_writer
import java_writer
import sent_files
import tdft_writer
import trc_writer
from javacore_writer import OUT_OF_MEMORY, Javacore, Thread, Wait

ROOT = Path(__file__).parents[2]
folders = {name: Path(sys.argv[1]) / name
           for name in ("trc", "tdft", "dat", "tdf", "hcd", "javacore", "verbosegc", "intake",
                        "core", "answers")}
for folder in folders.values():
    folder.mkdir(parents=True, exist_ok=True)

for seed in range(12):
    rng = random.Random(seed)
    layout = trc_writer.Layout(big=seed % 2 == 0, pointer=4 if seed % 3 == 0 else 8, size=300,
                               ring=seed % 4 == 1, mode=seed % 2)
    events = trc_writer.random_events(rng, layout, 25, 2)
    (folders["trc"] / str(seed)).write_bytes(trc_writer.write(layout, events)[0])

for seed in range(8):
    layout = trc_writer.Layout(big=seed & 1, pointer=4 if seed & 2 else 8, ring=seed < 6)
    events = trc_writer.random_events(random.Random(seed), layout, 25, 2)
    memory = core_writer.Jvm(layout, trc_writer.write_records(layout, events)[0],
                             shift=8 if seed == 4 else 0)
    (folders["core"] / str(seed)).write_bytes(
        memory.core(mapped=["/libj9trc29.so", "/a.tdft"], uncounted=seed == 5))
(folders["core"] / "ring").write_bytes(core_writer.core(
    trc_writer.Layout(), [(4096, (ROOT / "tests/fixtures/1/1.0.0-ring.tdft").read_bytes())]))

jvm = java_writer.Jvm(size=300)
jvm.load("a/A.f()V", 1)
for keys in ([1], [2, 1], [3, 2, 2, 1]):
    jvm.sample(*keys)
jvm.begin("a/A.g()V")
jvm.fail("a/A.g()V")
jvm.compiled("a/A.g()V", key=2, reason="G")
jvm.aot_load("a/A.h()V", key=4)
with jvm.call("a/A.f()V"), jvm.call("a/A.g()V", throws=True):
    pass
(folders["hcd"] / "0").write_bytes(
    b"".join(jvm.frames()) + java_writer.dictionary({3: "a/B.h()La/A;"}))

(folders["dat"] / "5.1").write_text(trc_writer.DAT)
(folders["dat"] / "5.0").write_text('5.0\r\na 0 1 1 N Trc_a "  %d"\r\nb 2 1 3 Y Trc_a " >%s"\r\n')
for path in [*ROOT.glob("examples/**/*.tdf"), *ROOT.glob("tests/**/*.tdf")]:
    shutil.copy(path, folders["tdf"])
for path in ROOT.glob("tests/fixtures/*/*.tdft"):
    # A recorder is mostly unused space, which would only slow the fuzzer down.
    (folders["tdft"] / f"{path.parent.name}-{path.name}").write_bytes(
        path.read_bytes()[:90000])


def javacores():
    """Series of two, for each kind of event. A form feed parts them; see javacore.c."""
    owner = Thread("a", 0x100, ["sun/nio/ch/Net.poll(Native Method)", "a/A.run", "+a/A@0x1"],
                   native_frames=["f+0x1 (0x10 [libj9dmp29.so+0x2])", "(0x20 [libc.so.6+0x3])"])
    first, second = (Thread(name, 0x200 + ord(name), ["a/B.run"]) for name in "bc")
    first.wait, second.wait = Wait("Blocked", owner=second), Wait("Parked", owner=first)
    threads = [owner, first, second, Thread("d", 0x400, ["a/D.run"], Wait("Blocked", owner=owner))]
    for facts in ({}, {"cycles": [[first, second]]},
                  {"event": "gpf", "current": owner, "fault": {"Signal_Number": "B"}},
                  {"event": "traceassert", "current": owner, "history": ["ASSERTION FAILED"]},
                  {"event": "systhrow", "current": owner, "detail": OUT_OF_MEMORY,
                   "message": "native memory exhausted", "limits": {"RLIMIT_AS": 5},
                   "native_memory": [(1, "JRE", 5000), (2, "Threads", 4000)],
                   "options": ["-Xmx1g", "-Xdump:java:events=user,exec='a'", "-agentlib:a=b"]}):
        yield b"\f".join(Javacore(threads, seconds=seconds, **facts).bytes() for seconds in (5, 9))


for number, series in enumerate(javacores()):
    (folders["javacore"] / str(number)).write_bytes(series)

sent = {"m.dat": sent_files.DAT, "a/Snap.trc": sent_files.trace(1, 5),
        "a/javacore": sent_files.JAVACORE, "core": sent_files.CORE}
for name, archive in sent_files.ARCHIVERS.items():
    (folders["intake"] / name).write_bytes(archive(sent))
    (folders["intake"] / f"{name} in tar").write_bytes(sent_files.tarred({"in": archive(sent)}))
for name, compress in sent_files.COMPRESSORS.items():
    (folders["intake"] / name).write_bytes(compress(sent_files.tarred(sent)))


def gc_logs():
    """A form feed parts the files; see verbosegc.c."""
    pauses = gc_writer.sawtooth([100 * gc_writer.MB * i for i in range(1, 9)])
    log = gc_writer.Log([gc_writer.Pause(5, 0.04), *pauses,
                         gc_writer.Pause(81_000, 9, gc_writer.HEAP, refused=24)], pid=7)
    yield log.text()
    yield "\f".join([log.text(0, 3), log.text(2, 5), log.text(7)])
    yield (log.text(0, 1) + log.entry("gc-op", 50, 'type="heartbeat"')
           + '<quanta quantumCount="3" meanTimeMs="2.0" maxTimeMs="3.0" />'
           + '<free-mem type="heap" maxBytes="5" />'
           + log.entry("gc-op", 90, 'type="syncgc" timems="4.0"')
           + '<syncgc-info reason="system GC" /><heap-resize type="expand" amount="1" />'
           + '<warning details="excessive gc activity detected, will fail on allocate" />')


for number, text in enumerate(gc_logs()):
    (folders["verbosegc"] / str(number)).write_text(text)


def with_stored_name(ring):
    """Streams compress their names, where mutations cannot reach them. A ring's are plain."""
    header_size, end_offset, mapping_id, name_id = 112, 108, 15, 16
    any_checksum = 1
    chunk = ring.index(b"TBLK\1\0")
    records = chunk + header_size
    [end] = struct.unpack_from("<I", ring, chunk + end_offset)
    at = records
    while struct.unpack_from("<H", ring, at)[0] != mapping_id:
        at += struct.unpack_from("<H", ring, at + 2)[0]
    bias, since_ns = struct.unpack_from("<Qq", ring, at + 24)
    # The first event has a stack after the string "f".
    first_event = ring.index(b"\1\0f", ring.index(b"TBLK\2\0") + header_size)
    address = struct.unpack_from("<Q", ring, first_event + 3)[0] - 1
    name = struct.pack("<QqQ", address, since_ns, bias) + b"object\0inlined\0a.c:1\0outer\0\0"
    record = struct.pack("<HHI", name_id, 8 + len(name), any_checksum) + name
    ring[records + end:records + end + len(record)] = record
    struct.pack_into("<I", ring, chunk + end_offset, end + len(record))
    return ring


(folders["tdft"] / "2-named-ring.tdft").write_bytes(
    with_stored_name(bytearray((folders["tdft"] / "2-ring.tdft").read_bytes())))


def watched_tracepoints(report):
    """The component, id and kinds of arguments of those that a report's source file asks for."""
    rows = re.findall(r'{"(\w+)", (\d+|ANY_ID), \w+, "([nsd.]*)"}', report.read_text())
    return [(component, 0 if number == "ANY_ID" else int(number), kinds)
            for component, number, kinds in rows]


def trace_of(watched, rng):
    """Not compressed, so that mutations reach the definitions and the arguments."""
    conversions = {"n": "%zu", ".": "%zu", "d": "%f", "s": "%s"}
    first_ids, metadata, events = {}, [], []
    for component, number, kinds in watched:
        if component not in first_ids:
            first_ids[component] = tdft_writer.FIRST_ID + 4096 * len(first_ids)
            fixed = struct.pack("<4I", first_ids[component], 4096, 9, 0)
            metadata.append((tdft_writer.MODULE, fixed + f"{component}\0\0".encode()))
        record_id = first_ids[component] + number
        template = " ".join(conversions[kind] for kind in kinds)
        metadata.append((tdft_writer.TRACEPOINT, struct.pack("<3H2B", record_id, 1, 1, 0, 0)
                         + f"Trc_{number}\0\0{template}\0".encode()))
        events += [(record_id, b"".join(
            b"\1\0a" if kind == "s" else struct.pack("<Q", rng.randrange(4)) for kind in kinds))
            for _ in range(3)]
    rng.shuffle(events)
    return tdft_writer.segment(
        tdft_writer.block(kind, *tdft_writer.content(records, tdft_writer.PACKED))
        for kind, records in ((tdft_writer.METADATA, metadata), (tdft_writer.EVENTS, events)))


# The second byte picks what is done with the trace; see answers.c.
REPORTS, ALL_USES = range(2), range(6)
traces = [(trace_of(watched, random.Random(1)), REPORTS)
          for watched in map(watched_tracepoints, sorted(ROOT.glob("src/reports/**/*.c")))
          if watched]
traces += [((folders["trc"] / "0").read_bytes(), ALL_USES),
           *(((folders["tdft"] / f"1-1.0.0-{kind}.tdft").read_bytes(), ALL_USES)
             for kind in ("snap", "probed"))]
for number, (trace, uses) in enumerate(traces):
    for use in uses:
        (folders["answers"] / f"{number}-{use}").write_bytes(trace[:1] + bytes([use]) + trace[2:])
