/*
 * What the jvmti report reads. It takes an Exit's kind from these names: "jvmti_" begins a function
 * that returns a jvmtiError, "hook_" the JVM's side of an event, and "omrti_" a function of OMR's.
 */
#include "defs/known/table.h"

#define ENTRY(id, level, name, format)                                                             \
    {                                                                                              \
        "j9jvmti", id, TYPE_ENTRY, level, name "_entry", format                                    \
    }
#define EXIT(id, level, name, format)                                                              \
    {                                                                                              \
        "j9jvmti", id, TYPE_EXIT, level, name "_exit", format                                      \
    }
#define FAILED(id, name, format)                                                                   \
    {                                                                                              \
        "j9jvmti", id, TYPE_EXIT_EXCEPTION, 1, name, format                                        \
    }

#define CALLED(id, level, name, more) ENTRY(id, level, "jvmti_" #name, #name " called, env=%p" more)
#define RETURNED(id, level, name, more) EXIT(id, level, "jvmti_" #name, #name " gave %d" more)

/* These take the Entry's number. The Exit has the next. */
#define FUNCTION_WITH(id, level, name, arguments, results)                                         \
    CALLED(id, level, name, arguments), RETURNED((id) + 1, level, name, results)
#define FUNCTION(id, level, name) FUNCTION_WITH(id, level, name, "", "")
#define HOOK_WITH(id, level, name, arguments)                                                      \
    ENTRY(id, level, "hook_" #name, "The hook for " #name " begins" arguments),                    \
        EXIT((id) + 1, level, "hook_" #name, "The hook for " #name " ends")
#define HOOK(id, level, name) HOOK_WITH(id, level, name, "")

/* OpenJ9 gives this function's Exit the type of an Entry. */
#define MISTYPED_FUNCTION(id, name)                                                                \
    CALLED(id, 1, name, ""),                                                                       \
    {                                                                                              \
        "j9jvmti", (id) + 1, TYPE_ENTRY, 1, "jvmti_" #name "_exit", #name " gave %d"               \
    }

#define MONITOR ", monitor=%p, name=%s"
#define SUBSCRIBER ", description=%s, callback=%p, alarm=%p, data=%p, id=%p"

const struct known_tracepoint known_jvmti[] = {
    /* clang-format off */
    FUNCTION(1, 5, GenerateEvents), FUNCTION(3, 5, SetEventCallbacks),
    FUNCTION(5, 5, SetEventNotificationMode), FUNCTION(7, 5, ClearBreakpoint),
    FUNCTION(9, 5, SetBreakpoint), FUNCTION(11, 1, AddCapabilities),
    FUNCTION(13, 1, GetCapabilities), FUNCTION(15, 1, GetPotentialCapabilities),
    FUNCTION(17, 1, RelinquishCapabilities), FUNCTION(19, 5, GetJNIFunctionTable),
    FUNCTION(21, 5, SetJNIFunctionTable), FUNCTION(23, 5, GetArgumentsSize),
    FUNCTION(25, 5, GetBytecodes), FUNCTION(27, 5, GetLineNumberTable),
    FUNCTION(29, 5, GetLocalVariableTable), FUNCTION(31, 5, GetMaxLocals),
    FUNCTION(33, 5, GetMethodDeclaringClass), FUNCTION(35, 5, GetMethodLocation),
    FUNCTION(37, 5, GetMethodModifiers), FUNCTION(39, 5, GetMethodName),
    FUNCTION(41, 5, IsMethodNative), FUNCTION(43, 5, IsMethodObsolete),
    FUNCTION(45, 5, IsMethodSynthetic), FUNCTION(47, 5, AddToBootstrapClassLoaderSearch),
    FUNCTION(49, 5, GetSystemProperties), FUNCTION(51, 5, GetSystemProperty),
    FUNCTION(53, 5, SetSystemProperty), FUNCTION(55, 5, GetThreadGroupChildren),
    FUNCTION(57, 5, GetThreadGroupInfo), FUNCTION(59, 5, GetTopThreadGroups),
    FUNCTION(61, 5, GetFieldDeclaringClass), FUNCTION(63, 5, GetFieldModifiers),
    FUNCTION(65, 5, GetFieldName), FUNCTION(67, 5, IsFieldSynthetic),
    FUNCTION(73, 5, ClearFieldAccessWatch), FUNCTION(75, 5, ClearFieldModificationWatch),
    FUNCTION(77, 5, SetFieldAccessWatch), FUNCTION(79, 5, SetFieldModificationWatch),
    FUNCTION(81, 5, GetClassFields), FUNCTION(83, 5, GetClassLoader),
    FUNCTION(85, 5, GetClassLoaderClasses), FUNCTION(87, 5, GetClassMethods),
    FUNCTION(89, 5, GetClassModifiers), FUNCTION(91, 5, GetClassSignature),
    FUNCTION(93, 5, GetClassStatus), FUNCTION(95, 5, GetImplementedInterfaces),
    FUNCTION(97, 5, GetLoadedClasses), FUNCTION(99, 5, GetSourceDebugExtension),
    FUNCTION(101, 5, GetSourceFileName), FUNCTION(103, 5, IsArrayClass),
    FUNCTION(105, 5, IsInterface), FUNCTION(107, 1, RedefineClasses),
    FUNCTION(109, 5, GetAllStackTraces), FUNCTION(111, 5, GetFrameCount),
    FUNCTION(113, 5, GetFrameLocation), FUNCTION(115, 5, GetStackTrace),
    FUNCTION(117, 5, GetThreadListStackTraces), FUNCTION(119, 5, NotifyFramePop),
    FUNCTION(121, 1, PopFrame), FUNCTION(123, 5, GetObjectHashCode),
    FUNCTION(125, 5, GetObjectMonitorUsage), FUNCTION(127, 5, GetObjectSize),
    FUNCTION(129, 5, GetLocalDouble), FUNCTION(131, 5, GetLocalFloat),
    FUNCTION(133, 5, GetLocalInt), FUNCTION(135, 5, GetLocalLong), FUNCTION(137, 5, GetLocalObject),
    FUNCTION(139, 5, SetLocalDouble), FUNCTION(141, 5, SetLocalFloat),
    FUNCTION(143, 5, SetLocalInt), FUNCTION(145, 5, SetLocalLong), FUNCTION(147, 5, SetLocalObject),
    FUNCTION(149, 5, GetAvailableProcessors), FUNCTION(151, 5, GetCurrentThreadCpuTime),
    FUNCTION(153, 5, GetCurrentThreadCpuTimerInfo), FUNCTION(155, 5, GetThreadCpuTime),
    FUNCTION(157, 5, GetThreadCpuTimerInfo), FUNCTION(159, 5, GetTime),
    FUNCTION(161, 5, GetTimerInfo), FUNCTION(169, 5, GetAllThreads),
    FUNCTION(171, 5, GetCurrentContendedMonitor), FUNCTION(173, 5, GetOwnedMonitorInfo),
    FUNCTION(175, 5, GetThreadInfo), FUNCTION(177, 5, GetThreadLocalStorage),
    FUNCTION(179, 5, GetThreadState), FUNCTION(181, 5, InterruptThread),
    FUNCTION(183, 5, ResumeThread), FUNCTION(185, 5, ResumeThreadList),
    FUNCTION(187, 5, RunAgentThread), FUNCTION(189, 5, SetThreadLocalStorage),
    FUNCTION(191, 5, StopThread), FUNCTION(193, 5, SuspendThread),
    FUNCTION(195, 5, SuspendThreadList), FUNCTION(211, 1, DisposeEnvironment),
    FUNCTION(213, 5, GetEnvironmentLocalStorage), FUNCTION(215, 5, GetErrorName),
    FUNCTION(217, 5, GetJLocationFormat), FUNCTION(219, 5, GetPhase),
    FUNCTION(221, 5, GetVersionNumber), FUNCTION(223, 5, SetEnvironmentLocalStorage),
    FUNCTION(225, 5, SetVerboseFlag), FUNCTION(227, 5, ForceGarbageCollection),
    FUNCTION(229, 5, GetObjectsWithTags), FUNCTION(231, 5, GetTag),
    FUNCTION(233, 5, IterateOverHeap), FUNCTION(235, 5, IterateOverInstancesOfClass),
    FUNCTION(237, 5, IterateOverObjectsReachableFromObject),
    FUNCTION(239, 5, IterateOverReachableObjects), FUNCTION(241, 5, SetTag),
    FUNCTION(246, 5, AddExtendedCapabilities), FUNCTION(248, 5, GetExtendedCapabilities),
    FUNCTION(250, 5, GetPotentialExtendedCapabilities),
    FUNCTION(252, 5, RelinquishExtendedCapabilities),
    FUNCTION(262, 5, AllowMethodInliningWithMethodEnterExit),
    FUNCTION(348, 1, SetMethodSelectiveEntryExitNotification),
    FUNCTION(350, 1, SetExtendedEventNotificationMode), FUNCTION(360, 1, GetClassVersionNumbers),
    FUNCTION(362, 1, GetConstantPool), FUNCTION(364, 1, IsModifiableClass),
    FUNCTION(366, 1, RetransformClasses), FUNCTION(368, 1, AddToSystemClassLoaderSearch),
    FUNCTION(370, 1, ForceEarlyReturnDouble), FUNCTION(372, 1, ForceEarlyReturnFloat),
    FUNCTION(374, 1, ForceEarlyReturnInt), FUNCTION(376, 1, ForceEarlyReturnLong),
    FUNCTION(378, 1, ForceEarlyReturnObject), FUNCTION(380, 1, ForceEarlyReturnVoid),
    FUNCTION(382, 1, FollowReferences), FUNCTION(384, 1, IterateThroughHeap),
    FUNCTION(386, 1, SetNativeMethodPrefix), FUNCTION(388, 1, SetNativeMethodPrefixes),
    FUNCTION(390, 1, GetCurrentThread), FUNCTION(392, 1, GetOwnedMonitorStackDepthInfo),
    FUNCTION(406, 1, SignalAsyncEvent), FUNCTION(408, 1, CancelAsyncEvent),
    FUNCTION(416, 1, GetStackTraceExtended), FUNCTION(418, 1, GetAllStackTracesExtended),
    FUNCTION(420, 1, GetThreadListStackTracesExtended),
    FUNCTION(431, 5, AllowDirectJNIWithMethodEnterExit), FUNCTION(433, 1, ResetVmDump),
    FUNCTION(439, 1, FlushTraceData), FUNCTION(448, 1, GetHeapFreeMemory),
    FUNCTION(450, 1, GetHeapTotalMemory), FUNCTION(452, 1, AddCanAutoTagObjectsCapability),
    FUNCTION(460, 1, RemoveAllTags), FUNCTION(462, 1, QueryVmDump),
    FUNCTION(464, 1, ClearMethodSelectiveEntryExitNotification),
    FUNCTION(474, 1, GetObjectMonitorHashCode), FUNCTION(476, 1, QueryVmLogOptions),
    FUNCTION(478, 1, SetVmLogOptions), FUNCTION(480, 1, JlmDumpStats),
    FUNCTION(489, 5, GetLocalInstance), FUNCTION(495, 1, GetJ9vmThread),
    FUNCTION(497, 1, GetJ9method), FUNCTION(561, 5, ResumeAllVirtualThreads),
    FUNCTION(563, 5, SuspendAllVirtualThreads), FUNCTION(613, 5, ClearAllFramePops),
    HOOK(264, 5, Breakpoint), HOOK(266, 5, ClassLoad), HOOK(270, 5, ExceptionThrow),
    HOOK(272, 5, FieldAccess), HOOK(274, 5, FieldModification), HOOK(276, 5, FindMethodFromPC),
    HOOK(278, 5, GetEnv), HOOK(280, 5, GCEnd), HOOK(282, 5, GCStart), HOOK(284, 5, MethodEnter),
    HOOK(286, 5, MethodExit), HOOK(288, 5, MonitorContendedEnter),
    HOOK(290, 5, MonitorContendedEntered), HOOK(292, 5, MonitorWait), HOOK(294, 5, MonitorWaited),
    HOOK(296, 5, PermanentPC), HOOK(298, 1, RequiredDebugAttributes), HOOK(300, 5, SingleStep),
    HOOK(302, 5, ThreadCreated), HOOK(304, 5, ThreadDestroy), HOOK(306, 5, ThreadEnd),
    HOOK(308, 5, ThreadStarted), HOOK(310, 1, UserInterrupt), HOOK(312, 1, VMInitialized),
    HOOK(314, 1, VMShutdown), HOOK(316, 1, VMStarted), HOOK(318, 5, FramePop),
    HOOK(320, 5, ExceptionCatch), HOOK(322, 5, PopFramesInterrupt), HOOK(324, 5, MonitorEnter),
    HOOK(326, 5, MonitorExit), HOOK(328, 5, ClassFileLoadHook),
    HOOK(330, 5, CheckForDataBreakpoint), HOOK(332, 5, LookupNativeAddress),
    HOOK(334, 5, ObjectAllocate), HOOK(336, 5, CompiledMethodLoad),
    HOOK(338, 5, CompiledMethodUnload), HOOK(340, 5, JNINativeBind), HOOK(342, 5, CompilingEnd),
    HOOK(344, 5, CompilingStart), HOOK(354, 5, DynamicCodeLoad), HOOK(356, 5, DynamicCodeUnload),
    HOOK(396, 5, VmDumpStart), HOOK(398, 5, VmDumpEnd), HOOK(400, 1, VMInitializedFirst),
    HOOK(402, 1, VMShutdownLast), HOOK(404, 1, VMStartedFirst),
    HOOK(412, 5, AgentLookupNativeAddress), HOOK(414, 5, FindNativeToRegister),
    HOOK(427, 1, ResourceExhausted), HOOK(429, 5, MethodExitNoRc), HOOK(454, 1, ObjectMove),
    HOOK(456, 1, ObjectDelete), HOOK(458, 1, AutotaggedObjectAllocate), HOOK(466, 5, GCCycleStart),
    HOOK(468, 5, GCCycleFinish), HOOK(542, 1, ModuleSystemStarted),
    HOOK(546, 5, SampledObjectAlloc), HOOK(554, 5, VirtualThreadEnd),
    HOOK(556, 5, VirtualThreadStarted), HOOK(558, 5, VirtualThreadDestroy),
    HOOK(569, 5, VirtualThreadUnmount), HOOK(571, 5, VirtualThreadMount),
    HOOK(592, 2, VMCheckpoint), HOOK(594, 2, VMRestore), HOOK(605, 3, VMRestoreCRIUInit),
    HOOK(607, 3, VMRestoreStartAgent), HOOK(609, 3, VMPreparingForRestore),
    HOOK(611, 3, VMCRIURestore),
    /* clang-format on */
    FUNCTION_WITH(69, 5, Allocate, ", result=%p", ", block=%p"),
    FUNCTION_WITH(71, 5, Deallocate, ", block=%p", ""),
    FUNCTION_WITH(163, 5, GetExtensionEvents, ", count=%p, list=%p", ""),
    FUNCTION_WITH(165, 5, GetExtensionFunctions, ", count=%p, list=%p", ""),
    FUNCTION_WITH(167, 5, SetExtensionEventCallback, ", event=%d, callback=%p", ""),
    FUNCTION_WITH(197, 5, CreateRawMonitor, ", name=%s", ""),
    FUNCTION_WITH(199, 5, DestroyRawMonitor, MONITOR, ""),
    FUNCTION_WITH(201, 5, RawMonitorEnter, MONITOR, ""),
    FUNCTION_WITH(203, 5, RawMonitorExit, MONITOR, ""),
    FUNCTION_WITH(205, 5, RawMonitorNotify, MONITOR, ""),
    FUNCTION_WITH(207, 5, RawMonitorNotifyAll, MONITOR, ""),
    FUNCTION_WITH(209, 5, RawMonitorWait, MONITOR, ""),
    FUNCTION_WITH(254, 5, TraceSet, ", option=%s", ""),
    FUNCTION_WITH(256, 5, DumpSet, ", option=%s", ""),
    FUNCTION_WITH(258, 5, JlmSet, ", option=%d", ""),
    FUNCTION_WITH(260, 5, JlmDump, ", result=%p", ""),
    FUNCTION_WITH(346, 1, SetVmAndCompilingControlOptions, ", option=%d", ""),
    FUNCTION_WITH(394, 5, TriggerVmDump, ", option=%s", ""),
    FUNCTION_WITH(435, 1, RegisterTraceSubscriber, SUBSCRIBER, ""),
    FUNCTION_WITH(437, 1, DeregisterTraceSubscriber, ", id=%p, alarm=%p", ""),
    CALLED(521, 1, DeregisterTraceSubscriber, ", id=%p"),
    FUNCTION_WITH(441, 1, GetTraceMetadata, ", data=%p, size=%p", ""),
    FUNCTION_WITH(443, 1, GetMethodAndClassNames, ", methods=%p, count=%d", ""),
    FUNCTION_WITH(470, 1, IterateSharedCaches, ", callback=%p, data=%p", ""),
    FUNCTION_WITH(472, 1, DestroySharedCache, ", name=%s", ""),
    FUNCTION_WITH(491, 1, RegisterVerboseGCSubscriber, SUBSCRIBER, ""),
    FUNCTION_WITH(493, 1, DeregisterVerboseGCSubscriber, ", id=%p", ""),
    FUNCTION_WITH(509, 1, RegisterTracePointSubscriber, SUBSCRIBER, ""),
    FUNCTION_WITH(511, 1, DeregisterTracePointSubscriber, ", id=%p", ""),
    FUNCTION_WITH(513, 5, GetObjectSize, ", object=%p, result=%p", ", size=%lld"),
    FUNCTION_WITH(515, 5, GetObjectHashCode, ", object=%p, result=%p", ", hash=%d"),
    FUNCTION_WITH(517, 5, GetObjectMonitorUsage, ", object=%p, result=%p",
                  ", owner=%p, depth=%d, to_notify=%d, to_enter=%d"),
    FUNCTION_WITH(544, 5, SetHeapSamplingInterval, ", interval=%d", ""),
    MISTYPED_FUNCTION(358, GetOSThreadID),
    MISTYPED_FUNCTION(565, GetVirtualThread),
    MISTYPED_FUNCTION(567, GetCarrierThread),

    CALLED(482, 1, GetMemoryCategories, ", version=%d, room=%d, list=%p, written=%p, total=%p"),
    FAILED(483, "jvmti_GetMemoryCategories_bad_version", "GetMemoryCategories has no version %d"),
    FAILED(484, "jvmti_GetMemoryCategories_no_output", "GetMemoryCategories was given no output"),
    FAILED(485, "jvmti_GetMemoryCategories_no_list",
           "GetMemoryCategories was given no list for %d categories"),
    FAILED(486, "jvmti_GetMemoryCategories_no_count",
           "GetMemoryCategories was given no count for the %d categories at %p"),
    FAILED(520, "jvmti_GetMemoryCategories_no_memory",
           "GetMemoryCategories could not allocate %d bytes"),
    RETURNED(488, 1, GetMemoryCategories, ""),

    HOOK_WITH(268, 5, ClassPrepare, ", class=%p, name=%.*s"),
    HOOK_WITH(352, 1, ClassUnload, ", class=%p"),

    ENTRY(522, 1, "agent_load", "Loading agent %s"),
    EXIT(523, 1, "agent_load", "Loading the agent gave %d"),
    ENTRY(504, 1, "agent_attach", "Attaching agent %s"),
    EXIT(505, 1, "agent_attach", "Attaching agent %s gave %d"),
    {"j9jvmti", 573, TYPE_EVENT, 5, "attaching_disabled", "Agents may not be attached to this JVM"},
    ENTRY(499, 1, "agent_function", "Looking for the load function of agent %s"),
    EXIT(500, 1, "agent_function", "The load function of agent %s gave %d"),
    ENTRY(502, 1, "agent_library", "Trying library %s"),
    EXIT(503, 1, "agent_library", "Library %s is loaded"),
    FAILED(574, "agent_library_no_executable",
           "The executable's name is not known (error %d), so agent %s cannot be looked for in it"),
    FAILED(575, "agent_library_not_opened", "Library %s cannot be opened: %s"),
    FAILED(576, "agent_library_no_function", "Library %s has no function %s"),
    FAILED(577, "agent_library_refused", "In library %s, function %s gave %d"),
    EXIT(578, 1, "agent_library", "Library %s is loaded, and its function %s succeeded"),
    /* Older JVMs have these in place of 575 to 577. */
    {"j9jvmti", 533, TYPE_EXCEPTION, 1, "library_not_opened", "Library %s cannot be opened"},
    {"j9jvmti", 535, TYPE_EXCEPTION, 1, "load_function_missing", "The library has no function %s"},
    {"j9jvmti", 536, TYPE_EXCEPTION, 1, "load_function_failed", "The load function gave %zd"},
    ENTRY(506, 1, "agent_search", "Looking among the agents for %s"),
    {"j9jvmti", 507, TYPE_EXIT, 1, "agent_search_found", "Agent %s is there"},
    {"j9jvmti", 508, TYPE_EXIT, 1, "agent_search_not_found", "Agent %s is not there"},
    ENTRY(524, 1, "agents_shutdown", "The agents are being shut down"),
    EXIT(526, 1, "agents_shutdown", "The agents have been shut down"),

    {"omrti", 0, TYPE_ENTRY, 1, "omrti_GetMemoryCategories_entry",
     "GetMemoryCategories called, room=%d, list=%p, written=%p, total=%p"},
    {"omrti", 1, TYPE_EXIT_EXCEPTION, 1, "omrti_GetMemoryCategories_bad_version",
     "GetMemoryCategories has no version %d"},
    {"omrti", 2, TYPE_EXIT_EXCEPTION, 1, "omrti_GetMemoryCategories_no_output",
     "GetMemoryCategories was given no output"},
    {"omrti", 3, TYPE_EXIT_EXCEPTION, 1, "omrti_GetMemoryCategories_no_list",
     "GetMemoryCategories was given no list for %d categories"},
    {"omrti", 4, TYPE_EXIT_EXCEPTION, 1, "omrti_GetMemoryCategories_no_count",
     "GetMemoryCategories was given no count for the %d categories at %p"},
    {"omrti", 5, TYPE_EXIT_EXCEPTION, 1, "omrti_GetMemoryCategories_no_memory",
     "GetMemoryCategories could not allocate %d bytes"},
    {"omrti", 7, TYPE_EXIT, 1, "omrti_GetMemoryCategories_exit", "GetMemoryCategories gave %d"},
    {0},
};
