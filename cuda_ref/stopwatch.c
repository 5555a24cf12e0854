#include "cuda_ref/stopwatch.h"

#include "cuda_ref/sorting.h"
#include "isa/bits.h"

#include <time.h>

enum {
    FEWEST_REPETITIONS = 5,
    USUAL_REPETITIONS = 21,
    BATCH_LAUNCHES = 256, // well within the driver's queue, so the host never waits for room
    WAKE_US = 20000,      // of work that brings an idle card's clock up
    HOLD_US = 200,
    HOLD_US_PER_LAUNCH = 10,
    LONGEST_HOLD_US = 100000,
    HELPER_THREADS = 256,
    SWEPT_L2_SIZES = 4,
};
#define SECONDS_TO_SPEND 0.5

// Each thread of `fill` and `sweep` handles one unit.
#define UNIT_OFFSET                                                                                \
    ".reg .b32 %r<4>; .reg .b64 %offset, %bytes, %to, %from, %a, %b; .reg .pred %p;\n"             \
    "mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x;\n"                          \
    "cvt.u64.u32 %offset, %r2; mad.wide.u32 %offset, %r0, %r1, %offset;\n"                         \
    "shl.b64 %offset, %offset, 4; ld.param.u64 %bytes, [bytes];\n"                                 \
    "setp.ge.u64 %p, %offset, %bytes; @%p ret;\n"

static const char helpers_ptx[] =
    ".version 6.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry nothing() { ret; }\n"
    ".visible .entry hold(.param .u64 cycles) {\n"
    ".reg .b64 %now, %end; .reg .pred %p;\n"
    "ld.param.u64 %end, [cycles]; mov.u64 %now, %clock64; add.u64 %end, %end, %now;\n"
    "wait: mov.u64 %now, %clock64; setp.lt.u64 %p, %now, %end; @%p bra wait;\n"
    "ret; }\n"
    ".visible .entry fill(.param .u64 to, .param .u64 from, .param .u64 bytes) {\n" UNIT_OFFSET
    "ld.param.u64 %from, [from]; setp.ne.u64 %p, %from, 0; add.u64 %from, %from, %offset;\n"
    "mov.b64 %a, 0; mov.b64 %b, 0; @%p ld.global.cs.v2.b64 {%a, %b}, [%from];\n"
    "ld.param.u64 %to, [to]; add.u64 %to, %to, %offset; st.global.v2.b64 [%to], {%a, %b};\n"
    "ret; }\n"
    ".visible .entry sweep(.param .u64 from, .param .u64 bytes) {\n" UNIT_OFFSET
    "ld.param.u64 %from, [from]; add.u64 %from, %from, %offset;\n"
    "ld.volatile.global.v2.b64 {%a, %b}, [%from];\n"
    "ret; }\n";

void stopwatch_open(Card *card) {
    Driver *driver = &card->driver;
    card->helpers = driver_load_module(driver, helpers_ptx);
    card->hold = driver_find_function(driver, card->helpers, "hold");
    card->nothing = driver_find_function(driver, card->helpers, "nothing");
    card->fill = driver_find_function(driver, card->helpers, "fill");
    card->sweep = driver_find_function(driver, card->helpers, "sweep");
    DRIVER_CALL(driver, cuEventCreate, &card->start, 0);
    DRIVER_CALL(driver, cuEventCreate, &card->stop, 0);
}

void stopwatch_close(Card *card) {
    Driver *driver = &card->driver;
    if (card->sweep_buffer)
        driver->cuMemFree(card->sweep_buffer);
    if (card->start)
        driver->cuEventDestroy(card->start);
    if (card->stop)
        driver->cuEventDestroy(card->stop);
    if (card->helpers)
        driver->cuModuleUnload(card->helpers);
}

static void launch(Card *card, CuFunction *function, uint64_t threads, void **parameters) {
    DRIVER_CALL(&card->driver, cuLaunchKernel, function,
                (unsigned)divide_up(threads, HELPER_THREADS), 1, 1,
                (unsigned)MIN(threads, HELPER_THREADS), 1, 1, 0, NULL, parameters, NULL);
}

static void hold(Card *card, uint64_t microseconds) {
    uint64_t cycles = microseconds * (uint64_t)card->properties.clock_khz / 1000;
    launch(card, card->hold, 1, (void *[]){&cycles});
}

void card_fill(Card *card, CuPointer to, CuPointer from, uint64_t bytes) {
    launch(card, card->fill, divide_up(bytes, CARD_UNIT_BYTES), (void *[]){&to, &from, &bytes});
}

void card_empty_l2(Card *card) {
    uint64_t bytes = SWEPT_L2_SIZES * (uint64_t)card->properties.l2_bytes;
    if (!card->sweep_buffer)
        card->sweep_buffer = driver_allocate(&card->driver, bytes);
    launch(card, card->sweep, bytes / CARD_UNIT_BYTES, (void *[]){&card->sweep_buffer, &bytes});
}

static double host_seconds(void) {
    struct timespec now; // GLib's clock has only microseconds
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// The first sample is a warm-up, and shows how many more there is time for.
static CardTime repeat(double (*sample)(void *), void *context, unsigned *repetitions) {
    double began = host_seconds();
    sample(context);
    double affordable = SECONDS_TO_SPEND / (host_seconds() - began);
    if (!*repetitions)
        *repetitions = (unsigned)CLAMP(affordable, FEWEST_REPETITIONS, USUAL_REPETITIONS) | 1;
    unsigned count = *repetitions;
    g_autofree double *seconds = g_new(double, count);
    for (unsigned i = 0; i < count; i++)
        seconds[i] = sample(context);
    sort_numbers(seconds, count);
    return (CardTime){seconds[count / 2], seconds[count / 4], seconds[count - 1 - count / 4]};
}

typedef struct {
    Card *card;
    const Series *series;
    uint64_t hold_us;
    bool host_was_late;
} Lap;

static double time_batch(Lap *lap, unsigned first, unsigned end) {
    Card *card = lap->card;
    Driver *driver = &card->driver;
    const Series *series = lap->series;
    bool prepares_early = series->prepare_count > BATCH_LAUNCHES;
    if (first == 0 && prepares_early)
        series->prepare(series->context);
    hold(card, lap->hold_us);
    if (first == 0 && !prepares_early)
        series->prepare(series->context);
    DRIVER_CALL(driver, cuEventRecord, card->start, NULL);
    for (unsigned i = first; i < end; i++)
        series->launch(series->context, i);
    if (DRIVER_CALL(driver, cuEventRecord, card->stop, NULL))
        lap->host_was_late |= driver->cuEventQuery(card->start) == CU_SUCCESS;
    float milliseconds = 0;
    DRIVER_CALL(driver, cuCtxSynchronize, );
    DRIVER_CALL(driver, cuEventElapsedTime, &milliseconds, card->start, card->stop);
    return milliseconds / 1e3;
}

// If the card began before the host had queued everything, tries again with a longer hold.
static double time_lap(void *context) {
    Lap *lap = context;
    for (;; lap->hold_us *= 2) {
        double seconds = 0;
        lap->host_was_late = false;
        for (unsigned first = 0; first < lap->series->count; first += BATCH_LAUNCHES)
            seconds += time_batch(lap, first, MIN(first + BATCH_LAUNCHES, lap->series->count));
        if (!lap->host_was_late || lap->hold_us > LONGEST_HOLD_US)
            return seconds;
    }
}

CardTime time_on_card(Card *card, const Series *series, unsigned *repetitions) {
    uint64_t queued =
        MIN(series->count, BATCH_LAUNCHES) + MIN(series->prepare_count, BATCH_LAUNCHES);
    Lap lap = {card, series, HOLD_US + HOLD_US_PER_LAUNCH * queued, false};
    hold(card, WAKE_US);
    DRIVER_CALL(&card->driver, cuCtxSynchronize, );
    return repeat(time_lap, &lap, repetitions);
}

static void launch_nothing(void *card, unsigned index) {
    (void)index;
    launch(card, ((Card *)card)->nothing, 1, NULL);
}

static void launch_nothing_once(void *card) {
    launch_nothing(card, 0);
}

CardTime time_empty_launches(Card *card, unsigned count, unsigned *repetitions) {
    Series series = {launch_nothing, count, launch_nothing_once, 1, card};
    return time_on_card(card, &series, repetitions);
}

typedef struct {
    Card *card;
    void (*work)(void *context);
    void *context;
} HostWork;

static double time_host_work(void *context) {
    const HostWork *work = context;
    double began = host_seconds();
    work->work(work->context);
    DRIVER_CALL(&work->card->driver, cuCtxSynchronize, );
    return host_seconds() - began;
}

CardTime time_on_host(Card *card, void (*work)(void *context), void *context,
                      unsigned *repetitions) {
    return repeat(time_host_work, &(HostWork){card, work, context}, repetitions);
}

typedef struct {
    Card *card;
    unsigned count;
} EmptyLaunches;

static void launch_all(void *context) {
    const EmptyLaunches *launches = context;
    for (unsigned i = 0; i < launches->count; i++)
        launch_nothing(launches->card, i);
}

bool card_time_launches(Card *card, unsigned count, CardTime *on_card, CardTime *on_host,
                        Diagnostics *diagnostics) {
    unsigned repetitions = 0;
    *on_card = time_empty_launches(card, count, &repetitions);
    *on_host = time_on_host(card, launch_all, &(EmptyLaunches){card, count}, &repetitions);
    return driver_check(&card->driver, diagnostics);
}
