#include "runtime/crash/exception.h"

#include "base/kernel_call.h"
#include "base/newer_linux.h"
#include "base/readable.h"
#include "base/slice.h"
#include "loader/sandbox.h"
#include "loader/symbols.h"
#include "runtime/crash/process.h"
#include "signals/kernel_signals.h"
#include "unwind/walk.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

/* An exception is known by the address of its _Unwind_Exception, and these count from there. */
enum {
    TO_OBJECT = 32,
    TO_TYPE = -80,
    TO_GNU_PRIMARY = -80,
    TO_LLVM_PRIMARY = -88,
    TO_GNU_HEADER = -80,
    TO_LLVM_HEADER = -96
};

enum {
    FRAMES_SEARCHED = 24,
    DEEPEST_BASE = 16,
    MOST_BASES = 64,
    WHAT_SLOT = 2, /* after the two destructors */
    LONGEST_WHAT_MS = 1000
};

/* The last byte is 1 for one that rethrow_exception made, which only points to the real one. */
#define GNU_CLASS UINT64_C(0x474e5543432b2b00)  /* "GNUCC++" */
#define LLVM_CLASS UINT64_C(0x434c4e47432b2b00) /* "CLNGC++" */

static uint64_t first_sandbox_depth;

void exception_prepare(void)
{
    first_sandbox_depth = sandbox_depth();
}

/* 0 if it cannot be read. */
static uintptr_t word_at(uintptr_t base, intptr_t offset)
{
    uintptr_t word = 0;
    read_checked_word(&(struct checked_memory){0}, base + (uintptr_t)offset, &word);
    return word;
}

/* The thrown object, or 0 if this is no exception. */
static uintptr_t object_of(uintptr_t exception)
{
    uint64_t kind = exception % sizeof(uint64_t) == 0 ? word_at(exception, 0) : 0;
    if (kind == GNU_CLASS || kind == LLVM_CLASS)
        return exception + TO_OBJECT;
    if (kind == GNU_CLASS + 1)
        return word_at(exception, TO_GNU_PRIMARY);
    return kind == LLVM_CLASS + 1 ? word_at(exception, TO_LLVM_PRIMARY) : 0;
}

/* Only a library on the stack is asked: another might allocate its thread's data first. */
static bool ask_library(const struct crash_cause *cause, uintptr_t *object)
{
    for (size_t i = 0; i < cause->depth && i < FRAMES_SEARCHED; i++) {
        const struct link_map *library = object_at((const void *)(cause->frames[i] - 1));
        const elf_symbol *symbol = library ? find_function(library, "__cxa_get_globals") : NULL;
        if (!symbol)
            continue;
        uintptr_t (*get_globals)(void) = (uintptr_t(*)(void))(uintptr_t)address_of(library, symbol);
        uintptr_t caught = word_at(get_globals(), 0);
        *object = object_of(caught - (uintptr_t)TO_GNU_HEADER);
        if (!*object)
            *object = object_of(caught - (uintptr_t)TO_LLVM_HEADER);
        return true;
    }
    return false;
}

/* A library that is linked statically exports nothing, but its frames still point to it. */
static uintptr_t search_registers(const struct registers *registers)
{
    struct walk walk = walk_from(registers);
    for (int depth = 0; depth < FRAMES_SEARCHED && walk_step(&walk); depth++) {
        for (size_t i = 0; i < REGISTER_COUNT; i++) {
            uintptr_t value = walk.registers.values[i];
            uintptr_t object = object_of(value);
            object = object ? object : object_of(value - TO_OBJECT);
            if (object)
                return object;
        }
    }
    return 0;
}

/* A type_info is a pointer to its virtual table, its name, and then any bases. */
static struct slice name_of_type(uintptr_t type)
{
    struct slice name = slice_of(readable_text((const char *)word_at(type, 8)));
    slice_take_prefix(&name, "*");
    return name;
}

/* The part of the object that is a std::exception, or 0. */
/* NOLINTNEXTLINE(misc-no-recursion): its depth is limited */
static uintptr_t find_standard_base(uintptr_t object, uintptr_t type, int depth)
{
    enum {
        IS_VIRTUAL = 1,
        OFFSET_SHIFT = 8
    };
    if (slice_equals(name_of_type(type), slice_of("St9exception")))
        return object;
    if (depth == DEEPEST_BASE)
        return 0;
    struct slice kind = name_of_type(word_at(word_at(type, 0), -8));
    if (slice_contains(kind, "__si_class_type_info"))
        return find_standard_base(object, word_at(type, 16), depth + 1);
    uintptr_t count = slice_contains(kind, "__vmi_class_type_info") ? word_at(type, 16) >> 32 : 0;
    for (intptr_t i = 0; i < (intptr_t)count && i < MOST_BASES; i++) {
        intptr_t place = (intptr_t)word_at(type, 32 + 16 * i);
        intptr_t offset = place >> OFFSET_SHIFT;
        uintptr_t base =
            object + (place & IS_VIRTUAL ? word_at(word_at(object, 0), offset) : (uintptr_t)offset);
        uintptr_t found = find_standard_base(base, word_at(type, 24 + 16 * i), depth + 1);
        if (found)
            return found;
    }
    return 0;
}

static void call_what(uintptr_t exception, char *text, size_t size)
{
    call_kernel(SYS_prctl, PR_SET_DUMPABLE, 0, 0, 0);
    call_kernel(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0);
    call_kernel(SYS_close_range, 0, ~0U, 0, 0);
    swap_kernel_action(SIGABRT, &(struct kernel_action){0});
    const char *(*what)(uintptr_t) =
        (const char *(*)(uintptr_t))word_at(word_at(exception, 0), WHAT_SLOT * sizeof(void *));
    slice_copy(text, size, slice_of(what(exception)));
    call_kernel(SYS_exit_group, 0, 0, 0, 0);
}

static void await_or_kill(long child)
{
    for (int waited_ms = 0; waited_ms < LONGEST_WHAT_MS; waited_ms++) {
        if (call_kernel(SYS_wait4, child, 0, (long)(__WCLONE | WNOHANG), 0) != 0)
            return;
        sleep_a_millisecond();
    }
    call_kernel(SYS_kill, child, SIGKILL, 0, 0);
}

/* It is the program's code, and may fault, hang or change what the core shows. */
static void copy_text(struct crash_cause *cause, uintptr_t exception)
{
    size_t size = sizeof cause->exception_text;
    if (sandbox_depth() != first_sandbox_depth)
        return;
    char *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return;
    long child = call_kernel(SYS_clone, 0, 0, 0, 0);
    if (child == 0)
        call_what(exception, shared, size);
    if (child > 0)
        await_or_kill(child);
    memcpy(cause->exception_text, shared, size - 1);
    munmap(shared, size);
}

void describe_exception(struct crash_cause *cause, const struct registers *registers,
                        bool wants_text)
{
    uintptr_t object = 0;
    if (!ask_library(cause, &object)) {
        object = search_registers(registers);
        cause->flags |= CRASH_EXCEPTION_IS_GUESSED;
    }
    if (!object)
        return;
    uintptr_t type = word_at(object - TO_OBJECT, TO_TYPE);
    slice_copy(cause->exception_type, sizeof cause->exception_type, name_of_type(type));
    uintptr_t standard = wants_text ? find_standard_base(object, type, 0) : 0;
    if (standard)
        copy_text(cause, standard);
}
