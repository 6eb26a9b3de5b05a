/* Sightings and series as text for a report. Each lives as long as the section. */
#ifndef TDFT_REPORTS_WAITS_JAVA_PHRASES_H
#define TDFT_REPORTS_WAITS_JAVA_PHRASES_H

#include "reports/common/section.h"
#include "reports/waits/java_crowds.h"

/* "pkg/Class.method(File.java:7)"; null if it has no Java stack. */
const char *site_of(struct section *section, const struct sighting *sighting);
/* Its methods, ending with null. The sighting may be null. */
const char *const *frames_of(struct section *section, const struct sighting *sighting);
/* For the start of a finding: which JVM it is about, or nothing if there is only one. */
const char *heading_of(struct section *section, const struct java_series *series);

/* A thread's name, which may be null, in quotes. */
void put_name(struct sink *out, const char *name);
/* "parked in pkg/Class.method(File.java:7)". The sighting must have a Java stack. */
void put_place(struct sink *out, struct section *section, const struct sighting *sighting);
/* "did not move in 3 javacores over 20.00 s" */
void put_stay(struct sink *out, struct section *section, const struct stay *stay);
/* "3 javacores over 20.00 s has 8 to 12 threads" */
void put_crowd(struct sink *out, struct section *section, struct crowd crowd);

#endif
