/* Runs the lexer LEXER on lines of "chunk restoring input snapshot", the last two in hex after an x. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lexers.h"

#define JOIN(a, b) a##_##b
#define EXPAND(a, b) JOIN(a, b)
#define CALL(name) EXPAND(LEXER, name)

static size_t read_hex(uint8_t *bytes)
{
    static char text[8192];
    size_t n;
    unsigned byte;
    if (scanf("%8191s", text) != 1) exit(2);
    for (n = 0; sscanf(text + 1 + 2 * n, "%2x", &byte) == 1; n++) bytes[n] = (uint8_t)byte;
    return n;
}

static void print_hex(const uint8_t *bytes, size_t n)
{
    while (n--) printf("%02x", *bytes++);
    printf("\n");
}

static void run(LEXER *g, const uint8_t *input, size_t len, size_t step, int restoring)
{
    uint8_t saved[SNAPSHOT_MAX], *chunk = NULL;
    size_t fed = 0, size;
    int64_t first = CALL(offset)(g);
    lexers_token token;
    duff_status status;
    while ((status = CALL(next)(g, &token)) == DUFF_YIELD || status == DUFF_NEED_INPUT) {
        size = CALL(save)(g, saved, sizeof saved);
        if (status == DUFF_YIELD) {
            printf("token %d %lld ", (int)token.kind, (long long)token.offset);
            print_hex(token.text.at, token.text.len);
        } else if (restoring < 2) {
            printf("starved %lld ", (long long)CALL(offset)(g));
            print_hex(saved, size);
        }
        if (restoring > (status == DUFF_YIELD)) {
            memset(g, 0xAA, sizeof *g);
            if (CALL(restore)(g, saved, size) != DUFF_OK) exit(3);
            fed = (size_t)((uint64_t)CALL(offset)(g) - (uint64_t)first);
        }
        if (status == DUFF_YIELD) continue;
        free(chunk); /* so that the sanitizer sees any later use */
        size = len - fed < step ? len - fed : step;
        chunk = memcpy(malloc(size + !size), input + fed, size);
        if (!CALL(feed)(g, chunk, size) || (size && CALL(feed)(g, chunk, size))) exit(4);
        if (!size) CALL(feed_end)(g);
        fed += size;
    }
    free(chunk);
    if (status == DUFF_STOP) printf("end\n");
    else if (CALL(error)(g) == DUFF_ERR_SYNTAX) printf("syntax %lld\n", (long long)CALL(offset)(g));
    else if (CALL(error)(g) == DUFF_ERR_TOKEN_SIZE) printf("size %lld\n", (long long)CALL(offset)(g));
    else printf("status %d\n", CALL(error)(g));
}

int main(void)
{
    static uint8_t input[2048], snapshot[2048];
    int step, restoring;
    while (scanf("%d %d", &step, &restoring) == 2) {
        const size_t len = read_hex(input), size = read_hex(snapshot);
        LEXER g;
        CALL(init)(&g);
        if (size && CALL(restore)(&g, snapshot, size) != DUFF_OK) printf("refused\n");
        else run(&g, input, len, (size_t)step, restoring);
        printf("--\n");
    }
    return 0;
}
