"""The part that times the commands that read. Each side reads traces that it wrote itself."""
import shutil
from pathlib import Path

from harness import Word, run, seconds, size
from measuring import Bench, Case
from sides import Side
from writing_parts import stream, stream_lttng


def command(*words: Word) -> Case:
    return lambda side: seconds(side.tdftrace, *words)


def write_traces(side: Side, threads: int, events: int, conversions: list[str]) -> None:
    stream(side, threads, events)
    for to in conversions:
        Path(f"converted.{to}").unlink(missing_ok=True)
        run(side.tdftrace, "export", "--to", to, "ours.tdft", "-o", f"converted.{to}")


def reading(bench: Bench) -> None:
    events = bench.shortened(5_000_000, by=5)
    cases = {
        "format .tdft": command("format", "ours.tdft"),
        "format .trc": command("format", "converted.trc"),
        "jsonl": command("export", "--to", "jsonl", "ours.tdft"),
        "query": command("query", "select count(*) from Trc_Bench_large where size > 1000",
                         "ours.tdft"),
        "report": command("report", "ours.tdft"),
    }
    has_peer = bench.has_lttng and shutil.which("babeltrace2")
    if has_peer:
        cases["babeltrace2"] = lambda _: seconds("babeltrace2", "ctf")
        cases["their bytes"] = lambda _: size("ctf")

    def write_inputs(side: Side) -> None:
        write_traces(side, 8, events, ["trc", "tdft"])
        if has_peer:
            stream_lttng(side, 8, events)

    cases["archive"] = lambda _: size("converted.tdft")
    times = bench.interleaved(3, cases, write_inputs)
    archive = times.pop("archive")
    theirs = times.pop("their bytes", None)
    for name, elapsed in times.items():
        bench.show(name, events / 1e6 / elapsed, "M events/s")
    for name in ("query", "report"):
        bench.show(f"{name} / format, in time", times[name] / times["format .tdft"], "x", most=1)
    bench.show("archive", archive / events, "bytes/event")
    if theirs is None:
        bench.missing_peer("babeltrace2 or LTTng")
        return
    for name, least in (("format .tdft", 16), ("format .trc", 16), ("jsonl", 5)):
        bench.show(f"{name} / babeltrace2", times["babeltrace2"] / times[name], "x", least=least)
    bench.show("archive / LTTng's bytes", archive / theirs, "x", most=0.35)
