/* What an operand stands for: standard input, a file, a folder, or a place inside an archive. */
#ifndef TDFT_INTAKE_OPERANDS_H
#define TDFT_INTAKE_OPERANDS_H

#include "intake/gathering.h"

enum operand_outcome {
    OPERAND_FAILED,
    OPERAND_IS_FILE,
    OPERAND_HOLDS_FILES,
};

/* Leaves its files in the gathering, in the order of their names. If there are none, says why. */
enum operand_outcome gather_operand(struct gathering *gathering, const char *operand);

#endif
