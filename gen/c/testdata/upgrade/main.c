/* Restores each line of its input, and prints the next save and the items that follow. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "demo.h"

#define RESTORE(name, max) do { \
    name g, before; \
    uint8_t saved[max]; \
    duff_status status; \
    int64_t item; \
    size_t n; \
    name##_init(&g); \
    name##_next(&g, &item); \
    memcpy(&before, &g, sizeof g); \
    if ((status = name##_restore(&g, data, size)) != DUFF_OK) { \
        if (memcmp(&before, &g, sizeof g) != 0) abort(); \
        puts(status == DUFF_VERSION ? "version" : "corrupt"); \
        break; \
    } \
    n = name##_save(&g, saved, sizeof saved); \
    for (i = 0; i < n; i++) printf("%02x", saved[i]); \
    for (i = 0; i < steps; i++) { \
        if (name##_next(&g, &item) == DUFF_YIELD) printf(" %" PRId64, item); \
    } \
    puts(""); \
} while (0)

int main(void)
{
    char text[1024];
    int which;
    size_t steps;
    while (scanf("%d %zu %1023s", &which, &steps, text) == 3) {
        size_t size = strlen(text) / 2, i;
        uint8_t *data = malloc(size); /* of just that size, for the sanitizer */
        for (i = 0; i < size; i++) sscanf(text + 2 * i, "%2" SCNx8, &data[i]);
        if (which == 0) RESTORE(meter, METER_SNAPSHOT_MAX);
        if (which == 1) RESTORE(tree, TREE_SNAPSHOT_MAX);
        if (which == 2) RESTORE(bill, BILL_SNAPSHOT_MAX);
        if (which == 3) RESTORE(faults, FAULTS_SNAPSHOT_MAX);
        if (which == 4) RESTORE(words, WORDS_SNAPSHOT_MAX);
        free(data);
    }
    return 0;
}
