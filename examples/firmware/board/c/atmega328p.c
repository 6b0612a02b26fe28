/* The UART of an ATmega328P. The start-up code is avr-libc's. */

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

#include "board.h"

void board_put(char c)
{
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)c;
}

int main(void)
{
    UCSR0B = _BV(TXEN0);
    firmware_main();
    /* Nothing can end a sleep with interrupts off, so simavr exits. */
    cli();
    sleep_mode();
    return 0;
}
