"""Threads that are named after they have begun to trace."""
import json

import pytest

from support import events, record, tool


def names_of_events():
    return [event["thread_name"] for event in events()]


def names_of_threads():
    rows = json.loads(tool("query", "--json", "select thread_name from threads", "r.tdft").stdout)
    return [row["thread_name"] for row in rows]


def test_a_name_given_after_the_first_event_is_on_all_later_ones():
    record("renamed_thread=1")
    first, *later = names_of_events()
    assert first != "renamed" and later == ["renamed"] * 20


@pytest.mark.parametrize("ticks_before", [5, 3000])
def test_the_name_that_a_thread_ends_with_is_known(ticks_before):
    record(f"renamed_thread={ticks_before}")
    assert "renamed" not in names_of_events()[:ticks_before]
    assert names_of_threads() == ["renamed"]


def test_the_name_at_exit_is_known_though_no_event_has_it():
    record("name=early", "ticks=3", "name=late")
    assert names_of_events() == ["early"] * 3
    assert names_of_threads() == ["late"]


def test_a_killed_thread_has_the_name_that_it_had_for_half_a_second():
    record("ticks=3", "name=late", "sleep=600", "ticks=1", "raise=9", status=-9)
    assert names_of_events()[-1] == "late"
