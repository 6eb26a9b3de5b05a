/* Sleeps for 0.6 s, blocks in poll for as long, and ends, while another thread never wakes. */
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

static void *idle(void *unused)
{
    pthread_setname_np(pthread_self(), "idler");
    pause();
    return unused;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
    usleep(600000);
    return poll(NULL, 0, 600);
}
