"""Has the compiler describe a set of headers: layouts, constants and prototypes."""
import re
from pathlib import Path

from support import run

HEADERS = ["tdftrace/generated.h", "tdftrace/reader.h", "tdftrace/tdftrace.h", "tdftrace/omr.h",
           "ute_module.h"]
INCLUDES = "".join(f"#include <{name}>\n" for name in ["stdio.h", *HEADERS])
# Only the library makes one of these, and its header says that members may be added.
MAY_GROW = {"struct tdft_delivery"}


def layout_expressions(*folders):
    """A C expression for each size, offset, kind of member and enumerator in these headers."""
    text = "".join(path.read_text() for folder in folders for name in HEADERS
                   if (path := folder / name).exists())
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
    expressions = []
    for kind, body in re.findall(r"((?:struct|union) \w+) \{(.*?)\}", text, re.S):
        if kind not in MAY_GROW:
            expressions += [f"sizeof({kind})", f"_Alignof({kind})"]
        for function, plain in re.findall(r"\(\*(\w+)\)\(.*;|(\w+);", body):
            member = f"(({kind} *)0)->{function or plain}"
            expressions += [f"offsetof({kind}, {function or plain})", f"sizeof({member})",
                            f"__builtin_classify_type({member})"]
    for body in re.findall(r"enum (?:\w+ )?\{(.*?)\}", text, re.S):
        expressions += re.findall(r"(TDFT_\w+)[^,]*", body)
    return expressions


def output_of(main, *folders):
    Path("probe.c").write_text(f"{INCLUDES}int main(void) {{\n{main}\n}}\n")
    run("gcc", *(f"-I{folder}" for folder in folders), "probe.c", "-o", "probe")
    return run("./probe").stdout


def evaluate(expressions, *folders):
    main = "\n".join(f'printf("%ld\\n", (long)({expression}));' for expression in expressions)
    return dict(zip(expressions, map(int, output_of(main, *folders).split()), strict=True))


def prototypes(*folders):
    """Those of the libraries' functions, in GCC's spelling and without parameter names."""
    run("gcc", *(f"-I{folder}" for folder in folders), "-fsyntax-only", "-aux-info", "prototypes",
        "-xc", "-", input=INCLUDES)
    return set(re.findall(r"\*/ extern (.*\btdft_\w+ \(.*);", Path("prototypes").read_text()))
