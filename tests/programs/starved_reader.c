/*
 * Reads a trace through the reader library again and again, and fails each allocation in turn.
 * Usage: starved_reader once|onwards TRACE [DEFINITIONS]. Prints how many allocations there were.
 */
#include <tdftrace/reader.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): glibc's own names */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static long allocations;
static long failing; /* counts from 1; 0: none */
static bool fails_onwards;

static bool must_fail(void)
{
    allocations++;
    bool fails = failing > 0 && (fails_onwards ? allocations >= failing : allocations == failing);
    if (fails)
        errno = ENOMEM;
    return fails;
}

void *malloc(size_t size)
{
    return must_fail() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    return must_fail() ? NULL : __libc_realloc(memory, size);
}

struct outcome {
    enum tdft_read_status status;
    uint64_t digest; /* of all messages of events */
    bool blames_memory;
};

static struct outcome read_all(const char *trace, const char *definitions)
{
    struct outcome outcome = {0};
    tdft_reader *reader =
        tdft_reader_open((const char *[]){trace, NULL}, (const char *[]){definitions, NULL});
    while (tdft_reader_next(reader)) {
        for (const char *at = tdft_event_text(reader, TDFT_FIELD_MESSAGE); at && *at; at++)
            outcome.digest = 31 * outcome.digest + (unsigned char)*at;
    }
    outcome.status = tdft_reader_status(reader);
    outcome.blames_memory = strstr(tdft_reader_messages(reader), " memory") != NULL;
    tdft_reader_close(reader);
    return outcome;
}

static int count_descriptors(void)
{
    int count = 0;
    for (int fd = 0; fd < 256; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

/* The C library does without some of its allocations, and then all must be as usual. */
static const char *fault_of(struct outcome outcome, struct outcome usual)
{
    if (outcome.status == TDFT_READ_FAILED)
        return outcome.blames_memory ? NULL : "the message does not name the cause";
    bool is_usual = outcome.status == usual.status && outcome.digest == usual.digest;
    return is_usual ? NULL : "the result is wrong, and no error is given";
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    fails_onwards = strcmp(argv[1], "onwards") == 0;
    struct outcome usual = read_all(argv[2], argv[3]);
    long count = allocations;
    int faults = usual.digest == 0;
    for (long i = 1; i <= count; i++) {
        int descriptors = count_descriptors();
        allocations = 0;
        failing = i;
        const char *fault = fault_of(read_all(argv[2], argv[3]), usual);
        failing = 0;
        if (count_descriptors() != descriptors)
            fault = "a descriptor stays open";
        if (fault)
            fprintf(stderr, "allocation %ld: %s\n", i, fault);
        faults += fault != NULL;
    }
    printf("%ld\n", count);
    return faults > 0;
}
