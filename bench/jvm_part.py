"""What the agent adds to each event of a JVM."""
from pathlib import Path

from harness import run
from measuring import Bench
from sides import Side

DAT = """5.1
j9vm.0 0 1 1 N Trc_small "  %p %d"
omrport.0 0 1 1 N Trc_large "  %p %zu %d %s"
j9codertvm.0 0 1 1 N Trc_eight "  %p %s %zu %d %x %s %p %d"
"""
SHAPES = {"small": "pointer + int", "large": "with a 16-byte string",
          "eight": "eight arguments, two of them strings"}


def timings(side: Side) -> dict[str, float]:
    Path("lib").mkdir(exist_ok=True)
    Path("lib/J9TraceFormat.dat").write_text(DAT)
    agent = side.tdftrace.parents[1] / "lib/libtdftrace-jvm.so"
    lines = run(side.program("bench_jvm"), "batches", "floor",
                *(f"{listener} {shape}" for listener in ("agent", "bare") for shape in SHAPES),
                TDFTRACE_BENCH_AGENT=str(agent))
    pairs = (line.split(": ") for line in lines.splitlines())
    ns = {name: float(value) for name, value in pairs}
    return {"floor": ns["floor"],
            **{shape: ns[f"agent {shape}"] - ns[f"bare {shape}"] for shape in SHAPES}}


def jvm(bench: Bench) -> None:
    ns = bench.readings(1 if len(bench.sides) == 1 else 13, timings)
    bench.show_other("floor", ns["floor"], "ns")
    for shape, label in SHAPES.items():
        bench.show(f"the agent adds, {label}", ns[shape], "ns")
        bench.show(f"the agent adds, {label} / floor", ns[shape] / ns["floor"], "x", most=3)
