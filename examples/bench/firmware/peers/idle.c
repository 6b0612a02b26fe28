/* Firmware that does nothing. What is measured is linked into it by name. */

#include "board.h"

void firmware_main(void) {}
