#include "runtime/crash/inspection.h"

#include "base/calendar.h"
#include "base/pages.h"
#include "base/path.h"
#include "base/readable.h"
#include "base/task.h"
#include "loader/process_maps.h"
#include "loader/symbols.h"
#include "runtime/basics/guard.h"
#include "runtime/crash/abort_message.h"
#include "runtime/crash/exception.h"
#include "runtime/crash/frames.h"
#include "runtime/crash/process.h"
#include "runtime/threads/identity.h"

#include <elf.h>
#include <unistd.h>

struct crash_signal describe_signal(const struct delivery *delivery, uint32_t thread)
{
    const siginfo_t *info = delivery->info;
    struct crash_signal signal = {.time_ns = clock_ns(CLOCK_REALTIME),
                                  .pc = pc_of(delivery->context),
                                  .stack_pointer = stack_pointer_of(delivery->context),
                                  .number = info->si_signo,
                                  .code = info->si_code,
                                  .thread = thread};
    if (info->si_code > 0)
        signal.address = (uintptr_t)info->si_addr;
    if (info->si_code == SI_USER || info->si_code == SI_TKILL || info->si_code == SI_QUEUE)
        signal.detail = (uint32_t)info->si_pid;
    else if (info->si_code > 0 && info->si_signo == SIGSYS)
        signal.detail = (uint32_t)info->si_syscall;
    return signal;
}

#if defined(__x86_64__)

static const uint16_t machine = EM_X86_64;

static enum crash_access access_of(const ucontext_t *context)
{
    const greg_t page_fault = 14;
    const greg_t by_writing = 2;
    if (context->uc_mcontext.gregs[REG_TRAPNO] != page_fault)
        return ACCESS_UNKNOWN;
    return context->uc_mcontext.gregs[REG_ERR] & by_writing ? ACCESS_WRITE : ACCESS_READ;
}

#else

static const uint16_t machine = EM_AARCH64;

static enum crash_access access_of(const ucontext_t *context)
{
    const uint64_t by_writing = 1 << 6;
    const struct _aarch64_ctx *record = (const void *)context->uc_mcontext.__reserved;
    for (; record->magic != 0; record = (const void *)((const char *)record + record->size)) {
        if (record->magic == ESR_MAGIC)
            return ((const struct esr_context *)record)->esr & by_writing ? ACCESS_WRITE
                                                                          : ACCESS_READ;
    }
    return ACCESS_UNKNOWN;
}

#endif

static bool note_mapping(const struct maps_line *line, void *context)
{
    struct crash_cause *cause = context;
    struct crash_mapping *mapping = &cause->mapping;
    if (line->start > cause->signal.address)
        return false;
    if (line->end + SMALLEST_PAGE > cause->signal.address) {
        mapping->start = line->start;
        mapping->end = line->end;
        slice_copy(mapping->access, sizeof mapping->access, line->access);
        slice_copy(mapping->path, sizeof mapping->path, slice_of(file_name_in(line->path)));
    }
    return true;
}

static void describe_address(struct crash_cause *cause, const ucontext_t *context)
{
    char buffer[MAPS_BUFFER_SIZE];
    cause->access = cause->signal.address == cause->signal.pc ? ACCESS_EXECUTE : access_of(context);
    visit_open_maps(open_thread_file("maps"), buffer, note_mapping, cause);
}

static void name_sender(struct crash_cause *cause)
{
    char name[sizeof cause->sender_name + 1];
    ssize_t size = read_process_file((pid_t)cause->signal.detail, "comm", name, sizeof name);
    if (size > 0)
        slice_copy(cause->sender_name, sizeof cause->sender_name,
                   slice_take_line(&(struct slice){name, (size_t)size}));
}

static void copy_abort_message(struct crash_cause *cause)
{
    const struct link_map *home = first_to_define("__abort_msg");
    const struct abort_message *const *place =
        home ? address_of(home, find_function(home, "__abort_msg")) : NULL;
    if (place && *place)
        slice_copy(cause->abort_message, sizeof cause->abort_message,
                   slice_of(readable_text((*place)->text)));
}

void inspect_signal(struct crash_cause *cause, const struct delivery *delivery, bool is_last_chance)
{
    const struct crash_signal *signal = &cause->signal;
    memset(cause, 0, offsetof(struct crash_cause, frames));
    cause->signal = describe_signal(delivery, (uint32_t)calling_thread());
    own_thread_name(cause->signal.thread_name);
    struct registers registers = registers_of(delivery->context);
    cause->machine = machine;
    memcpy(cause->registers, registers.values, sizeof registers.values);
    take_frames(cause, delivery);
    cause->steady_ns = clock_ns(CLOCK_MONOTONIC);

    /* So that the probes take none of this for the program's doing. */
    struct guard guard;
    guard_begin(&guard);
    if (signal->code > 0) {
        if (signal->code != SI_KERNEL && (signal->number == SIGSEGV || signal->number == SIGBUS))
            describe_address(cause, delivery->context);
    } else if (signal->detail != (uint32_t)calling_process()) {
        name_sender(cause);
    } else if (signal->number == SIGABRT) {
        copy_abort_message(cause);
        describe_exception(cause, &registers, is_last_chance);
    }
    guard_end(&guard);
}
