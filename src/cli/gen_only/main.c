/* `tdftrace gen` as a program of its own, which needs libc alone. */
#include "cli/command.h"

int main(int argc, char **argv)
{
    return (int)command_main(&gen_command, argc, argv);
}
