"""Writes one make-believe collector's doings, both as a verbose GC log and as traces."""
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import trc_writer
from trc_writer import START_MS, START_TICKS, Event, Layout

MB = 1 << 20
HEAP = 1000 * MB
PROGRAM, OTHER, EXCEPTION_BUFFER = 0x100, 0x200, 0
HEAD = ('<?xml version="1.0" ?>\n\n'
        '<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="test">\n\n')
TAIL = "</verbosegc>\n"


@dataclass
class Pause:
    """Times are in ms since the JVM's start. One without a heap is the stop after a kickoff."""
    at: float
    length: float
    used: int = None
    refused: int = 0


def sawtooth(floors, every=10_000, length=20):
    """Only each fifth collection gets down to the floor, as with an old generation."""
    return [Pause(every * (i + 1), length + i % 7, min(int(floor + i % 5 * 30 * MB), HEAP) - i)
            for i, floor in enumerate(floors)]


class Log:
    """Its `entries` are the text of each pause, so that files can be made of any of them."""

    def __init__(self, pauses, zone_at=lambda ms: 0, start=0, pid=None):
        self.zone_at, self.start, self.id, self.previous = zone_at, start, 0, 0
        self.pid = f'<vmarg name="-Dsun.java.launcher.pid={pid}" />' if pid else ""
        self.opening = self.initialized(0)
        self.entries = [self.pause(pause) for pause in pauses]

    def entry(self, name, ms, rest="/"):
        self.id += 1
        local = datetime(1970, 1, 1) + timedelta(
            milliseconds=START_MS + self.start + int(ms), minutes=self.zone_at(ms))
        stamp = local.isoformat(timespec="milliseconds")
        return f'<{name} id="{self.id}" timestamp="{stamp}" {rest}>\n'

    def initialized(self, ms):
        return (self.entry("initialized", ms, "")
                + f'  <attribute name="maxHeapSize" value="{HEAP:#x}" />\n'
                + f'  <vmargs><vmarg name="-Dpassword=hunter2" />{self.pid}</vmargs>\n'
                + "</initialized>\n\n")

    def heap(self, name, ms, used):
        text = self.entry(name, ms, 'type="global"')
        self.id += 1
        return text + f'  <mem-info id="{self.id}" free="{HEAP - used}" total="{HEAP}" />\n' \
            f"</{name}>\n"

    def pause(self, pause):
        end = pause.at + pause.length
        text = self.entry("concurrent-kickoff", pause.at) if pause.used is None else ""
        text += self.entry("exclusive-start", pause.at, f'intervalms="{pause.at - self.previous}"')
        text += '  <response-info timems="0.250" lastname="main" />\n</exclusive-start>\n'
        self.previous = pause.at
        if pause.used is not None:
            text += self.entry("af-start", pause.at) + self.heap("gc-start", pause.at, HEAP)
            text += self.heap("gc-end", end, pause.used)
        if pause.refused:
            text += f'<allocation-unsatisfied bytesRequested="{pause.refused}" />\n'
        return text + self.entry("exclusive-end", end, f'durationms="{pause.length}" /') + "\n"

    def text(self, first=0, last=None):
        return HEAD + (self.opening if first == 0 else "") + "".join(self.entries[first:last])

    def save(self, path, first=0, last=None):
        Path(path).write_text(self.text(first, last) + TAIL)
        return path


def numbers(*values):
    return Layout().pack(f"{len(values)}Q", *values)


def spaces(used):
    return numbers(0, 0, HEAP - used, HEAP, 0, 0)


PAYLOADS = {"j9mm.133": spaces(HEAP) + numbers(16), "j9mm.134": spaces(MB),
            "j9mm.131": spaces(HEAP), "j9mm.51": spaces(MB), "j9mm.69": numbers(1, 2, 3),
            "j9mm.474": numbers(1), "j9mm.475": numbers(0, 0, HEAP - MB, HEAP),
            "j9mm.345": numbers(1, 2), "j9mm.346": numbers(0, 0, HEAP - MB, HEAP),
            "j9mm.467": numbers(1, 0), "j9dmp.9": b"/dump\0", "j9dmp.10": b"/dump\0",
            "j9mm.285": numbers(1) + b"out of memory\0" + numbers(8, 0, 0)}


def event(ms, label, payload=None, thread=PROGRAM):
    module, number = label.split(".")
    return Event(thread, START_TICKS + round(ms * 10**6), int(number), module=module,
                 payload=PAYLOADS.get(label, b"") if payload is None else payload)


def events_of(pauses):
    """What the thread that collects writes. The collector's own events are 1 us inside."""
    for pause in pauses:
        start, end = pause.at, pause.at + pause.length
        if pause.used is None:
            yield event(start - 0.01, "j9mm.69")
        yield event(start, "j9vm.371")
        if pause.used is not None:
            yield event(start + 0.001, "j9mm.133")
            yield event(start + 0.003, "j9mm.474")
            yield event(end - 0.003, "j9mm.475", numbers(0, 0, HEAP - pause.used, HEAP))
            yield event(end - 0.001, "j9mm.134", spaces(pause.used))
        yield event(end, "j9vm.376")
        if pause.refused:
            yield event(end + 0.001, "j9mm.101", numbers(pause.refused, 0) + b"Flat\0" + numbers(0))


def stream(path, events, options="MAXIMAL=all"):
    Path(path).write_bytes(trc_writer.write(Layout(size=8192, options=options), list(events))[0])
    return path


def snap(path, events, kept_by_threads=8):
    """The exception buffer has a copy of each j9mm event, and threads have only their last few."""
    events = list(events)
    copies = [Event(EXCEPTION_BUFFER, one.ticks + 1, one.id, one.payload, module=one.module)
              for one in events if one.module == "j9mm"]
    layout = Layout(size=32768, ring=True, mode=0, options="MAXIMAL=all\nEXCEPTION=j9mm")
    both = sorted(events[-kept_by_threads:] + copies, key=lambda one: one.ticks)
    Path(path).write_bytes(trc_writer.write(layout, both)[0])
    return path
