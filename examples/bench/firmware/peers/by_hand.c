#include "by_hand.h"

/* Small case numbers, not __LINE__, as they give the smaller and faster switch. */
#define BEGIN switch (g->point) { case 0:
#define YIELD(here, item) do { *out = (item); g->point = here; return true; case here:; } while (0)
#define END g->point = UINT8_MAX; } return false

bool hand_fibonacci_next(hand_fibonacci *g, uint32_t *out)
{
    uint32_t sum;
    BEGIN
    for (g->a = 0, g->b = 1;; sum = g->a + g->b, g->a = g->b, g->b = sum) YIELD(1, g->a);
    END;
}

bool hand_products_next(hand_products *g, uint32_t *out)
{
    BEGIN
    for (g->i = 0; g->i < g->n; g->i++) {
        for (g->j = 0; g->j < g->i; g->j++) YIELD(1, g->i * g->j);
    }
    END;
}

bool hand_manchester_next(hand_manchester *g, uint32_t *out)
{
    BEGIN
    for (;; g->word++) {
        YIELD(1, 1);
        for (g->mask = 0x80; g->mask != 0; g->mask >>= 1) {
            YIELD(2, g->word & g->mask);
            YIELD(3, ~g->word & g->mask);
        }
        YIELD(4, 0);
    }
    END;
}

bool hand_fragments_next(hand_fragments *g, uint32_t *out)
{
    BEGIN
    for (g->i = 0;; g->i++) {
        for (g->v = g->i; g->v >= 128; g->v >>= 7) YIELD(1, (g->v & 127) | 128);
        YIELD(2, g->v);
        for (g->v = g->i * g->i; g->v >= 128; g->v >>= 7) YIELD(3, (g->v & 127) | 128);
        YIELD(4, g->v);
    }
    END;
}

bool hand_recursion_next(hand_recursion *g, uint32_t *out)
{
    while (g->low >= g->high) {
        if (g->depth-- == 0) return false;
        g->low = g->waiting[g->depth].low;
        g->high = g->waiting[g->depth].high;
    }
    *out = g->low + (g->high - g->low) / 2;
    g->waiting[g->depth].low = *out + 1;
    g->waiting[g->depth++].high = g->high;
    g->high = *out;
    return true;
}

bool hand_delegation_next(hand_delegation *g, uint32_t *out)
{
    BEGIN
    for (g->from = 0;; g->from += 3) {
        for (g->i = 0; g->i < 8; g->i++) YIELD(1, g->from + g->i);
    }
    END;
}

bool hand_pipeline_next(hand_pipeline *g, uint32_t *out)
{
    uint32_t v;
    while (hand_delegation_next(&g->source, &v)) {
        if ((v & 3) != 0) {
            *out = v >> 2;
            return true;
        }
    }
    return false;
}

bool hand_defers_next(hand_defers *g, uint32_t *out)
{
    BEGIN
    for (;; g->pages++) {
        for (g->i = 0; g->i < 8; g->i++) YIELD(1, g->pages + g->i);
    }
    END;
}

bool hand_fuelled_next(hand_fuelled *g, uint32_t *out)
{
    uint32_t sum = 0, v;
    for (v = g->i++; v > 0; v /= 10) sum += v % 10;
    *out = sum;
    return true;
}

bool hand_replies_send(hand_replies *g, uint32_t reply, uint32_t *out)
{
    *out = g->total += reply;
    return true;
}
