"""What methods= adds to a call, against the floor and uftrace."""
import shutil
from functools import partial

from harness import Word, run
from measuring import Bench
from sides import Side


def timings(side: Side, tracer: str) -> dict[str, float]:
    launchers: dict[str, list[Word]] = {
        "libc": [],
        "ours": [side.tdftrace, "run", "-x", "methods={chosen,around_*},ring={ring.tdft,8m}", "--"],
        "uftrace": ["uftrace", "record", "--no-libcall", "--no-event"]}
    cases = ["chosen"] if tracer == "uftrace" else ["chosen", "other"]
    lines = run(*launchers[tracer], side.program("bench_functions"), "batches", "floor", "plain",
                *cases).splitlines()
    if tracer == "ours" and "fn." not in run(side.tdftrace, "format", "--tail", "1", "ring.tdft"):
        raise ValueError("no call was traced")
    return {f"{tracer} {name}": float(ns) for name, ns in (line.split(": ") for line in lines)}


def functions(bench: Bench) -> None:
    tracers = ["libc", "ours", *(["uftrace"] if shutil.which("uftrace") else [])]
    ns = bench.readings(3, *(partial(timings, tracer=tracer) for tracer in tracers))
    floor = ns["ours floor"]
    chosen = ns["ours chosen"] - ns["ours plain"]
    other = ns["ours other"] - ns["ours plain"]
    bench.show_other("floor", floor, "ns")
    bench.show("added to a traced call and its return", chosen, "ns")
    bench.show("traced / floor", chosen / floor, "x", most=2.6)
    bench.show("added to a function that is not chosen", other, "ns")
    bench.show("not chosen / floor", other / floor, "x", most=0.25)
    empty = ns["libc other"] - ns["libc plain"]
    bench.show_other("added by libc's empty hooks", empty, "ns")
    bench.show("not chosen, beyond those / floor", (other - empty) / floor, "x", most=0.25)
    if "uftrace" not in tracers:
        bench.missing_peer("uftrace")
        return
    theirs = ns["uftrace chosen"] - ns["uftrace plain"]
    bench.show_other("added to a call by uftrace", theirs, "ns")
    bench.show("a traced call / uftrace's", chosen / theirs, "x", most=0.25)
