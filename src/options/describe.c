#include "options/describe.h"

static const char option_help[] =
    "tdftrace options, separated by commas:\n"
    "  maximal=SEL  minimal=SEL    record, with or without arguments\n"
    "  print=SEL  iprint=SEL       write to stderr, flat or indented\n"
    "  count=SEL                   count hits into utTrcCounters\n"
    "  exception=SEL               record in the reserved buffer\n"
    "  external=SEL                call the program's subscribers\n"
    "  none[=SEL]                  switch off\n"
    "      SEL: all, app, app{level3}, app{entry;exit}, app.4-9, Trc_App_open, {app,!app.7}\n"
    "  trigger=tpnid{app.4,ACTION[,DELAY[,MATCH]][,if(rc<0)]}  trigger=group{NAME,ACTION...}\n"
    "      ACTION: snap stack suspend resume suspendthis resumethis sleep coredump abort segv\n"
    "  methods={PATTERN,!PATTERN}  record calls of functions built with -finstrument-functions\n"
    "  trigger=method{PATTERN,[ON_ENTRY],[ON_EXIT][,DELAY[,MATCH]][,if(duration>5ms)]}\n"
    "  ring={FILE[,SIZE]}          keep the recorder file here\n"
    "  output={FILE[,SIZE[,GENERATIONS]]}  exception.output={FILE[,SIZE]}\n"
    "  buffers={SIZE,dynamic|nodynamic}  maxstringlength=N  properties[=FILE]\n"
    "  suspend  resume  suspendcount=N  resumecount=N  sleeptime=N[ms|s]\n"
    "  crash                       record a fatal signal, with its stack\n"
    "  fatalassert  nofatalassert  what  help\n";

static void put_what(struct sink *out, struct slice rules)
{
    const char *rule = "--------------------------\n";
    sink_text(out, "Trace engine configuration\n");
    sink_text(out, rule);
    while (rules.size > 0) {
        struct option option = option_from_text(slice_take_line(&rules));
        bool needs_braces = slice_contains(option.value, ",");
        sink_text(out, "-Xtrace:");
        if (slice_equals(option.text, slice_of(DEFAULT_RULE)))
            sink_text(out, "MAXIMAL");
        else
            sink_put(out, option.name);
        sink_text(out, option.value.size > 0 ? "=" : "");
        sink_text(out, needs_braces ? "{" : "");
        sink_put(out, option.value);
        sink_text(out, needs_braces ? "}\n" : "\n");
    }
    sink_text(out, "-Xtrace:what\n");
    sink_text(out, rule);
}

void put_requested_listings(struct sink *out, const struct change *change)
{
    if (change->wants_help)
        sink_text(out, option_help);
    if (change->wants_what)
        put_what(out, configuration_rules(change->configuration));
}

ptrdiff_t complaint_offset(struct slice options, const struct complaint *complaint)
{
    uintptr_t offset = (uintptr_t)complaint->at - (uintptr_t)options.data;
    return offset <= options.size ? (ptrdiff_t)offset : -1;
}

void put_complaint(struct sink *out, struct slice options, const struct complaint *complaint)
{
    ptrdiff_t offset = complaint_offset(options, complaint);
    if (offset >= 0) {
        sink_text(out, "position ");
        sink_signed(out, offset + 1);
        sink_text(out, ": ");
    }
    sink_text(out, complaint->message);
}
