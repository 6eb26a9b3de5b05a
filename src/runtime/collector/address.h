/* Where a family of processes finds its collector, and how one of them hands it a ring. */
#ifndef TDFT_RUNTIME_COLLECTOR_ADDRESS_H
#define TDFT_RUNTIME_COLLECTOR_ADDRESS_H

#include "base/local_socket.h"
#include "base/sink.h"

/* `tdftrace run` sets it, so that the address outlasts exec. */
#define COLLECTOR_VARIABLE "TDFTRACE_COLLECTOR"

struct collector_address {
    uint64_t number; /* of the socket, which anyone can see; 0 if there is no collector */
    uint64_t secret; /* goes with each ring, to show that it comes from the family */
    uint64_t user;
    uint64_t sandbox_depth; /* the collector's, under which a call to it is known to be allowed */
};

struct collector_message {
    uint64_t secret;
    int64_t error; /* 0 if a ring goes with it */
};

static inline struct local_name collector_name(const struct collector_address *address)
{
    return (struct local_name){"tdftrace-collector-", address->number};
}

/* False if there is no randomness to be had. */
bool address_invent(struct collector_address *address);

void put_address(struct sink *out, const struct collector_address *address);
struct collector_address address_from_environment(void);

/* True if the collector will write this ring's stream. It does not wait for an answer. */
bool hand_over_ring(const struct collector_address *address, int ring_fd);

/* For a process that could neither hand over a ring nor write a stream itself. */
void report_no_stream(const struct collector_address *address, int error);

/* Makes the system calls of a handing over, with nothing to hand over. */
bool rehearse_call(const struct collector_address *address);

#endif
