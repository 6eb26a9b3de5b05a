/*
 * What a javacore says about one moment of a JVM. A text that it lacks is null, and a number 0.
 * Its environment and command line hold passwords, so they are never kept.
 */
#ifndef TDFT_MODEL_JAVACORE_H
#define TDFT_MODEL_JAVACORE_H

#include "base/hash.h"

/* A line's content, and where it stands. */
struct javacore_line {
    const char *text;
    size_t number;
};

struct java_frame {
    const char *method; /* "pkg/Class.method" */
    const char *place;  /* "File.java:7", "Native Method" and the like, compiled or not */
    bool is_native;
    unsigned locks_entered; /* monitors, with the one that it has let go of to wait */
    size_t line;
};

struct native_frame {
    const char *symbol; /* without its offset */
    const char *object; /* "libc.so.6" */
    uint64_t offset;    /* in the object */
    uint64_t address;
    size_t line;
};

enum java_wait {
    JAVA_WAIT_NONE,
    JAVA_WAIT_BLOCKED,
    JAVA_WAIT_WAITING,
    JAVA_WAIT_PARKED,
};

struct java_thread {
    size_t index;     /* in its javacore's list */
    const char *name; /* null for a thread that is not attached to the JVM */
    uint64_t id;      /* the J9VMThread address, which is its id in a trace too */
    uint64_t native_id;
    size_t line;
    const char *state;    /* "R", "B", "CW", "P" and so on */
    const char *category; /* "Application", "GC", "JIT" and so on */
    bool is_cut;          /* the file stops inside it, so its stacks may lack frames */
    bool has_cpu_time;
    int64_t cpu_ns;
    struct {
        enum java_wait kind;
        const char *object; /* "pkg/Class@0x..." */
        const char *owner_name;
        uint64_t owner_id;
        bool owner_has_ended;
        size_t line;
    } wait;
    VECTOR(struct java_frame) frames;          /* innermost first */
    VECTOR(struct native_frame) native_frames; /* likewise, with the dump's own on top */
    UT_hash_handle hh;
};

/* A thread of a deadlock, which waits for a lock that the next one owns. */
struct cycle_link {
    const char *name;
    uint64_t id;
    const char *lock;
    bool is_monitor; /* or a lock of the JVM's own, and so none of java.util.concurrent's */
    size_t line;
};

struct java_cycle {
    size_t line;
    bool is_whole;                   /* else the file stops inside it */
    VECTOR(struct cycle_link) links; /* each thread once */
};

struct user_limit {
    const char *name; /* "RLIMIT_AS" */
    const char *soft; /* a number, or "unlimited" */
    size_t line;
};

/* A node of the tree of native memory, which is listed depth first. */
struct memory_use {
    const char *name;
    unsigned depth;
    uint64_t bytes;
    uint64_t allocations;
    size_t line;
};

struct javacore {
    uint32_t file;        /* an index of the model's */
    const char *own_path; /* where the JVM wrote it */
    bool is_cut;          /* it stops before its end */
    bool has_all_threads;
    bool has_all_locks;       /* so a deadlock that the JVM can detect would be in `cycles` */
    bool threads_ran_on;      /* while it was written, so its parts may disagree */
    size_t unmounted_threads; /* virtual ones, which are not in `threads` */
    uint64_t pid;
    const char *java_version;
    struct javacore_line os_level; /* "Linux 5.14.0", "AIX 7.2", "z/OS 02.04.00" and the like */

    /* Local times are read as if they were UTC. */
    int64_t local_ns;
    int64_t local_start_ns; /* of the JVM */
    bool has_zone;
    int64_t zone_ns;   /* local time less UTC */
    int64_t steady_ns; /* the system's nanotime */
    int64_t steady_start_ns;

    struct {
        struct javacore_line line;
        const char *name;    /* "gpf", "systhrow" and so on; "request" if a program asked */
        const char *detail;  /* an exception's class, or an exit code */
        const char *message; /* the exception's */
        struct javacore_line sender;
        uint64_t sender_pid;
    } event;
    struct {
        unsigned signal; /* the system's number */
        size_t signal_line;
        /* These hold the value alone. The first two are in hex, without 0x. */
        struct javacore_line code; /* Signal_Code */
        struct javacore_line address;
        struct javacore_line exception_code; /* Windows has this for a signal, in hex too */
        struct javacore_line module;
        struct javacore_line symbol;
        struct javacore_line compiling_method;
        struct javacore_line compiled_method;
    } fault;
    struct {
        uint64_t total; /* the present size, and not the limit */
        uint64_t in_use;
        size_t line;
    } heap;
    /* Since the JVM began, with threads that have ended. */
    struct {
        int64_t all_ns;
        int64_t gc_ns;
        int64_t jit_ns;
    } cpu;
    struct javacore_line container_memory_limit; /* in bytes */

    VECTOR(struct javacore_line) options; /* only those that can bear on a verdict */
    VECTOR(struct user_limit) limits;
    VECTOR(struct memory_use) native_memory;
    VECTOR(struct javacore_line) thread_history; /* the current thread's trace, newest first */
    VECTOR(struct javacore_line) gc_history;     /* the collector's trace, newest first */
    VECTOR(struct java_cycle) cycles;
    VECTOR(struct java_thread *) threads;     /* each once */
    const struct java_thread *current_thread; /* null if it names none */
    struct java_thread *threads_by_id;        /* a hash table */
    struct arena arena;
};

/* Null if it has none with this J9VMThread address. */
const struct java_thread *javacore_thread(const struct javacore *javacore, uint64_t id);
/* With a signal or by the program, and so for no fault. */
bool javacore_was_requested(const struct javacore *javacore);
void javacore_destroy(struct javacore *javacore);

#endif
