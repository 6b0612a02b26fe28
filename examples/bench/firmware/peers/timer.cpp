// timer ROUNDS ITEMS runs each variant of each machine once a round. For each run
// it prints the machine, the variant, nanoseconds an item, and a hash of the items.
// The machines are compiled apart, so none is inlined here.

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "../c/features.h"
#include "../c/machines.h"
#include "coroutines.hpp"
extern "C" {
#include "by_hand.h"
}

static long items;

template <class Next> [[gnu::noinline]] static void measure(const char *machine, const char *variant, Next next)
{
    const auto start = std::chrono::steady_clock::now();
    uint32_t item, hash = 0;
    for (long left = items; left > 0 && next(&item); left--) hash += item ^ (uint32_t)left;
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    std::printf("%s %s %f %lu\n", machine, variant, took.count() / (double)items, (unsigned long)hash);
}

// The arguments after the name are the machine's params, which start the hand-written struct.
#define BESIDE_HAND(name, ...)                                                                   \
    do {                                                                                         \
        name generated;                                                                          \
        name##_init(&generated __VA_OPT__(, ) __VA_ARGS__);                                      \
        measure(#name, "generated", [&](uint32_t *out) { return name##_next(&generated, out) == DUFF_YIELD; }); \
        hand_##name by_hand{__VA_ARGS__};                                                        \
        measure(#name, "hand", [&](uint32_t *out) { return hand_##name##_next(&by_hand, out); }); \
    } while (0)

#define COMPARE(name, ...)                                                                       \
    do {                                                                                         \
        BESIDE_HAND(name, __VA_ARGS__);                                                          \
        coroutine co = co_##name(__VA_ARGS__);                                                   \
        measure(#name, "coroutine", [&](uint32_t *out) { return co.next(out); });                \
    } while (0)

static void compare_replies()
{
    uint32_t first;
    replies generated;
    replies_init(&generated);
    replies_next(&generated, &first);
    measure("replies", "generated", [&](uint32_t *out) { return replies_send(&generated, 5, out) == DUFF_YIELD; });
    hand_replies by_hand{};
    measure("replies", "hand", [&](uint32_t *out) { return hand_replies_send(&by_hand, 5, out); });
}

int main(int argc, char **argv)
{
    if (argc != 3) return 2;
    items = std::atol(argv[2]);
    for (long rounds = std::atol(argv[1]); rounds > 0; rounds--) {
        COMPARE(fibonacci);
        COMPARE(products, UINT32_MAX);
        COMPARE(manchester, 7);
        BESIDE_HAND(fragments);
        BESIDE_HAND(recursion, 1 << 20);
        BESIDE_HAND(delegation);
        BESIDE_HAND(pipeline);
        BESIDE_HAND(defers);
        BESIDE_HAND(fuelled);
        compare_replies();
    }
}
