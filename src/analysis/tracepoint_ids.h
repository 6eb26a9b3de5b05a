/* The ids of the tracepoints that are read in several places: the probes', and a JVM's of dumps. */
#ifndef TDFT_ANALYSIS_TRACEPOINT_IDS_H
#define TDFT_ANALYSIS_TRACEPOINT_IDS_H

#include "model/model.h"

enum probe_mem_id {
    MEM_ALLOCATED,
    MEM_FREEING,
    MEM_REALLOCATING,
    MEM_REALLOCATED,
    MEM_FAILED,
    MEM_KEPT,
    MEM_BYPASSED
};

enum probe_vmem_id {
    VMEM_MAPPED,
    VMEM_UNMAPPED,
    VMEM_REMAPPED,
    VMEM_PROTECTED,
    VMEM_ADVISED,
    VMEM_FAILED,
    VMEM_UNMAPPING,
    VMEM_REMAPPING,
    VMEM_PAGES,
    VMEM_CALLER
};

enum probe_wait_id {
    WAIT_BEGINS,
    WAIT_ENDS,
    WAIT_CALL_RETURNS
};

/* Not MAP_, which is mmap's. */
enum probe_map_id {
    PROGRAM_CALLS_EXEC = 1,
    PROGRAM_RETURNS_FROM_EXEC,
    PROGRAM_IS_SANDBOXED,
    PROGRAM_CALLS_EXIT,
    PROGRAM_EXITS_IN_HANDLER
};

enum probe_cpu_id {
    CPU_SAMPLE,
    CPU_CALLER,
    CPU_UNSAMPLED
};

enum j9dmp_id {
    DUMP_BEGINS = 9,
    DUMP_ENDS = 10,
    DUMP_SIGNAL_RECEIVED = 16
};

static inline bool is_of_component(const struct tracepoint *tracepoint, const char *component)
{
    return strcmp(tracepoint->component->name, component) == 0;
}

static inline bool is_tracepoint(const struct tracepoint *tracepoint, const char *component,
                                 uint32_t id)
{
    return tracepoint->id == id && is_of_component(tracepoint, component);
}

static inline bool begins_or_ends_dump(const struct tracepoint *tracepoint)
{
    return is_tracepoint(tracepoint, "j9dmp", DUMP_BEGINS) ||
           is_tracepoint(tracepoint, "j9dmp", DUMP_ENDS);
}

#endif
