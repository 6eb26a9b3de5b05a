#include "reports/verdict/crash_phrases.h"

#include <elf.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <signal.h>

enum {
    /* Linux maps nothing below this, so a field of a null object faults there. */
    NULL_RANGE = 65536,
    REGISTERS_PER_LINE = 4,
    LONGEST_TYPE = 600
};

const char *spelled_signal(const struct inquiry *inquiry, int32_t number)
{
    const char *name = signal_name(inquiry, SYSTEM_LINUX, (uint32_t)number);
    return name ? name : phrase(inquiry, "signal %d", number);
}

bool is_near_null(uint64_t address)
{
    return address < NULL_RANGE || -address < NULL_RANGE;
}

static const char *spelled_mapping(const struct inquiry *inquiry,
                                   const struct crash_mapping *mapping)
{
    if (mapping->path[0])
        return mapping->path;
    return phrase(inquiry, "a mapping of %s",
                  spelled_bytes(inquiry, mapping->end - mapping->start));
}

static const char *nature_of_address(const struct inquiry *inquiry, const struct crash_cause *cause)
{
    const struct crash_signal *signal = &cause->signal;
    const struct crash_mapping *mapping = &cause->mapping;
    if (signal->address < NULL_RANGE)
        return "which suggests a null pointer";
    if (-signal->address < NULL_RANGE)
        return "which suggests a null pointer less an offset, or an error code used as a pointer";
    if (signal->number == SIGSEGV && signal->code == SEGV_MAPERR) {
        if (mapping->end == 0 || signal->address < mapping->end)
            return "where nothing is mapped";
        return phrase(inquiry, "just past the end of %s", spelled_mapping(inquiry, mapping));
    }
    if (signal->address - mapping->start >= mapping->end - mapping->start)
        return "which it may not use so";
    const char *home = spelled_mapping(inquiry, mapping);
    if (signal->number == SIGBUS)
        return phrase(inquiry, "in %s, beyond the end of its file or where that cannot be %s", home,
                      cause->access == ACCESS_WRITE ? "written" : "read");
    if (mapping->access[0] == '-')
        return phrase(inquiry, "in %s that allows no access, such as a guard page", home);
    if (cause->access == ACCESS_EXECUTE)
        return phrase(inquiry, "which is data in %s and not code", home);
    if (mapping->access[1] == '-')
        return phrase(inquiry, "which is read-only, in %s", home);
    return phrase(inquiry, "in %s", home);
}

static const char *meaning_of_access(const struct inquiry *inquiry, const struct crash_cause *cause)
{
    static const char *const verbs[] = {[ACCESS_UNKNOWN] = "touched",
                                        [ACCESS_READ] = "read",
                                        [ACCESS_WRITE] = "wrote to",
                                        [ACCESS_EXECUTE] = "jumped to"};
    const struct crash_signal *signal = &cause->signal;
    if (signal->code == SI_KERNEL)
        return "the CPU gave no address, as for a pointer that is garbage, an overwritten return "
               "address or a misaligned vector";
    if (signal->number == SIGBUS && signal->code == BUS_ADRALN)
        return "it made a misaligned access";
    if (signal->number == SIGBUS && signal->code >= BUS_MCEERR_AR)
        return "the hardware reported a memory error";
    return phrase(inquiry, "it %s address 0x%jx, %s",
                  verbs[cause->access < COUNT_OF(verbs) ? cause->access : ACCESS_UNKNOWN],
                  (uintmax_t)signal->address, nature_of_address(inquiry, cause));
}

const char *meaning_of_fault(const struct inquiry *inquiry, const struct crash_cause *cause)
{
    switch (cause->signal.number) {
    case SIGSEGV:
    case SIGBUS:
        return meaning_of_access(inquiry, cause);
    case SIGFPE:
        return cause->signal.code == FPE_INTDIV
                   ? "it divided an integer by zero, or the lowest integer by -1"
                   : "an arithmetic instruction trapped";
    case SIGILL:
        return "it met an illegal instruction: a compiler's trap, as for __builtin_trap or "
               "undefined behaviour, or one that this CPU lacks";
    case SIGTRAP:
        return "it met a breakpoint or a trap instruction";
    case SIGSYS:
        return phrase(inquiry, "a filter refused its system call number %u", cause->signal.detail);
    default:
        return NULL;
    }
}

const char *spelled_sender(const struct inquiry *inquiry, const struct crash_cause *cause)
{
    const struct crash_signal *signal = &cause->signal;
    if (signal->code != SI_USER && signal->code != SI_TKILL && signal->code != SI_QUEUE)
        return "a timer or another notification";
    if (signal->detail == 0)
        return "a process outside its pid namespace";
    if (!cause->sender_name[0])
        return phrase(inquiry, "process %u", signal->detail);
    return phrase(inquiry, "process %u (%s)", signal->detail, cause->sender_name);
}

struct demangling {
    struct sink *text;
    jmp_buf too_long;
};

/* A short name can stand for one of any length. The demangler holds nothing that would leak. */
static void take_demangled(const char *piece, size_t size, void *context)
{
    struct demangling *demangling = context;
    sink_bytes(demangling->text, piece, size);
    if (sink_size(demangling->text) >= LONGEST_TYPE)
        longjmp(demangling->too_long, 1);
}

static bool demangle_type(struct sink *text, const char *mangled)
{
    struct demangling demangling = {.text = text};
    if (setjmp(demangling.too_long))
        return false;
    return cplus_demangle_v3_callback(mangled, DMGL_TYPES | DMGL_PARAMS, take_demangled,
                                      &demangling);
}

const char *spelled_exception_type(const struct inquiry *inquiry, const struct crash_cause *cause)
{
    if (!cause->exception_type[0])
        return NULL;
    struct sink text = sink_growing();
    bool is_plain = demangle_type(&text, cause->exception_type);
    const char *type = phrase(inquiry, "%s", is_plain ? sink_string(&text) : cause->exception_type);
    sink_free(&text);
    return type;
}

void cite_signal(const struct inquiry *inquiry, const struct crash_signal *signal,
                 const char *remark)
{
    const char *origin = signal->code > 0
                             ? phrase(inquiry, "address 0x%jx", (uintmax_t)signal->address)
                             : phrase(inquiry, "sender %u", signal->detail);
    cite_at_time(inquiry, signal->time_ns,
                 phrase(inquiry, "%u%s%s got %s: code %d, %s, pc 0x%jx%s", signal->thread,
                        signal->thread_name[0] ? " " : "", signal->thread_name,
                        spelled_signal(inquiry, signal->number), signal->code, origin,
                        (uintmax_t)signal->pc, remark));
}

const char *register_name(const struct inquiry *inquiry, unsigned machine, size_t number)
{
    static const char *const x86_64[] = {"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp",
                                         "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
    if (machine == EM_X86_64)
        return number < COUNT_OF(x86_64) ? x86_64[number] : NULL;
    if (machine != EM_AARCH64 || number >= CRASH_REGISTERS)
        return NULL;
    return number == CRASH_REGISTERS - 1 ? "sp" : phrase(inquiry, "x%zu", number);
}

void cite_registers(const struct inquiry *inquiry, const struct crash_cause *cause)
{
    const char *line = "";
    const char *name;
    for (size_t i = 0; (name = register_name(inquiry, cause->machine, i)); i++) {
        line = phrase(inquiry, "%s %s=0x%jx", line, name, (uintmax_t)cause->registers[i]);
        if ((i + 1) % REGISTERS_PER_LINE == 0) {
            cite_at_time(inquiry, cause->signal.time_ns, line + 1);
            line = "";
        }
    }
}
