"""The part that measures the peak memory of the commands that read."""
from functools import partial
from pathlib import Path

from harness import time_and_memory
from measuring import Bench
from reading_part import write_traces
from sides import Side

MIB = 1 << 20
TRACES = {".tdft": "ours.tdft", ".trc": "converted.trc"}
EXPORTS = ["jsonl", "csv", "chrome", "sqlite", "trc", "tdft"]


def format_usage(side: Side, kind: str) -> dict[str, float]:
    usage = time_and_memory(side.tdftrace, "format", TRACES[kind])
    return {f"{kind} {name}": value for name, value in usage.items()}


def export_peak(side: Side, to: str) -> dict[str, float]:
    Path("out").unlink(missing_ok=True)
    usage = time_and_memory(side.tdftrace, "export", "--to", to, "ours.tdft", "-o", "out")
    return {to: usage["peak"]}


def memory_for(bench: Bench, threads: int, full_size: int, exports: list[str]) -> None:
    events = bench.shortened(full_size, by=20)
    inputs = partial(write_traces, threads=threads, events=events, conversions=["trc"])
    formatting = [partial(format_usage, kind=kind) for kind in TRACES]
    exporting = [partial(export_peak, to=to) for to in exports]
    found = bench.readings(1, *formatting, *exporting, inputs=inputs)

    content = f"{events / 1e6:g} M events, {threads} threads"
    for kind in TRACES:
        bench.show(f"format {kind}, {content}", found[f"{kind} peak"] / MIB, "MiB", most=64)
        bench.show("  time for each event", found[f"{kind} seconds"] * 1e9 / events, "ns")
    for to in exports:
        bench.show(f"export --to {to}, {content}", found[to] / MIB, "MiB", most=128)


def memory(bench: Bench) -> None:
    memory_for(bench, 8, 5_000_000, exports=[])
    memory_for(bench, 8, 50_000_000, exports=[])
    memory_for(bench, 2000, 5_000_000, exports=EXPORTS)
