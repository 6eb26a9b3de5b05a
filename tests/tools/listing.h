/* Reads the output of `objdump -d -w`. */
#ifndef TDFT_TESTS_LISTING_H
#define TDFT_TESTS_LISTING_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct listed_instruction {
    char line[1024];
    uintptr_t address;
    uint8_t bytes[32];
    size_t size;
    const char *text;
};

static inline bool read_listed_instruction(struct listed_instruction *listed)
{
    while (fgets(listed->line, sizeof listed->line, stdin)) {
        char *at;
        listed->address = strtoull(listed->line, &at, 16);
        listed->text = strrchr(listed->line, '\t');
        if (strncmp(at, ":\t", 2) != 0 || listed->text == at + 1)
            continue;
        listed->text++;
        at++;
        for (listed->size = 0; at[1] != ' ' && at[1] != '\t';)
            listed->bytes[listed->size++] = (uint8_t)strtoul(at, &at, 16);
        return true;
    }
    return false;
}

#endif
