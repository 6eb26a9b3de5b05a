#include "runtime/collector/address.h"

#include "base/random.h"
#include "layout/records.h"
#include "loader/sandbox.h"

#include <stdlib.h>
#include <unistd.h>

bool address_invent(struct collector_address *address)
{
    bool is_random = fill_at_random(address, sizeof *address);
    address->number |= 1;
    address->user = geteuid();
    address->sandbox_depth = sandbox_depth();
    return is_random;
}

void put_address(struct sink *out, const struct collector_address *address)
{
    sink_unsigned(out, address->number);
    sink_char(out, ':');
    sink_unsigned(out, address->secret);
    sink_char(out, ':');
    sink_unsigned(out, address->user);
    sink_char(out, ':');
    sink_unsigned(out, address->sandbox_depth);
}

struct collector_address address_from_environment(void)
{
    struct slice text = slice_of(secure_getenv(COLLECTOR_VARIABLE));
    struct collector_address address;
    bool is_whole = slice_to_decimal(slice_take_until(&text, ':'), &address.number) &&
                    slice_to_decimal(slice_take_until(&text, ':'), &address.secret) &&
                    slice_to_decimal(slice_take_until(&text, ':'), &address.user) &&
                    slice_to_decimal(text, &address.sandbox_depth);
    return is_whole ? address : (struct collector_address){0};
}

static bool call(const struct collector_address *address, int error, int ring_fd)
{
    struct collector_message message = {address->secret, error};
    int connection = address->number ? local_connect(collector_name(address)) : -1;
    if (connection < 0)
        return false;
    /* Anyone can take the name once it is free. In a user namespace, its owner appears as root. */
    uid_t listener = local_peer(connection).uid;
    bool is_sent = (listener == address->user || listener == 0) &&
                   local_send(connection, BYTES_OF(message), ring_fd);
    close(connection);
    return is_sent;
}

bool hand_over_ring(const struct collector_address *address, int ring_fd)
{
    return call(address, 0, ring_fd);
}

void report_no_stream(const struct collector_address *address, int error)
{
    call(address, error, -1);
}

bool rehearse_call(const struct collector_address *address)
{
    struct collector_address without_secret = *address;
    without_secret.secret = ~address->secret;
    return call(&without_secret, 0, -1);
}
