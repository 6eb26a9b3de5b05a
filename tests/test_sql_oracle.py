"""Random SQL gives the same rows through `query` as SQLite gives on `export --to sqlite`."""
import json
import os
import random
import sqlite3
from collections import Counter

import pytest

import call_programs
from support import record, scaled, tool

SEEDS = int(os.environ.get("TDFTRACE_SEEDS", 1))
STATEMENTS_PER_COMMAND = 4
COMPARISONS = ["=", "=", "=", "<", "<=", ">", ">=", "!=", "is", "is not"]
JOINS = ["join", "left join", "cross join"]
if sqlite3.sqlite_version_info >= (3, 39):
    JOINS += ["right join", "full join"]
# Conditions on these are applied in the reader, so they are chosen more often.
PUSHED_DOWN = ["component", "id", "name", "time_ns", "rc", "seq", "check", "n"]


class Writer:
    """Writes statements whose rows are fully determined, from the values that a database has."""

    def __init__(self, rng, database):
        self.rng = rng
        self.aliases = 0
        self.values = {}
        for table, in database.execute("select name from sqlite_master").fetchall():
            rows = database.execute(f'select rowid as rowid, * from "{table}"')
            names = [column[0] for column in rows.description]
            columns = dict(zip(names, zip(*rows)))
            if columns:
                self.values[table] = columns

    def source(self):
        self.aliases += 1
        return self.rng.choice([*self.values, "events", "events"]), f"t{self.aliases}"

    def column(self, sources):
        """Its SQL, and the values that it has."""
        table, alias = self.rng.choice(sources)
        columns = self.values[table]
        name = self.rng.choice([*columns, *3 * [one for one in PUSHED_DOWN if one in columns]])
        return f'{alias}."{name}"', columns[name]

    def literal(self, values):
        value = self.rng.choice(values)
        if value is None:
            return "null"
        text = "'" + str(value).replace("'", "''") + "'"
        if isinstance(value, str):
            as_number = value if value.isdigit() else "1"
            return self.rng.choice([*6 * [text], text.upper(), text + " collate nocase", as_number,
                                    text[:-1] + " ' collate rtrim", f"cast({text} as blob)"])
        return self.rng.choice([*6 * [f"{value}"], text, f"{value} + 1", f"{value + 0.5}",
                                f"{float(value)}", f"{-value}", f"cast({value} as text)", "null"])

    def comparison(self, sources, depth):
        rng = self.rng
        column, values = self.column(sources)
        maybe_not = rng.choice(["", "", "not "])
        forms = 5 * [lambda: f"{column} {rng.choice(COMPARISONS)} {self.literal(values)}"] + [
            lambda: f"{self.literal(values)} {rng.choice(COMPARISONS)} {column}",
            # With COLLATE on the column, SQLite 3.40 itself answers by the order of a join.
            lambda: f"{column} = upper({self.literal(values)}) collate nocase",
            lambda: f"{column} {maybe_not}in ({self.literal(values)}, {self.literal(values)})",
            lambda: f"{column} {maybe_not}between {self.literal(values)} "
                    f"and {self.literal(values)}",
            lambda: f"{column} {maybe_not}like substr({self.literal(values)}, 1, 7) || '%'",
            lambda: f"({column} = {self.literal(values)} or {column} = {self.literal(values)})",
            lambda: f"{column} in (select upper({self.literal(values)}) collate nocase)",
            lambda: f"(1, {column}) in (values (1, {self.literal(values)}), (2, null))",
            lambda: f"{column} is {maybe_not}null",
            lambda: f"({column}, 1) {rng.choice(COMPARISONS)} ({self.literal(values)}, 1)",
            lambda: f"{column} {rng.choice(COMPARISONS)} {self.column(sources)[0]}"]
        if depth > 0 and len(sources) == 1:
            forms.append(lambda: self.subquery(sources, column, maybe_not))
        return rng.choice(forms)()

    def subquery(self, sources, column, maybe_not):
        inner = self.source()
        rest = f"from {' '.join(inner)} where {self.condition([inner], 0)}"
        picked = self.column([inner])[0]
        return self.rng.choice([
            f"{column} {maybe_not}in (select {picked} {rest})",
            f"{column} >= (select max({picked}) {rest})",
            f"{maybe_not}exists (select 1 {rest} and {self.link(sources[0], inner)})"])

    def condition(self, sources, depth=2):
        if depth == 0 or self.rng.random() < 0.3:
            return self.comparison(sources, depth)
        left, right = (self.condition(sources, depth - 1) for _ in range(2))
        return self.rng.choice([f"({left} or {right})", f"({left} and {right})"] * 3
                               + [f"not ({left})"])

    def link(self, left, right):
        shared = [name for name in self.values[left[0]] if name in self.values[right[0]]]
        name = self.rng.choice(shared)
        return f'{left[1]}."{name}" = {right[1]}."{name}"'

    def tables(self):
        sources = [self.source()]
        text = " ".join(sources[0])
        for _ in range(self.rng.choice([0, 0, 0, 1, 1, 1, 1, 2])):
            sources.append(self.source())
            text += (f" {self.rng.choice(JOINS)} {' '.join(sources[-1])} on "
                     f"{self.link(*sources[-2:])} and {self.condition(sources[-2:], 1)}")
        return sources, text

    def statement(self):
        rng = self.rng
        sources, tables = self.tables()
        picked = [self.column(sources)[0] for _ in range(2)]
        shape = rng.choice(["rows", "rows", "distinct", "groups", "count"])
        outputs = {"groups": [picked[0], "count(*)", f"min({picked[1]})"], "count": ["count(*)"]}
        named = [f"{one} c{i}" for i, one in enumerate(outputs.get(shape, picked))]
        sql = f"select {'distinct ' * (shape == 'distinct')}{', '.join(named)} from {tables}"
        if len(sources) == 1 or rng.random() < 0.5:
            sql += f" where {self.condition(sources)}"
        if shape == "groups":
            sql += " group by 1"
        if rng.random() < 0.4:
            order = [f"c{i} {rng.choice(['asc', 'desc'])}" for i in range(len(named))]
            sql += f" order by {', '.join(order)}"
        # A table's own order is that of its rowids.
        if " order by " in sql or (len(sources) == 1 and shape == "rows"):
            sql += f" limit {rng.choice([-1, 1, 5])} offset {rng.choice([0, 0, 2])}"
        return sql


def answers(statements, trace):
    output = tool("query", "--json", ";".join(statements), *trace).stdout
    decoder = json.JSONDecoder()
    while output:
        rows, end = decoder.raw_decode(output)
        output = output[end:].lstrip()
        yield [tuple(row.values()) for row in rows]


def recorded(rng):
    record("threads=2,3", "enter", "call=0,-1", "note=", "note=5", "note=Trc_T_note", "ticks=3",
           "call=0,3", "trouble=25", "detail=5", "note=\udcff", "leave", "enter",
           options="maximal=t,exception=t.7")
    return ["r.tdft"]


def with_losses(rng):
    call_programs.write_trace(call_programs.random_program(rng, 30))
    return ["x.trc"]


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("make, filters", [
    (recorded, []), (with_losses, []), (recorded, ["--tail", "12"]),
    (recorded, ["--since", "+1ns", "--select", "!t.4"])])
def test_query_agrees_with_sqlite(make, filters, seed):
    rng = random.Random(f"{seed} {make.__name__} {filters}")
    trace = make(rng) + filters
    tool("export", "--to", "sqlite", *trace, "-o", "t.db")
    database = sqlite3.connect("t.db")
    # SQLite 3.40 loses rows that are equal under RTRIM when it builds an index of its own.
    database.execute("pragma automatic_index = off")
    writer = Writer(rng, database)
    answered = 0
    for _ in range(scaled(80)):
        statements = [writer.statement() for _ in range(STATEMENTS_PER_COMMAND)]
        found = list(answers(statements, trace))
        assert len(found) == len(statements)
        for sql, rows in zip(statements, found):
            compared = list if " limit " in sql else Counter
            assert compared(rows) == compared(database.execute(sql)), sql
            answered += rows not in ([], [(0,)])
    assert answered > scaled(80)
