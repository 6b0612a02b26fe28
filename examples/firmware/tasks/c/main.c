/* Three tasks on one main loop and one stack. The recording has the button's
 * level for each pass of the loop, which counts as a millisecond. */

#include "board.h"
#include "tasks.h"

static blink blinker;
static presses debouncer;
static count_primes counter;

static uint32_t clock_ms;
static int sample;

static void report(const char *what, uint32_t value)
{
    board_print_number(clock_ms);
    board_print(" ms: ");
    board_print(what);
    board_put(' ');
    board_print_number(value);
    board_put('\n');
}

/* What the spec lists under extern. */
uint32_t millis(void) { return clock_ms; }
bool button_down(void) { return sample == '#'; }
void set_led(bool on) { report("led", on); }

void firmware_main(void)
{
    bool counting = true;
    uint32_t held;
    uint16_t primes;
    blink_init(&blinker, 30, 80);
    presses_init(&debouncer);
    count_primes_init(&counter, 1000);
    for (; (sample = board_read()) >= 0; clock_ms++) {
        blink_next(&blinker);
        if (presses_next(&debouncer, &held) == DUFF_YIELD) report("held", held);
        count_primes_set_fuel(&counter, 50);
        if (counting && count_primes_next(&counter) == DUFF_STOP) {
            count_primes_result(&counter, &primes);
            report("primes", primes);
            counting = false;
        }
    }
    blink_close(&blinker);
}
