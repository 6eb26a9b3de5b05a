/* A host's header, written from the description of OMR's module ABI. */
#ifndef UTE_MODULE_H
#define UTE_MODULE_H

#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#ifndef HOST_WITHOUT_TRACE
#define UT_TRACE_ENABLED_IN_BUILD
#endif

typedef struct UtTraceVersionInfo {
    int32_t traceVersion;
} UtTraceVersionInfo;

typedef struct UtGroupDetails {
    char *groupName;
    int32_t count;
    int32_t *tpids;
    struct UtGroupDetails *next;
} UtGroupDetails;

typedef struct UtModuleInfo {
    char *name;
    int32_t namelength;
    int32_t count;
    int32_t moduleId;
    unsigned char *active;
    struct UtModuleInterface *intf;
    char *properties;
    UtTraceVersionInfo *traceVersionInfo;
    char *formatStringsFileName;
    unsigned char *levels;
    UtGroupDetails *groupDetails;
    struct UtModuleInfo *next;
    struct UtModuleInfo *containerModule;
    uint32_t referenceCount;
    int32_t isAuxiliary;
} UtModuleInfo;

typedef struct UtModuleInterface {
    void (*Trace)(void *env, UtModuleInfo *module, uint32_t id, const char *spec, ...);
    void (*TraceMem)(void *env, UtModuleInfo *module, uint32_t id, uintptr_t size, void *memory);
    void (*TraceState)(void *env, UtModuleInfo *module, uint32_t id, const char *spec, ...);
    void (*TraceInit)(void *env, UtModuleInfo *module);
    void (*TraceTerm)(void *env, UtModuleInfo *module);
} UtModuleInterface;

typedef struct UtInterface {
    void *server;
    void *client_unused;
    UtModuleInterface *module;
} UtInterface;

#endif
