/* Reads frames from a serial line. The recording has two bytes for each that
 * arrives: the milliseconds of silence before it, and its value. */

#include "board.h"
#include "uart.h"

enum { TIMEOUT_MS = 20 };

static frame_reader reader;
static uart_frame frame;

/* Reports frames until the reader waits for a byte. */
static void show(duff_status status)
{
    static const char *const outcomes[] = {"frame ", "too long", "bad CRC", "timed out"};
    for (; status == DUFF_YIELD; status = frame_reader_next(&reader, &frame)) {
        board_print(outcomes[frame.outcome]);
        for (uint8_t i = 0; frame.outcome == 0 && i < frame.len; i++) board_print_hex(frame.data.at[i]);
        board_put('\n');
    }
    if (status != DUFF_NEED_INPUT) board_print("the reader has failed\n");
}

void firmware_main(void)
{
    frame_reader_init(&reader);
    show(frame_reader_next(&reader, &frame));
    for (int silence; (silence = board_read()) >= 0;) {
        if (silence > TIMEOUT_MS) show(frame_reader_throw(&reader, UART_ERR_QUIET, &frame));
        show(frame_reader_send(&reader, (uint8_t)board_read(), &frame));
    }
}
