/* Finds the readable files in a file or pipe, through any layers of archives and compression. */
#ifndef TDFT_INTAKE_GATHERING_H
#define TDFT_INTAKE_GATHERING_H

#include "intake/held_input.h"
#include "intake/manifest.h"

struct gathered_file {
    struct input *input;
    enum file_kind kind;
    size_t order; /* of finding */
};

struct gathering {
    /* For the whole command. */
    struct trace *trace;
    struct holding *holding;
    struct allowance allowance;
    size_t members;
    size_t losses;
    size_t notes; /* about cores */

    /* For one operand. */
    const char *operand;
    const char *selection; /* null, or the name of the only member or folder that is wanted */
    VECTOR(struct gathered_file) files;
    struct file_tally passed_over;
    bool has_met_archive;
    bool has_told_end; /* every layer around a cut or a limit sees it too */
};

/* `fd` stays the caller's. False, with errno, if it cannot be used. */
bool gather_file(struct gathering *gathering, const char *name, bool name_is_path, int fd);

/* Counts one more file against the limit. False, after saying so once, if it is over. */
bool count_member(struct gathering *gathering, const char *name);

/* Says that evidence may be lost, which also sets the exit status. */
void tell_loss(struct gathering *gathering, const char *name, const char *reason);

/* Appends "/path", without the parts that say nothing, as in "./a//b". */
void put_member_path(struct sink *name, struct slice path);

#endif
