/* Prints what main.go does. It also restores and runs damaged snapshots, for the sanitizers. */
#include <stdio.h>
#include <string.h>

#include "demo.h"

static void seal(uint8_t *bytes, size_t size)
{
    uint32_t sum = UINT32_MAX;
    size_t i;
    int bit;
    for (i = 0; i < size - 4; i++) {
        for (sum ^= bytes[i], bit = 0; bit < 8; bit++) sum = sum >> 1 ^ (sum & 1 ? 0x82F63B78u : 0);
    }
    for (sum = ~sum; i < size; i++, sum >>= 8) bytes[i] = (uint8_t)sum;
}

#define SHOW(name) do { \
        name g, other; \
        int32_t item; \
        uint8_t snapshot[1024], damaged[1024]; \
        size_t size, i; \
        int byte, steps; \
        for (name##_init(&g); name##_next(&g, &item) == DUFF_YIELD;) { \
            size = name##_save(&g, snapshot, sizeof snapshot); \
            printf("%d ", (int)item); \
            for (i = 0; i < size; i++) printf("%02x", snapshot[i]); \
            puts(""); \
            memset(&g, 0x55, sizeof g); \
            if (name##_restore(&g, snapshot, size) != DUFF_OK) return 1; \
            for (i = 9; i < size - 4; i++) { \
                for (byte = 0; byte < 32; byte++) { \
                    memcpy(damaged, snapshot, size); \
                    damaged[i] = (uint8_t)byte; \
                    seal(damaged, size); \
                    if (name##_restore(&other, damaged, size) != DUFF_OK) continue; \
                    for (steps = 0; steps < 5; steps++) name##_next(&other, &item); \
                    name##_save(&other, damaged, sizeof damaged); \
                    name##_close(&other); \
                } \
            } \
        } \
    } while (0)

int main(void)
{
    SHOW(holder);
    SHOW(keeps);
    SHOW(forgets);
    return 0;
}
