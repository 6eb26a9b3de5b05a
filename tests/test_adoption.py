"""Installing tdftrace, and wiring it into another project's build."""
import os
import re
import shutil
import signal
from pathlib import Path

import pytest

from projects import MAIN, TDF, build, pkg_config, recorded_by
from support import BUILD, ROOT, TDFTRACE, messages, needs, run, tool, unsanitized

pytestmark = unsanitized
COMMANDS = "gen check run format info report diff query export explain ps ctl snap follow".split()


def write_project(languages, *lines, source="main.c"):
    Path("app.tdf").write_text(TDF.format("hello"))
    Path(source).write_text(MAIN)
    Path("CMakeLists.txt").write_text("\n".join([
        "cmake_minimum_required(VERSION 3.21)", f"project(app {languages})", *lines,
        f"add_executable(app {source})", "tdftrace_add(app app.tdf)", ""]))


def build_and_record():
    build("out")
    return recorded_by("out/app")


@pytest.mark.parametrize("language, source", [("C", "main.c"), ("CXX", "main.cpp")])
def test_find_package_regenerates_when_a_definition_changes(prefix, language, source):
    write_project(language, "find_package(tdftrace 1.0 REQUIRED)", source=source)
    run("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert build_and_record() == ["hello n=7"]
    Path("app.tdf").write_text(TDF.format("goodbye"))
    assert build_and_record() == ["goodbye n=7"]


def test_fetch_content_builds_only_what_needs_libc():
    for name in ("cmake", "include", "src"):
        shutil.copytree(ROOT / name, f"upstream/{name}")
    shutil.copy(ROOT / "CMakeLists.txt", "upstream")
    git = ["git", "-C", "upstream", "-c", "user.name=test", "-c", "user.email=test@invalid"]
    for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Release"]):
        run(*git, *words)
    write_project("C", "include(FetchContent)",
                  f"FetchContent_Declare(tdftrace GIT_REPOSITORY file://{Path.cwd()}/upstream "
                  "GIT_TAG main)", "FetchContent_MakeAvailable(tdftrace)")
    run("cmake", "-B", "out", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON")
    assert build_and_record() == ["hello n=7"]
    [library] = Path("out").rglob("libtdftrace.so.1")
    needed = re.findall(r"NEEDED\s+(\S+)", run("objdump", "-p", library).stdout)
    assert [name for name in needed if not name.startswith("ld-")] == ["libc.so.6"]
    # The parent chose no build type, and must not get a slow recorder for that.
    assert "-O2" in next(Path("out").rglob("tdft_runtime.dir/flags.make")).read_text()


def test_pkg_config(prefix):
    def ask(*words):
        return pkg_config(prefix / "lib", *words)

    write_project("C")
    run(*ask("--variable=generator", "tdftrace"), "app.tdf")
    run("gcc", "main.c", "ut_app.c", "-o", "app", *ask("--cflags", "--libs", "tdftrace"))
    run("./app", options="ring=r.tdft")
    assert messages() == ["hello n=7"]
    run("gcc", ROOT / "examples/reader/exceptions.c", "-o", "exceptions",
        *ask("--cflags", "--libs", "tdftrace-reader"))
    run("./exceptions", "r.tdft")


def test_the_examples_build_against_an_install(prefix):
    run("cmake", "-S", ROOT / "examples", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out", "-j2")
    Path("text").write_text("one two three\n")
    assert run("out/words", "text", "text").stdout == "6\n"
    died = run(prefix / "bin/tdftrace", "run", "--", "out/words", "missing",
               status=128 + signal.SIGABRT)
    assert "cannot open path=missing errno=2" in died.stderr


def test_a_moved_install_finds_its_own_probes(prefix):
    maps = run(prefix / "bin/tdftrace", "run", "--probe", "file", "-o", "p.tdft", "--",
               "cat", "/proc/self/maps").stdout
    libraries = set(re.findall(r"/\S*libtdftrace\S*", maps))
    assert len(libraries) == 2 and all(name.startswith(str(prefix)) for name in libraries)
    assert any("/proc/self/maps" in message for message in messages("p.tdft"))


def test_libraries_export_exactly_the_public_names():
    """A name may be added to the list. None may ever leave it."""
    listed = [line.split() for line in (ROOT / "tests/public_names.txt").read_text().splitlines()]
    for soname in {soname for soname, _ in listed}:
        library = BUILD / "lib" / soname
        assert re.search(r"SONAME\s+(\S+)", run("objdump", "-p", library).stdout)[1] == soname
        exported = run("nm", "-Dj", "--defined-only", library).stdout.split()
        assert sorted(exported) == [name for owner, name in listed if owner == soname]


@needs("dpkg-shlibdeps")
@needs("file")
def test_packages():
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".", timeout=300)
    [package] = Path().glob("tdftrace_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    assert {"libarchive13", "libc6", "libdw1", "libexpat1", "liblzma5", "libsqlite3-0", "libyajl2",
            "libzstd1", "zlib1g"} <= {
        item.split()[0] for item in depends.split(",")}
    run("dpkg-deb", "--extract", package, "deb")
    run("tar", "xf", *Path().glob("tdftrace-*.tar.gz"), "--strip-components=1",
        "--one-top-level=tar")
    for top in ("deb/usr", "tar"):
        run(f"{top}/bin/tdftrace", "run", "--probe", "mem", "-o", "p.tdft", "--", "ls")
        assert "Allocations" in run(f"{top}/bin/tdftrace", "report", "memory", "p.tdft").stdout


@needs("man")
@pytest.mark.parametrize("command", COMMANDS)
def test_man_pages_have_every_flag(prefix, command):
    page = run("man", "--warnings", "-M", prefix / "share/man", f"tdftrace-{command}",
               env={"MANWIDTH": "200", "LC_ALL": "C"})
    assert page.stderr == "" and f"tdftrace-{command} - " in page.stdout
    for flag in re.findall(r"--[a-z-]+", tool(command, "--help").stdout):
        assert flag in page.stdout


def complete_in_bash(*words):
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _tdftrace "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    return run("bash", "-c", script, "-", ROOT / "completion/tdftrace.bash", TDFTRACE,
               *words).stdout.split()


def test_bash_completion():
    assert complete_in_bash("") == [*COMMANDS, "--help", "--version"]
    assert complete_in_bash("format", "--t") == ["--thread", "--tail", "--timezone"]
    Path("memo.tdft").touch()
    assert complete_in_bash("report", "mem") == ["memo.tdft", "memory"]


@pytest.mark.parametrize("words, refused", [
    (["export", "--to"], ["export", "--to", "?"]),
    (["run", "--probe"], ["run", "--probe", "?", "true"]),
    (["report"], ["report", "zzzz", "r.tdft"]),
])
def test_completion_offers_what_the_program_accepts(words, refused):
    accepted = re.search(r"use one of: (.*)", tool(*refused, status=2).stderr)[1].split(", ")
    assert [word for word in complete_in_bash(*words, "") if word != "shm"] == accepted
    assert " ".join(accepted) in (ROOT / "completion/_tdftrace").read_text()


@needs("zsh")
@pytest.mark.parametrize("typed, completed", [
    ("form", "format"), ("format --per", "format --per-thread"), ("export --to sq", "--to sqlite")])
def test_zsh_completion(prefix, typed, completed):
    script = r"""zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell "fpath+=($1); autoload compinit; compinit -u -D; echo READY''NOW"
        zpty -r shell seen '*READYNOW*'
        zpty -w shell "tdftrace $2"$'\t\C-aecho GOT\C-eEN\'\'D'
        zpty -r shell seen '*END*'; print -r -- $seen"""
    functions = prefix / "share/zsh/site-functions"
    seen = run("zsh", "-f", "-c", script, "-", functions, typed, timeout=30,
               env={"PATH": f"{prefix}/bin:{os.environ['PATH']}", "TERM": "dumb", "EDITOR": "",
                    "VISUAL": ""}).stdout
    assert f"{completed}END" in seen
