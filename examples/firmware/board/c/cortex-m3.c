/* Start-up code and the UART of Arm's MPS2 board with the AN385 image. */

#include "board.h"

#define UART ((volatile struct uart *)0x40004000)
struct uart { uint32_t data, state, control, interrupts, divider; };
enum { TRANSMIT_FULL = 1, TRANSMIT_ENABLE = 1 };

/* From cortex-m3.ld. */
extern uint32_t data_image[], data_start[], data_end[], bss_end[], stack_top[];

void board_put(char c)
{
    while (UART->state & TRANSMIT_FULL) {}
    UART->data = (uint8_t)c;
}

/* Ends the emulator by semihosting's SYS_EXIT_EXTENDED. */
static void stop(uint32_t status)
{
    const uint32_t application_exit[] = {0x20026, status};
    __asm__ volatile("movs r0, #0x20; mov r1, %0; bkpt 0xab" : : "r"(application_exit) : "r0", "r1", "memory");
}

static void fault(void)
{
    stop(1);
}

void board_reset(void)
{
    const uint32_t *from = data_image;
    volatile uint32_t *to = data_start;
    while (to < data_end) *to++ = *from++;
    while (to < bss_end) *to++ = 0;
    UART->divider = 16;
    UART->control = TRANSMIT_ENABLE;
    firmware_main();
    stop(0);
}

static const struct {
    uint32_t *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors __attribute__((section(".vectors"), used)) = {stack_top, board_reset, fault, fault};
