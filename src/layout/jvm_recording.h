/* What sets the recording of a JVM, made by the agent, apart from that of another program. */
#ifndef TDFT_LAYOUT_JVM_RECORDING_H
#define TDFT_LAYOUT_JVM_RECORDING_H

/*
 * Only such a recording has this property: the `external=` rules that the JVM took, one to a line.
 */
#define JVM_DELIVERS_PROPERTY "jvm_delivers"

enum {
    MODULE_OF_JVM = 4 /* among the flags of a module's record */
};

#endif
