/* Calls each of libc's names for a file call, on files in the folder d. */
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* By name, so that no header swaps one for another. Spare arguments do no harm. */
static long call(const char *name, long first, long second, long third, long fourth, long fifth)
{
#ifndef __GLIBC__
    /* musl has these only for programs that were built for glibc. */
    if (strstr(name, "64") || strstr(name, "xstat"))
        return -1;
#endif
    long (*function)(long, ...) = (long (*)(long, ...))dlsym(RTLD_DEFAULT, name);
    return function ? function(first, second, third, fourth, fifth, 0L) : -1;
}

#define EACH(name, ...)                                                                            \
    for (const char **at = (const char *[]){__VA_ARGS__, NULL}, *name; (name = *at); at++)

static char bytes[4096];

static void open_files(void)
{
    EACH(name, "creat", "creat64")
    close((int)call(name, (long)"d/new", 0600, 0, 0, 0));
    EACH(name, "open", "open64", "__open", "__open64", "__open_2", "__open64_2")
    {
        close((int)call(name, (long)"d/new", O_RDONLY, 0, 0, 0));
        call(name, (long)"d/missing", O_RDONLY, 0, 0, 0);
    }
    EACH(name, "openat", "openat64", "__openat_2", "__openat64_2")
    close((int)call(name, AT_FDCWD, (long)"d/new", O_RDONLY, 0, 0));
    EACH(name, "mkstemp", "mkstemp64", "mkostemp", "mkostemp64", "mkstemps", "mkstemps64",
         "mkostemps", "mkostemps64")
    {
        char path[] = "d/tmpXXXXXX";
        close((int)call(name, (long)path, 0, 0, 0, 0));
        remove(path);
    }
    closedir(opendir("d/."));
}

static void move_bytes(void)
{
    int fd = open("d/new", O_RDWR);
    long size = 100;
    struct iovec parts[] = {{bytes, 3}, {bytes, 40}};
    EACH(name, "write", "__write", "pwrite", "pwrite64", "__pwrite64")
    call(name, fd, (long)bytes, size++, 0, 0);
    EACH(name, "writev", "pwritev", "pwritev64", "pwritev2", "pwritev64v2")
    call(name, fd, (long)parts, 2, 0, 0);
    lseek(fd, 0, SEEK_SET);
    EACH(name, "read", "__read", "__read_chk")
    call(name, fd, (long)bytes, size++, sizeof bytes, 0);
    EACH(name, "pread", "pread64", "__pread64", "__pread_chk", "__pread64_chk")
    call(name, fd, (long)bytes, size++, 0, sizeof bytes);
    EACH(name, "readv", "preadv", "preadv64", "preadv2", "preadv64v2")
    call(name, fd, (long)parts, 2, 0, 0);
    int copy = creat("d/copy", 0600);
    EACH(name, "sendfile", "sendfile64")
    call(name, copy, fd, (long)&(off_t){0}, 17, 0);
    call("copy_file_range", fd, (long)&(off_t){0}, copy, 0, 19);
    EACH(name, "dup", "dup2", "dup3")
    close((int)call(name, fd, 50, 0, 0, 0));
    EACH(name, "fcntl", "fcntl64")
    close((int)call(name, fd, F_DUPFD_CLOEXEC, 60, 0, 0));
    call("close_range", fd, fd, 0, 0, 0);
    call("closefrom", copy, 0, 0, 0, 0);
}

static void use_streams(void)
{
    EACH(name, "fopen", "fopen64")
    {
        FILE *file = (FILE *)call(name, (long)"d/stream", (long)"w+", 0, 0, 0);
        if (file == (FILE *)-1)
            continue;
        fprintf(file, "%9000d", 1);
        rewind(file);
        while (fgets(bytes, 100, file))
            continue;
        fclose(file);
    }
}

static void ask_and_remove(void)
{
#ifdef __x86_64__
    const long version = 1;
#else
    const long version = 0;
#endif
    long status[32];
    EACH(name, "stat", "stat64", "lstat", "lstat64")
    call(name, (long)"d/new", (long)&status, 0, 0, 0);
    EACH(name, "fstatat", "fstatat64")
    call(name, AT_FDCWD, (long)"d/missing", (long)&status, 0, 0);
    EACH(name, "__xstat", "__xstat64", "__lxstat", "__lxstat64")
    call(name, version, (long)"d/new", (long)&status, 0, 0);
    EACH(name, "__fxstatat", "__fxstatat64")
    call(name, version, AT_FDCWD, (long)"d/new", (long)&status, 0);
    call("statx", AT_FDCWD, (long)"d/new", 0, 0, (long)&status);
    unlink("d/new");
    unlinkat(AT_FDCWD, "d/new", 0);
}

int main(void)
{
    open_files();
    move_bytes();
    use_streams();
    ask_and_remove();
}
