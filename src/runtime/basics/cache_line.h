/* Keeps words that every thread reads away from those that some thread often writes. */
#ifndef TDFT_RUNTIME_BASICS_CACHE_LINE_H
#define TDFT_RUNTIME_BASICS_CACHE_LINE_H

/* Before a member. The struct as a whole then shares no line with its neighbours either. */
#define NEW_CACHE_LINE _Alignas(64)

#endif
