"""The part that measures what --probe wait adds to a lock, and to a server."""
import shutil
import subprocess
import time
from functools import partial
from pathlib import Path

from harness import Word, run
from measuring import Bench
from sides import Side

LOCKS = {"mutex": "a mutex", "lone_mutex": "a mutex, with one thread", "rwlock": "a read lock"}


def launcher(side: Side, probes: str) -> list[Word]:
    return [side.tdftrace, "run", "--probe", probes, "--"] if probes else []


def lock_times(side: Side, probes: str) -> dict[str, float]:
    lines = run(*launcher(side, probes), side.program("bench_lock")).splitlines()
    return {probes + name: float(ns) for name, ns in map(str.split, lines)}


def redis_rate(side: Side, probes: str, requests: int) -> float:
    Path("socket").unlink(missing_ok=True)
    command = [*launcher(side, probes), "redis-server", "--port", "0", "--unixsocket", "socket",
               "--save", ""]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as server:
        try:
            while not Path("socket").exists() and server.poll() is None:
                time.sleep(0.01)
            output = run("redis-benchmark", "-s", "socket", "-t", "set,get", "-n", requests,
                         "--csv")
        finally:
            server.terminate()
    rates = [float(line.split(",")[1].strip('"')) for line in output.splitlines()[1:]]
    return sum(rates) / len(rates)


def waits(bench: Bench) -> None:
    times = bench.readings(5, partial(lock_times, probes=""), partial(lock_times, probes="wait"))
    bench.show_other("a clock read", times["clock"], "ns")
    for name, title in LOCKS.items():
        added = times["wait" + name] - times[name]
        bench.show(f"added to locking and unlocking {title}", added, "ns")
        bench.show("  in clock reads", added / times["clock"], "x", most=1)
    if not shutil.which("redis-benchmark") or not shutil.which("redis-server"):
        bench.missing_peer("redis")
        return
    rate = partial(redis_rate, requests=bench.shortened(100_000, by=2))
    rates = bench.interleaved(15, {"plain": partial(rate, probes=""),
                                   "probed": partial(rate, probes="crash,wait")})
    bench.show_other("redis, plain", rates["plain"] / 1000, "k/s")
    bench.show("redis under --probe crash,wait", rates["probed"] / rates["plain"] * 100, "%",
               least=95)
