/* Prints what calls with bad pointers give, and whether errno and cancellation are left alone. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define SHOW(call)                                                                                 \
    do {                                                                                           \
        errno = EDOM;                                                                              \
        long result = (long)(call);                                                                \
        printf("%s: %ld, errno %d\n", #call, result, errno);                                       \
    } while (0)

static void try_pointer(void *bad)
{
    struct stat status;
    SHOW(open(bad, O_RDONLY));
    SHOW(openat(AT_FDCWD, bad, O_RDONLY));
    SHOW(creat(bad, 0600));
    SHOW(fopen(bad, "r"));
    SHOW(fopen(bad, "?"));
    SHOW(stat(bad, &status));
    SHOW(stat(".", bad));
    SHOW(fstatat(AT_FDCWD, bad, &status, -1));
    SHOW(unlink(bad));
    SHOW(remove(bad));
    SHOW(readv(-1, bad, 2));
    SHOW(writev(STDERR_FILENO, bad, 2));
    SHOW(writev(STDERR_FILENO, bad, -1));
    SHOW(execv(bad, (char *[]){"x", NULL}));
}

static int progress;

static void *be_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    struct stat status;
    void *volatile block = malloc(1);
    free(block);
    progress = stat(".", &status) + unlink("missing") + 2;
    close(open(".", O_RDONLY));
    progress++;
    return unused;
}

int main(void)
{
    size_t page = (size_t)getpagesize();
    char *edge = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(edge, 'x', page);
    edge += page;
    mprotect(edge, page, PROT_NONE);
    void *volatile pointers[] = {NULL, (void *)16, (void *)-1, edge, edge - 3};
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++)
        try_pointer(pointers[i]);
    memcpy(edge - sizeof "at-edge", "at-edge", sizeof "at-edge");
    SHOW(close(creat(edge - sizeof "at-edge", 0600)));
    SHOW(closedir(pointers[0]));
    pthread_t thread;
    void *ending;
    pthread_create(&thread, NULL, be_cancelled, NULL);
    pthread_join(thread, &ending);
    printf("cancelled %d after %d\n", ending == PTHREAD_CANCELED, progress);
}
