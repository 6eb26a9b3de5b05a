/* Usage: list_events TRACE... Prints all that reader.h gives: a line for each event and value. */
#include <inttypes.h>
#include <stdio.h>
#include <tdftrace/reader.h>

static void print_value(const struct tdft_value *value)
{
    printf("\t%s\t", value->name);
    switch (value->kind) {
    case TDFT_VALUE_ABSENT:
        puts("absent\t");
        break;
    case TDFT_VALUE_SIGNED:
        printf("signed\t%" PRId64 "\n", (int64_t)value->integer);
        break;
    case TDFT_VALUE_UNSIGNED:
        printf("unsigned\t%" PRIu64 "\n", value->integer);
        break;
    case TDFT_VALUE_POINTER:
        printf("pointer\t0x%" PRIx64 "\n", value->integer);
        break;
    case TDFT_VALUE_REAL:
        printf("real\t%.17g\n", value->real);
        break;
    case TDFT_VALUE_TEXT:
        printf("text\t%.*s\n", (int)value->text_size, value->text);
        break;
    case TDFT_VALUE_CUT_TEXT:
        printf("cut\t%.*s\n", (int)value->text_size, value->text);
        break;
    default:
        puts("unknown\t");
    }
}

static void print_event(tdft_reader *reader)
{
    static const enum tdft_number_field numbers[] = {TDFT_FIELD_TIME_NS, TDFT_FIELD_PID,
                                                     TDFT_FIELD_THREAD,  TDFT_FIELD_ID,
                                                     TDFT_FIELD_LEVEL,   TDFT_FIELD_LOST_COUNT};
    static const enum tdft_text_field texts[] = {TDFT_FIELD_HOST,      TDFT_FIELD_THREAD_NAME,
                                                 TDFT_FIELD_COMPONENT, TDFT_FIELD_NAME,
                                                 TDFT_FIELD_TYPE,      TDFT_FIELD_MESSAGE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        printf("%" PRId64 "\t", tdft_event_number(reader, numbers[i]));
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const char *text = tdft_event_text(reader, texts[i]);
        printf("%s\t", text ? text : "(none)");
    }
    putchar('\n');
    struct tdft_value value;
    for (size_t i = 0; tdft_event_argument(reader, i, &value); i++)
        print_value(&value);
}

int main(int argc, char **argv)
{
    (void)argc;
    tdft_reader *reader = tdft_reader_open((const char *const *)argv + 1, NULL);
    while (tdft_reader_next(reader))
        print_event(reader);
    fputs(tdft_reader_messages(reader), stderr);
    enum tdft_read_status status = tdft_reader_status(reader);
    tdft_reader_close(reader);
    return (int)status;
}
