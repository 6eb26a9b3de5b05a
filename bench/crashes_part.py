"""The part that measures what --probe crash costs a program that does not crash."""
from functools import partial

from harness import run
from measuring import Bench
from sides import Side
from waits_part import launcher

JOBS = {"fault": "a fault that is recovered from", "thread": "starting and joining a thread"}


def job_times(side: Side, probes: str) -> dict[str, float]:
    lines = run(*launcher(side, probes), side.program("bench_faults")).splitlines()
    return {probes + name: float(ns) for name, ns in map(str.split, lines)}


def crashes(bench: Bench) -> None:
    times = bench.readings(5, partial(job_times, probes=""), partial(job_times, probes="crash"))
    for name, title in JOBS.items():
        bench.show_other(f"{title}, plain", times[name], "ns")
        bench.show("  under --probe crash", times["crash" + name] / times[name], "x")
