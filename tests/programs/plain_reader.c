/* Usage: plain_reader TRACE [DEFINITIONS]. Prints the messages, with tdftrace's exit statuses. */
#include <tdftrace/reader.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    tdft_reader *reader =
        tdft_reader_open((const char *[]){argv[1], NULL}, (const char *[]){argv[2], NULL});
    while (tdft_reader_next(reader))
        puts(tdft_event_text(reader, TDFT_FIELD_MESSAGE));
    fputs(tdft_reader_messages(reader), stderr);
    enum tdft_read_status status = tdft_reader_status(reader);
    tdft_reader_close(reader);
    if (status == TDFT_READ_FAILED)
        return 1;
    return status == TDFT_READ_DAMAGED ? 3 : 0;
}
