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

/* Those of features.duff.yaml. None can be closed or paused. */

typedef struct { uint32_t i, v; uint8_t point; } hand_fragments;
typedef struct { uint32_t high, low; struct { uint32_t low, high; } waiting[32]; uint8_t depth; } hand_recursion;
typedef struct { uint32_t from, i; uint8_t point; } hand_delegation;
typedef struct { hand_delegation source; } hand_pipeline;
typedef struct { uint32_t pages, i; uint8_t point; } hand_defers;
typedef struct { uint32_t i; } hand_fuelled;
typedef struct { uint32_t total; } hand_replies;

bool hand_fragments_next(hand_fragments *g, uint32_t *out);
bool hand_recursion_next(hand_recursion *g, uint32_t *out);
bool hand_delegation_next(hand_delegation *g, uint32_t *out);
bool hand_pipeline_next(hand_pipeline *g, uint32_t *out);
bool hand_defers_next(hand_defers *g, uint32_t *out);
bool hand_fuelled_next(hand_fuelled *g, uint32_t *out);
bool hand_replies_send(hand_replies *g, uint32_t reply, uint32_t *out);
