"""The parts that measure what tracing costs a program."""
import os
from functools import partial
from pathlib import Path

from harness import MIB, ROOT, labelled, run, seconds, size, time_and_memory
from lttng_peer import lttng_session
from measuring import Bench, Case, Readings
from sides import Side


def compile_time(side: Side, name: str) -> float:
    return seconds("gcc", "-O2", f"-I{side.headers}", "-c", name)


def code_size(side: Side, calls: int) -> int:
    Path("sites.c").write_text('#include "ut_bench.h"\nvoid work(void);\nvoid f(void *p, int n) {\n'
                               + "Trc_Bench_small(p, n); work();\n" * calls
                               + "work();\n" * (200 - calls) + "}\n")
    compile_time(side, "sites.c")
    sections = [line.split() for line in run("size", "-A", "sites.o").splitlines()]
    return sum(int(words[1]) for words in sections if words and words[0].startswith(".text"))


def building(bench: Bench) -> None:
    start = bench.interleaved(301, {
        "traced": lambda side: seconds(side.program("bench_start")),
        "plain": lambda side: seconds(side.program("bench_start_plain"))})
    bench.show("start-up and exit, added", (start["traced"] - start["plain"]) * 1e3, "ms", most=1)

    large_module = sorted(Path(os.environ.get("TDFTRACE_CORPUS", "none")).glob("tdf/*/j9shr.tdf"))
    definitions = [ROOT / "bench/bench.tdf", *large_module[:1]]
    bench.prepare(lambda side: run(side.tdftrace, "gen", *definitions))
    added = bench.measure(1, lambda side: code_size(side, 200) - code_size(side, 100))
    bench.show("code for each pointer + int call site", added / 100, "bytes", most=40)
    if large_module:
        compiling = bench.measure(3, partial(compile_time, name="ut_j9shr.c"))
        bench.show("compiling ut_j9shr.c at -O2", compiling, "s", most=2)
    else:
        print("  TDFTRACE_CORPUS has no j9shr.tdf, so compiling it is not timed")


def stream(side: Side, threads: int, events: int, name: str = "ours.tdft") -> dict[str, float]:
    Path(name).unlink(missing_ok=True)
    return time_and_memory(side.program("bench_load"), threads, events // threads,
                           TDFTRACE=f"output={name}")


def stream_lttng(side: Side, threads: int, events: int) -> dict[str, float]:
    with lttng_session("ctf"):
        return time_and_memory(side.program("bench_load_lttng"), threads, events // threads)


def streaming_cases(threads: int, events: int, has_lttng: bool) -> list[Readings]:
    def ours(side: Side) -> dict[str, float]:
        return labelled("ours", {**stream(side, threads, events), "bytes": size("ours.tdft")})

    def lttng(side: Side) -> dict[str, float]:
        return labelled("lttng", {**stream_lttng(side, threads, events), "bytes": size("ctf")})

    return [ours, lttng] if has_lttng else [ours]


def streaming(bench: Bench) -> None:
    events = 10_000_000
    # The bytes are those of one writer, with which LTTng discards nothing.
    for threads in (8, 1):
        found = bench.readings(3, *streaming_cases(threads, events, bench.has_lttng))
        bench.show(f"ours, {threads} writing", events / 1e6 / found["ours seconds"], "M events/s")
        bench.show("  peak memory", found["ours peak"] / MIB, "MiB")
        if bench.has_lttng:
            bench.show_other(f"lttng, {threads} writing", events / 1e6 / found["lttng seconds"],
                             "M events/s")
            bench.show_other("  peak memory, without its daemons", found["lttng peak"] / MIB, "MiB")
            bench.show("ours / LTTng", found["lttng seconds"] / found["ours seconds"], "x", least=8)
    bench.show("ours", found["ours bytes"] / events, "bytes/event")
    if bench.has_lttng:
        bench.show_other("lttng", found["lttng bytes"] / events, "bytes/event")
        bench.show("bytes / LTTng's", found["ours bytes"] / found["lttng bytes"], "x", most=0.5)
    else:
        bench.missing_peer("LTTng")


def plain_and_probed(probe: str, *command: str) -> dict[str, Case]:
    return {"plain": lambda _: seconds(*command),
            "probed": lambda side: seconds(side.tdftrace, "run", "-o", "probed.tdft", "--probe",
                                           probe, "--", *command)}


def allocating(rows: int) -> dict[str, Case]:
    return plain_and_probed("mem", "sqlite3", "-lookaside", "0", "0", ":memory:",
                            "select count(distinct printf('%d-%s', value % 5000, hex(value)))"
                            f" from generate_series(1, {rows})")


def computing(rows: int) -> dict[str, Case]:
    return plain_and_probed("cpu", "sqlite3", ":memory:",
                            f"select sum(value * value % 7) from generate_series(1, {rows})")


def probes(bench: Bench) -> None:
    times = bench.interleaved(5, allocating(bench.shortened(1_000_000, by=10)))
    bench.show_other("sqlite3 allocating, plain", times["plain"], "s")
    bench.show("sqlite3 allocating, mem", times["probed"], "s")
    bench.show("added by --probe mem", times["probed"] - times["plain"], "s")
    times = bench.interleaved(41, computing(500_000))
    bench.show_other("sqlite3 computing briefly, plain", times["plain"], "s")
    bench.show("added by --probe cpu, to a short sum", (times["probed"] - times["plain"]) * 1e3,
               "ms")
    times = bench.interleaved(41, computing(bench.shortened(10_000_000, by=10)))
    bench.show_other("sqlite3 computing, plain", times["plain"], "s")
    bench.show("added by --probe cpu, to a long sum", (times["probed"] / times["plain"] - 1) * 100,
               "%", most=2)
