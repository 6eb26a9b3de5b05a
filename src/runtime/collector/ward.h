/* A ward is a process in a collector's care, from the handing over of its ring to its end. */
#ifndef TDFT_RUNTIME_COLLECTOR_WARD_H
#define TDFT_RUNTIME_COLLECTOR_WARD_H

#include "runtime/collector/plan.h"

enum ward_stage {
    WARD_CALLING,  /* `fd` is a connection, on which no ring has come yet */
    WARD_IDLE,     /* `fd` is its ring, which it has not used */
    WARD_SCRIBED,  /* a scribe is at work */
    WARD_FAILED,   /* it goes on without a stream */
    WARD_STARTER,  /* it writes its own stream */
    WARD_REPLACED, /* `fd` is a pidfd or -1. After an exec, it may come with another ring */
    WARD_GONE
};

struct ward {
    enum ward_stage stage;
    int fd;
    struct ucred peer;
    pid_t scribe;
    int64_t called_ns;
    bool is_first; /* under `run`, its stream gets the name that the user gave */
};

/* Takes the ward as far as it can go now. */
void ward_tend(struct ward *ward, const struct collector_plan *plan);

/* `status` is waitpid's. */
void ward_note_scribe_end(struct ward *ward, const struct collector_plan *plan, int status);

bool ward_has_ring(const struct ward *ward);

/* Has the scribe look now, and not at its next round. */
void ward_wake_scribe(const struct ward *ward);

void ward_drop(struct ward *ward);

#endif
