/* What the example firmware asks of a board. */

#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

/* The example defines this. The board stops when it returns. */
void firmware_main(void);

/* Gives the next byte of the recording that was linked in, or -1 after the last. */
int board_read(void);

/* These write to the board's first UART. */
void board_put(char c);
void board_print(const char *text);
void board_print_number(uint32_t n);
void board_print_hex(uint8_t byte);

/* A recording stays in flash, which an AVR reads with an instruction of its own. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define BOARD_FLASH PROGMEM
#define BOARD_FLASH_BYTE(at) pgm_read_byte(at)
#else
#define BOARD_FLASH
#define BOARD_FLASH_BYTE(at) (*(at))
#endif

extern const uint8_t board_recording[] BOARD_FLASH;
extern const uint16_t board_recording_size;

#endif
