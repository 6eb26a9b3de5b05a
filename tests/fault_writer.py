"""Writes the traces that OpenJ9 leaves of its faults, for tests of the verdict.

A step is (component, id, payload). A story is a list of steps, of Thread(...), which says whose
steps follow, and of numbers, which are seconds of silence.
"""
from collections import namedtuple
from pathlib import Path

import trc_writer
from trc_writer import START_TICKS, Event, Layout

Thread = namedtuple("Thread", "id name")
EXCEPTION_BUFFER = Thread(0, "Exception trace pseudo-thread")
PID = 812
DEFAULT_TRACE = "MAXIMAL=all{level1}\nEXCEPTION=j9mm{gclogger}\nMAXIMAL=all{level2}"


def step(label, fields="", *values):
    """Fields: s a string, S one with its length, and struct's letters for numbers."""
    component, number = label.split(".")
    payload = b""
    for field, value in zip(fields, values, strict=True):
        if field == "s":
            payload += value.encode() + b"\0"
        elif field == "S":
            payload += Layout().pack("H", len(value.encode())) + value.encode()
        else:
            payload += Layout().pack(field, value)
    return component, int(number), payload


def work(count=40):
    return [step("j9vm.246", "P", 1)] * count


def dump_name(kind, stamp="221420", sequence=1):
    ending = {"core": "dmp", "heapdump": "phd", "javacore": "txt", "Snap": "trc"}[kind]
    return f"{kind}.20231114.{stamp}.{PID}.{sequence:04}.{ending}"


def dumps(kinds, stamp="221420", is_over=False):
    steps = [step("omrport.256", "sii", "/jdk/lib/java_en.properties", 2, -108)] * 2
    for sequence, kind in enumerate(kinds.split(), 1):
        path = "/srv/logs/" + dump_name(kind, stamp, sequence)
        steps += [step("j9dmp.9", "s", path), step("j9dmp.10", "s", path)]
    return steps if is_over else steps[:-1]


def memory_dumps(**more):
    return dumps("core heapdump javacore Snap", **more)


def crash_dumps(**more):
    return dumps("core javacore Snap", **more)


def thrown_in_java():
    return [step("j9vm.682", "PPPPPPPP", 1, 0x1C0C0100, 0, 0, 0, 0, 0, 0),
            step("j9vm.683", "Pi", 1, 0)]


def raised(number=11):
    return [step("j9vm.294", "iiP", number, 0, 0), step("j9vm.10"), *thrown_in_java(),
            step("j9vm.11")]


def no_room(size=4096):
    return step("j9mm.101", "PPsP", size, 1, "Generational", 2)


def frames(*methods):
    return [step("j9mm.126", "PSSSPP", 1, *method.split("."), "()V", 0, 0) for method in methods]


def heap_error(size=4096):
    return [no_room(size), *frames("app/Cache.put", "app/Server.run"), *raised()]


def native_error(message="native memory exhausted", flag=0x2000000):
    return [step("j9vm.302", "is", 11 + flag, message), *raised()]


def no_thread():
    return step("j9vm.328", "qsqq", -1073741830, "Thread create failed", 11, 11)


def no_low_memory():
    return step("omrport.369", "sP", "segment.c:233", 848)


def guarded_steps(count=13, open_at_end=1):
    enter = step("omrport.426", "PPPPI", 1, 2, 3, 4, 5)
    leave = step("omrport.431", "PPPPII", 1, 2, 3, 4, 5, 0)
    return [enter] * open_at_end + [enter, leave] * (count - open_at_end)


def aborted(sender=PID):
    return step("j9dmp.16", "sPs", "SIGABRT", sender, "/usr/bin/java")


def assertion(label="j9gc_of_tomorrow.77", file="/src/Scanner.cpp", condition="((0 != size))"):
    return step(label, "sis", file, 134, condition)


def looked_up(name, is_found=True):
    return step("j9vm.319", "PPSP", 1, 2, name, int(is_found))


def halted(status):
    return step("sunvmi.103", "i", status)


UNCAUGHT = step("j9vm.6")
THREAD_ENDED = step("dg.262")
WOUND_UP = [Thread(0x9900, "(unnamed thread)"), step("j9vm.37"), step("j9vm.40", "i", 1)]


def write(path, story, is_snap=True, arguments=(), trace=DEFAULT_TRACE, is_minimal=False):
    """The story starts a minute after the JVM."""
    events, ticks, thread = [], START_TICKS + 60 * 10**9, Thread(0x1000, "worker")
    for item in story:
        if isinstance(item, Thread):
            thread = item
        elif isinstance(item, tuple):
            ticks += 10_000
            payload = b"" if is_minimal else item[2]
            events.append(Event(thread.id, ticks, item[1], payload, None, item[0], thread.name))
        else:
            ticks += int(item * 10**9)
    layout = Layout(size=8192, ring=is_snap, mode=0 if is_snap else 1, options=trace,
                    arguments="\n".join([*arguments, f"-Dsun.java.launcher.pid={PID}"]))
    Path(path).write_bytes(trc_writer.write(layout, events)[0])
    return path
