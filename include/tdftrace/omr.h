/*
 * libtdftrace as the engine for code built from OMR's generated headers:
 *
 *     UT_MODULE_LOADED(tdft_ut_interface());
 *
 * This header defines none of the ABI's types, so it can sit beside the host's ute_module.h.
 */
#ifndef TDFT_OMR_H
#define TDFT_OMR_H

#ifdef __cplusplus
extern "C" {
#endif

struct UtInterface;

__attribute__((visibility("default"))) struct UtInterface *tdft_ut_interface(void);

#ifdef __cplusplus
}
#endif

#endif
