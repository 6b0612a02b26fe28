// The machines of machines.duff.yaml as C++20 coroutines.

#include <coroutine>
#include <cstdint>
#include <exception>

class coroutine {
public:
    struct promise_type {
        uint32_t item;
        coroutine get_return_object() { return coroutine{handle::from_promise(*this)}; }
        std::suspend_always initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(uint32_t value) noexcept { item = value; return {}; }
        void return_void() noexcept {}
        void unhandled_exception() noexcept { std::terminate(); }
    };

    coroutine(const coroutine &) = delete;
    ~coroutine() { frame.destroy(); }

    // This is inlined, so that an item costs one call here too.
    bool next(uint32_t *out)
    {
        frame.resume();
        *out = frame.promise().item;
        return !frame.done();
    }

private:
    using handle = std::coroutine_handle<promise_type>;
    explicit coroutine(handle frame) : frame(frame) {}
    handle frame;
};

coroutine co_fibonacci();
coroutine co_products(uint32_t n);
coroutine co_manchester(uint32_t word);
