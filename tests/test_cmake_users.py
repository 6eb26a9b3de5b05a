"""tdftrace_add, and tdftrace as a part of another CMake project."""
import json
import re
import shutil
from pathlib import Path

import pytest

from projects import HEAD, TDF, build, long_test, recorded_by, write_files
from support import ROOT, run, unsanitized

pytestmark = unsanitized
OTHER_TDF = 'Executable=other\nTraceEvent=Trc_Other_bye NoEnv Template="bye"\n'


def needed_by(program):
    return re.findall(r"NEEDED\s+(\S+)", run("objdump", "-p", program).stdout)


@pytest.mark.parametrize("generator, binaries", [("Unix Makefiles", "."), ("Ninja", "."),
                                                 ("Ninja Multi-Config", "Debug")])
def test_any_kind_of_target_can_be_given_tracepoints_from_any_directory(prefix, generator,
                                                                        binaries):
    write_files({
        # The policies of an old CMake, and a package that only a sibling directory has found.
        "CMakeLists.txt": """cmake_minimum_required(VERSION 3.5)
            project(app C)
            add_subdirectory("the targets")
            add_subdirectory(tracing)
            tdftrace_add(twice app.tdf "other module.tdf")""",
        "other module.tdf": OTHER_TDF,
        "the targets/empty.c": "",
        "the targets/twice.c": '#include "ut_app.h"\n#include "ut_other.h"\n'
                               "int main(void) { Trc_App_hello(7); Trc_Other_bye(); }\n",
        "the targets/CMakeLists.txt": """add_executable(twice twice.c)
            foreach(kind OBJECT STATIC SHARED)
                add_library(lib_${kind} ${kind} ../main.c)
                add_library(my::${kind} ALIAS lib_${kind})
                add_library(via_${kind} INTERFACE)
                target_link_libraries(via_${kind} INTERFACE lib_${kind})
            endforeach()
            add_library(headers INTERFACE)
            add_executable(of_object empty.c)
            add_executable(of_static empty.c)
            add_executable(of_shared empty.c)
            add_executable(of_interface ../main.c)
            target_link_libraries(of_object PRIVATE lib_OBJECT)
            target_link_libraries(of_static via_STATIC)
            target_link_libraries(of_shared PRIVATE via_SHARED)
            target_link_libraries(of_interface PRIVATE headers)""",
        "tracing/CMakeLists.txt": """find_package(tdftrace REQUIRED)
            find_package(tdftrace REQUIRED)
            tdftrace_add(twice ../app.tdf)
            tdftrace_add(twice STATIC ../app.tdf)
            foreach(target my::OBJECT my::STATIC my::SHARED headers)
                tdftrace_add(${target} ../app.tdf)
            endforeach()""",
    }, "my source")
    run("cmake", "-S", "my source", "-B", "my build", "-G", generator,
        f"-DCMAKE_PREFIX_PATH={prefix}")
    programs = Path("my build/the targets", binaries)
    for greeting in ("hello", "goodbye"):
        Path("my source/app.tdf").write_text(TDF.format(greeting))
        build("my build")
        for kind in ("object", "static", "shared", "interface"):
            assert recorded_by(programs / f"of_{kind}") == [f"{greeting} n=7"]
        assert recorded_by(programs / "twice") == [f"{greeting} n=7", "bye"]
    assert "libtdftrace.so.1" in needed_by(programs / "of_static")
    assert "libtdftrace.so.1" not in needed_by(programs / "twice")


def test_two_files_of_one_module_are_refused(prefix):
    write_files({"copy.tdf": TDF.format("copy"), "CMakeLists.txt": HEAD + """
        find_package(tdftrace REQUIRED)
        add_executable(app main.c)
        tdftrace_add(app app.tdf copy.tdf)"""})
    errors = run("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}", status=1).stderr
    assert re.search(r"from both\s+\S+/app.tdf\s+and\s+\S+/copy.tdf", errors)


def installed_files():
    return sorted(str(path.relative_to("installed")) for path in Path("installed").rglob("*")
                  if not path.is_dir())


@long_test
def test_a_parent_installs_a_program_that_runs_and_nothing_else():
    Path("their source").symlink_to(ROOT)
    write_files({"empty.c": "extern int nothing;\n", "CMakeLists.txt": HEAD + """
        add_compile_options(-Wpedantic -Wpadded $<$<NOT:$<BOOL:$<TARGET_PROPERTY:MINE>>>:-Werror>)
        set(CMAKE_UNITY_BUILD ON)
        set(CMAKE_DEBUG_POSTFIX _debug)
        add_subdirectory("their source" "their build" EXCLUDE_FROM_ALL)
        add_library(inner STATIC main.c)
        tdftrace_add(inner app.tdf)
        add_executable(app empty.c)
        target_link_libraries(app PRIVATE inner)
        set_target_properties(inner app PROPERTIES MINE ON)
        set(CMAKE_INSTALL_LIBDIR lib/deeper)
        install(TARGETS app)"""})
    run("cmake", "-B", "out", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Debug")
    build("out")
    run("cmake", "--install", "out", "--prefix", "installed")
    shutil.rmtree("out")
    assert installed_files() == ["bin/app", "lib/deeper/libtdftrace.so.1",
                                 "lib/deeper/libtdftrace.so.1.0.0"]
    assert f"{Path.cwd()}/installed/" in run("ldd", "installed/bin/app").stdout
    assert recorded_by("installed/bin/app") == ["hello n=7"]


def parents_settings(fetching):
    """Its cache, its program's flags, its tests and what it installs."""
    shutil.rmtree("out", ignore_errors=True)
    write_files({"CMakeLists.txt": HEAD + f"""include(FetchContent)
        enable_testing()
        FetchContent_Declare(tdftrace SOURCE_DIR "{ROOT}")
        {fetching}
        add_executable(app main.c)
        if(COMMAND tdftrace_add)
            tdftrace_add(app STATIC app.tdf)
        endif()"""})
    run("cmake", "-B", "out", "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    run("cmake", "--install", "out", "--prefix", "installed")
    cache = re.findall(r"^(\w+):(?!INTERNAL|STATIC)\w+=(.*)",
                       Path("out/CMakeCache.txt").read_text(), re.M)
    [command] = [entry["command"] for entry in
                 json.loads(Path("out/compile_commands.json").read_text())
                 if entry["file"] == f"{Path.cwd()}/main.c"]
    return ([entry for entry in cache if "TDFTRACE" not in entry[0]],
            [word for word in command.split() if not word.startswith("-I")],
            run("ctest", "--test-dir", "out", "-N").stdout, installed_files())


def test_nothing_leaks_into_a_parent():
    assert parents_settings("FetchContent_MakeAvailable(tdftrace)") == parents_settings("")
