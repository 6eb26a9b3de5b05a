"""Asks a tdftrace command for the names that scripts depend on. Any release can be asked."""
import json
import re

from support import run

REPORTS = ["summary", "spans", "gc", "memory", "failures", "cache", "jvmti", "profile"]
TABLES = ["events", "spans", "threads", "definitions", "Trc_Sample_signed", "Trc_Sample_others"]
OMR_TOOLS = ["tracegen", "tracemerge", "traceformat"]
# Text for people, which any release may reword.
PROSE = {"findings", "notes", "ended"}


def answer(prefix, *arguments):
    return run(prefix / "bin/tdftrace", *arguments).stdout


def json_answer(prefix, *arguments):
    return json.loads(answer(prefix, *arguments, "--json"))


def flags(prefix):
    """Each command's flags, as in "--tail VALUE" and "-n = --tail"."""
    overview = answer(prefix, "--help").split("Commands:\n")[1].split("\n\n")[0]
    found = {}
    for command in re.findall(r"^  (\w+)", overview, re.M):
        rows = re.findall(r"^  (?:(-\w), |    )(--[\w-]+)( [A-Z])?",
                          answer(prefix, command, "--help"), re.M)
        found[command] = [long + (" VALUE" if value else "") for _, long, value in rows]
        found[command] += [f"{short} = {long}" for short, long, _ in rows if short]
    for name in OMR_TOOLS:
        usage = run(prefix / "libexec/tdftrace" / name, "-help", status=None)
        found[name] = re.findall(r"(?:^  |, )(-\w+)", usage.stdout + usage.stderr, re.M)
    return found


def columns(prefix, trace, tables):
    return {table: [row["name"] for row in json_answer(
        prefix, "query", f"select name from pragma_table_info('{table}') order by cid", trace)]
        for table in tables}


def probe_tracepoints(prefix, trace):
    """Options and filters can name one by its id as well as by its name."""
    rows = json_answer(prefix, "query", "select component, id, name, type from definitions"
                       " where component like 'probe%'", trace)
    return {row["name"]: f"{row['component']}.{row['id']} {row['type']}" for row in rows}


def record_with_all_probes(prefix):
    answer(prefix, "run", "--probe", "all", "-o", "all-probes.tdft", "--", "true")
    return "all-probes.tdft"


def key_paths(value, path=""):
    """Every key in a JSON value, as in ".live[].site"."""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path + "[]")}
    if isinstance(value, dict):
        return {found for key, item in value.items()
                for found in {f"{path}.{key}", *key_paths(item, f"{path}.{key}")}}
    return set()


def json_keys(prefix, traces):
    """The keys that each report has for any of the traces."""
    questions = {f"report {name}".strip(): [["report", *name.split(), trace] for trace in traces]
                 for name in ["", *REPORTS]}
    questions["diff"] = [["diff", traces[0], trace] for trace in traces]
    return {name: sorted({path for words in commands
                          for path in key_paths(json_answer(prefix, *words))})
            for name, commands in questions.items()}


def figures(prefix, trace):
    """The reports that the trace has data for, in full and without their prose."""
    def without_prose(value):
        return {key: item for key, item in value.items() if key not in PROSE}

    return {name: json.loads(answer(prefix, "report", name, trace, "--json"),
                             object_hook=without_prose)
            for name in json_answer(prefix, "report", trace) if name in REPORTS}
