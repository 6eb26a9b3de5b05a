#ifndef TDFT_RUNTIME_CRASH_ABORT_MESSAGE_H
#define TDFT_RUNTIME_CRASH_ABORT_MESSAGE_H

/* glibc's last words for a debugger, to which the exported __abort_msg points. */
struct abort_message {
    unsigned size;
    char text[];
};

#endif
