"""The tarball of `make portable`, on systems that have next to nothing."""
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import sent_files
from families import in_namespace
from jvm_scripts import MAIN, event, java, write_script
from probing import compiled
from projects import HEAD, build, pkg_config, write_files
from support import BUILD, ROOT, TDFTRACE, files, messages, needs, run, tool

TARBALL = next(BUILD.glob("tdftrace-portable-*.tar.gz"), None)
TOOLCHAINS = ROOT / "build-toolchains"
GLIBC, MUSL = "glibc-2.17", "musl"
LIBRARIES = {GLIBC: "lib", MUSL: "lib/musl"}
LOADERS = {GLIBC: "lib64/ld-linux-x86-64.so.2", MUSL: "lib/ld-musl-x86_64.so.1"}
INSIDE = "/opt/tdftrace/bin/tdftrace"
CRASHED = 128 + signal.SIGSEGV
COUNT = "select count(*) as n from events"

pytestmark = pytest.mark.skipif(not TARBALL, reason="there is no tarball; run make portable")
each_libc = pytest.mark.parametrize("libc", [GLIBC, MUSL])


def unpack(folder):
    Path(folder).mkdir(parents=True)
    run("tar", "-xf", TARBALL, "--strip-components=1", "-C", folder)
    return Path(folder).absolute()


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("portable") / "tree")


def compiler(libc):
    return TOOLCHAINS / libc / "bin/gcc"


def chain_for(libc, *flags):
    program = compiled("chain.c", "-pthread", *flags, compiler=compiler(libc))
    return Path(program).rename(f"chain-{libc}").absolute()


def make_root(*libcs):
    """With the tarball, and for each C library that library and /chain-LIBC."""
    unpack("root/opt/tdftrace")
    for libc in libcs:
        shutil.copy(chain_for(libc, f"-Wl,-dynamic-linker,/{LOADERS[libc]}"), "root")
        loader = Path("root", LOADERS[libc])
        loader.parent.mkdir()
        if libc == MUSL:
            shutil.copy(Path("/", LOADERS[MUSL]), loader)
            continue
        [system] = (TOOLCHAINS / libc).glob("packages/*/sysroot/lib64")
        for name in (loader.name, "libc.so.6", "libm.so.6", "libpthread.so.0", "libdl.so.2",
                     "librt.so.1"):
            shutil.copy(system / name, loader.parent)
    if libcs:
        Path("root/proc").mkdir()
        Path("root/tmp").mkdir()


def inside(*arguments, with_proc=False, **more):
    flags = ["-pf", "--mount-proc"] if with_proc else []
    return run("env", "-i", shutil.which("unshare"), "-r", *flags, "--root=root", INSIDE,
               *arguments, **more)


def send_snap(folder="."):
    members = {"Snap.trc": sent_files.trace(1), "J9TraceFormat.dat": sent_files.DAT}
    Path(folder, "sent.zip").write_bytes(sent_files.zipped(members))


def assert_names_the_crash(verdict_json):
    [verdict] = json.loads(verdict_json)["verdicts"]
    assert (verdict["cause"], verdict["signal"]) == ("crash", "SIGSEGV")
    assert "write_null" in verdict["text"]


def elf_files(folder):
    return [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()
            and path.read_bytes()[:4] == b"\x7fELF"]


@in_namespace
def test_an_empty_root_reports_on_a_zip_and_answers_a_query():
    make_root()
    send_snap("root")
    report = inside("report", "sent.zip").stdout
    assert "Verdict" in report and report == tool("report", "sent.zip", cwd="root").stdout
    assert inside("query", COUNT, "sent.zip").stdout.split()[-1] == "40"
    inside("report", "sent.zip", "--html", "page.html")
    inside("export", "--to", "sqlite", "-o", "all.db", "sent.zip")
    assert sorted(os.listdir("root")) == ["all.db", "opt", "page.html", "sent.zip"]


@in_namespace
@pytest.mark.parametrize("pack", [sent_files.zipped, sent_files.tarred])
def test_an_empty_root_needs_no_locale_for_names(pack):
    make_root()
    name = "résumé/障害 😀.trc"
    Path("root/sent").write_bytes(pack({name: sent_files.trace(1)}))
    assert name in inside("info", "sent").stdout


@in_namespace
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_an_empty_root_needs_no_converter_for_a_javacore(encoding):
    make_root()
    reason = "aé障😀"
    dump = sent_files.JAVACORE.decode().replace("received", f'Detail "{reason}" received')
    text = "\ufeff" + dump
    Path("root/javacore.txt").write_bytes(text.encode(encoding))
    report = inside("report", "javacore.txt").stdout
    assert reason in report and report == tool("report", "javacore.txt", cwd="root").stdout


@in_namespace
def test_an_empty_root_takes_a_pipe():
    make_root()
    Path("Snap.trc").write_bytes(sent_files.trace(1))
    with subprocess.Popen(["cat", "Snap.trc"], stdout=subprocess.PIPE) as cat:
        assert inside("query", COUNT, "-", stdin=cat.stdout).stdout.split()[-1] == "40"


@in_namespace
def test_an_empty_root_has_offsets_but_no_named_zones():
    make_root()
    send_snap("root")
    assert "+05:30" in inside("info", "--timezone", "+05:30", "sent.zip").stdout
    assert "tzdata" in inside("info", "--timezone", "Europe/Paris", "sent.zip", status=2).stderr


@in_namespace
def test_a_read_only_root_sorts_more_than_sqlite_caches():
    make_root()
    send_snap("root")
    query = """with recursive n(i) as (select 1 union all select i + 1 from n where i < 300000)
               select count(*) from (select distinct printf('%050d', i) from n)"""
    script = 'mount --bind -o ro root root && exec unshare --root=root "$@"'
    result = run("unshare", "-rm", "sh", "-c", script, "-", INSIDE, "query", query, "sent.zip")
    assert result.stdout.split()[-1] == "300000"


@needs("strace")
def test_it_has_threads_in_a_container_that_forbids_clone3(tree):
    send_snap()
    calls = run("strace", "-f", "--trace=clone,clone3", "--inject=clone3:error=EPERM",
                tree / "bin/tdftrace", "format", "sent.zip").stderr
    assert re.search(r"clone\(.*CLONE_THREAD", calls)


@each_libc
def test_it_needs_no_system_call_after_linux_3_10(tree, libc):
    old = [BUILD / "tests/as_old_linux", tree / "bin/tdftrace"]
    send_snap()
    assert run(*old, "report", "sent.zip").stdout == tool("report", "sent.zip").stdout
    assert run(*old, "query", COUNT, "sent.zip").stdout.split()[-1] == "40"
    run(*old, "run", "--probe", "all", "--", chain_for(libc), status=CRASHED)
    assert_names_the_crash(run(*old, "report", "verdict", "--json", "probed.tdft").stdout)


def test_programs_are_static_and_libraries_ask_for_nothing_after_glibc_2_17(tree):
    programs = elf_files(tree / "bin") + elf_files(tree / "libexec")
    assert len(programs) == 5
    for program in programs:
        assert not re.search("INTERP|NEEDED", run("readelf", "-ld", program).stdout)
    for_musl = elf_files(tree / "lib/musl")
    for_glibc = set(elf_files(tree / "lib")) - set(for_musl)
    assert (len(for_glibc), len(for_musl)) == (4, 3)
    for library in for_musl:
        assert "Version needs" not in run("readelf", "-V", library).stdout
    for library in for_glibc:
        needed = re.findall(r"NEEDED.*\[(\w+)", run("readelf", "-d", library).stdout)
        assert set(needed) <= {"ld", "libc", "libm", "libdl", "librt", "libpthread", "libtdftrace"}
        listing = run("readelf", "-V", library).stdout.partition("Version needs")[2]
        versions = re.findall(r"Name: (\S+)", listing)
        assert versions
        for version in versions:
            assert [int(part) for part in version.removeprefix("GLIBC_").split(".")] <= [2, 17]


def test_no_file_names_the_machine_that_built_it(tree):
    for path in tree.rglob("*"):
        if path.is_symlink():
            assert tree in path.resolve(strict=True).parents
        elif path.is_file():
            for folder in (ROOT, BUILD):
                assert os.fsencode(f"{folder}/") not in path.read_bytes(), path


def test_it_has_the_manual_the_completions_and_the_licences(tree):
    for name in ("man/man1/tdftrace-run.1", "bash-completion/completions/tdftrace",
                 "zsh/site-functions/_tdftrace", "doc/tdftrace/LICENSE"):
        assert (tree / "share" / name).stat().st_size > 0
    licences = tree / "share/doc/tdftrace/licences"
    packages = re.findall(r"^(\S+) \d\S*, from the source", (licences / "README").read_text(), re.M)
    assert {"libc6-dev", "libdw-dev", "libarchive-dev", "libsqlite3-dev"} <= set(packages)
    for package in packages:
        terms = (licences / f"{package}.copyright").read_text()
        for name in re.findall(r"common-licenses/([\w.-]*\w)", terms):
            assert (licences / "common-licenses" / name).is_file()


@in_namespace
@each_libc
def test_it_probes_a_program_in_a_root_with_only_its_c_library(libc):
    make_root(libc)
    said = inside("run", "--probe", "all", "--", f"/chain-{libc}", with_proc=True,
                  status=CRASHED).stderr
    assert "write_null" in said
    assert_names_the_crash(inside("report", "verdict", "--json", "probed.tdft").stdout)
    assert "leak_block" in inside("report", "memory", "probed.tdft").stdout


@in_namespace
@each_libc
def test_without_proc_it_finds_its_libraries_and_leaves_the_recorder(libc):
    make_root(libc)
    said = inside("run", "--probe", "crash", "--", f"/chain-{libc}", status=CRASHED).stderr
    [recorder] = re.findall(r"the trace is in (\S+)", said)
    [verdict] = json.loads(inside("report", "verdict", "--json", recorder).stdout)["verdicts"]
    assert verdict["signal"] == "SIGSEGV"


@in_namespace
@pytest.mark.parametrize("parent, child", [(GLIBC, MUSL), (MUSL, GLIBC)])
def test_each_process_of_a_mixed_tree_gets_its_own_kind(parent, child):
    make_root(GLIBC, MUSL)
    said = inside("run", "--probe", "all", "--", f"/chain-{parent}", f"/chain-{child}",
                  with_proc=True, status=CRASHED).stderr
    assert "write_null" in said and "LD_PRELOAD" not in said
    for trace, libc in zip(["root/probed.tdft", *files("root/probed.*.tdft")], [parent, child],
                           strict=True):
        assert f"chain-{libc}" in tool("info", trace).stdout


@each_libc
def test_the_agent_reaches_a_jvm_under_a_parent_of_the_other_kind(tree, libc):
    run(compiler(libc), "-std=gnu11", "-D_GNU_SOURCE", f"-I{ROOT}/src", "-o", "java",
        *(ROOT / "tests/jvm").glob("*.c"), "-pthread", "-ldl")
    write_script(event(MAIN, "m.0", b"\x04\xff", 1, "one"), f"{MAIN} kill")
    run(tree / "bin/tdftrace", "run", "--probe", "jvm", "--",
        chain_for(MUSL if libc == GLIBC else GLIBC), "./java", *java(agent=None)[1:],
        status=128 + signal.SIGKILL)
    assert messages(*files("probed*.tdft")) == ["a=1 s=one"]


def test_the_probes_stay_out_of_what_a_sandboxed_program_starts(tree):
    result = run(tree / "bin/tdftrace", "run", "--probe", "all", "--", compiled("sandboxed.c"),
                 "by-argument", "exec")
    assert result.stdout == "done\n"


@each_libc
def test_it_traces_functions(tree, libc):
    # musl has no idle hooks for a program to link against.
    hooks = pkg_config(tree / "lib/musl", "--libs", "tdftrace") if libc == MUSL else []
    run(tree / "bin/tdftrace", "run", "-x", "methods=*", "--",
        chain_for(libc, "-finstrument-functions", *hooks), status=CRASHED)
    assert "leak_block" in tool("format", "probed.tdft").stdout


@each_libc
@pytest.mark.parametrize("folder", ["é'(1),[x]&%s", "my tools", 'a:b=c"d', "$LIB"])
def test_it_works_wherever_it_is_unpacked(libc, folder):
    command = unpack("plain").rename(folder).absolute() / "bin/tdftrace"
    run(command, "run", "--probe", "all,jvm", "--", chain_for(libc), status=CRASHED)
    assert_names_the_crash(run(command, "report", "verdict", "--json", "probed.tdft").stdout)


@pytest.mark.parametrize("flags", [["--probe", "all"], ["--probe", "jvm"], ["-x", "methods=*"]])
@pytest.mark.parametrize("ours, theirs", [(GLIBC, MUSL), (MUSL, GLIBC)])
def test_an_install_for_one_c_library_spares_a_program_of_the_other(tree, ours, theirs, flags):
    Path("single/bin").mkdir(parents=True)
    shutil.copy(TDFTRACE, "single/bin")
    shutil.copytree(tree / LIBRARIES[ours], "single/lib",
                    ignore=shutil.ignore_patterns("by-loader", "musl"))
    result = run("single/bin/tdftrace", "run", *flags, "--", chain_for(theirs), "/bin/echo", "ran")
    assert result.stdout == "ran\n"
    assert f"has libraries only for {ours.split('-')[0]}" in result.stderr


def recorded_with(command, program):
    run(command, "run", "-o", "own.tdft", "--", program)
    return messages("own.tdft")


def build_with_cmake(prefix, *options, linking=""):
    write_files({"CMakeLists.txt": HEAD + f"""find_package(tdftrace REQUIRED)
        add_executable(app main.c)
        tdftrace_add(app {linking} app.tdf)"""})
    run("cmake", "-B", "out", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", *options)
    build("out")


@each_libc
@pytest.mark.parametrize("linking", ["", "STATIC"])
def test_find_package_chooses_by_the_compiler(tree, libc, linking):
    build_with_cmake(tree, f"-DCMAKE_C_COMPILER={compiler(libc)}", linking=linking)
    assert f"{tree}/{LIBRARIES[libc]}/libtdftrace." in Path("out/build.ninja").read_text()
    assert recorded_with(tree / "bin/tdftrace", "out/app") == ["hello n=7"]


@each_libc
def test_pkg_config(tree, libc):
    libraries = tree / LIBRARIES[libc]
    write_files({})
    run(*pkg_config(libraries, "--variable=generator", "tdftrace"), "app.tdf")
    run(compiler(libc), "main.c", "ut_app.c", "-o", "app",
        *pkg_config(libraries, "--cflags", "--libs", "tdftrace"))
    assert recorded_with(tree / "bin/tdftrace", "./app") == ["hello n=7"]


def test_the_reader_library_works_on_glibc_2_17(tree):
    Path("count.c").write_text("""#include <tdftrace/reader.h>
        int main(void) {
            tdft_reader *reader = tdft_reader_open((const char *[]){"Snap.trc", 0}, 0);
            int count = 0;
            while (tdft_reader_next(reader))
                count++;
            return count;
        }""")
    Path("Snap.trc").write_bytes(sent_files.trace(1))
    run(compiler(GLIBC), "count.c", "-o", "count",
        *pkg_config(tree / "lib", "--cflags", "--libs", "tdftrace-reader"))
    run("./count", status=40)


def from_tarball():
    return unpack("installed")


def from_deb():
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "DEB", "-B", "deb", timeout=300)
    run("dpkg-deb", "--extract", *files("deb/*.deb"), "installed")
    return Path("installed/usr").absolute()


def from_git():
    if not (ROOT / ".git").exists():
        pytest.skip("the source is not a git repository")
    prefix = Path("installed").absolute()
    run("git", "clone", "--depth=1", f"file://{ROOT}", "clone")
    run("make", "-C", "clone", "install", f"PREFIX={prefix}",
        "CMAKE_FLAGS=-DTDFTRACE_TESTS=OFF -DCMAKE_BUILD_TYPE=None", timeout=900)
    shutil.rmtree("clone")
    return prefix


@pytest.mark.parametrize("install", [
    from_git, from_tarball, pytest.param(from_deb, marks=needs("dpkg-shlibdeps"))])
def test_each_kind_of_install_does_the_main_job(install):
    prefix = install()
    command = prefix / "bin/tdftrace"
    run(command, "run", "--probe", "all", "--", compiled("chain.c"), status=CRASHED)
    assert_names_the_crash(run(command, "report", "verdict", "--json", "probed.tdft").stdout)
    build_with_cmake(prefix)
    assert recorded_with(command, "out/app") == ["hello n=7"]
