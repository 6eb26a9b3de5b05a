"""query and export."""
import csv
import io
import json
import random
import re
import sqlite3
from pathlib import Path

import pytest

import trc_writer
from support import (CORPUS, LIBEXEC, ROOT, SANITIZER, build_program, contents, events, files,
                     messages, needs, needs_corpus, record, run, scaled, subject, tool, unsanitized)

HOSTILE = 'note==1+1,"q"\n\udcff'


def query(sql, *traces):
    return json.loads(tool("query", sql, *(traces or ["r.tdft"]), "--json").stdout)


def export(to, *arguments):
    tool("export", "--to", to, *(arguments or ["r.tdft"]), "-o", f"out.{to}")
    return f"out.{to}"


def counts(*trace):
    chrome = json.loads(Path(export("chrome", *trace)).read_text())["traceEvents"]
    return {
        tool("format", *trace).stdout.count("\n"), len(events(*trace)),
        query("select count(*) n from events", *trace)[0]["n"],
        len(list(csv.reader(open(export("csv", *trace), newline="")))) - 1,
        sum(event["cat"] != "tdftrace" and "unfinished" not in event["args"] for event in chrome),
        sqlite3.connect(export("sqlite", *trace))
        .execute("select count(*) from events").fetchone()[0],
        len(events(export("tdft", *trace))), len(events(export("trc", *trace))),
    }


def in_order(found):
    return sorted(found, key=lambda event: (event["thread"], event["time_ns"]))


def test_every_export_lists_every_event_and_takes_filters():
    record("threads=2,3000", "enter", "call=0", HOSTILE, "long_note=30000", "leave", "leave",
           options="maxstringlength=30000,exception=t.1")
    assert counts("r.tdft") == {6009}
    assert counts("r.tdft", "--select", "t.0", "--tail", "10") == {10}


def test_an_archive_keeps_everything_and_is_small():
    subject(f"threads=8,{scaled(5000)}", "note=a", "forks=1,5", options="output=o.tdft")
    before = contents(*files("o*.tdft"))
    assert in_order(contents(export("tdft", *files("o*.tdft")))) == in_order(before)
    subject("blocked_threads=300,1", options="ring={r.tdft,256k}")
    assert in_order(contents(export("tdft"))) == in_order(contents())


@pytest.mark.parametrize("big, pointer", [(False, 8), (True, 4)])
def test_trc_to_tdft_to_trc(big, pointer):
    layout = trc_writer.Layout(big, pointer)
    Path("in").mkdir()
    Path("in/m.dat").write_text(trc_writer.DAT)
    written = trc_writer.random_events(random.Random(8), layout, 3000, 3)
    Path("in/x.trc").write_bytes(trc_writer.write(layout, written)[0])
    assert contents(export("tdft", "in/x.trc")) == contents("in/x.trc")
    assert contents(export("trc", "out.tdft")) == contents("in/x.trc")


@needs_corpus
@pytest.mark.parametrize("folder", ["jvm", "omr", "synthetic"])
def test_the_corpus_agrees_across_formats(folder):
    paths = sorted((CORPUS / "trc" / folder).glob("*.trc"))
    # Each takes twelve commands, which load all the definitions. That is slow under a sanitizer.
    for path in paths[:1] if SANITIZER else paths:
        trace = [path, "--defs", CORPUS / "dat"]
        original = contents(*trace)
        assert counts(*trace) == {len(original)}, path.name
        Path("out.dat").unlink()
        assert in_order(contents(export("trc", "out.tdft"))) == in_order(original), path.name


@unsanitized
def test_our_own_conversions_survive_in_a_trc():
    build_program('Executable=app\n'
                  'TraceEvent=A NoEnv Template="%hhd %*d %ld %.2e 5%% %.3s %.*s %p"',
                  '#include "ut_app.h"\n'
                  'int main(void) { A(-1, 4, 2, 3L, 0.5, "abcd", 1, "xy", 16); }')
    run("./program", options="ring=r.tdft")
    assert events(export("trc"))[0]["args"] == events()[0]["args"]
    run(LIBEXEC / "traceformat", "out.trc")
    assert Path("out.trc.fmt").read_text().endswith(" -1 2 3 0.5 5% abc x 0x10\n")


def test_tables_of_tracepoints_are_typed_and_exact():
    record("ticks=2", "call=0,-1", "call=0,3", "trouble=25", HOSTILE)
    check = str(0x9e3779b97f4a7c15)
    sql = 'select seq, "check" c, pad from trc_t_tick where seq > 0'
    assert query(sql) == [{"seq": 1, "c": check, "pad": "a"}]
    assert sqlite3.connect(export("sqlite")).execute(sql).fetchall() == [(1, check, "a")]
    assert query("select rc from Trc_T_call_Exit where rc < 0") == [{"rc": -1}]
    assert query("select ratio from Trc_T_trouble") == [{"ratio": 0.25}]
    assert query("select count(*) n from Trc_T_detail") == [{"n": 0}]
    assert query("select args ->> 'note' n from events where id = 1") == \
        [{"n": '=1+1,"q"\n\ufffd'}]
    assert query("select depth, exit from spans") == [{"depth": 0, "exit": "Trc_T_call_Exit"}] * 2
    assert query("select events, lost from threads") == [{"events": 8, "lost": 0}]
    assert query("select level from definitions where name = 'Trc_T_detail'") == [{"level": 5}]
    assert "no such table" in tool("query", "select * from x", "r.tdft", status=1).stderr


def test_pushing_filters_down_never_changes_the_answer():
    record("ticks=20", "call=0", "note=a")
    middle = events()[10]["time_ns"]
    for condition in ["{}id = 0", "{}id = 2.0", "{}component = 't'", "{}name = 'Trc_T_note'",
                      "{}component = 'T' collate nocase", f"{{}}time_ns > {middle}",
                      f"{{0}}time_ns <= {middle} and {{0}}id in (0, 1)"]:
        pushed, plain = (query(f"select message from events where {condition.format(prefix)}")
                         for prefix in ("", "+"))
        assert pushed == plain and len(plain) > 0


def test_traced_text_is_never_a_formula_or_an_escape():
    record(HOSTILE, "note= @x", "note=\x1b[2J", "call=0,-1")
    output = tool("query", "select note, -1 from Trc_T_note", "r.tdft", "--csv").stdout
    assert list(csv.reader(io.StringIO(output)))[1:3] == \
        [["'=1+1,\"q\"\n\ufffd", "-1"], ["' @x", "-1"]]
    assert "\x1b" not in tool("query", "select * from events", "r.tdft").stdout


def test_chrome_has_threads_spans_instants_and_counters():
    record("enter", "call=1", "detail=7", "ticks=2", options="maximal=t")
    found = json.loads(Path(export("chrome")).read_text())["traceEvents"]
    assert "".join(event["ph"] for event in found) == "MMBBEiCiiE"
    assert found[1]["args"] == {"name": "subject"} and found[6]["args"] == {"n": 7}
    assert found[8]["args"]["arguments"]["check"] == str(0x9e3779b97f4a7c15)


def test_a_failed_export_leaves_the_old_file():
    record("ticks=50000")
    for to in ("jsonl", "sqlite", "tdft", "trc"):
        Path("out").write_text("old")
        run("sh", "-c", f"trap '' XFSZ; ulimit -f 20; exec {tool('-V').args[0]} export --to {to} "
            "r.tdft -o out", status=1)
        assert [path.read_text() for path in files("out*")] == ["old"]


def documented(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/sql.md").read_text(), re.S)


def test_the_documented_queries():
    record("enter", "call=1,-2", "trouble=1", "leave", "enter", "note=a", "threads=2,5")
    queries = [sql for block in documented("sql") for sql in block.split("\n\n")]
    assert len(queries) == 10
    for sql in queries:
        assert query("\n" + sql.replace("App_open", "T_call")), sql


def fleet():
    """Two hosts' traces as fleet/*.jsonl. The worst pauses are 30 ms or more, and 0 ms."""
    Path("fleet").mkdir()
    for host, ms in (("a", 30), ("b", 0)):
        record(f"call={ms}", HOSTILE)
        Path(f"fleet/{host}.jsonl").write_text(re.sub(
            r'"component":"t","id":([23])',
            lambda found: f'"component":"j9mm","id":{131 + int(found[1])}',
            tool("export", "--to", "jsonl", "r.tdft").stdout.replace(
                f'"host":"{events()[0]["host"]}"', f'"host":"{host}"')))


def assert_worst_pauses(rows):
    assert [row[0] for row in rows] == ["a", "b"] and float(rows[0][1]) >= 30 > float(rows[1][1])


@needs("duckdb")
def test_duckdb():
    fleet()
    output = run("duckdb", "-csv", "-noheader",
                 input=documented("duckdb")[0] + documented("fleet")[0])
    assert_worst_pauses([line.split(",") for line in output.stdout.splitlines()])
    assert run("duckdb", "-csv", "-noheader", "-c",
               f"select count(*) from '{export('csv')}'").stdout == "3\n"


@needs("spark-sql")
@unsanitized
def test_spark():
    fleet()
    prefix = Path(run("which", "spark-sql").stdout).parents[1]
    home = next(prefix.glob("lib/python*/site-packages/pyspark"))
    settings = ["spark.ui.enabled=false", "spark.driver.host=127.0.0.1",
                "spark.driver.bindAddress=127.0.0.1", "spark.sql.catalogImplementation=in-memory"]
    # The optimising compiler would take longer than the queries.
    output = run("spark-sql", "--driver-java-options", "-XX:TieredStopAtLevel=1",
                 "--master", "local[2]", "-S", *(f"--conf={one}" for one in settings),
                 "-e", documented("spark")[0] + documented("fleet")[0], timeout=300,
                 env={"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_HOME": str(home)}).stdout
    assert_worst_pauses([line.split("\t") for line in output.splitlines() if "\t" in line])


@needs("sqlite3")
def test_the_sqlite3_shell():
    record("note=a")
    assert run("sqlite3", export("sqlite"), "pragma integrity_check; select note from Trc_T_note"
               ).stdout == "ok\na\n"


@pytest.mark.parametrize("kind", ["recorder", "stream", "archive"])
def test_stored_files_of_format_1_still_open(kind):
    path = ROOT / f"tests/fixtures/1/{kind}.tdft"
    expected = json.loads((ROOT / "tests/fixtures/1/expected.json").read_text())[kind]
    found = [{key: event[key] for key in expected["first"]} for event in events(path)]
    assert (len(found), found[0], found[-1]) == \
        (expected["count"], expected["first"], expected["last"])
    assert "open for business: accounts=8 tellers=3" in messages(path)
