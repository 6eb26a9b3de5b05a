/* A sighting as text for a report. Each lives as long as the section. */
#ifndef TDFT_REPORTS_WAITS_JAVA_PHRASES_H
#define TDFT_REPORTS_WAITS_JAVA_PHRASES_H

#include "reports/common/section.h"
#include "reports/waits/java_series.h"

/* "pkg/Class.method(File.java:7)"; null if it has no Java stack. */
const char *site_of(struct section *section, const struct sighting *sighting);
/* Its methods, ending with null. The sighting may be null. */
const char *const *frames_of(struct section *section, const struct sighting *sighting);

#endif
