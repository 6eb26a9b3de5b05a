#include "probes/sandbox/filter_verdict.h"

#include "probes/common/interpose.h"

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <stddef.h>

/* They came with Linux 4.14. */
#ifndef SECCOMP_RET_LOG
#define SECCOMP_RET_LOG 0x7ffc0000U
#define SECCOMP_RET_ACTION_FULL 0xffff0000U
#endif

#if defined(__x86_64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

/* What the accumulator holds on the ways that lead to an instruction. */
struct accumulator {
    enum {
        UNREACHED,
        KNOWN,
        UNKNOWN
    } state;
    uint32_t value;
};

struct walk {
    struct accumulator *before; /* by instruction */
    size_t count;
};

static void reach(const struct walk *walk, size_t index, struct accumulator with)
{
    if (index >= walk->count)
        return;
    struct accumulator *there = &walk->before[index];
    if (there->state == UNREACHED)
        *there = with;
    else if (with.state == UNKNOWN || with.value != there->value)
        there->state = UNKNOWN;
}

static struct accumulator after(const struct sock_filter *step, struct accumulator now,
                                unsigned call)
{
    bool loads_field = step->code == (BPF_LD | BPF_W | BPF_ABS);
    if (loads_field && step->k == offsetof(struct seccomp_data, nr))
        return (struct accumulator){KNOWN, call};
    if (loads_field && step->k == offsetof(struct seccomp_data, arch))
        return (struct accumulator){KNOWN, OWN_ARCHITECTURE};
    if (step->code == (BPF_ALU | BPF_AND | BPF_K))
        return (struct accumulator){now.state, now.value & step->k};
    return (struct accumulator){.state = UNKNOWN};
}

static bool holds(const struct sock_filter *test, uint32_t value)
{
    switch (BPF_OP(test->code)) {
    case BPF_JEQ:
        return value == test->k;
    case BPF_JGT:
        return value > test->k;
    case BPF_JGE:
        return value >= test->k;
    default:
        return value & test->k;
    }
}

static void follow_jump(const struct walk *walk, size_t next, const struct sock_filter *jump,
                        struct accumulator now)
{
    if (BPF_OP(jump->code) == BPF_JA) {
        reach(walk, next + jump->k, now);
        return;
    }
    bool is_decided = now.state == KNOWN && BPF_SRC(jump->code) == BPF_K;
    if (!is_decided || holds(jump, now.value))
        reach(walk, next + jump->jt, now);
    if (!is_decided || !holds(jump, now.value))
        reach(walk, next + jump->jf, now);
}

static bool is_harmless(const struct sock_filter *verdict)
{
    uint32_t action = verdict->k & SECCOMP_RET_ACTION_FULL;
    return BPF_RVAL(verdict->code) == BPF_K &&
           (action == SECCOMP_RET_ALLOW || action == SECCOMP_RET_LOG ||
            action == SECCOMP_RET_ERRNO);
}

/* Jumps only go forward, so one pass meets each instruction after all that lead to it. */
static bool reaches_punishment(const struct walk *walk, const struct sock_filter *steps,
                               unsigned call)
{
    reach(walk, 0, (struct accumulator){KNOWN, 0});
    for (size_t i = 0; i < walk->count; i++) {
        struct accumulator now = walk->before[i];
        if (now.state == UNREACHED)
            continue;
        if (BPF_CLASS(steps[i].code) == BPF_JMP)
            follow_jump(walk, i + 1, &steps[i], now);
        else if (BPF_CLASS(steps[i].code) != BPF_RET)
            reach(walk, i + 1, after(&steps[i], now, call));
        else if (!is_harmless(&steps[i]))
            return true;
    }
    return false;
}

bool filter_may_punish(const struct sock_fprog *filter, unsigned call)
{
    size_t size = filter->len * sizeof(struct accumulator);
    void *pages = real.mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return true;
    bool may = reaches_punishment(&(struct walk){pages, filter->len}, filter->filter, call);
    real.munmap(pages, size);
    return may;
}
