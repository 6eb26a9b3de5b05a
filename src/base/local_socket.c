#include "base/local_socket.h"

#include "base/sink.h"

#include <errno.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

struct message {
    struct msghdr header;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static int close_and_fail(int fd, int error)
{
    syscall(SYS_close, fd);
    errno = error;
    return -1;
}

/* `call` is bind or connect. */
static int open_socket(struct local_name name, long call)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct sink path = sink_over(address.sun_path, sizeof address.sun_path);
    sink_char(&path, '\0');
    sink_text(&path, name.prefix);
    sink_unsigned(&path, name.number);
    size_t size = offsetof(struct sockaddr_un, sun_path) + sink_size(&path);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return fd < 0 || syscall(call, fd, &address, size) == 0 ? fd : close_and_fail(fd, errno);
}

int local_listen(struct local_name name)
{
    int fd = open_socket(name, SYS_bind);
    return fd < 0 || listen(fd, SOMAXCONN) == 0 ? fd : close_and_fail(fd, errno);
}

int local_connect(struct local_name name)
{
    return open_socket(name, SYS_connect);
}

/* The length leaves no room for a second descriptor, which the kernel then closes. */
static void message_init(struct message *message, void *bytes, size_t size)
{
    *message = (struct message){.data = {bytes, size}};
    message->header = (struct msghdr){.msg_iov = &message->data,
                                      .msg_iovlen = 1,
                                      .msg_control = message->control,
                                      .msg_controllen = CMSG_LEN(sizeof(int))};
}

bool local_send(int connection, struct slice bytes, int fd)
{
    struct message message;
    message_init(&message, (void *)bytes.data, bytes.size);
    struct cmsghdr *control = CMSG_FIRSTHDR(&message.header);
    *control = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(control), &fd, sizeof fd);
    if (fd < 0)
        message.header.msg_controllen = 0;
    return syscall(SYS_sendmsg, connection, &message.header, MSG_NOSIGNAL) == (long)bytes.size;
}

bool local_receive(int connection, void *bytes, size_t size, int *fd)
{
    *fd = -1;
    struct message message;
    message_init(&message, bytes, size);
    long received =
        syscall(SYS_recvmsg, connection, &message.header, MSG_CMSG_CLOEXEC | MSG_DONTWAIT);
    if (received < 0)
        return false;
    const struct cmsghdr *control = CMSG_FIRSTHDR(&message.header);
    if (control && control->cmsg_type == SCM_RIGHTS && control->cmsg_len >= CMSG_LEN(sizeof *fd))
        memcpy(fd, CMSG_DATA(control), sizeof *fd);
    if (received != (long)size)
        *fd = close_and_fail(*fd, EBADMSG);
    return received == (long)size;
}

struct ucred local_peer(int connection)
{
    struct ucred peer = {.uid = (uid_t)-1};
    getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}
