/*
 * Handing an open file to another process, through a socket with an abstract name. Such a socket
 * is in reach whatever the user or the root folder, so both ends must ask who the other is.
 * Nothing here blocks, allocates or is a cancellation point.
 */
#ifndef TDFT_BASE_LOCAL_SOCKET_H
#define TDFT_BASE_LOCAL_SOCKET_H

#include "base/slice.h"

#include <sys/socket.h>

struct local_name {
    const char *prefix;
    uint64_t number;
};

/* Both give a descriptor, or -1 and errno. */
int local_listen(struct local_name name);
int local_connect(struct local_name name);

/* A message has at least one byte. `fd` is -1 if no file goes with it. */
bool local_send(int connection, struct slice bytes, int fd);

/* Also fails, with EBADMSG, unless exactly `size` bytes came. */
bool local_receive(int connection, void *bytes, size_t size, int *fd);

/* The user is -1 if it is unknown. */
struct ucred local_peer(int connection);

#endif
