"""Writes .tdft archives as docs/file-format.md describes them, without the product's code."""
import ctypes
import ctypes.util
import struct

METADATA, EVENTS = 1, 2
THREAD, MODULE, TRACEPOINT, ACTIVE, FIRST_ID = 2, 9, 10, 11, 32
PACKED, COMPRESSED, CHANGES = 1, 3, 4
WORD = (1 << 64) - 1


def checksum(data):
    def stir(state, word):
        state = (state ^ word) * 0x9e3779b97f4a7c15 & WORD
        return state ^ state >> 32

    whole, lanes, total = len(data) // 32 * 32, [1, 2, 3, 4], len(data)
    for words in struct.iter_unpack("<4Q", data[:whole]):
        lanes = list(map(stir, lanes, words))
    for word in [*lanes, *data[whole:]]:
        total = stir(total, word)
    return total & 0xffffffff


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def pack(records):
    """Each record is an id and a payload, and comes one tick after the last."""
    packed, slots = bytearray(), {}
    for record_id, payload in records:
        padded = payload + bytes(-len(payload) % 16)
        words = struct.unpack(f"<{len(padded) // 8}Q", padded)
        size, earlier = slots.get(record_id % 64, (0, ()))
        packed += varint(record_id << 1) if size == len(payload) else (
            varint(record_id << 1 | 1) + varint(len(payload)))
        packed += varint(1)
        changes = [(now ^ then).to_bytes(8, "little").rstrip(b"\0")
                   for now, then in zip(words, earlier + (0,) * len(words))]
        for first, second in zip(changes[::2], changes[1::2]):
            packed += bytes([len(first) | len(second) << 4]) + first + second
        slots[record_id % 64] = len(payload), words
    return bytes(packed)


def changes(payload, model):
    xored = bytes(now ^ then for now, then in zip(payload, model + bytes(len(payload))))
    packed = b""
    for window in range(0, len(xored), 64):
        words = [xored[at:at + 8].rstrip(b"\0") for at in range(window, window + 64, 8)]
        sizes = bytes(len(low) | len(high) << 4 for low, high in zip(words[::2], words[1::2]))
        packed += sizes[:(len(xored) - window + 15) // 16] + b"".join(words)
    return packed


def timed_content(records):
    """As `content`, in today's codec. Each record is an id, its ticks and a payload."""
    packed, payloads, next_ids, ends = b"", {}, {}, {}
    slot = last_ticks = size = 0
    for record_id, ticks, payload in records:
        is_expected = next_ids.get(slot, FIRST_ID) == record_id
        stored_id = b"" if is_expected else struct.pack("<H", record_id)
        next_ids[slot], slot = record_id, record_id % 256
        model = payloads.get(slot, b"")
        step = struct.pack("<I", (ticks - last_ticks) % (1 << 32)).rstrip(b"\0") or b"\0"
        stored_size = b"" if len(model) == len(payload) else struct.pack("<H", len(payload))
        size += 8 + len(payload)
        distance = b""
        if payload in ends and size - ends[payload] < 65536:
            model, distance = payload, struct.pack("<H", size - ends[payload])
        form = bool(stored_id) | len(distance) | len(stored_size) << 2 | len(step) - 1 << 4
        packed += bytes([form]) + stored_id + step + stored_size + distance
        packed += changes(payload, model)
        payloads[slot], ends[payload], last_ticks = payload, size, ticks
    return packed, size, CHANGES


def compress(data):
    zstd = ctypes.CDLL(ctypes.util.find_library("zstd"))
    out = ctypes.create_string_buffer(len(data) + 100)
    size = zstd.ZSTD_compress(out, ctypes.c_size_t(len(out)), data, ctypes.c_size_t(len(data)), 3)
    return out.raw[:size]


def content(records, codec=COMPRESSED):
    """What `block` takes after the kind."""
    stored = compress(pack(records)) if codec == COMPRESSED else pack(records)
    return stored, sum(8 + len(payload) for _, payload in records), codec


def block(kind, stored, size, codec=COMPRESSED, track=5, sequence=1, recording=1):
    rest = struct.pack("<3Q16sqQ3q4I", 0, sequence, 7, b"", 0, 1 << 32, 0, 0, size, track,
                       recording, 0, size) + stored
    return struct.pack("<4sHHII", b"TBLK", kind, codec, 16 + len(rest), checksum(rest)) + rest


def segment(blocks, recording=1):
    body = b"".join(blocks)
    return struct.pack("<8sHHIIBBH4Q2q4I", b"\x89TDFT\r\n\x1a", 2, 4, 88, 0, 8, 1, 0,
                       88 + len(body), 0, recording, 0, 0, 0, 1, 0, 1, 0) + body
