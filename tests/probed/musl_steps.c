/*
 * Steps through calls of the C library with the trap flag, and keeps a list of the calls that are
 * open. At each new instruction the unwinder must give that list, with each caller's registers, or
 * the start of it. Prints how many stacks were whole, short and wrong.
 */
#include "unwind/walk.h"

#include <fnmatch.h>
#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <regex.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    TRAP_FLAG = 0x100,
    WORD = sizeof(uintptr_t),
    /* The trap after a system call comes one instruction late. */
    LONGEST_STEP = 17
};

static struct registers callers[64]; /* as they will be after the return */
static int depth;
static uintptr_t previous_pc;
static uintptr_t previous_stack;
static volatile sig_atomic_t is_done;
static long whole, cut_short, wrong;

static void note_calls(const struct registers *now)
{
    uintptr_t stack = now->values[STACK_POINTER];
    uintptr_t top = *(const uintptr_t *)stack;
    bool follows_last_step = top > previous_pc && top <= previous_pc + LONGEST_STEP;
    if (depth > 0 && now->pc == callers[depth - 1].pc &&
        stack == callers[depth - 1].values[STACK_POINTER]) {
        depth--;
    } else if (stack == previous_stack - WORD && follows_last_step && top != now->pc) {
        callers[depth] = *now;
        callers[depth].pc = top;
        callers[depth++].values[STACK_POINTER] = previous_stack;
    }
    previous_pc = now->pc;
    previous_stack = stack;
}

/* The unwinder gives zero for a register that it does not know. It must know the first two. */
static bool is_same_frame(const struct registers *found, const struct registers *truth)
{
    static const int preserved[] = {STACK_POINTER, FRAME_POINTER, 3, 12, 13, 14, 15};
    for (size_t i = 0; i < sizeof preserved / sizeof *preserved; i++) {
        uintptr_t value = found->values[preserved[i]];
        if (value != truth->values[preserved[i]] && (value != 0 || i < 2))
            return false;
    }
    return found->pc == truth->pc;
}

static long *judge(const struct registers *now)
{
    struct walk walk = walk_from(now);
    for (int i = depth - 1; i >= 0; i--) {
        if (!walk_step(&walk))
            return &cut_short;
        if (!is_same_frame(&walk.registers, &callers[i]))
            return &wrong;
    }
    return &whole;
}

static bool is_first_run(uintptr_t pc)
{
    static bool has_run[1 << 20];
    bool is_first = !has_run[pc % sizeof has_run];
    has_run[pc % sizeof has_run] = true;
    return is_first;
}

static void on_trap(int number, siginfo_t *info, void *argument)
{
    (void)number;
    (void)info;
    ucontext_t *context = argument;
    struct registers now = registers_of(context);
    note_calls(&now);
    if (is_first_run(now.pc))
        ++*judge(&now);
    if (is_done)
        context->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
}

static void start_stepping(int number, siginfo_t *info, void *argument)
{
    (void)number;
    (void)info;
    ((ucontext_t *)argument)->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
}

static int compare(const void *one, const void *other)
{
    return strcmp(one, other);
}

static void use_text(void)
{
    char text[100];
    char words[][8] = {"pear", "fig", "apple", "quince", "lime", "date"};
    int number;
    snprintf(text, sizeof text, "%d %s %5.2f %#lx", 42, words[0], pow(sin(1.0), 2.5), 99L);
    sscanf(text, "%d %7s", &number, words[1]);
    strtod("3.25e4", NULL);
    memmove(text + 1, text, 50);
    qsort(words, 6, sizeof *words, compare);
    (void)fnmatch("*p[a-z]r", "a pear", 0);
    strftime(text, sizeof text, "%F %T", gmtime(&(time_t){1000000000}));
}

static void use_heap(void)
{
    free(realloc(strdup("text"), 200000));
    regex_t pattern;
    regcomp(&pattern, "a|b+", REG_EXTENDED);
    (void)regexec(&pattern, "xbb", 0, NULL, 0);
    regfree(&pattern);
}

static void use_files(void)
{
    char line[40];
    FILE *file = fopen("steps.txt", "w+");
    fputs("a line\n", file);
    rewind(file);
    fgets(line, sizeof line, file);
    fclose(file);
    glob_t found;
    glob("steps.t*", 0, NULL, &found);
    globfree(&found);
    usleep(1);
}

static void use_odd_frames(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, use_files);
    sigjmp_buf place;
    sigsetjmp(place, 1);
    /* These have arrays of variable length. */
    execlp("no-such-program", "no-such-program", "argument", NULL);
}

int main(void)
{
    setenv("PATH", "one:other", 1);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = start_stepping, .sa_flags = SA_SIGINFO},
              NULL);
    kill(getpid(), SIGUSR1);
    use_text();
    use_heap();
    use_odd_frames();
    is_done = true;
    printf("%ld %ld %ld\n", whole, cut_short, wrong);
    return 0;
}
