#include "steps.h"

uint64_t tick(void)
{
    static _Thread_local uint64_t count;
    uint64_t mine = count++;
    Trc_T_tick(mine, tick_check(mine), tick_pad_size(mine), TICK_PAD);
    return count;
}

long number(const char *value)
{
    return strtol(value, NULL, 10);
}

long second_number(const char *value)
{
    return strchr(value, ',') ? number(strchr(value, ',') + 1) : 0;
}

void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "subject: failed: %s\n", what);
        _exit(99);
    }
}

pthread_t start_thread(void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    pthread_t thread;
    require(pthread_create(&thread, &attributes, run, argument) == 0, "pthread_create");
    pthread_attr_destroy(&attributes);
    return thread;
}

static const struct step *find_step(const char *word, size_t size)
{
    const struct step *const tables[] = {event_steps,  control_steps, thread_steps, process_steps,
                                         signal_steps, name_steps,    NULL};
    for (size_t i = 0; tables[i]; i++) {
        for (const struct step *step = tables[i]; step->name; step++) {
            if (strlen(step->name) == size && strncmp(step->name, word, size) == 0)
                return step;
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < argc; i++) {
        size_t size = strcspn(argv[i], "=");
        const struct step *step = find_step(argv[i], size);
        require(step != NULL, argv[i]);
        step->run(argv[i] + size + (argv[i][size] == '='));
    }
    return 0;
}
