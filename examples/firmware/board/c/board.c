/* The part of the support that is the same on every board. */

#include "board.h"

int board_read(void)
{
    static uint16_t at;
    return at < board_recording_size ? BOARD_FLASH_BYTE(&board_recording[at++]) : -1;
}

void board_print(const char *text)
{
    while (*text) board_put(*text++);
}

void board_print_number(uint32_t n)
{
    if (n >= 10) board_print_number(n / 10);
    board_put((char)('0' + n % 10));
}

void board_print_hex(uint8_t byte)
{
    static const char digits[] = "0123456789abcdef";
    board_put(digits[byte >> 4]);
    board_put(digits[byte & 15]);
}
