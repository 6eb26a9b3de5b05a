/* The field numbers of Perfetto's trace format, for each message that we write. */
#ifndef TDFT_EXPORT_PERFETTO_SCHEMA_H
#define TDFT_EXPORT_PERFETTO_SCHEMA_H

enum trace_field {
    TRACE_PACKET = 1,
};

enum trace_packet_field {
    PACKET_CLOCK_SNAPSHOT = 6,
    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE = 10,
    PACKET_TRACK_EVENT = 11,
    PACKET_INTERNED_DATA = 12,
    PACKET_SEQUENCE_FLAGS = 13,
    PACKET_TRACK_DESCRIPTOR = 60,
    PACKET_PERF_SAMPLE = 66,
};

enum sequence_flag {
    SEQUENCE_STATE_CLEARED = 1,
    SEQUENCE_NEEDS_STATE = 2,
};

enum clock_snapshot_field {
    SNAPSHOT_CLOCK = 1,
};

enum clock_field {
    READING_CLOCK = 1,
    READING_TIMESTAMP = 2,
};

enum builtin_clock {
    BUILTIN_REALTIME = 1,
    BUILTIN_BOOTTIME = 6,
};

enum track_descriptor_field {
    TRACK_UUID = 1,
    TRACK_NAME = 2,
    TRACK_PROCESS = 3,
    TRACK_THREAD = 4,
    TRACK_PARENT = 5,
    TRACK_COUNTER = 8,
};

enum process_descriptor_field {
    PROCESS_PID = 1,
    PROCESS_NAME = 6,
};

enum thread_descriptor_field {
    THREAD_PID = 1,
    THREAD_TID = 2,
    THREAD_NAME = 5,
};

enum track_event_field {
    EVENT_CATEGORY = 3,
    EVENT_ANNOTATION = 4,
    EVENT_TYPE = 9,
    EVENT_NAME = 10,
    EVENT_TRACK = 11,
    EVENT_COUNTER = 30,
    EVENT_REAL_COUNTER = 44,
};

enum track_event_type {
    EVENT_BEGINS = 1,
    EVENT_ENDS = 2,
    EVENT_IS_INSTANT = 3,
    EVENT_COUNTS = 4,
};

enum debug_annotation_field {
    ANNOTATION_NAME = 1,
    ANNOTATION_BOOL = 2,
    ANNOTATION_INTEGER = 4,
    ANNOTATION_REAL = 5,
    ANNOTATION_TEXT = 6,
    ANNOTATION_MEMBER = 11,
    ANNOTATION_INTERNED_TEXT = 17,
};

enum interned_data_field {
    INTERNED_CATEGORY = 1,
    INTERNED_EVENT_NAME = 2,
    INTERNED_ANNOTATION_NAME = 3,
    INTERNED_FUNCTION_NAME = 5,
    INTERNED_FRAME = 6,
    INTERNED_CALLSTACK = 7,
    INTERNED_MAPPING = 19,
    INTERNED_ANNOTATION_TEXT = 29,
};

enum interned_entry_field {
    ENTRY_ID = 1,
    ENTRY_TEXT = 2,
    FRAME_FUNCTION = 2,
    FRAME_MAPPING = 3,
    FRAME_OFFSET = 4,
    CALLSTACK_FRAME = 2,
};

enum perf_sample_field {
    SAMPLE_PID = 2,
    SAMPLE_TID = 3,
    SAMPLE_CALLSTACK = 4,
};

#endif
