#include "coroutines.hpp"

#include <utility>

coroutine co_fibonacci()
{
    for (uint32_t a = 0, b = 1;; a = std::exchange(b, a + b)) co_yield a;
}

coroutine co_products(uint32_t n)
{
    for (uint32_t i = 0; i < n; i++) {
        for (uint32_t j = 0; j < i; j++) co_yield i * j;
    }
}

coroutine co_manchester(uint32_t word)
{
    for (;; word++) {
        co_yield 1;
        for (uint32_t mask = 0x80; mask != 0; mask >>= 1) {
            co_yield word & mask;
            co_yield ~word & mask;
        }
        co_yield 0;
    }
}
