/*
 * The stand-in as a program: stand_in_jvm [-agentpath:...] [-Xhome:DIR] [-Xkind:N] SCRIPT
 * Each line of the script is "ENV VERB ...", and runs on the thread of that ENV, which is started
 * when it is first named. Texts are in hexadecimal, after an x. tests/jvm_scripts.py writes them.
 */
#include "stand_in.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    THREAD_LIMIT = 1024,
    WORD_LIMIT = 24,
    REAL_LIMIT = 8
};

struct worker {
    struct java_thread java;
    sem_t turn;
    char *line;
};

static struct worker workers[THREAD_LIMIT];
static size_t worker_count;
static sem_t done;

static char *next_word(char **rest)
{
    return strsep(rest, " \n");
}

/* In place. Null for "null". */
static char *decoded(char *word)
{
    if (word[0] != 'x')
        return NULL;
    size_t size = strlen(word) / 2;
    for (size_t i = 0; i < size; i++)
        word[i] = (char)strtol((char[]){word[2 * i + 1], word[2 * i + 2], 0}, NULL, 16);
    word[size] = '\0';
    return word;
}

/* Words and doubles travel apart, so one call serves every order of them. */
static void replay_event(uintptr_t env, char *rest)
{
    const char *module = next_word(&rest);
    int id = (int)strtol(next_word(&rest), NULL, 10);
    const char *spec = decoded(next_word(&rest));
    uintptr_t w[WORD_LIMIT] = {0};
    double r[REAL_LIMIT] = {0};
    size_t words = 0;
    size_t reals = 0;
    for (char *word; (word = next_word(&rest)) && *word;) {
        if (word[0] == 'd')
            r[reals++] = strtod(word + 1, NULL);
        else
            w[words++] = word[0] == 'x' ? (uintptr_t)decoded(word) : strtoull(word, NULL, 10);
    }
    fire_tracepoint(env, module, id, spec, r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], w[0],
                    w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12],
                    w[13], w[14], w[15], w[16], w[17], w[18], w[19], w[20], w[21], w[22], w[23]);
}

static __thread uintptr_t own_env;

/* Like OpenJ9's, it traces and then exits. */
static void handle_fault(int number)
{
    fire_tracepoint(own_env, "m", 0, "\x04\xff", number, "in the handler");
    exit(255);
}

static void write_core(void)
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGABRT, SIG_DFL);
        raise(SIGABRT);
    }
    waitpid(child, NULL, 0);
}

/* The script goes on meanwhile. */
static void flood(uintptr_t env)
{
    for (int count = 0;; count++) {
        fire_tracepoint(env, "m", 0, "\x04\xff", count, "flood");
        if (count == 20000)
            sem_post(&done);
    }
}

static void perform(struct worker *worker, char *rest)
{
    struct java_thread *thread = &worker->java;
    const char *verb = next_word(&rest);
    if (strcmp(verb, "event") == 0) {
        replay_event(thread->env, rest);
    } else if (strcmp(verb, "name") == 0) {
        thread->name = strdup(decoded(next_word(&rest)));
    } else if (strcmp(verb, "early") == 0) {
        stand_in.early[stand_in.early_count++] = thread;
    } else if (strcmp(verb, "init") == 0) {
        fire_vm_init(thread);
    } else if (strcmp(verb, "start") == 0) {
        fire_thread_start(thread);
    } else if (strcmp(verb, "death") == 0) {
        fire_vm_death(thread);
    } else if (strcmp(verb, "flood") == 0) {
        flood(thread->env);
    } else if (strcmp(verb, "sleep") == 0) {
        usleep(1000 * (unsigned)strtol(rest, NULL, 10));
    } else if (strcmp(verb, "wait") == 0) {
        dprintf(STDOUT_FILENO, "waiting\n");
        getchar();
    } else if (strcmp(verb, "core") == 0) {
        write_core();
    } else if (strcmp(verb, "fault") == 0) {
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handle_fault}, NULL);
        *(volatile int *)(void *)(thread->env & 0xff0) = 0;
    } else {
        kill(getpid(), SIGKILL);
    }
}

static void *work(void *context)
{
    struct worker *worker = context;
    own_env = worker->java.env;
    for (;;) {
        if (sem_wait(&worker->turn) != 0)
            continue;
        perform(worker, worker->line);
        sem_post(&done);
    }
    return NULL;
}

static struct worker *worker_of(uintptr_t env)
{
    for (size_t i = 0; i < worker_count; i++) {
        if (workers[i].java.env == env)
            return &workers[i];
    }
    struct worker *worker = &workers[worker_count++];
    worker->java = (struct java_thread){env, ""};
    sem_init(&worker->turn, 0, 0);
    pthread_create(&(pthread_t){0}, NULL, work, worker);
    return worker;
}

static void take_option(const char *option)
{
    if (strncmp(option, "-agentpath:", 11) == 0)
        load_agent(option + 11);
    else if (strncmp(option, "-Xhome:", 7) == 0)
        stand_in.home = option + 7;
    else if (strncmp(option, "-Xkind:", 7) == 0)
        stand_in.kind = (enum stand_in_kind)strtol(option + 7, NULL, 10);
}

int main(int count, char **words)
{
    static char *variable;
    const char *given = getenv("OPENJ9_JAVA_OPTIONS");
    variable = strdup(given ? given : "");
    for (char *rest = variable; rest;)
        take_option(next_word(&rest));
    for (int i = 1; i + 1 < count; i++)
        take_option(words[i]);
    stand_in.rules = fopen("rules.txt", "w");
    sem_init(&done, 0, 0);
    FILE *script = fopen(words[count - 1], "r");
    static char *line;
    for (size_t size = 0; getline(&line, &size, script) > 0;) {
        char *rest = line;
        struct worker *worker = worker_of(strtoull(next_word(&rest), NULL, 10));
        worker->line = rest;
        sem_post(&worker->turn);
        while (sem_wait(&done) != 0)
            continue;
    }
    return 0;
}
