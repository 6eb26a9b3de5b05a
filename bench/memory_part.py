"""The part that measures how the commands that read cope with more events and more threads."""
from functools import partial
from pathlib import Path

from figures import Figure
from harness import MIB, time_and_memory
from measuring import Bench, Readings
from reading_part import COMMANDS, usage_of, write_traces
from sides import Side

FORMATS = ["format .tdft", "format .trc"]
EXPORTS = ["jsonl", "csv", "chrome", "sqlite", "trc", "tdft"]


def export_peak(side: Side, to: str) -> dict[str, float]:
    Path("out").unlink(missing_ok=True)
    usage = time_and_memory(side.tdftrace, "export", "--to", to, "ours.tdft", "-o", "out")
    return {to: usage["peak"]}


def measure(bench: Bench, threads: int, events: int, names: list[str],
            *others: Readings) -> dict[str, Figure]:
    conversions = ["trc"] if "format .trc" in names else []
    inputs = partial(write_traces, threads=threads, events=events, conversions=conversions)
    found = bench.readings(1, *map(usage_of, names), *others, inputs=inputs)
    for name in names:
        bench.show(f"{name}, {events / 1e6:g} M events, {threads} threads",
                   found[f"{name} peak"] / MIB, "MiB", most=64)
        bench.show("  time for each event", found[f"{name} seconds"] * 1e9 / events, "ns")
    return found


def growth(bench: Bench, full_size: int, names: list[str]) -> None:
    events = bench.shortened(full_size, by=20)
    small = measure(bench, 8, events, names)
    large = measure(bench, 8, 10 * events, names)
    for name in names:
        bench.show(f"{name}, ten times the events: time",
                   large[f"{name} seconds"] / small[f"{name} seconds"], "x", most=12)
        bench.show("  memory added", (large[f"{name} peak"] - small[f"{name} peak"]) / MIB, "MiB",
                   most=4)


def memory(bench: Bench) -> None:
    growth(bench, 10_000_000, [name for name in COMMANDS if name != "format .trc"])
    # A .trc file is three times as large.
    growth(bench, 2_000_000, ["format .trc"])
    found = measure(bench, 2000, bench.shortened(5_000_000, by=20), FORMATS,
                    *(partial(export_peak, to=to) for to in EXPORTS))
    for to in EXPORTS:
        bench.show(f"export --to {to}, of the same", found[to] / MIB, "MiB", most=128)
