#include "reports/jvmti/names.h"

const char *jvmti_error_name(int64_t code)
{
    static const char *const names[] = {
        [10] = "INVALID_THREAD",
        [11] = "INVALID_THREAD_GROUP",
        [12] = "INVALID_PRIORITY",
        [13] = "THREAD_NOT_SUSPENDED",
        [14] = "THREAD_SUSPENDED",
        [15] = "THREAD_NOT_ALIVE",
        [20] = "INVALID_OBJECT",
        [21] = "INVALID_CLASS",
        [22] = "CLASS_NOT_PREPARED",
        [23] = "INVALID_METHODID",
        [24] = "INVALID_LOCATION",
        [25] = "INVALID_FIELDID",
        [26] = "INVALID_MODULE",
        [31] = "NO_MORE_FRAMES",
        [32] = "OPAQUE_FRAME",
        [34] = "TYPE_MISMATCH",
        [35] = "INVALID_SLOT",
        [40] = "DUPLICATE",
        [41] = "NOT_FOUND",
        [50] = "INVALID_MONITOR",
        [51] = "NOT_MONITOR_OWNER",
        [52] = "INTERRUPT",
        [60] = "INVALID_CLASS_FORMAT",
        [61] = "CIRCULAR_CLASS_DEFINITION",
        [62] = "FAILS_VERIFICATION",
        [63] = "UNSUPPORTED_REDEFINITION_METHOD_ADDED",
        [64] = "UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED",
        [65] = "INVALID_TYPESTATE",
        [66] = "UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED",
        [67] = "UNSUPPORTED_REDEFINITION_METHOD_DELETED",
        [68] = "UNSUPPORTED_VERSION",
        [69] = "NAMES_DONT_MATCH",
        [70] = "UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED",
        [71] = "UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED",
        [72] = "UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED",
        [73] = "UNSUPPORTED_OPERATION",
        [79] = "UNMODIFIABLE_CLASS",
        [80] = "UNMODIFIABLE_MODULE",
        [98] = "NOT_AVAILABLE",
        [99] = "MUST_POSSESS_CAPABILITY",
        [100] = "NULL_POINTER",
        [101] = "ABSENT_INFORMATION",
        [102] = "INVALID_EVENT_TYPE",
        [103] = "ILLEGAL_ARGUMENT",
        [104] = "NATIVE_METHOD",
        [106] = "CLASS_LOADER_UNSUPPORTED",
        [110] = "OUT_OF_MEMORY",
        [111] = "ACCESS_DENIED",
        [112] = "WRONG_PHASE",
        [113] = "INTERNAL",
        [115] = "UNATTACHED_THREAD",
        [116] = "INVALID_ENVIRONMENT",
    };
    return (uint64_t)code < COUNT_OF(names) ? names[code] : NULL;
}

const char *omr_error_name(int64_t code)
{
    static const char *const names[] = {
        [1] = "OMR_ERROR_OUT_OF_NATIVE_MEMORY",
        [2] = "OMR_ERROR_FAILED_TO_ATTACH_NATIVE_THREAD",
        [3] = "OMR_ERROR_MAXIMUM_VM_COUNT_EXCEEDED",
        [4] = "OMR_ERROR_MAXIMUM_THREAD_COUNT_EXCEEDED",
        [5] = "OMR_THREAD_STILL_ATTACHED",
        [6] = "OMR_VM_STILL_ATTACHED",
        [7] = "OMR_ERROR_FAILED_TO_ALLOCATE_MONITOR",
        [8] = "OMR_ERROR_INTERNAL",
        [9] = "OMR_ERROR_ILLEGAL_ARGUMENT",
        [10] = "OMR_ERROR_NOT_AVAILABLE",
        [11] = "OMR_THREAD_NOT_ATTACHED",
        [12] = "OMR_ERROR_FILE_UNAVAILABLE",
        [13] = "OMR_ERROR_RETRY",
    };
    return (uint64_t)code < COUNT_OF(names) ? names[code] : NULL;
}

const char *event_of_hook(struct slice hook)
{
    static const char *const namesakes[] = {
        "Breakpoint",
        "ClassFileLoadHook",
        "ClassLoad",
        "ClassPrepare",
        "ClassUnload",
        "CompiledMethodLoad",
        "CompiledMethodUnload",
        "ExceptionCatch",
        "FieldAccess",
        "FieldModification",
        "FramePop",
        "MethodExit",
        "MonitorContendedEnter",
        "MonitorContendedEntered",
        "MonitorWait",
        "MonitorWaited",
        "ResourceExhausted",
        "SampledObjectAlloc",
        "SingleStep",
        "ThreadEnd",
        "VirtualThreadEnd",
        "VirtualThreadMount",
        "VirtualThreadUnmount",
        "VmDumpEnd",
        "VmDumpStart",
        "VMCheckpoint",
        "VMRestore",
    };
    static const struct {
        const char *hook;
        const char *event;
    } others[] = {
        {"DynamicCodeLoad", "DynamicCodeGenerated"},
        {"ExceptionThrow", "Exception"},
        {"GCCycleFinish", "GarbageCollectionCycleFinish"},
        {"GCCycleStart", "GarbageCollectionCycleStart"},
        {"GCEnd", "GarbageCollectionFinish"},
        {"GCStart", "GarbageCollectionStart"},
        {"JNINativeBind", "NativeMethodBind"},
        {"MethodEnter", "MethodEntry"},
        {"MethodExitNoRc", "MethodExit"},
        {"ObjectAllocate", "VMObjectAlloc"},
        {"ThreadStarted", "ThreadStart"},
        {"UserInterrupt", "DataDumpRequest"},
        {"VMInitialized", "VMInit"},
        {"VMShutdown", "VMDeath"},
        {"VMStarted", "VMStart"},
        {"VirtualThreadStarted", "VirtualThreadStart"},
    };
    for (size_t i = 0; i < COUNT_OF(namesakes); i++) {
        if (slice_is(hook, namesakes[i]))
            return namesakes[i];
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (slice_is(hook, others[i].hook))
            return others[i].event;
    }
    return NULL;
}
