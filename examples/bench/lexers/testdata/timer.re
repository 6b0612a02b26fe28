/*
 * timer LEXER WAY ROUNDS lexes standard input, and prints the nanoseconds of the
 * fastest round and the digest of the tokens. The way is Generated or Re2c.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "formats.h"

enum { Punctuation, Keyword, Name, Number, String, Comment, Time, Address, LineEnd };

/*!re2c
	re2c:yyfill:enable = 0;
	re2c:define:YYCTYPE = uint8_t;
	re2c:define:YYCURSOR = at;
	re2c:define:YYMARKER = marker;
*/
/*!include:re2c "formats.re" */

typedef struct { size_t tokens, sum; } digest;
typedef struct { const uint8_t *at; bool inValue; } peer;

/* Like the generated lexers, the peers take a call for each token. */
__attribute__((noinline)) static bool peer_csv(peer *l, formats_token *out)
{
    const uint8_t *at = l->at, *marker, *start;
    int kind;
    for (;;) {
        start = at;
        /*!use:re2c:CSV */
    }
found:
    l->at = at, out->kind = kind, out->text.at = (uint8_t *)start, out->text.len = out->text.cap = (size_t)(at - start);
    return true;
end:
    return false;
}

__attribute__((noinline)) static bool peer_http(peer *l, formats_token *out)
{
    const uint8_t *at = l->at, *marker, *start;
    bool inValue = l->inValue;
    int kind;
    for (;;) {
        start = at;
        if (inValue) {
            /*!use:re2c:HTTPValue */
        } else {
            /*!use:re2c:HTTP */
        }
    }
found:
    l->at = at, l->inValue = inValue;
    out->kind = kind, out->text.at = (uint8_t *)start, out->text.len = out->text.cap = (size_t)(at - start);
    return true;
end:
    return false;
}

static uint8_t input[8 << 20];
static size_t size;

#define ADD_WHILE(more) \
    while (more) d.tokens++, d.sum += token.text.len << token.kind

#define LEX(name) \
    do { \
        static name g; \
        peer l = {input, false}; \
        if (generated) { \
            name##_init(&g), name##_feed(&g, input, size), name##_feed_end(&g); \
            ADD_WHILE(name##_next(&g, &token) == DUFF_YIELD); \
        } else { \
            ADD_WHILE(peer_##name(&l, &token)); \
        } \
    } while (0)

static digest lex(bool is_csv, bool generated)
{
    digest d = {0, 0};
    formats_token token;
    if (is_csv) LEX(csv);
    else LEX(http);
    return d;
}

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec * 1e9 + (double)t.tv_nsec;
}

int main(int argc, char **argv)
{
    digest d = {0, 0};
    double least = 0;
    if (argc != 4) return 2;
    size = fread(input, 1, sizeof input - 1, stdin);
    for (int left = atoi(argv[3]); left > 0; left--) {
        /* A short input is repeated, so that the clock can tell. */
        const size_t times = 1 + 100000 / size;
        double took = -now();
        for (size_t i = 0; i < times; i++) d = lex(!strcmp(argv[1], "CSV"), !strcmp(argv[2], "Generated"));
        took = (took + now()) / (double)times;
        if (least == 0 || took < least) least = took;
    }
    printf("%f %zu %zu\n", least, d.tokens, d.sum);
    return 0;
}
