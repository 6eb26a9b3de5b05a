"""Builds with the flags and folders of packagers, and programs with those of their users."""
import os
import re
import shutil
from pathlib import Path

import pytest

from projects import (HEAD, RUNTIME_ONLY, build, configure_tdftrace, long_test, pkg_config,
                      recorded_by, write_files)
from support import BUILD, ROOT, events, needs, run, tool, unsanitized

pytestmark = unsanitized
# Debian's and Fedora's, with all hardening. Fedora hands the fortification straight to cpp.
HARDENING = ("-Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3 -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 "
             "-Wdate-time -Wformat -Werror=format-security -fexceptions -fno-plt "
             "-fstack-protector-strong -fstack-clash-protection -fno-omit-frame-pointer")
LINKING = "-Wl,-z,relro,-z,now,-z,defs,--as-needed,-Bsymbolic-functions"


def flags(compiling, linking=""):
    return [f"-DCMAKE_C_FLAGS={compiling}",
            *(f"-DCMAKE_{kind}_LINKER_FLAGS={linking}" for kind in ("EXE", "SHARED", "MODULE"))]


def exported_by(library):
    return sorted(run("nm", "-gj", "--defined-only", *(["-D"] if library.suffix == ".so" else []),
                      library).stdout.split())


@long_test
@pytest.mark.parametrize("options", [
    pytest.param(["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"],
                 id="gcc-ipo"),
    pytest.param(["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_COMPILER=clang",
                  *flags("-flto=thin", "-fuse-ld=lld")],
                 id="clang-lld", marks=[needs("clang"), needs("ld.lld")]),
    pytest.param(["-DCMAKE_BUILD_TYPE=MinSizeRel",
                  *flags(f"-flto=auto -ffat-lto-objects {HARDENING}", f"-fuse-ld=gold {LINKING}")],
                 id="fat-hardened-gold", marks=needs("ld.gold")),
])
def test_the_runtime_survives_link_time_optimisation(options):
    configure_tdftrace(*RUNTIME_ONLY, *options)
    build("b", "--target", "tdftrace", "tdftrace_static")
    write_files({})
    tool("gen", "app.tdf")
    for name in ("libtdftrace.so", "libtdftrace.a"):
        library = Path("b/lib", name).absolute()
        run("gcc", f"-I{ROOT}/include", "main.c", "ut_app.c", library,
            f"-Wl,-rpath,{library.parent}", "-o", "app")
        assert recorded_by("./app") == ["hello n=7"]
        # gold exports the ends of the data.
        assert set(exported_by(library)) - {"__bss_start", "_edata", "_end"} == \
            set(exported_by(BUILD / "lib/libtdftrace.so"))


@pytest.mark.parametrize("library", ["libtdftrace.so", "tdftrace/libtdftrace-probes.so"])
def test_thread_variables_need_no_call(library):
    """That call may allocate, which a signal handler must not."""
    imported = run("nm", "-Duj", BUILD / "lib" / library).stdout
    assert "__errno_location" in imported and "__tls_get_addr" not in imported


@long_test
def test_the_probes_keep_their_names_under_hardening():
    configure_tdftrace("-DTDFTRACE_TESTS=OFF", "-DCMAKE_BUILD_TYPE=None",
                       f"-DTDFTRACE_GENERATOR={BUILD}/bin/tdftrace",
                       *flags(f"-O1 -flto -flto-partition=max {HARDENING}"))
    objects = re.findall(r"^(src/\S+/tdftrace-probes.dir/probes/\S+\.o):",
                         run("ninja", "-C", "b", "-t", "targets", "all").stdout, re.M)
    build("b", "--target", *objects)
    listing = run("readelf", "-sW", *objects, cwd="b").stdout
    assert sorted(re.findall(r"FUNC +GLOBAL +DEFAULT +\d+ (\S+)", listing)) == \
        [name for name in exported_by(BUILD / "lib/tdftrace/libtdftrace-probes.so")
         if not name.startswith("GLIBC_")]


@pytest.mark.parametrize("library", ["libtdftrace.so", "libtdftrace.a"])
@pytest.mark.parametrize("compiler, linker", [
    ("gcc", "bfd"), pytest.param("gcc", "gold", marks=needs("ld.gold")),
    pytest.param("clang", "lld", marks=[needs("clang"), needs("ld.lld")])])
def test_a_program_survives_its_own_optimising_link(compiler, linker, library):
    write_files({})
    tool("gen", "app.tdf")
    run(compiler, "-O2", "-flto", "-ffunction-sections", "-fdata-sections", f"-fuse-ld={linker}",
        "-Wl,--gc-sections,--as-needed", f"-I{ROOT}/include", "main.c", "ut_app.c",
        BUILD / "lib" / library, f"-Wl,-rpath,{BUILD}/lib", "-o", "app")
    assert recorded_by("./app") == ["hello n=7"]


@needs("meson")
def test_the_manuals_meson_example(prefix):
    [example] = re.findall(r"```meson\n(.*?)```", (ROOT / "docs/building.md").read_text(), re.S)
    write_files({"meson.build": "project('app', 'c')\n" + example})
    Path("main.c").rename("app.c")
    run("meson", "setup", "out", env={"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"})
    run("ninja", "-C", "out")
    assert recorded_by("out/app") == ["hello n=7"]


def assert_builds_programs(libraries):
    shutil.rmtree("out", ignore_errors=True)
    write_files({"CMakeLists.txt": HEAD + """find_package(tdftrace REQUIRED)
        include(${tdftrace_DIR}/omr-tools.cmake)
        add_custom_target(omr ALL COMMAND tracemerge -help)
        add_executable(app main.c)
        tdftrace_add(app app.tdf)"""}, "project")
    run("cmake", "-S", "project", "-B", "out", "-G", "Ninja",
        f"-Dtdftrace_DIR={libraries}/cmake/tdftrace")
    build("out")
    assert recorded_by("out/app") == ["hello n=7"]
    run(*pkg_config(libraries, "--variable=generator", "tdftrace"), "project/app.tdf")
    run("gcc", "-I.", "project/main.c", "ut_app.c", "-o", "app",
        *pkg_config(libraries, "--cflags", "--libs", "tdftrace"))
    assert recorded_by("./app") == ["hello n=7"]


def assert_finds_probes(command, libraries):
    maps = run(command, "run", "--probe", "file", "-o", "p.tdft", "--",
               "cat", "/proc/self/maps").stdout
    assert {os.path.commonpath([name, libraries])
            for name in re.findall(r"/\S*libtdftrace\S*", maps)} == {str(libraries)}
    assert "Trc_File_open_Entry" in {event["name"] for event in events("p.tdft")}


def install_into(prefix, folders, stage):
    """Gives where each folder is below the stage, having checked that no file is elsewhere."""
    configure_tdftrace("-DTDFTRACE_TESTS=OFF", "-DCMAKE_BUILD_TYPE=None",
                       f"-DCMAKE_INSTALL_PREFIX={prefix}",
                       *(f"-DCMAKE_INSTALL_{name}DIR={path}" for name, path in folders.items()))
    build("b")
    run("cmake", "--install", "b", env={"DESTDIR": stage})
    places = {name: Path(stage + str(Path(prefix, path))) for name, path in folders.items()}
    files = [Path(stage + line) for line in Path("b/install_manifest.txt").read_text().split("\n")]
    assert [file for file in files if not set(places.values()) & set(file.parents)] == []
    assert [name for name, place in places.items() if not place.is_dir()] == []
    return places


@long_test
def test_an_install_works_in_any_folders():
    here = Path.cwd()
    relative = dict(BIN="tools/bin", LIB="lib/x86_64-linux-gnu", LIBEXEC="helpers",
                    INCLUDE="include/tracing", DATA="data", MAN="manuals", DOC="documents")
    absolute = {name: here / f"elsewhere/{name.lower()}" for name in relative}
    for prefix, folders, stage in [("/usr", relative, f"{here}/stage"),
                                   (here / "prefix", {**relative, "LIB": "lib64"}, ""),
                                   (here / "unused", absolute, "")]:
        places = install_into(prefix, folders, stage)
        assert_builds_programs(places["LIB"])
        assert_finds_probes(places["BIN"] / "tdftrace", places["LIB"])
        assert_finds_probes("b/bin/tdftrace", here / "b/lib")
