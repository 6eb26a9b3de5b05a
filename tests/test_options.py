"""The option language, on modules shaped like those in the examples that OpenJ9's users know."""
from pathlib import Path

import pytest

from support import PROGRAMS, ROOT, record, tool

OMRTI = (["Entry Level=1"] + ["Exit-Exception Level=1"] * 5 + ["Exception Level=1", "Exit Level=1"]
         + ["Event Level=5 Group=perfmon"] * 2 + ["Event Level=3"] * 2
         + ["Exception Level=3", "Event Level=3"])
SIZES = {"j9mm": 40, "j9prt": 20, "j9vrb": 3, "j9trc": 12, "j9bcu": 40, "j9vm": 850, "j9jcl": 534,
         "j9shr": 1548, "j9thr": 2, "j9util": 1, "j9utilcore": 1, "omrport": 22}


def level(number):
    return number % 11


def generic(number):
    group = {1: " Group=gclogger", 4: " Group=loaresize"}.get(number, "")
    return f"{['Entry', 'Exit', 'Event'][number % 3]} Level={level(number)}{group}"


@pytest.fixture(scope="module")
def definitions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("definitions")
    modules = {name: [generic(i) for i in range(size)] for name, size in SIZES.items()}
    for name, lines in {**modules, "omrti": OMRTI}.items():
        (folder / f"{name}.tdf").write_text(f"Executable={name}\n" + "".join(
            "Trace" + line.replace(" ", f"=Trc_{name}_{i} ", 1) + "\n"
            for i, line in enumerate(lines)))
    return folder


def ids(module, *parts):
    return {f"{module}.{i}" for part in parts for i in ([part] if isinstance(part, int) else part)}


def levels(module, highest):
    return ids(module, [i for i in range(SIZES[module]) if level(i) <= highest])


def whole(module):
    return levels(module, 99)


def ti(*parts):
    return ids("omrti", *parts)


def up_to(highest):
    return ti(range(8)).union(*(levels(module, highest) for module in SIZES))


ALL = up_to(99) | ti(range(14))
SELECTIONS = [
    (1, "maximal=j9mm,maximal=!j9mm.20-30", whole("j9mm") - ids("j9mm", range(20, 31))),
    (2, "print=j9prt.5-15", ids("j9prt", range(5, 16))),
    (3, "minimal={all},minimal={!j9vrb,j9trc}", ALL - whole("j9vrb") - whole("j9trc")),
    (4, "maximal={j9bcu{entry},j9bcu{exit}}", ids("j9bcu", range(0, 40, 3), range(1, 40, 3))),
    (5, "maximal={j9mm{L2},j9trc,j9bcu{level9},all{level1}}",
     levels("j9mm", 2) | whole("j9trc") | levels("j9bcu", 9) | up_to(1)),
    (6, "print={all},print={!j9trc{l5},j9mm{l6}}", ALL - levels("j9trc", 5) - levels("j9mm", 6)),
    (7, "count=all{level1},count=j9mm{gclogger}", up_to(1)),
    (11, "print=tpnid(j9vm.23-25)", ids("j9vm", 23, 24, 25)),
    (14, "print=tpnid{j9bcu.31}", ids("j9bcu", 31)),
    (15, "print={j9jcl.533,j9vm.684-696,j9vm.699,j9vm.717-743}",
     ids("j9jcl", 533) | ids("j9vm", range(684, 697), 699, range(717, 744))),
    (16, "print={j9vm.760,j9vm.773,j9vm.819,6,j9vm.837,j9vm.820,j9vm.847}",
     ids("j9vm", 760, 773, 819, 837, 820, 847)),
    (17, "print=j9shr,none=j9shr.1547", ids("j9shr", range(1547))),
    (19, "buffers=1k:maximal=all:maximal=!j9thr", ALL - whole("j9thr")),
    (24, "trigger=tpnid{j9util.0,javadump}", ids("j9util", 0)),
    (27, "PRINT=OMRTI{L1}", ti(range(8))),
    (28, "print=omrti{level3}", ti(range(8), range(10, 14))),
    (28, "print=omrti(l3)", ti(range(8), range(10, 14))),
    (29, "print=omrti{perfmon}", ti(8, 9)),
    (30, "print=omrti{exit}", ti(range(1, 6), 7)),
    (30, "print=omrti{exception}", ti(range(1, 7), 12)),
    (30, "print=omrti{exit-exception}", ti(range(1, 6))),
    (31, "print=omrti{entry;event}", ti(0, range(8, 12), 13)),
    (34, "print=omrti{l1}{entry}", ti(range(8))),
    (35, "print=omrti,print=!omrti{l1}", ti(range(8, 14))),
    (36, "print=omrti,print={!omrti.1,omrti.2}", ti(0, range(3, 14))),
    (36, "print=omrti,print=!{omrti.1,omrti.2}", ti(0, range(3, 14))),
    (37, "print={omrti,!omrti.1}", ti(0, range(2, 14))),
    (38, "maximal=omrti,print=omrti,none=omrti.3-13", ti(0, 1, 2)),
    (39, "print=omrti.9-7", ti(7, 8, 9)),
    (41, "print=tpnid{omrti.1,omrti.3-4}", ti(1, 3, 4)),
    (44, "print=j9mm{loaresize}", ids("j9mm", 4)),
    (45, "print=omrport{l9}", levels("omrport", 9)),
    (45, "print=omrport{l10}", whole("omrport")),
    (52, "trigger=tpnid{omrti.1-3,sysdump,2,1}", ti(1, 2, 3)),
    (53, "trigger=tpnid{omrti.1,snap,,1}", ti(1)),
    (56, "trigger=tpnid{omrti.1,snap},none", set()),
    (0, "-Xtrace:print={{omrti.1,omrti.2},omrti.3}", ti(1, 2, 3)),
]
REFUSED = [
    (18, "maxstringlength=32001", "0 to 32000"), (20, "print=all:duck=quack", "'duck'"),
    (23, "output=a.#.trc,128m,16}", "braces"), (26, "trigger=tpnid{omrti.1,sigsev}", "'sigsegv'"),
    (29, "print=omrti{perfmonXYZ}", "'perfmon'"), (32, "print=omrti{entry,event}", ";"),
    (32, "print=omrti{}", "level or a group"), (32, "print=omrti{l}", "needs a number"),
    (32, "print=omrti{nosuch}", "unknown group"), (40, "print=omrti.14", "below 14"),
    (40, "print=omrti.10-20", "below 14"), (40, "print=omrti.3-", "range"),
    (40, "print=omrti.x", "range"), (42, "print=omrti.1,omrti.2", "print={omrti.1,omrti.2}"),
    (43, "print=all.3", "one component"), (46, "print", "needs"), (46, "print=", "needs"),
    (46, "print={}", "needs"), (46, "print={omrti", "never closed"),
    (46, "print=omrti,,count=omrti", "extra comma"), (47, "output={t,50k,5}", "#"),
    (47, "output={t#,1m,1}", "2 to 36"), (47, "output={t#,1m,37}", "2 to 36"),
    (47, "output={t#,,3}", "size"), (48, "output={t,1g}", "k or m"),
    (48, "output={t,100}", "k or m"), (48, "output={t,10000m}", "four digits"),
    (48, "output=t%x", "%p"), (49, "buffers=999", "1000"), (49, "buffers=1g", "256m"),
    (50, "sleeptime=5m", "5s"), (51, "suspendcount=2,resumecount=1", "only one"),
    (54, "trigger=tpnid{omrti.3-1,snap}", "backwards"), (54, "trigger=tpnid{omrti.1}", "action"),
    (54, "trigger=tpnid{omrti.1,snap,-1}", "delay"),
    (55, "trigger=tpnid{omrti.1,snap},tpnid{omrti.2,snap}", "needs braces"),
]
SAID = [
    (8, "output={gc#.trc,10m,3},maximal=j9gc", "gc#.trc, 10485760 bytes, 3 generations"),
    (8, "output={gc#.trc,10m,3},maximal=j9gc", "'j9gc' matches nothing"),
    (9, "exception.output=x.trc,maximal", "Exception output: x.trc"),
    (10, "buffers={128k,nodynamic}", "131072 bytes.\nWriters drop"),
    (10, "buffers=128knodynamic", "131072 bytes.\nWriters drop"),
    (12, "resume", "0 selected"), (13, "resumecount=3", "starts at -3"),
    (13, "suspendcount=3", "starts at 2"), (18, "maxstringlength=129", "0 selected"),
    (21, "none,what", "-\n-Xtrace:none\n-Xtrace:what\n-"),
    (22, "output={mcstore_snap.#.trc,128m,16}", "134217728 bytes, 16 generations"),
    (24, "trigger=tpnid{j9util.0,javadump}", "needs a JVM"),
    (25, "trigger=group{staticmethodsXXXX,jstacktrace}", "matches nothing"),
    (33, "print=all{nosuch}", "matches nothing"), (33, "print=nosuch", "matches nothing"),
    (42, "print={omrti.1,2}", "each id needs its component"), (43, "print=alloc", "0 selected"),
    (49, "buffers=1000", "1000 bytes"), (50, "sleeptime=5s", "5000 ms"),
    (50, "sleeptime=010", "lasts 10 ms"), (51, "suspendcount=1,resumecount=1", "starts at -1"),
    (0, "output={f,4096m}", "4294967296 bytes"), (0, "methods={a.b},stackdepth=3", "needs a JVM"),
]


def test_every_row_of_the_examples_is_covered():
    assert {row[0] for row in SELECTIONS + REFUSED + SAID} == set(range(57))


@pytest.mark.parametrize("row, options, expected", SELECTIONS, ids=[row[1] for row in SELECTIONS])
def test_selection(definitions, row, options, expected):
    lines = tool("explain", options, "--defs", definitions).stdout.splitlines()
    assert {line.split()[0] for line in lines if " Trc_" in line} == expected


@pytest.mark.parametrize("row, options, advice", REFUSED)
def test_refusal(definitions, row, options, advice):
    result = tool("explain", options, "--defs", definitions, status=2)
    assert result.stdout == "" and "position " in result.stderr
    assert advice in result.stderr.splitlines()[0] and result.stderr.endswith("^\n")


@pytest.mark.parametrize("row, options, words", SAID)
def test_settings(definitions, row, options, words):
    result = tool("explain", options, "--defs", definitions)
    assert words in result.stdout + result.stderr


def test_run_refuses_and_starts_nothing():
    errors = tool("run", "-x", "maximal=t,prnt=t", "--", "touch", "ran", status=2).stderr
    assert "position 11" in errors and "did you mean 'print'" in errors
    assert not Path("ran").exists()


def test_a_bad_option_in_the_environment_costs_one_line():
    [line] = record("detail=1", options="prnt=t,maximal=t.4").stderr.splitlines()
    assert "did you mean 'print'" in line and "n=1" in tool("format", "r.tdft").stdout


@pytest.mark.parametrize("text", [
    "// a remark\nnone\n\n# caf\u00e9\nprint=t.1,t.4\n",
    "\ufeffnone \r\n  print={t.1,t.4}  // why\r\n",
    "none # why\nprint = \"t.1,t.4\" # why\n",
    "'-Xtrace:none'\nprint=\u201c{t.1,t.4}\u201d",
    "none,print='t.1',print=t.4,\n",
    "none\rprint={t.1, \\\r    t.4}\r"])
def test_properties_files(text):
    Path("IBMTRACE.properties").write_bytes(text.encode())
    printed = record("note=a", "ticks=1", "detail=2", options="properties").stderr
    assert [line.split(" - ")[1] for line in printed.splitlines()] == ["note=a", "n=2"]
    Path("bad").write_text("none\nprnt=t\n")
    assert "bad:2: unknown option 'prnt'" in tool("explain", "properties=bad", status=2).stderr


def test_properties_may_be_empty_and_file_names_quoted():
    Path("IBMTRACE.properties").write_text("")
    assert record("note=a", options="properties").stderr == ""
    Path("IBMTRACE.properties").write_text('output="run #1 // a.tdft"\n')
    assert "Output: run #1 // a.tdft\n" in tool("explain", "properties").stdout


@pytest.mark.parametrize("options, typo", [
    ("trigger=group{notes,resume}", None), ("maximal=all{notes;perf}", None),
    ("trigger=group{exit,resume,if(rc<0)}", None), ("maximal=Trc_T_note", None),
    ("trigger=group{entry,resume,if(duration>1s)}", None),
    ("trigger=group{ntoes,resume}", "ntoes"), ("maximal=all{ntoes}", "ntoes"),
    ("none=all{notes;ntoes}", "ntoes"), ("maximal=Trc_T_note.1", "Trc_T_note.1"),
    ("trigger=tpnid{7,resume}", "'7'"), ("trigger=group{exit,resume,if(cr<0)}", "cr<0"),
    ("trigger=group{notes,resume,if(duration>1s)}", "duration")])
def test_whatever_matches_nothing_gets_a_warning(options, typo):
    definitions = ROOT / "tests/programs/subject.tdf"
    said = [record(options=options).stderr, tool("explain", options, "--defs", definitions).stderr]
    if not options.startswith("trigger"):
        said.append(tool("format", "r.tdft", "--select", options.split("=")[1]).stderr)
    for text in said:
        assert typo in text if typo else text == ""


def test_a_tracepoint_of_an_unloaded_module_has_matched():
    step = f"reload=1,{PROGRAMS}/libplugin_a.so"
    assert record(step, options="maximal=Trc_Plug_detail").stderr == ""


@pytest.mark.parametrize("clause, words", [
    ("Trc_T_note,stack,if(note<3)", "'note' is text"), ("t.1,stack,if(note==3)", None),
    ('t.1,stack,if(note<"3")', None), ('t.3,stack,if(rc=="x")', "'rc' is a number"),
    ("t.3,stack,if(rc<0)", None)])
def test_a_condition_of_the_wrong_type_gets_a_warning(clause, words):
    said = record("note=a", options=f"trigger=tpnid{{{clause}}}").stderr
    assert said.count(words) == 1 if words else said == ""


@pytest.mark.parametrize("target", ["t.1", "Trc_T_note"])
def test_each_misspelt_argument_gets_a_warning(target):
    clauses = ",".join(f"tpnid{{{target},stack,if({name}==1)}}" for name in ("noet", "ntoe"))
    said = record("note=a", options=f"trigger={{{clauses}}}").stderr
    assert said.count("noet") == said.count("ntoe") == 1


def test_what_help_and_rules_that_never_match():
    errors = record(options="none,print={t.1,t.2},what").stderr
    assert errors.splitlines()[2:-1] == ["-Xtrace:none", "-Xtrace:print={t.1,t.2}", "-Xtrace:what"]
    assert "trigger=" in record("exit=5", options="help", status=5).stderr
    assert "'typo' in the options never matched" in record(options="maximal=typo").stderr
