/*
 * A program may delete a library as soon as it has loaded it. So the probes first hand the open
 * file to `tdftrace run`, which needs it for names, through an abstract socket.
 */
#ifndef TDFT_PROBES_HANDOVER_H
#define TDFT_PROBES_HANDOVER_H

#include "base/sink.h"

#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Its value is the run's token, a colon and the sandbox_depth of `run`. */
#define KEEPER_VARIABLE "TDFTRACE_KEEPER"

struct handover_address {
    struct sockaddr_un name;
    socklen_t size;
};

static inline struct handover_address handover_address(uint64_t run_token)
{
    struct handover_address address = {.name.sun_family = AF_UNIX};
    struct sink path = sink_over(address.name.sun_path, sizeof address.name.sun_path);
    sink_char(&path, '\0');
    sink_text(&path, "tdftrace-run-");
    sink_unsigned(&path, run_token);
    address.size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + sink_size(&path));
    return address;
}

/* One byte and one descriptor. */
struct handover_message {
    struct msghdr header;
    struct iovec data;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static inline void handover_message_init(struct handover_message *message)
{
    *message = (struct handover_message){.data = {&message->byte, 1}};
    message->header = (struct msghdr){.msg_iov = &message->data,
                                      .msg_iovlen = 1,
                                      .msg_control = message->control,
                                      .msg_controllen = sizeof message->control};
}

/* Anyone can reach such a socket, or take its name once it is free. */
static inline bool peer_is(int connection, uid_t user)
{
    struct ucred peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == user;
}

#endif
