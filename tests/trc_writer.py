"""Writes .trc files the way OMR's engine does, for tests of the reader."""
import struct
from dataclasses import dataclass

START_MS = 1_700_000_000_000
START_TICKS = (7 << 32) - 5000
DAT = """5.1
m.0 2 1 1 N Trc_M_call_Entry " >a=%d s=%s"
m.1 4 1 1 N Trc_M_call_Exit " <p=%p t=%.*s"
m.2 0 1 1 N Trc_M_all "  %c %hd %llu %f %zx"
m.3 0 1 1 N Trc_M_none "  nothing"
"""


@dataclass
class Layout:
    big: bool = False
    pointer: int = 8
    size: int = 1024
    ring: bool = False
    mode: int = 1
    counter: int = 7
    version: int = 5
    options: str = "MAXIMAL=all"
    arguments: str = "-Xone"

    def pack(self, fields, *values):
        word = "Q" if self.pointer == 8 else "I"
        return struct.pack((">" if self.big else "<") + fields.replace("P", word), *values)


@dataclass
class Event:
    thread: int
    ticks: int
    id: int
    payload: bytes = b""
    args: list = None
    module: str = "m"
    thread_name: str = ""


def header(layout):
    def block(name, body):
        body += b"\0" * (-len(body) % 4)
        return name + layout.pack("iii", 16 + len(body), layout.version, 0) + body

    processor = layout.pack("iiII", 6, layout.big, layout.pointer * 8, 2)
    processor += block(b"PIN\0", layout.pack("ii", 12, layout.counter)) + bytes(8)
    sections = [
        block(b"UTTS", layout.pack("QQiiii", START_TICKS, START_MS, layout.mode, 1,
                                   layout.pointer, 0)),
        block(b"UTSS", b"test runtime\0"),
        block(b"UTSO", layout.arguments.encode() + b"\n\0"),
        block(b"UTTA", layout.options.encode().replace(b"\n", b"\0") + b"\0"),
        block(b"UTPR", block(b"PINF", processor)),
    ]
    offsets = [48 + sum(map(len, sections[:i])) for i in range(5)]
    top = layout.pack("iI6i", layout.size, 0x12345678, *offsets, 0)
    return block(b"UTTH", top + b"".join(sections))


def encode(layout, event):
    name = event.module.encode()
    size = 12 + len(name) + len(event.payload)
    entry = (event.id + 257).to_bytes(3, "big")
    entry += layout.pack("II", event.ticks & 0xFFFFFFFF, len(name))
    entry += name + event.payload + bytes([size & 255])
    return entry + (bytes([0, 0, size >> 8, 4]) if size > 255 else b"")


class Buffer:
    def __init__(self, layout, event, records):
        self.layout, self.thread, self.records = layout, event.thread, records
        self.name = (event.thread_name or f"thread-{event.thread:x}").encode() + b"\0"
        self.first = 64 + len(self.name)
        self.data = bytearray(b"\0" + b"\xa5" * (layout.size - self.first - 1))
        self.at, self.last, self.ticks = 1, self.first, event.ticks
        self.written, self.starts = 1, []

    def flush(self):
        ms = (self.ticks - START_TICKS) // 10**6 + 1
        write_ticks = START_TICKS + ms * 10**6 + len(self.records)
        head = self.layout.pack("7Qii", self.ticks, 0, write_ticks, START_MS + ms,
                                self.thread, 0, 0, self.first, self.last)
        self.records.append(head + self.name + self.data)

    def put(self, entry):
        self.written += len(entry)
        while entry:
            if self.at == len(self.data):
                if not self.layout.ring:
                    self.flush()
                    self.last = -1
                self.at = 0
            part = entry[:len(self.data) - self.at]
            self.data[self.at:self.at + len(part)] = part
            self.at, entry = self.at + len(part), entry[len(part):]
        self.last = self.first + self.at - 1

    def add(self, event):
        high = self.ticks >> 32
        if event.ticks >> 32 != high:
            self.ticks = event.ticks
            self.put(b"\0\0\0" + self.layout.pack("I", high) + b"\x08")
        # An entry that begins in the next buffer leaves this one's last counter alone.
        if self.at == len(self.data) and not self.layout.ring:
            self.flush()
            self.at, self.last = 0, -1
        self.ticks = event.ticks
        self.starts.append((self.written, event))
        self.put(encode(self.layout, event))

    def survivors(self):
        oldest = self.written - len(self.data) if self.layout.ring else 0
        return [event for start, event in self.starts if start > oldest]


def write_records(layout, events):
    """Returns the records in the order of writing, and the events that they still hold."""
    records, buffers = [], {}
    for event in events:
        key = (event.thread, event.thread_name)
        if key not in buffers:
            buffers[key] = Buffer(layout, event, records)
        buffers[key].add(event)
    for buffer in buffers.values():
        buffer.flush()
    kept = [event for buffer in buffers.values() for event in buffer.survivors()]
    return records, sorted(kept, key=lambda event: event.ticks)


def write(layout, events):
    records, kept = write_records(layout, events)
    return header(layout) + b"".join(records), kept


def random_arguments(rng, layout, tracepoint):
    text = "".join(rng.choices("abc é", k=rng.choice([0, 3, 20, 20, rng.randrange(900)])))
    word = rng.getrandbits(8 * layout.pointer)
    if tracepoint == 0:
        number = rng.randrange(-2**31, 2**31)
        return layout.pack("i", number) + text.encode() + b"\0", [number, text]
    if tracepoint == 1:
        return layout.pack("PH", word, len(text.encode())) + text.encode(), [hex(word), text]
    if tracepoint == 2:
        values = [rng.randrange(-2**15, 2**15), rng.getrandbits(64), rng.random(), word]
        return b"k" + layout.pack("hQdP", *values), ["k", *values]
    return b"", []


def random_events(rng, layout, count, threads):
    ticks, events = START_TICKS, []
    for _ in range(count):
        ticks += rng.choice([1, 1000, 1000, 10**6, rng.randrange(1, 3 << 32)])
        tracepoint = rng.randrange(4)
        payload, args = random_arguments(rng, layout, tracepoint)
        if rng.random() < 0.1:
            payload, args = b"", [None] * len(args)
        events.append(Event(0x1000 * rng.randint(1, threads), ticks, tracepoint, payload, args,
                            rng.choice(["m", "m(outer)"])))
    return events
