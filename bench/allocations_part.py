"""What the mem probe adds to an allocation with a deep stack, beside gperftools' heap profiler."""
import ctypes.util

from harness import Word, seconds
from measuring import Bench, Case
from sides import Side


def each_ns(threads: int, count: int, *, is_probed: bool = False, **variables: str) -> Case:
    """For an allocation and its free, with a share of starting and ending."""
    def case(side: Side) -> float:
        runner: list[Word] = [side.tdftrace, "run", "--probe", "mem", "--"] if is_probed else []
        elapsed = seconds(*runner, side.program("bench_allocating"), threads, count, **variables)
        return elapsed / count * 1e9
    return case


def allocations(bench: Bench) -> None:
    count = bench.shortened(4_000_000, by=4)
    tcmalloc = ctypes.util.find_library("tcmalloc")
    for threads, label in (1, "one thread"), (2, "two threads"):
        cases = {"plain": each_ns(threads, count), "ours": each_ns(threads, count, is_probed=True)}
        # The profiler is a part of tcmalloc, so what it adds is measured against that.
        if tcmalloc and len(bench.sides) == 1:
            cases["tcmalloc"] = each_ns(threads, count, LD_PRELOAD=tcmalloc)
            cases["profiler"] = each_ns(threads, count // 40, LD_PRELOAD=tcmalloc,
                                        HEAPPROFILE="heap")
        times = bench.interleaved(5, cases)
        ours = times["ours"] - times["plain"]
        bench.show(f"added by --probe mem, {label}", ours, "ns")
        if "profiler" not in times:
            bench.missing_peer("gperftools")
            continue
        theirs = times["profiler"] - times["tcmalloc"]
        bench.show_other(f"added by gperftools, {label}", theirs, "ns")
        bench.show(f"ours / gperftools', {label}", ours / theirs, "x", most=0.33)
