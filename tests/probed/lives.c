/* Leaks 1111 bytes, goes on as its first argument says, and leaks 2222 more if it gets that far. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile block;

int main(int argc, char **argv)
{
    if (argc < 2) {
        block = malloc(333);
        return 0;
    }
    char *words[] = {argv[0], NULL};
    block = malloc(1111);
    if (mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        return 1;
    if (strcmp(argv[1], "exec") == 0)
        execl(argv[0], argv[0], NULL);
    if (strcmp(argv[1], "bare-exec") == 0)
        syscall(SYS_execve, argv[0], words, environ);
    if (strcmp(argv[1], "unprobed-exec") == 0)
        execle(argv[0], argv[0], NULL, &words[1]);
    if (strcmp(argv[1], "failed-exec") == 0)
        execlp("./missing", "missing", NULL);
    /* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork): it is what is tested */
    if (strcmp(argv[1], "vfork") == 0 && vfork() == 0)
        _exit(execv(argv[0], words));
    if (strcmp(argv[1], "fork") == 0 && fork() == 0) {
        free(block);
        block = malloc(1110);
        return 0;
    }
    wait(NULL);
    block = malloc(2222);
}
