/* Runs its arguments as a child. With none, it leaks a block in a thread and crashes. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int *volatile null;
static void *volatile kept;

__attribute__((noinline)) static void *leak_block(void *unused)
{
    kept = malloc(54321);
    return unused;
}

__attribute__((noinline)) static void write_null(void)
{
    *null = 1;
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, leak_block, NULL) != 0)
            return 2;
        pthread_join(thread, NULL);
        write_null();
        return 3;
    }
    if (fork() == 0) {
        execv(argv[1], argv + 1);
        _exit(127);
    }
    int status = 0;
    wait(&status);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
