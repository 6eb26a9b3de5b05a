/* The kinds of ledger. Each has a header beside this one that lays out its body. */
#ifndef TDFT_LAYOUT_LEDGERS_H
#define TDFT_LAYOUT_LEDGERS_H

enum ledger_kind {
    LEDGER_HEAP_SUMMARY = 1,
    LEDGER_HEAP_ROWS = 2,
    LEDGER_HEAP_CLIMBS = 3,
    LEDGER_THREAD_WAITS = 8,
    LEDGER_WAIT_TOTALS,
    LEDGER_WAIT_PROCESS,
    LEDGER_CRASH = 16,
    LEDGER_OPEN_CALLS = 32,
};

#endif
