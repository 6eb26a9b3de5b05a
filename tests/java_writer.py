"""Writes the traces of a make-believe JVM: samples, compilations and method trace."""
import re
import struct
from contextlib import contextmanager
from pathlib import Path

import trc_writer

US = 1000
MS = 1000 * US


def text(value):
    return value.encode() + b"\0"


def method_parts(name):
    parts = re.fullmatch(r"(.*)\.(.*)(\(.*)", name).groups()
    return b"".join(struct.pack("<H", len(part.encode())) + part.encode() for part in parts)


def dictionary(names):
    lines = ["#MethodDictionarySource", *(f"{key:x}={name}" for key, name in names.items())]
    return "".join(line + "\n" for line in lines).encode()


def frame(tag, body):
    return tag + struct.pack(">Q", len(body)) + body


class Jvm:
    def __init__(self, **layout):
        self.layout = trc_writer.Layout(**layout)
        self.events, self.ticks, self.thread = [], trc_writer.START_TICKS + MS, 0x100

    def work(self, ns):
        self.ticks += int(ns)

    def fire(self, module, number, payload=b""):
        self.work(1)
        self.events.append(
            trc_writer.Event(self.thread, self.ticks, number, payload, module=module))

    def pointers(self, *values):
        return self.layout.pack("P" * len(values), *values)

    def load(self, name, key):
        self.fire("j9vm", 333, method_parts(name) + self.pointers(key))

    def sample(self, innermost, *callers):
        self.fire("j9jit", 39, self.pointers(innermost))
        for at in range(0, len(callers), 2):
            keys = callers[at:at + 2]
            self.fire("j9jit", 40 if len(keys) == 2 else 41, self.pointers(*keys))

    def begin(self, name):
        self.fire("j9jit", 2, text("warm") + text(name))

    def fail(self, name):
        self.fire("j9jit", 5, text(name) + self.layout.pack("i", -1))

    def compiled(self, name, level="warm", us=1000, key=9, reason="-", prefix=""):
        self.fire("j9jit", 44, text(prefix) + text(level) + text(name)
                  + self.layout.pack("4Pi2Pc3i", 1, 2, 3, 4, us, key, 0, reason.encode(), 0, 0, 0)
                  + text(""))

    def compiled_by_old_jvm(self, name, us, key):
        self.fire("j9jit", 18, text("") + text("warm") + text(name)
                  + self.layout.pack("4P3i", 1, 2, 3, 4, 0, 0, us) + text("")
                  + self.layout.pack("3i2P", 0, 0, 0, key, 0))

    def aot_load(self, name, us=10, key=9):
        self.fire("j9jit", 45,
                  text(name) + self.layout.pack("4Pi2P3i", 1, 2, 3, 4, us, key, 0, 0, 0, 0))

    def enter(self, name, number=3):
        self.fire("mt", number, method_parts(name) + (self.pointers(7) if number < 3 else b""))

    def leave(self, name, number=9):
        exception = text("java/io/IOException") if 12 <= number <= 17 else b""
        self.fire("mt", number, method_parts(name) + exception)

    @contextmanager
    def call(self, name, self_ns=0, throws=False):
        self.enter(name)
        self.work(self_ns)
        yield
        self.leave(name, 25 if throws else 9)

    def frames(self):
        records, _ = trc_writer.write_records(self.layout, self.events)
        return [frame(b"HCTH", trc_writer.header(self.layout)),
                *(frame(b"HCTB", record) for record in records)]

    def save(self, path="x.trc"):
        Path(path).write_bytes(trc_writer.write(self.layout, self.events)[0])
        return path
