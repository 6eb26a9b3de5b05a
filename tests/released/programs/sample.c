/* Usage: sample STEP... Records through the code that `tdftrace gen` writes. */
#include "ut_sample.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <tdftrace/tdftrace.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))

enum {
    FLOOD_EVENTS = 2000,
    CROWD_THREADS = 260 /* more than the smallest ring has chunks */
};

static void *volatile kept;
static pthread_barrier_t all_recorded;

static void require(bool condition)
{
    if (!condition)
        _exit(99);
}

static void values(void)
{
    Trc_Sample_bare();
    Trc_Sample_signed(INT8_MIN, INT16_MIN, INT32_MIN, -4L, INT64_MIN, (ssize_t)-6, (intmax_t)-7,
                      (ptrdiff_t)-8);
    Trc_Sample_unsigned(UINT8_MAX, UINT16_MAX, UINT32_MAX, UINT64_MAX, (size_t)5, 0xbeef, 8);
    Trc_Sample_reals(1.25, -1e100, 0.5F, 2.5L);
    Trc_Sample_others(NULL, 'k', (void *)0x7f00, 4, 42, 1, 0.75);
    Trc_Sample_texts("caf\xc3\xa9", (const char *)NULL, "abcdef", 2, "xyz");
    /* Each of these sizes is copied in a way of its own. */
    Trc_Sample_note("");
    Trc_Sample_note("twelve bytes");
    Trc_Sample_note("twenty bytes of text");
    Trc_Sample_note("forty bytes of text, which take a memcpy");
    Trc_Sample_costly();
    Assert_Sample_less(1, 2);
}

static void *call_twice(void *unused)
{
    Trc_Sample_call_Entry(1);
    Trc_Sample_call_Entry(2);
    Trc_Sample_trouble(7);
    Trc_Sample_call_Failed(2);
    Trc_Sample_call_Exit(-1);
    return unused;
}

static void calls(void)
{
    pthread_t other;
    require(pthread_create(&other, NULL, call_twice, NULL) == 0);
    call_twice(NULL);
    pthread_join(other, NULL);
}

static void enter(void)
{
    Trc_Sample_call_Entry(0);
}

static void detail(void)
{
    if (TrcEnabled_Trc_Sample_detail)
        Trc_Sample_detail(5);
}

static void fail(void)
{
    Assert_Sample_less(2, 1);
}

static void flood(void)
{
    char pad[1000] = "";
    memset(pad, '.', sizeof pad - 1);
    for (int i = 0; i < FLOOD_EVENTS; i++)
        Trc_Sample_filler(i, pad);
}

static void *record_and_stay(void *unused)
{
    Trc_Sample_bare();
    pthread_barrier_wait(&all_recorded);
    pause();
    return unused;
}

static void crowd(void)
{
    pthread_barrier_init(&all_recorded, NULL, CROWD_THREADS + 1);
    for (int i = 0; i < CROWD_THREADS; i++)
        require(pthread_create(&(pthread_t){0}, NULL, record_and_stay, NULL) == 0);
    pthread_barrier_wait(&all_recorded);
}

KEEP static void leak(void)
{
    for (int i = 0; i < 3; i++)
        kept = malloc(1000);
}

KEEP static void churn(void)
{
    kept = calloc(2, 50);
    kept = realloc(kept, 5000);
    free(kept);
    munmap(mmap(NULL, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 8192);
}

static void use_files(void)
{
    char byte;
    int fd = open("/dev/zero", O_RDONLY);
    require(read(fd, &byte, 1) == 1 && close(fd) == 0 && open("absent", O_RDONLY) < 0);
}

KEEP static void hot_loop(void)
{
    for (volatile int i = 0; i < 3000000;)
        i = i + 1;
}

KEEP static void compute(void)
{
    while (clock() < CLOCKS_PER_SEC / 10)
        hot_loop();
}

static void print_delivery(const struct tdft_delivery *event, void *context)
{
    fprintf(context, "%s.%u %s %s\n", event->component, event->id, event->name, event->message);
}

static void subscribe(void)
{
    require(tdft_configure("external=Trc_Sample_note", NULL, 0) == 0);
    require(tdft_subscribe(print_delivery, stdout) == 0);
    Trc_Sample_note("heard");
    require(tdft_unsubscribe(print_delivery, stdout) == 0);
    Trc_Sample_note("unheard");
}

static void snap(void)
{
    require(tdft_snap("snap.tdft") == 0);
}

static void flush(void)
{
    require(tdft_flush() == 0);
}

static void wait_for_a_line(void)
{
    puts("waiting");
    fflush(stdout);
    getchar();
}

static void die(void)
{
    raise(SIGKILL);
}

static const struct step {
    const char *name;
    void (*run)(void);
} steps[] = {
    {"values", values},   {"calls", calls},         {"enter", enter}, {"detail", detail},
    {"fail", fail},       {"flood", flood},         {"crowd", crowd}, {"leak", leak},
    {"churn", churn},     {"files", use_files},     {"snap", snap},   {"flush", flush},
    {"compute", compute}, {"subscribe", subscribe}, {"kill", die},    {"wait", wait_for_a_line},
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const struct step *step = steps;
        while (step->name && strcmp(step->name, argv[i]) != 0)
            step++;
        require(step->name != NULL);
        step->run();
    }
    return 0;
}
