"""What one event costs the thread that records it, on each path."""
import contextlib
from pathlib import Path

from figures import Figure
from harness import run
from lttng_peer import lttng_session
from measuring import Bench
from sides import Side

NOT_OURS = ("floor", "lttng", "quill")
SHAPES = {"small": ("pointer + int", 1.1), "large": ("with a 16-byte string", 1.3),
          "five": ("five arguments, one a string", 1.5),
          "eight": ("eight arguments, two of them strings", 1.5)}
OMR_SHAPES = ("small", "large", "eight")
# No number is negative, and no call takes an hour.
ARGUMENT_TRIGGER = "trigger=tpnid{Trc_Bench_watched,snap,if(n<0)}"
DURATION_TRIGGER = "trigger=tpnid{Trc_Bench_call_Exit,snap,if(duration>3600s)}"


def timed(bench: Bench, title: str, method: str, *cases: str, runs: int = 1,
          **variables: str) -> dict[str, Figure]:
    """Shows the nanoseconds that record.c prints, and returns them."""
    def timings(side: Side) -> dict[str, float]:
        lines = run("/usr/bin/time", "-f", "%M", "-o", "peak", side.program("bench_record"), method,
                    *cases, **variables).splitlines()
        pairs = [line.split(": ") for line in lines]
        return {"peak": int(Path("peak").read_text()) / 1024,
                **{name: float(value) for name, value in pairs}}

    # The program has rounds of its own. Between sides, only many runs of it show the noise.
    ns = bench.readings(runs if len(bench.sides) == 1 else 13, timings)
    for name, value in ns.items():
        if name.startswith(NOT_OURS):
            bench.show_other(title + name, value, "ns")
        elif name != "peak":
            bench.show(title + name, value, "ns")
    return ns


def with_peer(bench: Bench, *cases: str) -> list[str]:
    return [*cases, *(f"lttng {case}" for case in cases if bench.has_lttng)]


def shapes(bench: Bench) -> None:
    ns = timed(bench, "", "batches", "floor", *with_peer(bench, "off", "small", "large"), "five",
               "eight", "assertion", *(f"omr {shape}" for shape in OMR_SHAPES),
               *(f"quill {shape}" for shape in SHAPES))
    for shape, (label, most) in SHAPES.items():
        bench.show(f"{label} / floor", ns[shape] / ns["floor"], "x", most=most)
    for shape in OMR_SHAPES:
        bench.show(f"OMR's ABI, {SHAPES[shape][0]} / floor", ns[f"omr {shape}"] / ns["floor"], "x",
                   most=1.6)
    if "quill small" in ns:
        for shape, (label, _) in SHAPES.items():
            bench.show(f"{label} / Quill", ns[shape] / ns[f"quill {shape}"], "x", most=1)
    else:
        bench.missing_peer("Quill")
    if bench.has_lttng:
        bench.show("off / LTTng", ns["off"] / ns["lttng off"], "x", most=1.2)
        bench.show("LTTng / pointer + int", ns["lttng small"] / ns["small"], "x", least=8)
    else:
        bench.missing_peer("LTTng")
    ns = timed(bench, "", "threads", "small")
    bench.show("two threads / one", ns["two threads"] / ns["one thread"], "x", most=1.15)
    bench.show("peak memory of that process, with its ring", ns["peak"], "MiB")


def scopes(bench: Bench) -> None:
    ns = timed(bench, "", "batches", "span", "scope", "scope with an Exit", runs=3)
    if "scope" in ns:
        bench.show("a scope / its two tracepoints", ns["scope"] / ns["span"], "x", most=1)
        bench.show("a scope with an explicit Exit / its two tracepoints",
                   ns["scope with an Exit"] / ns["span"], "x")


def triggers(bench: Bench) -> None:
    cases = ("floor", "small", "watched")
    unarmed = timed(bench, "no trigger: ", "batches", *cases[:2], runs=3)
    ns = timed(bench, "trigger: ", "batches", *cases, runs=3, TDFTRACE=ARGUMENT_TRIGGER)
    bench.show("a false condition on an argument / floor", ns["watched"] / ns["floor"], "x", most=2)
    bench.show("another tracepoint / the same with no trigger",
               (ns["small"] / ns["floor"]) / (unarmed["small"] / unarmed["floor"]), "x", most=1.05)
    ns = timed(bench, "duration: ", "batches", "floor", "span", TDFTRACE=DURATION_TRIGGER)
    bench.show("a false condition on a duration / floor", ns["span"] / ns["floor"], "x", most=2)


def exception_buffer(bench: Bench) -> None:
    option = "exception=Trc_Bench_small"
    ns = timed(bench, "exception=: ", "batches", "floor", "small", TDFTRACE=option)
    bench.show("exception= / floor", ns["small"] / ns["floor"], "x", most=5)
    ns = timed(bench, "exception=: ", "threads", "small", TDFTRACE=option)
    bench.show("exception=, two threads / one", ns["two threads"] / ns["one thread"], "x",
               most=1.15)


def monotonic_clock(bench: Bench) -> None:
    ns = timed(bench, "monotonic: ", "batches", "floor, monotonic", "small",
               TDFTRACE_CLOCK="monotonic")
    bench.show("the monotonic clock / a floor that uses it", ns["small"] / ns["floor, monotonic"],
               "x", most=1.3)


def cold_events(bench: Bench) -> None:
    for method, label in (("rare", "one event every 10 ms"), ("first", "a thread's first event")):
        ns = timed(bench, f"{method}: ", method, *with_peer(bench, "small"), runs=3)
        for kind in ("", ", mean") if bench.has_lttng else ():
            bench.show(f"{label}{kind} / LTTng", ns[f"small{kind}"] / ns[f"lttng small{kind}"], "x",
                       most=1)


def tails(bench: Bench) -> None:
    ns = timed(bench, "", "tails", "floor", "small", runs=5)
    for period in ("from the start", "later"):
        bench.show(f"p99.99 {period} / the floor's",
                   ns[f"small, p99.99 {period}"] / ns[f"floor, p99.99 {period}"], "x", most=3)


def recording(bench: Bench) -> None:
    with lttng_session(None) if bench.has_lttng else contextlib.nullcontext():
        for rows in (shapes, scopes, triggers, exception_buffer, monotonic_clock, cold_events,
                     tails):
            rows(bench)
