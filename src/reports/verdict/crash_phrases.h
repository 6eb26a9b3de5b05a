/* The parts of a crash record, in words. */
#ifndef TDFT_REPORTS_VERDICT_CRASH_PHRASES_H
#define TDFT_REPORTS_VERDICT_CRASH_PHRASES_H

#include "layout/crash_ledger.h"
#include "reports/verdict/inquiry.h"

/* Such as "SIGSEGV", or "signal 99". */
const char *spelled_signal(const struct inquiry *inquiry, int32_t number);

/* A clause such as "it read address 0x8, which suggests a null pointer". Null if none is known. */
const char *meaning_of_fault(const struct inquiry *inquiry, const struct crash_cause *cause);

/* Such as "process 12 (kill)". */
const char *spelled_sender(const struct inquiry *inquiry, const struct crash_cause *cause);

/* Null if there was no exception. */
const char *spelled_exception_type(const struct inquiry *inquiry, const struct crash_cause *cause);

bool is_near_null(uint64_t address);

/* By its DWARF number. Null past the last. */
const char *register_name(const struct inquiry *inquiry, unsigned machine, size_t number);

void cite_signal(const struct inquiry *inquiry, const struct crash_signal *signal,
                 const char *remark);
void cite_registers(const struct inquiry *inquiry, const struct crash_cause *cause);

#endif
