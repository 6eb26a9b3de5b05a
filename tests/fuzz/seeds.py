"""Writes the fuzzers' first inputs into the folder named on the command line."""
import random
import shutil
import struct
import sys
from pathlib import Path

import trc_writer

ROOT = Path(__file__).parents[2]
folders = {name: Path(sys.argv[1]) / name for name in ("trc", "tdft", "dat", "tdf")}
for folder in folders.values():
    folder.mkdir(parents=True, exist_ok=True)

for seed in range(12):
    rng = random.Random(seed)
    layout = trc_writer.Layout(big=seed % 2 == 0, pointer=4 if seed % 3 == 0 else 8, size=300,
                               ring=seed % 4 == 1, mode=seed % 2)
    events = trc_writer.random_events(rng, layout, 25, 2)
    (folders["trc"] / str(seed)).write_bytes(trc_writer.write(layout, events)[0])

(folders["dat"] / "5.1").write_text(trc_writer.DAT)
(folders["dat"] / "5.0").write_text('5.0\r\na 0 1 1 N Trc_a "  %d"\r\nb 2 1 3 Y Trc_a " >%s"\r\n')
for path in [*ROOT.glob("examples/**/*.tdf"), *ROOT.glob("tests/**/*.tdf")]:
    shutil.copy(path, folders["tdf"])
for path in ROOT.glob("tests/fixtures/*/*.tdft"):
    # A recorder is mostly unused space, which would only slow the fuzzer down.
    (folders["tdft"] / f"{path.parent.name}-{path.name}").write_bytes(
        path.read_bytes()[:90000])


def with_stored_name(ring):
    """Streams compress their names, where mutations cannot reach them. A ring's are plain."""
    header_size, end_offset, mapping_id, name_id = 112, 108, 15, 16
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
    record = struct.pack("<HHI", name_id, 8 + len(name), 0) + name
    ring[records + end:records + end + len(record)] = record
    struct.pack_into("<I", ring, chunk + end_offset, end + len(record))
    return ring


(folders["tdft"] / "2-named-ring.tdft").write_bytes(
    with_stored_name(bytearray((folders["tdft"] / "2-ring.tdft").read_bytes())))
