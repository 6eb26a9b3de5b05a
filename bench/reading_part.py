"""The part that times the commands that read. Each side reads traces that it wrote itself."""
import os
import shutil
from pathlib import Path

from harness import MIB, labelled, run, size, time_and_memory
from measuring import Bench, Readings
from sides import Side
from writing_parts import stream, stream_lttng

COMMANDS = {
    "format .tdft": ["format", "ours.tdft"],
    "format .trc": ["format", "converted.trc"],
    "jsonl": ["export", "--to", "jsonl", "ours.tdft"],
    "report": ["report", "ours.tdft"],
    "query": ["query", "select count(*) from Trc_Bench_five where size > 1000", "ours.tdft"],
}
TIMES_BABELTRACE = {"format .tdft": 40, "format .trc": 30, "jsonl": 20, "report": 55, "query": 80}


def usage_of(name: str) -> Readings:
    return lambda side: labelled(name, time_and_memory(side.tdftrace, *COMMANDS[name]))


def write_traces(side: Side, threads: int, events: int, conversions: list[str]) -> None:
    for old in Path().glob("converted.*"):
        old.unlink()
    stream(side, threads, events)
    for to in conversions:
        run(side.tdftrace, "export", "--to", to, "ours.tdft", "-o", f"converted.{to}")


def peer_usage(_: Side) -> dict[str, float]:
    """LTTng discards some events when writers outnumber the CPUs, so those it kept are counted."""
    counts = run("babeltrace2", "ctf", "-c", "sink.utils.counter", "-p", "step=+0")
    usage = time_and_memory("babeltrace2", "ctf")
    return labelled("peer", {**usage, "bytes": size("ctf"), "events": int(counts.split()[0])})


def reading(bench: Bench) -> None:
    events = bench.shortened(5_000_000, by=5)
    has_peer = bench.has_lttng and shutil.which("babeltrace2")

    def write_inputs(side: Side) -> None:
        write_traces(side, 8, events, ["trc", "tdft"])
        if has_peer:
            stream_lttng(side, 8, events)
        # Or the kernel would write them out while a command is timed.
        os.sync()

    cases = [*map(usage_of, COMMANDS), lambda _: {"archive": size("converted.tdft")}]
    found = bench.readings(3, *cases, *[peer_usage] if has_peer else [], inputs=write_inputs)
    for name in COMMANDS:
        bench.show(name, events / 1e6 / found[f"{name} seconds"], "M events/s")
        bench.show("  peak memory", found[f"{name} peak"] / MIB, "MiB")
    bench.show("archive", found["archive"] / events, "bytes/event")
    if not has_peer:
        bench.missing_peer("babeltrace2 or LTTng")
        return
    peer_rate = found["peer events"] / found["peer seconds"]
    bench.show_other("babeltrace2", peer_rate / 1e6, "M events/s")
    bench.show_other("  peak memory", found["peer peak"] / MIB, "MiB")
    for name, least in TIMES_BABELTRACE.items():
        bench.show(f"{name} / babeltrace2", events / found[f"{name} seconds"] / peer_rate, "x",
                   least=least)
    peer_bytes = found["peer bytes"] / found["peer events"]
    bench.show("archive / LTTng's bytes", found["archive"] / events / peer_bytes, "x", most=0.35)
