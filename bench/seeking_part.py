"""The part that measures reading a little of a large trace, and many traces at once."""
import datetime
import functools
import json
import time
from pathlib import Path

from harness import run, seconds, time_and_memory
from measuring import Bench
from sides import Side
from writing_parts import stream

EVENTS = 20_000_000
SMALL_TRACES = [f"small-{number}.tdft" for number in range(1500)]
EVENTS_IN_EACH = 100


def only_number(answer: str) -> int:
    [row] = json.loads(answer)
    [number] = row.values()
    if not isinstance(number, int):
        raise ValueError(f"a query gave {number} for a number")
    return number


def ask(side: Side, query: str) -> int:
    return only_number(run(side.tdftrace, "query", "--json", query, "ours.tdft"))


def absolute_time(time_ns: int) -> str:
    whole_seconds, nanoseconds = divmod(time_ns, 10**9)
    moment = datetime.datetime.fromtimestamp(whole_seconds, datetime.timezone.utc)
    return f"{moment:%Y-%m-%dT%H:%M:%S}.{nanoseconds:09}Z"


def middle_millisecond(side: Side) -> list[str]:
    """It starts at an event, since writers that wait for the stream leave empty stretches."""
    middle = ask(side, "select min(first_ns) / 2 + max(last_ns) / 2 from threads")
    start = ask(side, f"select time_ns from events where time_ns >= {middle} limit 1")
    return ["--since", absolute_time(start), "--until", absolute_time(start + 10**6)]


def time_listing(side: Side, flags: list[str], fewest_lines: int, most_lines: int) -> float:
    """A listing that is quick because it is wrong counts as a failure."""
    start = time.perf_counter()
    listing = run(side.tdftrace, "format", "ours.tdft", *flags)
    elapsed = time.perf_counter() - start
    lines = listing.count("\n")
    if not fewest_lines <= lines <= most_lines:
        raise ValueError(f"format {flags[0]} printed {lines} lines")
    return elapsed


def one_large_trace(bench: Bench) -> None:
    bench.prepare(lambda side: stream(side, 8, EVENTS))
    window = functools.cache(middle_millisecond)
    times = bench.interleaved(3, {
        "whole": lambda side: seconds(side.tdftrace, "format", "ours.tdft"),
        "--tail 10": lambda side: time_listing(side, ["--tail", "10"], 10, 10),
        "a 1 ms window": lambda side: time_listing(side, window(side), 1, EVENTS // 10),
    })
    whole = times.pop("whole")
    bench.show("format, 20 M events, 8 threads", whole * 1e3, "ms")
    for name, elapsed in times.items():
        bench.show(f"format of {name}", elapsed * 1e3, "ms")
        bench.show("  of the whole format's time", elapsed / whole * 100, "%", most=5)


def write_small_traces(side: Side) -> None:
    for name in SMALL_TRACES:
        stream(side, 1, EVENTS_IN_EACH, name)


def peak_of_counting(side: Side) -> float:
    with_few_files = ["sh", "-c", 'ulimit -n 100 && exec "$@" >count', "-"]
    usage = time_and_memory(*with_few_files, side.tdftrace, "query", "--json",
                            "select count(*) from events", *SMALL_TRACES)
    count = only_number(Path("count").read_text())
    if count != len(SMALL_TRACES) * EVENTS_IN_EACH:
        raise ValueError(f"the query counted {count} events")
    return usage["peak"]


def many_small_traces(bench: Bench) -> None:
    bench.prepare(write_small_traces)
    peak = bench.measure(1, peak_of_counting)
    bench.show("query over 1,500 traces, under ulimit -n 100", peak / 1e6, "MB", most=64)


def seeking(bench: Bench) -> None:
    one_large_trace(bench)
    many_small_traces(bench)
