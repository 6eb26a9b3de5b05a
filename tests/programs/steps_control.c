/* Steps that use the C interface, or wait for the test. */
#include "steps.h"

#include <tdftrace/tdftrace.h>

static void configure(const char *options)
{
    char error[200];
    if (tdft_configure(options, error, sizeof error) != 0)
        printf("refused: %s\n", error);
}

static void snap(const char *path)
{
    if (tdft_snap(*path ? path : NULL) != 0)
        puts("snap failed");
}

static void flush(const char *unused)
{
    (void)unused;
    if (tdft_flush() != 0)
        puts("flush failed");
}

static void print_delivery(const struct tdft_delivery *event, void *context)
{
    Trc_T_note("ignored inside a subscriber");
    fprintf(context, "%s.%u %s %s\n", event->component, event->id, event->name, event->message);
}

static void subscribe(const char *unused)
{
    (void)unused;
    require(tdft_subscribe(print_delivery, stdout) == 0, "subscribe");
}

static void unsubscribe(const char *unused)
{
    (void)unused;
    require(tdft_unsubscribe(print_delivery, stdout) == 0, "unsubscribe");
}

static void wait_for_line(const char *unused)
{
    (void)unused;
    puts("waiting");
    for (int c = 0; c != '\n' && c != EOF;)
        c = getchar();
}

static void sleep_ms(const char *ms)
{
    usleep((useconds_t)number(ms) * 1000);
}

static void print_memory(const char *unused)
{
    (void)unused;
    char line[200] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    require(file && fgets(line, sizeof line, file), "statm");
    fclose(file);
    printf("%ld\n", number(strchr(line, ' ')) * getpagesize());
}

const struct step control_steps[] = {
    {"configure", configure},
    {"snap", snap},
    {"flush", flush},
    {"subscribe", subscribe},
    {"unsubscribe", unsubscribe},
    {"wait", wait_for_line},
    {"sleep", sleep_ms},
    {"memory", print_memory},
    {0},
};
