"""Probed programs that install seccomp filters of their own."""
import pytest

from probing import compiled, probed
from support import events, files, native_only, run, skip_on, tool, unsanitized

pytestmark = [native_only, unsanitized]


@pytest.mark.parametrize("kind, place", [
    ("few", "self"), ("few", "child"), ("few", "fork"), ("few", "threads"),
    ("by-argument", "self"), ("by-argument", "exec")])
@pytest.mark.parametrize("probes", ["all", "cpu"])
def test_probing_stops_and_says_so_before_a_filter_could_kill(probes, kind, place):
    if place == "threads":
        skip_on("glibc-2.17", "is run without the system call seccomp")
    program = compiled("sandboxed.c", "-pthread")
    assert run(program, kind, place).stdout == "done\n"
    assert probed(probes, program, kind, place).stdout == "done\n"
    traces = files("p*.tdft")
    assert len(events(*traces, "-s", "Trc_Map_sandboxed")) == 1
    assert "Probing stopped in 1 process," in tool("report", *traces).stdout
    assert "never reached" not in tool("info", "--why", "Trc_Mem_freeing", *traces).stdout


@pytest.mark.parametrize("place", ["self", "child", "threads"])
def test_probing_goes_on_under_a_filter_that_allows_it(place):
    if place == "threads":
        skip_on("glibc-2.17", "is run without the system call seccomp")
    assert probed("mem", compiled("sandboxed.c", "-pthread"), "most", place).stdout == "done\n"
    sizes = [event["args"].get("size") for event in events(*files("p*.tdft"), "-s", "probe_mem")]
    assert sizes.count(777) == 20000
