"""Stacks with little room, and handlers that jump out of a tracepoint that has faulted."""
import pytest

from support import PROGRAMS, events, files, native_only, run, subject, unsanitized

pytestmark = [native_only, unsanitized]
MOST_SPARE = 16 * 1024


def spares_recorded(*paths):
    return sorted({event["args"]["spare"] for event in events(*paths)
                   if event["name"] == "Trc_App_after"})


@pytest.mark.parametrize("options, step", [
    ("", 32), ("print=all", 64), ("exception=all", 64), ("count=all", 64), ("output=o.tdft", 64),
    ("trigger=tpnid{Trc_App_deep,snap}", 256)])
def test_running_out_of_stack_costs_only_that_event(options, step):
    result = run(PROGRAMS / "short_of_stack", step, options="ring=r.tdft," + options)
    assert 0 < int(result.stdout) < MOST_SPARE // step
    assert spares_recorded("r.tdft") == list(range(0, MOST_SPARE, step))


@pytest.mark.parametrize("options", ["ring={r.tdft,256k}", "output=r.tdft"])
def test_running_out_of_stack_while_a_child_starts_to_record(options):
    step = 256
    result = run(PROGRAMS / "short_of_stack", step, "fork", options=options)
    assert 0 < int(result.stdout) < MOST_SPARE // step
    assert spares_recorded(*files("r.*.tdft"), *files("shm/*/*.tdft")) == list(
        range(0, MOST_SPARE, step))


@pytest.mark.parametrize("options", ["", "none,print=all,maximal=Trc_App_after", "exception=all"])
def test_a_bad_string_costs_only_that_event(options):
    step = 1024
    result = run(PROGRAMS / "short_of_stack", step, "bad-pointer", options="ring=r.tdft," + options)
    assert int(result.stdout) == MOST_SPARE // step
    assert spares_recorded("r.tdft") == list(range(0, MOST_SPARE, step))


@pytest.mark.parametrize("options", ["", "ring=r.tdft", "output=o.tdft"])
def test_a_fork_takes_little_stack(options):
    subject("forks_on_small_stack=4096", options=options)
