#include "reports/verdict/native_freed.h"

#include "analysis/tracepoint_ids.h"
#include "reports/verdict/crash_phrases.h"
#include "reports/verdict/native_words.h"
#include "reports/waits/native_phrases.h"

#include <signal.h>

enum {
    CITED_CALLER_LIMIT = 12 /* enough to get past a program's own layers of allocator */
};

static bool may_be_reused(const struct inquiry *inquiry, const struct past_block *block)
{
    const struct question question = {.process = inquiry->incident->process,
                                      .component = "probe_mem",
                                      .id = MEM_ALLOCATED,
                                      .period = {block->release.steady_ns, INT64_MAX}};
    return coverage_of(&inquiry->scene->coverage, &question) != 0;
}

static void cite_call(const struct inquiry *inquiry, const struct heap_call *call, const char *text)
{
    cite_at_time(inquiry, call->time_ns,
                 phrase(inquiry, "%s %s", thread_title(inquiry->section, call->writer), text));
}

/* `link` ends the sentence "It freed the block, ...". */
static void cite_block(const struct inquiry *inquiry, const struct past_block *block,
                       const char *link)
{
    const struct process *process = inquiry->incident->process;
    if (block->allocation.writer) {
        const char *place =
            told_callers(inquiry->section, process, block->site, CITED_CALLER_LIMIT);
        place = place ? place : name_site(inquiry->section, process, block->site).site;
        cite_call(inquiry, &block->allocation,
                  phrase(inquiry, "allocated %ju bytes at 0x%jx in %s", (uintmax_t)block->size,
                         (uintmax_t)block->address, place ? place : "an unknown place"));
    }
    cite_call(inquiry, &block->release,
              phrase(inquiry, "freed the block at 0x%jx, %s%s", (uintmax_t)block->address, link,
                     may_be_reused(inquiry, block)
                         ? "; events are missing since, so it may have been allocated again"
                         : ""));
}

static void tell_of_block(const struct inquiry *inquiry, const struct crash_cause *cause,
                          const struct past_block *block, const char *start, const char *end)
{
    if (!has_room_for_sentence(inquiry))
        return;
    const struct thread_name *freer = block->release.writer;
    const char *site = name_site(inquiry->section, inquiry->incident->process, block->site).site;
    int64_t ago_ns = elapsed_ns(block->release.time_ns, cause->signal.time_ns);
    tell(inquiry, " %s a block", start);
    if (block->allocation.writer)
        tell(inquiry, " of %s%s%s", spelled_bytes(inquiry, block->size), site ? " from " : "",
             site ? site : "");
    tell(inquiry, " that %s had freed %s before%s.",
         freer->thread->id == cause->signal.thread
             ? "the same thread"
             : phrase(inquiry, "thread %s", thread_title(inquiry->section, freer)),
         ago_ns > 0 ? spelled_duration(inquiry, ago_ns) : "just", end);
}

void tell_of_second_free(const struct inquiry *inquiry, const struct crash_cause *cause)
{
    const struct past_block *block = &inquiry->native_story->blocks.freed_again;
    if (!block->release.writer)
        return;
    if (!may_be_reused(inquiry, block))
        tell_of_block(inquiry, cause, block, "It was releasing", "");
    cite_block(inquiry, block, "which the last call released again");
}

/* Garbage that was read from a freed block faults elsewhere, but the block's address may remain. */
static void search_registers(const struct inquiry *inquiry, const struct crash_cause *cause)
{
    const struct past_block *last = NULL;
    const char *holder = NULL;
    const char *name;
    for (size_t i = 0; (name = register_name(inquiry, cause->machine, i)); i++) {
        const struct past_block *block =
            freed_block_at(&inquiry->native_story->blocks, cause->registers[i]);
        if (block && (!last || block->release.steady_ns > last->release.steady_ns)) {
            last = block;
            holder = name;
        }
    }
    if (!last)
        return;
    /*
     * Sound code leaves such addresses in registers too, and a null pointer needs no other cause.
     */
    bool is_wild = cause->signal.code == SI_KERNEL || !is_near_null(cause->signal.address);
    if (is_wild && !may_be_reused(inquiry, last))
        tell_of_block(inquiry, cause, last, phrase(inquiry, "Register %s points into", holder),
                      ", so this may be a use after free");
    cite_block(inquiry, last, phrase(inquiry, "which register %s points into", holder));
}

void tell_of_freed_block(const struct inquiry *inquiry, const struct crash_cause *cause)
{
    const struct crash_signal *signal = &cause->signal;
    if ((signal->number != SIGSEGV && signal->number != SIGBUS) || signal->code <= 0 ||
        (cause->flags & CRASH_OVERFLOWED_STACK))
        return;
    const struct past_block *block =
        freed_block_at(&inquiry->native_story->blocks, signal->address);
    if (!block) {
        search_registers(inquiry, cause);
        return;
    }
    tell_of_block(inquiry, cause, block, "That address was in",
                  ", which suggests a use after free");
    cite_block(inquiry, block, "which held the address of the fault");
    advise(inquiry, "For the stack of the free, use -fsanitize=address or valgrind.");
}
