/* Prints the exceptions in the traces named on the command line, and counts all events. */
#include <tdftrace/reader.h>

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    tdft_reader *reader = tdft_reader_open((const char *const *)argv + 1, NULL);
    long events = 0;
    for (; tdft_reader_next(reader); events++) {
        const char *type = tdft_event_text(reader, TDFT_FIELD_TYPE);
        if (type && strstr(type, "Exception"))
            printf("%s: %s\n", tdft_event_text(reader, TDFT_FIELD_NAME),
                   tdft_event_text(reader, TDFT_FIELD_MESSAGE));
    }
    printf("%ld events\n", events);
    fputs(tdft_reader_messages(reader), stderr);
    int status = (int)tdft_reader_status(reader);
    tdft_reader_close(reader);
    return status;
}
