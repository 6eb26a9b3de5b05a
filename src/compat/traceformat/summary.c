#include "compat/traceformat/summary.h"

#include "base/escape.h"

static const char *const architectures[] = {"Unknown", "x86",   "S390",  "Power",  "IA64",
                                            "S390X",   "AMD64", "RISCV", "AArch64"};
static const char *const subtypes[] = {"i486",          "i586",     "Pentium II", "Pentium III",
                                       "Merced",        "McKinley", "PowerRS",    "PowerPC",
                                       "GigaProcessor", "ESA",      "Pentium IV", "T-Rex",
                                       "Opteron",       "RV64G",    "Armv8-A"};
static const char *const counters[] = {"Sequence Counter", "Special",    "RDTSC Timer", "AIX Timer",
                                       "MFSPR Timer",      "MFTB Timer", "STCK Timer",  "J9 timer"};

#define NAME_IN(table, index) ((index) < COUNT_OF(table) ? (table)[index] : "Unknown")

static void put_line(struct sink *out, size_t indent, struct slice text)
{
    sink_repeat(out, ' ', indent);
    repair_utf8(out, text);
    sink_char(out, '\n');
}

static void put_thread(struct sink *out, const struct trc_header *header,
                       const struct thread *thread)
{
    bool is_reused = thread->first_name != thread->last_name;
    sink_repeat(out, ' ', 8);
    put_thread_id(out, header, thread->id);
    if (is_reused)
        sink_text(out, "  (id reused)\n");
    for (const struct thread_name *name = thread->first_name; name; name = name->next)
        put_line(out, is_reused ? 12 + 2 * header->pointer_size : 2, slice_of(name->text));
}

void put_summary(struct sink *out, const struct trace *trace, const struct time_style *time)
{
    const struct trc_header *header = time->header;
    sink_text(out, "                Trace Summary\n\nService level:\n");
    put_line(out, 8, slice_of(header->service));
    sink_text(out, "\nJVM startup options:\n");
    repair_utf8(out, slice_of(header->startup_options));
    sink_text(out, "Processor information:\n");
    sink_printf(out, "        Arch family:         %s\n",
                NAME_IN(architectures, header->architecture));
    sink_printf(out, "        Processor Sub-type:  %s\n", NAME_IN(subtypes, header->subtype));
    sink_printf(out, "        Num Processors:      %u\n", header->processors);
    sink_printf(out, "        Big Endian:          %s\n",
                header->says_big_endian ? "true" : "false");
    sink_printf(out, "        Word size:           %u\n", header->word_bits);
    sink_printf(out, "        Using Trace Counter: %s\n", NAME_IN(counters, header->counter_type));
    sink_text(out, "\nTrace activation information::\n");
    for (struct slice rest = slice_of(header->trace_options); rest.size > 0;)
        put_line(out, 8, slice_take_until(&rest, '\n'));
    sink_text(out, "\nTrace file header:\n        JVM start time: ");
    struct time_style never_raw = *time;
    never_raw.is_raw = false;
    put_reference_time(out, &never_raw, header->start_ticks);
    sink_printf(out, "\n        Generations:    %u\n", header->generations);
    sink_printf(out, "        Pointer size:   %u\n\nActive threads\n", header->pointer_size);
    for (size_t i = 0; i < trace->model.threads.count; i++)
        put_thread(out, header, trace->model.threads.items[i]);
    sink_text(out, "\n\n");
}

void put_heading(struct sink *out, const struct time_style *time)
{
    int minutes = abs(time->offset_minutes);
    sink_text(out, "                Trace Formatted Data \n\n");
    if (minutes)
        sink_printf(out, "Time (UTC %c%d:%d)    ", time->offset_minutes < 0 ? '-' : '+',
                    minutes / 60, minutes % 60);
    else
        sink_text(out, "Time (UTC)          ");
    sink_printf(out, "%-*sTracepoint ID       Type        Tracepoint Data\n",
                3 + 2 * (int)time->header->pointer_size, "Thread ID");
}
