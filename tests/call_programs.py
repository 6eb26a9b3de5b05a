"""Random programs of calls, their traces, and a plain model of the spans that they hold."""
from collections import namedtuple
from dataclasses import dataclass, field
from pathlib import Path

import trc_writer

NAMES = ["Trc_M_walk", "Trc_M_visit", "Trc_M_leaf"]
KINDS = ["enter", "leave", "fail"]
DAT = "5.1\n" + "".join(
    f'm.{3 * i} 2 1 1 N {name}_Entry " >n=%d"\n'
    f'm.{3 * i + 1} 4 1 1 N {name}_Exit " <rc=%d"\n'
    f'm.{3 * i + 2} 5 1 1 N {name}_Exit_failed "*<rc=%d"\n' for i, name in enumerate(NAMES))
LAYOUT = trc_writer.Layout(size=1 << 14)
LOSS_MARK = b"\0\x01\0" + LAYOUT.pack("I", 1) + b"\x08"

Step = namedtuple("Step", "thread kind name follows_loss", defaults=[False])


def random_call(rng, thread, depth):
    """Some calls are left without an exit, as by longjmp."""
    name = rng.choice(NAMES)
    yield Step(thread, "enter", name)
    for _ in range(rng.choice([0, 1, 1, 2, 2]) if depth < 7 else 0):
        yield from random_call(rng, thread, depth + 1)
    if rng.random() < 0.9:
        yield Step(thread, rng.choice(["leave", "leave", "fail"]), name)


def random_thread(rng, thread):
    """Without end. Here and there a run of steps is lost."""
    to_lose, follows_loss = 0, False
    while True:
        for step in random_call(rng, thread, 0):
            to_lose = to_lose or rng.randint(1, 4) * (rng.random() < 0.04)
            if to_lose:
                to_lose, follows_loss = to_lose - 1, True
            else:
                yield step._replace(follows_loss=follows_loss)
                follows_loss = False


def random_program(rng, length):
    threads = [random_thread(rng, 0x1000 * i) for i in range(1, rng.randint(2, 4))]
    return [next(rng.choice(threads)) for _ in range(length)]


def write_trace(steps, path="x.trc"):
    """The steps are some microseconds apart, and each has its number as its argument."""
    records, buffers, ticks = [], {}, trc_writer.START_TICKS + 10**4
    for number, step in enumerate(steps):
        ticks += 1000 * (1 + number * number % 7)
        event = trc_writer.Event(step.thread, ticks,
                                 3 * NAMES.index(step.name) + KINDS.index(step.kind),
                                 LAYOUT.pack("i", number))
        if step.thread not in buffers:
            buffers[step.thread] = trc_writer.Buffer(LAYOUT, event, records)
        if step.follows_loss:
            buffers[step.thread].put(LOSS_MARK)
        buffers[step.thread].add(event)
    for buffer in buffers.values():
        buffer.flush()
    Path("m.dat").write_text(DAT)
    Path(path).write_bytes(trc_writer.header(LAYOUT) + b"".join(records))


@dataclass
class Call:
    thread: int
    stack: tuple  # of names, ending with its own
    start: int
    end: int = None
    exit: str = None
    callees: list = field(default_factory=list)

    @property
    def name(self):
        return self.stack[-1]

    def finished_time(self):
        if self.end is None:
            return sum(callee.finished_time() for callee in self.callees)
        return self.end - self.start

    def self_time(self):
        return self.end - self.start - sum(callee.finished_time() for callee in self.callees)


def calls_of(steps, times):
    """An exit ends the innermost open call of its name. No call goes on past a loss."""
    calls, stacks = [], {}
    for step, time in zip(steps, times):
        stack = stacks.setdefault(step.thread, [])
        if step.follows_loss:
            stack.clear()
        names = [call.name for call in stack]
        if step.kind == "enter":
            calls.append(Call(step.thread, (*names, step.name), time))
            if stack:
                stack[-1].callees.append(calls[-1])
            stack.append(calls[-1])
        elif step.name in names:
            while (call := stack.pop()).name != step.name:
                pass
            call.end = time
            call.exit = step.name + ("_Exit" if step.kind == "leave" else "_Exit_failed")
    return calls


def time_inside(calls):
    """How long each thread was inside at least one of these finished calls, added up."""
    total, reached = 0, {}
    for call in sorted(calls, key=lambda call: call.start):
        start = max(call.start, reached.get(call.thread, 0))
        total += max(0, call.end - start)
        reached[call.thread] = max(start, call.end)
    return total
