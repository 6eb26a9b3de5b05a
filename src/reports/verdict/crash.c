/* The verdict on a crash. */
#include "model/c_library.h"
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"
#include "reports/verdict/standing.h"

static bool rests_on(const struct inquiry *inquiry, enum role role)
{
    const struct opinion *opinion = &inquiry->of_trace;
    return opinion->trail && opinion->clue == &opinion->trail->latest[role];
}

static void cite_trace(const struct inquiry *inquiry)
{
    const struct opinion *opinion = &inquiry->of_trace;
    if (rests_on(inquiry, ROLE_GUARD_ENTERED))
        cite_clue_as(inquiry, opinion->clue,
                     phrase(inquiry,
                            "The last of %u guarded steps in a row, as in the handler of "
                            "fatal signals",
                            opinion->trail->guards_in_a_row));
    else if (opinion->trail && opinion->clue != &opinion->trail->dumping.first)
        cite_clue(inquiry, opinion->clue);
}

static void advise_core(const struct inquiry *inquiry)
{
    if (inquiry->javacore && system_of_javacore(inquiry->javacore) != SYSTEM_LINUX) {
        advise(inquiry,
               "Open the core with jdmpview or the system's debugger for the full native stack.");
        return;
    }
    advise(inquiry, "Open the core with gdb or jdmpview for the full native stack.%s",
           inquiry->incident->has_core
               ? ""
               : " If none was written, set ulimit -c unlimited before the next run.");
}

static void describe_abort(const struct inquiry *inquiry)
{
    const struct javacore *javacore = agreeing_javacore(inquiry);
    uint64_t sender = javacore ? javacore->event.sender_pid : 0;
    if (rests_on(inquiry, ROLE_SIGNAL_RECEIVED))
        sender = (uint64_t)clue_number(inquiry->of_trace.clue, 1);
    if (javacore && javacore->event.sender.text)
        cite_line(inquiry, javacore->event.sender.number, "%s", javacore->event.sender.text);
    uint64_t own = inquiry->incident->life->pid;
    inquiry->verdict->signal = "SIGABRT";
    if (sender != 0 && own != 0 && sender != own) {
        set_headline(inquiry, "SIGABRT from process %ju", (uintmax_t)sender);
        tell(inquiry, "Process %ju ended the JVM with SIGABRT, as kill -ABRT does.",
             (uintmax_t)sender);
        tell_more(inquiry, "%s only happened to receive it", the_thread(inquiry, false));
        advise(inquiry, "Find out why that process sent it: watchdogs do, when a service hangs.");
        return;
    }
    const text_list *frames = &inquiry->verdict->frames;
    const char *caller = NULL;
    for (size_t i = 0; i + 1 < frames->count; i++)
        caller = strcmp(frames->items[i], "abort") == 0 ? frames->items[i + 1] : caller;
    set_headline(inquiry, "SIGABRT%s%s", caller ? " from " : "", caller ? caller : "");
    tell(inquiry, "The JVM died of SIGABRT on %s", the_thread(inquiry, false));
    if (caller)
        tell(inquiry, ", where %s called abort()", caller);
    else if (sender != 0 && sender == own)
        tell(inquiry, ", sent by the process itself, as in abort()");
    tell(inquiry, "%s.", javacore ? java_caller(inquiry, failing_thread(javacore)) : "");
    advise(inquiry, "Read the JVM's standard error: assert() and the C library's heap checks print "
                    "their reason there before they abort.");
    advise_core(inquiry);
}

/* `signal` may be null. */
static void describe_compiler_crash(const struct inquiry *inquiry, const char *signal,
                                    const char *method)
{
    set_headline(inquiry, "%s in the JIT compiler", signal ? signal : "crash");
    tell(inquiry, "The JIT compiler crashed%s%s on %s while it compiled %s.",
         signal ? " with " : "", signal ? signal : "", the_thread(inquiry, false), method);
    advise(inquiry, "To get round it, run with '-Xjit:exclude={%s}'.", method);
    advise(inquiry, "Send the jitdump and the core to the JVM's makers, or try a newer build.");
}

static void cite_fault(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    const char *signal = inquiry->verdict->signal;
    cite_line(inquiry, javacore->fault.signal_line, "Signal %u%s", javacore->fault.signal,
              signal ? phrase(inquiry, " (%s)", signal) : "");
    const struct {
        const char *title;
        struct javacore_line line;
    } facts[] = {{"Exception code", javacore->fault.exception_code},
                 {"Inaccessible address", javacore->fault.address},
                 {"Module", javacore->fault.module},
                 {"Symbol", javacore->fault.symbol},
                 {"Compiling", javacore->fault.compiling_method},
                 {"In compiled method", javacore->fault.compiled_method}};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (facts[i].line.text)
            cite_line(inquiry, facts[i].line.number, "%s: %s", facts[i].title, facts[i].line.text);
    }
}

static bool read_hex(const struct inquiry *inquiry, struct javacore_line line, uint64_t *value)
{
    return line.text && slice_to_number(slice_of(phrase(inquiry, "0x%s", line.text)), value);
}

/* What killed the thread, by name or else by number. Null if neither is known. */
static const char *name_of_fault(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    uint64_t code = 0;
    if (read_hex(inquiry, javacore->fault.exception_code, &code)) {
        const char *name = windows_exception_name(code);
        return name ? name : phrase(inquiry, "Windows exception 0x%jX", (uintmax_t)code);
    }
    if (inquiry->verdict->signal || javacore->fault.signal == 0)
        return inquiry->verdict->signal;
    return phrase(inquiry, "signal %u", javacore->fault.signal);
}

static void tell_address(const struct inquiry *inquiry, const char *fault)
{
    const uint64_t first_page = 4096;
    const uint64_t from_kernel = 0x80; /* a fault for which the CPU gives no address */
    uint64_t code = 1;
    uint64_t address = 0;
    read_hex(inquiry, inquiry->javacore->fault.code, &code);
    bool is_bad_access =
        strcmp(fault, "SIGSEGV") == 0 || strcmp(fault, "EXCEPTION_ACCESS_VIOLATION") == 0;
    /* On Linux a sent signal has a code of 0 or less, and then the address means nothing. */
    if ((int32_t)code <= 0 && system_of_javacore(inquiry->javacore) == SYSTEM_LINUX)
        tell(inquiry, " The signal was sent, as with kill or raise, and is no fault of that code.");
    else if ((int32_t)code > 0 && code != from_kernel && is_bad_access &&
             read_hex(inquiry, inquiry->javacore->fault.address, &address))
        tell(inquiry, " It touched address 0x%jx%s.", (uintmax_t)address,
             address < first_page ? ", which suggests a null pointer" : "");
}

static void advise_by_module(const struct inquiry *inquiry, const char *module)
{
    struct slice name = slice_of(module);
    const char *compiled = inquiry->javacore->fault.compiled_method.text;
    if (compiled)
        advise(inquiry,
               "The fault is in compiled Java code: run with '-Xjit:exclude={%s}' to see "
               "whether the compiler is to blame.",
               compiled);
    else if (slice_starts_with(name, "libj9") || slice_starts_with(name, "libjvm") ||
             slice_starts_with(name, "libomr") || slice_starts_with(name, "j9") ||
             slice_is(name, "jvm.dll"))
        advise(inquiry, "The fault is in the JVM's own code. Run with -Xcheck:jni to rule out "
                        "damage by native code, and try a newer build.");
    else if (is_libc_file(module))
        advise(inquiry, "The C library is seldom to blame: look at its caller in the stack, and "
                        "run with -Xcheck:jni.");
    else if (module)
        advise(inquiry, "Take the stack to whoever maintains %s, and run with -Xcheck:jni.",
               module);
    advise_core(inquiry);
}

static void describe_fault(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    struct verdict *verdict = inquiry->verdict;
    verdict->signal = signal_name(inquiry, system_of_javacore(javacore), javacore->fault.signal);
    const char *fault = name_of_fault(inquiry);
    cite_fault(inquiry);
    if (javacore->fault.compiling_method.text) {
        describe_compiler_crash(inquiry, fault, javacore->fault.compiling_method.text);
        return;
    }
    const char *signal = fault ? fault : "a fatal signal";
    const char *path = javacore->fault.module.text;
    const char *module = path ? name_in_path(path) : NULL;
    const char *symbol = javacore->fault.symbol.text;
    set_headline(inquiry, "%s%s%s", signal, module ? " in " : "", module ? module : "");
    tell(inquiry, "%s crashed with %s", the_thread(inquiry, true), signal);
    if (symbol && module)
        tell(inquiry, " in %s of %s", symbol, module);
    else if (symbol || module)
        tell(inquiry, " in %s", symbol ? symbol : module);
    tell(inquiry, "%s.", java_caller(inquiry, failing_thread(javacore)));
    tell_address(inquiry, signal);
    advise_by_module(inquiry, module);
}

static void describe_suspected_crash(const struct inquiry *inquiry)
{
    const struct trail *trail = inquiry->of_trace.trail;
    const struct clue *attached = &trail->latest[ROLE_THREAD_ATTACHED];
    set_headline(inquiry, "dumps as for a fatal signal");
    if (rests_on(inquiry, ROLE_GUARD_ENTERED)) {
        tell(inquiry,
             "%s went through the steps of the JVM's handler of fatal signals, and then "
             "wrote dumps.",
             the_thread(inquiry, true));
    } else if (leads_to(trail, attached->at, trail->dumping.first.at)) {
        cite_clue(inquiry, attached);
        tell(inquiry,
             "%s attached itself to the JVM and at once wrote a core and a javacore, as it "
             "would after abort() in native code.",
             the_thread(inquiry, true));
    } else {
        tell(inquiry,
             "%s wrote a core and a javacore but no heap dump, as the JVM does for a fatal "
             "signal.",
             the_thread(inquiry, true));
    }
    tell(inquiry, " The trace names no signal; the javacore of the same dump would settle it.");
    advise(inquiry, "Ask for that javacore and the JVM's standard error: they have the signal, the "
                    "library and the stack.");
}

void describe_crash(const struct inquiry *inquiry)
{
    const struct opinion *opinion = &inquiry->of_trace;
    cite_trace(inquiry);
    if (inquiry->of_javacore.cause) {
        cite_event(inquiry);
        bool is_gpf = slice_is(slice_of(inquiry->javacore->event.name), "gpf");
        (is_gpf ? describe_fault : describe_abort)(inquiry);
    } else if (rests_on(inquiry, ROLE_SIGNAL_RECEIVED)) {
        describe_abort(inquiry);
    } else if (rests_on(inquiry, ROLE_COMPILER_CRASH)) {
        struct slice method = clue_text(opinion->clue, 0);
        describe_compiler_crash(
            inquiry, NULL, method.size ? phrase(inquiry, "%.*s", SLICE_ARGS(method)) : "METHOD");
    } else if (rests_on(inquiry, ROLE_SIGNAL_PASSED_ON)) {
        inquiry->verdict->signal =
            signal_name(inquiry, system_of_process(inquiry->incident->process),
                        (uint64_t)clue_number(opinion->clue, 1));
        set_headline(inquiry, "%s", inquiry->verdict->signal);
        tell(inquiry, "%s crashed with %s.", the_thread(inquiry, true), inquiry->verdict->signal);
        advise(inquiry, "Ask for the javacore of the crash: it has the library and the stack.");
    } else {
        describe_suspected_crash(inquiry);
    }
    tell_why_only_nearby(inquiry);
}
