"""Lays OpenJ9's trace engine out in memory, and writes ELF cores."""
import struct

from trc_writer import START_MS, START_TICKS

IN_USE, NOTHING_WRITTEN, QUEUED = 0x80000000, 0x20000000, 1
BASE, PAGE = 0x10000000, 4096
SERVICE = "JRE 17 Linux (test)"
# Offsets in the global block, by pointer size.
FIELDS = {
    8: dict(clock=32, size=52, arguments=152, service=160, folders=208, newest=240, options=336,
            down=372, rings=400),
    4: dict(clock=24, size=44, arguments=136, service=140, folders=164, newest=180, options=232,
            down=252, rings=268),
}


class Jvm:
    """One stretch of memory. The global block comes last, after all that it points to."""

    def __init__(self, layout, records, flags=None, folders="/nowhere/lib;.", shift=0, base=BASE,
                 start=(START_TICKS, START_MS)):
        self.layout, self.base, self.memory = layout, base, bytearray(64)
        pack = layout.pack
        texts = {name: self.add(text.encode() + b"\0") for name, text in dict(
            arguments=layout.arguments + "\n", service=SERVICE, folders=folders).items()}
        option = 0
        for text in reversed(layout.options.split("\n")):
            option = self.add(self.tagged(b"UTCF", pack("P", option) + text.encode() + b"\0"))
        self.buffers = [0]
        for number, record in enumerate(records):
            head = pack("PPPI", 0, 0, self.buffers[-1], (flags or {}).get(number, IN_USE))
            head = head.ljust(88 if layout.pointer == 8 else 52, b"\0")
            self.buffers.append(self.add(self.tagged(b"UTTB", head + record)))
        block = bytearray(520 if layout.pointer == 8 else 352)
        values = dict(clock=pack("QQ", *start), size=pack("i", layout.size),
                      newest=pack("P", self.buffers[-1]), options=pack("P", option),
                      rings=pack("ii", layout.ring, len(records)),
                      **{name: pack("P", address) for name, address in texts.items()})
        for name, value in values.items():
            at = FIELDS[layout.pointer][name]
            block[at:at + len(value)] = value
        block[48:48] = bytes(shift)
        self.engine = self.add(self.tagged(b"UTGD", block[16:]))
        self.buffers = self.buffers[1:]

    def tagged(self, name, body):
        return name + self.layout.pack("iii", 16 + len(body), 5, 0) + body

    def add(self, data):
        address = self.base + len(self.memory)
        self.memory += data + b"\xee" * (-len(data) % 16 + 16)
        return address

    def poke(self, address, data):
        self.memory[address - self.base:address - self.base + len(data)] = data

    def peek(self, address, size):
        return bytes(self.memory[address - self.base:][:size])

    def core(self, **more):
        return core(self.layout, [(self.base, self.memory)], **more)


def file_note(layout, names):
    body = layout.pack("PP", len(names), PAGE) + layout.pack("PPP", 0, 0, 0) * len(names)
    body += b"".join(name.encode() + b"\0" for name in names)
    return layout.pack("III", 5, len(body), 0x46494c45) + b"CORE\0\0\0\0" + body


def headers(layout, segments, mapped=(), uncounted=False):
    """All that comes before the data of these (address, stored size) pairs."""
    wide = layout.pointer == 8
    header_size, entry_size = (64, 56) if wide else (52, 32)

    def entry(kind, offset, address, stored, size):
        if wide:
            return layout.pack("II6Q", kind, 6, offset, address, 0, stored, size, 1)
        return layout.pack("8I", kind, offset, address, 0, stored, size, 6, 1)

    note = file_note(layout, mapped)
    offset = header_size + entry_size * (len(segments) + 1)
    entries = [entry(4, offset, 0, len(note), 0)]
    offset += len(note)
    for address, size in segments:
        entries.append(entry(1, offset, address, size, (size // PAGE + 1) * PAGE))
        offset += size
    start = b"\x7fELF" + bytes([1 + wide, 1 + layout.big, 1]) + bytes(9)
    start += layout.pack("HHIPPPI6H", 4, 62, 1, 0, header_size, 0, 0, header_size, entry_size,
                         0xffff if uncounted else len(entries), 0, 0, 0)
    return start + b"".join(entries) + note


def core(layout, segments, **more):
    return headers(layout, [(address, len(data)) for address, data in segments], **more) + \
        b"".join(data for _, data in segments)


def split_trc(data):
    """The start, record size and records of a little-endian .trc file."""
    header_size, size = struct.unpack_from("<i8xi", data, 4)
    return (struct.unpack_from("<QQ", data, 64), size,
            [data[at:at + size] for at in range(header_size, len(data), size)])
