/* The machines of machines.duff.yaml, written with Duff's-device macros. Each next
 * gives whether it has stored an item. */

#include <stdbool.h>
#include <stdint.h>

typedef struct { uint32_t a, b; uint8_t point; } hand_fibonacci;
typedef struct { uint32_t n, i, j; uint8_t point; } hand_products;
typedef struct { uint32_t word, mask; uint8_t point; } hand_manchester;

bool hand_fibonacci_next(hand_fibonacci *g, uint32_t *out);
bool hand_products_next(hand_products *g, uint32_t *out);
bool hand_manchester_next(hand_manchester *g, uint32_t *out);
