/* The formats of `tdftrace export`. Each returns false, with errno, if it cannot write. */
#ifndef TDFT_EXPORT_EXPORT_H
#define TDFT_EXPORT_EXPORT_H

#include "base/file.h"
#include "reader/cursor.h"

struct export_job {
    struct trace *trace;
    const struct filter *filter;
    int fd;
    const struct new_file *file; /* null for standard output */
};

typedef bool exporter(const struct export_job *job);

exporter export_jsonl, export_csv, export_chrome, export_perfetto, export_folded;

/* These need a file. */
exporter export_archive, export_trc;

#endif
