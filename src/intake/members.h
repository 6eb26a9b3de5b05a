/* The files in a zip or tar, one after another, through libarchive. */
#ifndef TDFT_INTAKE_MEMBERS_H
#define TDFT_INTAKE_MEMBERS_H

#include "intake/stream.h"

struct member {
    const char *path; /* as stored, but with / between its folders */
    bool is_file;
    bool is_encrypted;
    struct stream content;
};

/* Returns whether to go on. */
typedef bool member_visitor(void *context, struct member *member);

/* What went wrong outside the members' content. */
struct archive_fault {
    enum fault kind;
    const char *reason;
};

bool is_archive(struct slice start);

/* Goes on after damage, wherever another member can be found. */
struct archive_fault visit_members(struct stream *archive, member_visitor *visit, void *context);

#endif
