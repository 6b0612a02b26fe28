// timer ROUNDS ITEMS runs each variant of each machine once a round. For each run
// it prints the machine, the variant, nanoseconds an item, and a hash of the items.
// The machines are compiled apart, so none is inlined here.

#include <chrono>
#include <cstdio>
#include <cstdlib>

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
#define COMPARE(name, ...)                                                                       \
    do {                                                                                         \
        name generated;                                                                          \
        name##_init(&generated __VA_OPT__(, ) __VA_ARGS__);                                      \
        measure(#name, "generated", [&](uint32_t *out) { return name##_next(&generated, out) == DUFF_YIELD; }); \
        hand_##name by_hand{__VA_ARGS__};                                                        \
        measure(#name, "hand", [&](uint32_t *out) { return hand_##name##_next(&by_hand, out); }); \
        coroutine co = co_##name(__VA_ARGS__);                                                   \
        measure(#name, "coroutine", [&](uint32_t *out) { return co.next(out); });                \
    } while (0)

int main(int argc, char **argv)
{
    if (argc != 3) return 2;
    items = std::atol(argv[2]);
    for (long rounds = std::atol(argv[1]); rounds > 0; rounds--) {
        COMPARE(fibonacci);
        COMPARE(products, UINT32_MAX);
        COMPARE(manchester, 7);
    }
}
