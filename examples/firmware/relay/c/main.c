/* Continues the snapshot that is its recording. It writes a line of digits, and
 * then a new snapshot in hexadecimal. */

#include "board.h"
#include "pi.h"

enum { GROUPS_PER_LEG = 4, BYTES_PER_LINE = 32 };

static pi spigot;
static uint8_t snapshot[PI_SNAPSHOT_MAX];

void firmware_main(void)
{
    size_t size = 0;
    uint16_t group;
    for (int byte; size < sizeof snapshot && (byte = board_read()) >= 0;) snapshot[size++] = (uint8_t)byte;
    if (pi_restore(&spigot, snapshot, size) != DUFF_OK) {
        board_print("cannot restore\n");
        return;
    }

    for (int i = 0; i < GROUPS_PER_LEG && pi_next(&spigot, &group) == DUFF_YIELD; i++) {
        for (uint16_t place = 1000; place > 0; place /= 10) board_print_number(group / place % 10);
    }

    size = pi_save(&spigot, snapshot, sizeof snapshot);
    for (size_t i = 0; i < size; i++) {
        if (i % BYTES_PER_LINE == 0) board_put('\n');
        board_print_hex(snapshot[i]);
    }
    board_put('\n');
}
