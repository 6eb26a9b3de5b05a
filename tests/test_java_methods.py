"""Method trace in the spans report, and how diff ranks the calls of two runs, Java's or not."""
import json
import random
from contextlib import contextmanager
from pathlib import Path

import pytest

from java_writer import MS, US, Jvm
from support import CORPUS, needs_corpus, tool
from test_reports import report

NAMES = ["main", "serve", "parse", "cache", "query", "row", "wait", "detour", "dial"]


class Native(Jvm):
    """The same calls, from a program with an Entry and two Exits for each function."""

    @contextmanager
    def call(self, name, self_ns=0, throws=False):
        first = 3 * NAMES.index(name.split(".")[1][:-3])
        self.fire("app", first)
        self.work(self_ns)
        yield
        self.fire("app", first + 1 + throws)

    def save(self, path):
        kinds = [(2, "Entry"), (4, "Exit"), (5, "Exit_failed")]
        Path("app.dat").write_text("5.1\n" + "".join(
            f'app.{3 * i + j} {kind} 1 1 N Trc_App_{name}_{ending} "  "\n'
            for i, name in enumerate(NAMES) for j, (kind, ending) in enumerate(kinds)))
        return super().save(path)


def run_server(program, seed, fault=None):
    """Its times vary as on a busy machine: by call, by run, and by the odd lost time slice."""
    rng = random.Random(seed)
    speed = rng.uniform(1, 1.3)

    def call(name, ns, throws=False):
        ns *= speed * rng.lognormvariate(0, 0.25) * (8 if fault == f"slow {name}" else 1)
        return program.call(f"p/S.{name}()V", ns + (rng.random() < 0.003) * 3 * MS, throws)

    def query():
        with call("query", 20 * US):
            for _ in range(3):
                with call("row", 2 * US), call("wait", 100 * US):
                    pass

    with call("main", 30 * MS):
        for request in range(40):
            with call("serve", 200 * US):
                with call("parse", 50 * US, throws=fault == "throws parse" and request % 3 == 0):
                    pass
                if fault != "gone cache":
                    with call("cache", 5 * US):
                        pass
                for _ in range(6 if fault == "more query" else 1):
                    query()
                if fault == "new detour" and request % 4 == 0:
                    with call("detour", US), call("dial", US), call("wait", 15 * MS):
                        pass
    return program


def diff(good, bad):
    paths = good.save("good.trc"), bad.save("bad.trc")
    return json.loads(tool("diff", *paths, "--json").stdout)


def changes(good, bad):
    return [(row["change"].split(" x")[0], row["subject"]) for row in diff(good, bad)["changes"]]


@pytest.mark.parametrize("kind", [Jvm, Native])
@pytest.mark.parametrize("fault, words", [
    ("new detour", "new"), ("gone cache", "gone"), ("more query", "calls"),
    ("slow serve", "self time"), ("slow wait", "median time"), ("throws parse", "exception")])
def test_the_call_that_explains_the_difference_leads(kind, fault, words):
    for seed in range(3):
        found = changes(run_server(kind(), seed), run_server(kind(), seed + 100, fault))
        assert words in found[0][0] and fault.split()[1] in found[0][1], found
        assert not any("main" in subject for _, subject in found)


@pytest.mark.parametrize("kind", [Jvm, Native])
def test_two_runs_of_the_same_thing_do_not_differ(kind):
    for seed in range(10):
        assert changes(run_server(kind(), seed), run_server(kind(), seed + 100)) == []


def test_callees_of_the_cause_are_said_to_follow_it():
    found = diff(run_server(Jvm(), 1), run_server(Jvm(), 2, "more query"))["changes"]
    assert {row["subject"]: row["change"] for row in found} == {
        "p/S.query()V": "calls x6", "p/S.row()V": "calls x6, with its caller",
        "p/S.wait()V": "calls x6, with its caller"}


def calls_of(names, entry=3, self_ns=US, **layout):
    jvm = Jvm(**layout)
    for name in names:
        jvm.enter(name, entry)
        jvm.work(self_ns)
        jvm.leave(name, entry + 6)
    return jvm


def test_compiling_a_method_or_numbering_a_class_is_no_change():
    def names(number):
        return 50 * ["p/A.f()V", f"p/A$$Lambda${number}/0x00000000{number}.run()V",
                     f"sun/reflect/GeneratedMethodAccessor{number}.invoke()V",
                     f"jdk/proxy1/$Proxy{number}.get()V"]

    assert changes(calls_of(names(12), entry=0), calls_of(names(47), entry=1)) == []
    assert len(changes(calls_of(["p/V1.f()V"]), calls_of(["p/V2.f()V"]))) == 2


def test_one_long_call_among_many_and_a_few_costly_calls_more():
    good, bad = calls_of(["p/A.f()V"] * 100), calls_of(["p/A.f()V"] * 99)
    with bad.call("p/A.f()V", 2000 * MS):
        pass
    assert changes(good, bad) == [("mean time", "p/A.f()V")]
    assert changes(*(calls_of(["p/A.f()V"] * n, self_ns=200 * MS) for n in (1, 3))) == \
        [("calls", "p/A.f()V")]


def test_the_method_that_throws_leads_those_that_pass_it_on():
    runs = [Jvm(), Jvm()]
    for throws, jvm in enumerate(runs):
        with jvm.call("p/A.a()V", throws=throws), jvm.call("p/A.z()V", throws=throws):
            pass
    assert changes(*runs) == [("new exits by exception", "p/A.z()V"),
                              ("new exits by exception, from a callee", "p/A.a()V")]


def test_a_method_that_one_run_did_not_trace_is_not_new():
    good = calls_of(["p/A.f()V"], options="methods={p/A.*,!p/A.skip*}\nmaximal=mt")
    bad = calls_of(["p/A.f()V", "p/A.g()V", "p/A.skip()V", "q/B.f()V"],
                   options="methods=*.*\nmaximal=mt")
    assert changes(good, bad) == [("new method", "p/A.g()V")]
    assert "different methods= options" in " ".join(diff(good, bad)["notes"])


def test_definitions_for_one_run_only_make_no_change():
    Path("good").mkdir()
    Path("bad").mkdir()
    run_server(Native(), 1).save("good/x.trc")
    run_server(Native(), 1).save("bad/x.trc")
    Path("app.dat").rename("good/app.dat")
    result = json.loads(tool("diff", "good/x.trc", "bad/x.trc", "--json").stdout)
    assert result["changes"] == [] and "only one of the runs" in " ".join(result["notes"])


@pytest.mark.parametrize("thrown", [12, 17, 22, 26])
def test_calls_close_by_name_and_depth_whatever_their_ids(thrown):
    jvm = Jvm()
    jvm.leave("p/A.before()V")
    jvm.enter("p/A.f(I)V", 0)
    jvm.enter("p/A.f(I)V", 1)
    jvm.enter("p/A.f(J)V", 2)
    jvm.work(MS)
    jvm.leave("p/A.f(J)V", thrown)
    jvm.leave("p/A.f(I)V", 7)
    jvm.leave("p/A.f(I)V", 7)
    spans = report("spans", jvm.save())
    assert [(row["name"], row["calls"], row["exceptions"], round(row["total_ms"]))
            for row in spans["spans"]] == [("p/A.f(I)V", 2, 0, 1), ("p/A.f(J)V", 1, 1, 1)]
    assert [row["name"] for row in spans["tree"]] == ["p/A.f(I)V", "  p/A.f(I)V", "    p/A.f(J)V"]


def test_the_tree_keeps_its_heaviest_rows():
    jvm = Jvm()
    with jvm.call("p/A.main()V", 1000 * MS):
        for number in range(100):
            with jvm.call(f"p/A.m{number}()V", number * US):
                pass
    assert [row["name"].strip() for row in report("spans", jvm.save())["tree"]] == \
        ["p/A.main()V", *(f"p/A.m{number}()V" for number in range(99, 60, -1))]
    deep = Jvm()
    for step in (deep.enter, deep.leave):
        for _ in range(1500):
            step("p/A.f()V")
    assert len(report("spans", deep.save())["tree"]) == 1000


@needs_corpus
def test_real_method_traces():
    folder = CORPUS / "incidents"
    truth = json.loads((folder / "truth.json").read_text())
    for case in ("methods-good", "methods-bad"):
        spans = report("spans", folder / case)["spans"]
        assert {row["name"].split("(")[0]: row["calls"] for row in spans} == truth[case]["methods"]
        assert spans == report("spans", folder / case, "--defs", CORPUS / "dat")["spans"]
    runs = folder / "methods-good", folder / "methods-bad"
    found = json.loads(tool("diff", *runs, "--json").stdout)
    assert [(row["change"], row["subject"].split(".")[1]) for row in found["changes"]] == \
        [("new method", "fetchRemote(I)I"), ("exits by exception x11", "lookup(IZ)I")]
