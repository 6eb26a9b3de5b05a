"""scripts/check-circles, on small trees with planted circles."""
import json
from pathlib import Path

from support import ROOT, run


def function(name, calls):
    return f"void {calls}(void); void {name}(void) {{ {calls}(); }}\n"


def build(files):
    commands = []
    for name, text in files.items():
        path = Path("src", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    for index, path in enumerate(Path("src").rglob("*.c")):
        command = f"gcc -Isrc -o {index}.o -c {path}"
        run(*command.split())
        commands.append({"directory": str(Path.cwd()), "command": command, "file": str(path)})
    Path("compile_commands.json").write_text(json.dumps(commands))


def check(status):
    return run(ROOT / "scripts/check-circles", ".", "--src", "src", status=status)


def test_layers_pass():
    build({"low/a.h": "", "low/a.c": '#include "low/a.h"\n' + function("a", calls="outside"),
           "high/b.c": '#include "low/a.h"\n' + function("b", calls="a")})
    assert check(status=0).stdout == ""


def test_a_circle_of_includes_and_symbols_fails():
    build({"x/a.c": '#include "x/b.h"\n' + function("a", calls="outside"),
           "x/b.h": '#include "c.h"\n', "x/c.h": "", "x/c.c": function("c", calls="a"),
           "x/bystander.c": function("bystander", calls="a")})
    assert check(status=1).stdout.splitlines() == [
        "circle: x/a, x/b, x/c",
        "  x/a -> x/b: x/a.c includes x/b.h",
        "  x/b -> x/c: x/b.h includes c.h",
        "  x/c -> x/a: x/c.c uses a"]


def test_a_circle_of_folders_fails():
    build({"x/a.c": function("a", calls="b"), "y/b.c": function("b", calls="c"),
           "x/c.c": function("c", calls="outside")})
    assert check(status=1).stdout.splitlines() == [
        "circle: x/, y/", "  x/ -> y/: x/a.c uses b", "  y/ -> x/: y/b.c uses c"]


def test_only_probes_depend_on_a_probes_wrapper():
    wrapper = {"probes/file.c": function("wrapped", calls="record")}
    build({**wrapper, "runtime/record.c": function("record", calls="wrapped")})
    check(status=0)
    build({"probes/record.c": function("record", calls="wrapped")})
    assert "circle: probes/file, probes/record" in check(status=1).stdout


def test_a_source_that_was_not_built_fails():
    build({"x/a.c": function("a", calls="outside")})
    Path("src/x/new.c").write_text("")
    assert "no object file for" in check(status=1).stderr
