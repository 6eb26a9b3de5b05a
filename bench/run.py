"""The benchmarks. `make bench` builds what they need, and runs this."""
import argparse
import contextlib
import os
import tempfile

from against_commit import AgainstCommit
from against_targets import AgainstTargets
from allocations_part import allocations
from crashes_part import crashes
from functions_part import functions
from incidents_part import incidents
from installing import install_commit, install_working_tree
from jvm_part import jvm
from lttng_peer import hide_other_daemons, lttng_daemon
from measuring import Bench
from memory_part import memory
from page_part import page
from reading_part import reading
from recording_part import recording
from seeking_part import seeking
from sides import built_with_peers
from waits_part import waits
from writing_parts import building, probes, streaming

PARTS = {part.__name__: part for part in
         (recording, functions, building, streaming, reading, seeking, memory, probes, allocations,
          waits, crashes, incidents, jvm, page)}


def run_part(bench: Bench, name: str) -> None:
    bench.begin(name)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        PARTS[name](bench)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="compare with it, and not with peers")
    parser.add_argument("parts", nargs="*", metavar="PART", help="run only these")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(PARTS):
        parser.error(f"the parts are: {' '.join(PARTS)}")
    bench: Bench
    if arguments.against:
        bench = AgainstCommit(install_commit(arguments.against), install_working_tree())
    else:
        bench = AgainstTargets(built_with_peers())
    if bench.has_lttng:
        hide_other_daemons()
    if "TDFTRACE_CORPUS" in os.environ:
        os.environ["TDFTRACE_CORPUS"] = os.path.abspath(os.environ["TDFTRACE_CORPUS"])
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with lttng_daemon() if bench.has_lttng else contextlib.nullcontext():
            for name in arguments.parts or PARTS:
                run_part(bench, name)


if __name__ == "__main__":
    main()
