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
