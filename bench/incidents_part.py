"""The part that times a report on a zip of all the JVM incidents in the corpus."""
import json
import os
import zipfile
from pathlib import Path

from harness import run, seconds, time_and_memory
from measuring import Bench
from sides import Side


def write_zip(cases: list[Path]) -> None:
    with zipfile.ZipFile("incidents.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for case in cases:
            for file in sorted(case.iterdir()):
                archive.write(file, f"{case.name}/{file.name}")


def measure_report(side: Side, case_count: int) -> dict[str, float]:
    """A report that is quick because it misses incidents counts as a failure."""
    verdicts = json.loads(run(side.tdftrace, "report", "--json", "incidents.zip"))["verdicts"]
    if len(verdicts) != case_count:
        raise ValueError(f"{case_count} cases got {len(verdicts)} verdicts")
    return {"seconds": seconds(side.tdftrace, "report", "incidents.zip"),
            "peak": time_and_memory(side.tdftrace, "report", "incidents.zip")["peak"]}


def incidents(bench: Bench) -> None:
    cases = sorted(Path(os.environ.get("TDFTRACE_CORPUS", "none")).glob("incidents/*/"))
    cases = [case for case in cases if case.is_dir()]
    if not cases:
        print("  TDFTRACE_CORPUS has no incidents, so their report is not timed")
        return
    bench.prepare(lambda _: write_zip(cases))
    usage = bench.readings(5, lambda side: measure_report(side, len(cases)))
    bench.show(f"report of a zip of {len(cases)} incidents", usage["seconds"], "s", most=3)
    bench.show("  its peak memory", usage["peak"] / 2**20, "MiB")
