"""The part that times the page of a million events in Chromium."""
import json
import shutil
from pathlib import Path

from harness import ROOT, run, size, time_and_memory
from measuring import Bench
from sides import Side

THREADS = 100
EVENTS = 1_000_000


def write_trace(side: Side) -> None:
    run(side.program("bench_load"), THREADS, EVENTS // THREADS,
        TDFTRACE="output=load.tdft,ring={ring.tdft,256m}")
    Path("ring.tdft").unlink()


def write_page(side: Side) -> dict[str, float]:
    usage = time_and_memory(side.tdftrace, "report", "load.tdft", "--all", "--html", "page.html")
    return {**usage, "size": size("page.html")}


def use_page(_: Side) -> dict[str, float]:
    """A page that is quick because it lacks events counts as a failure."""
    found: dict[str, float] = json.loads(run(
        "node", ROOT / "tests/browser/measure.js", str(shutil.which("chromium")), "page.html"))
    if found["events"] != EVENTS:
        raise ValueError(f"the page has {found['events']} events")
    return found


def page(bench: Bench) -> None:
    bench.prepare(write_trace)
    written = bench.readings(3, write_page)
    bench.show("writing the page of a million events", written["seconds"], "s")
    bench.show("  its peak memory", written["peak"] / 2**20, "MiB")
    bench.show("  the page's size", written["size"] / 1e6, "MB")
    if not (shutil.which("chromium") and (ROOT / "tests/browser/node_modules").exists()):
        print("  Using the page is not timed: install chromium, and npm install in tests/browser")
        return
    used = bench.readings(5, use_page)
    bench.show("opening it on the timeline", used["open"] / 1000, "s", most=2)
    bench.show("a redraw while zooming and panning", used["redraw"], "ms", most=30)
    bench.show("  from one frame to the next", used["frame"], "ms", most=30)
    bench.show("a search for a number", used["search"], "ms")
