// What the window promises. Frames and steps are timed by this thread's processor time, which
// other programs do not stretch.
#include "tests/bench/bench.h"

#include <stdio.h>

#if HAVE_VIZ
#include "cli/view/view.h"
#include "tests/viz/screen.h"
#include "viz/frame/parts.h"

#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { CLOSE_UP_FRAMES = 180, MOST_FRAMES = 720, PLACES = 12, STEPS_BACK = 8, REST_SECONDS = 3 };

static double clock_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double thread_ms(void) {
    return clock_ms(CLOCK_THREAD_CPUTIME_ID);
}

static void report(const char *label, double value, const char *unit, double bound,
                   const char *remark) {
    printf("%-48s %-6s %7.1f %s (at most %g)%s\n", label, value <= bound ? "met" : "MISSED", value,
           unit, bound, remark);
}

static Session *load(const char *settings) {
    g_auto(GStrv) list = g_strsplit(settings, " ", 0);
    Session *session = session_new(view_load);
    if (!session_load(session, (const char *const *)list))
        g_error("%s does not load", settings);
    transport_settle(session);
    return session;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// A frame is the simulating and the painting for a sixtieth of a second, at the view's own speed
// for a race, and at one new cycle a frame for a close-up.
static void time_frames(Session *session, ViewKind view, const char *label) {
    g_autoptr(Frame) frame = frame_new(session, THEME_LIGHT);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1920, 1080);
    session->active = session->side_count - 1;
    view_show(session, view);
    if (!session->whole)
        transport_set_speed(session, 60);
    transport_seek(session, (Mark){MARK_SHARE, session->whole ? 0 : 0.4});
    transport_settle(session);
    frame_show(frame, image, 0);
    transport_play(session, MARK_END);
    double times[MOST_FRAMES];
    int frames = session->whole ? MOST_FRAMES : CLOSE_UP_FRAMES;
    for (int i = 0; i < frames; i++) {
        double start = thread_ms();
        frame_advance(frame, 1.0 / 60, NO_DEADLINE);
        frame_show(frame, image, g_get_monotonic_time() + 4000);
        times[i] = thread_ms() - start;
    }
    qsort(times, frames, sizeof *times, compare_doubles);
    report(label, times[frames * 95 / 100], "ms", 16,
           words(" for 95%% of frames; median %.1f", times[frames / 2]).text);
    cairo_surface_destroy(image);
}

static void bench_frames(Bench *bench, const char *name, const char *settings) {
    g_autoptr(Session) session = NULL;
    for (ViewKind view = 0; view < VIEW_COUNT; view++) {
        Words label = words("window: frame, %s, %s", view_info(view)->title, name);
        if ((view == VIEW_CPU && strstr(settings, "--vs")) || !bench_wants(bench, label.text))
            continue;
        session = session ? session : load(settings);
        time_frames(session, view, label.text);
    }
}

static void bench_steps(Bench *bench, const char *machine, const char *settings,
                        double first_bound_ms) {
    if (!bench_wants(bench, words("window: step back, history, %s", machine).text))
        return;
    g_autoptr(Session) session = load(settings);
    Survey *survey = side_survey(session_side(session));
    session->whole = false;
    double first = 0, later = 0, slice = 0;
    for (int place = 1; place <= PLACES; place++) {
        transport_seek(session, (Mark){MARK_SHARE, fmod(place * (sqrt(5) - 1) / 2, 1)});
        for (bool arrived = false; !arrived;) {
            double start = thread_ms();
            arrived = transport_advance(session, 0, g_get_monotonic_time() + 8000);
            slice = fmax(slice, thread_ms() - start);
        }
        for (int step = 0; step < STEPS_BACK; step++) {
            double start = thread_ms(), *worst = step ? &later : &first;
            transport_step(session, STEP_CYCLE, true);
            transport_settle(session);
            *worst = fmax(*worst, thread_ms() - start);
        }
    }
    double issues =
        (double)run_result(survey_ending(survey)->outcome.run)->counters.count[COUNT_INSTRUCTIONS];
    report(words("window: step back after a seek, %s", machine).text, first, "ms", first_bound_ms,
           words(" in %.0f million instructions", issues / 1e6).text);
    report(words("window: step back again, %s", machine).text, later, "ms", 100, "");
    report(words("window: longest slice of a seek, %s", machine).text, slice, "ms", 100, "");
    report(words("window: history, %s", machine).text,
           (double)page_store_bytes(survey_store(survey)) / 1e6, "MB", 512, "");
}

static void bench_real_window(Bench *bench) {
    if (!bench_wants(bench, "window: first picture, paused"))
        return;
    g_autoptr(Screen) screen = screen_new();
    if (!screen) {
        puts("window: first picture, paused: skipped, since Xvfb and xdotool are needed");
        return;
    }
    double first_ms = INFINITY;
    for (int i = 0; i < 5; i++) {
        double start = clock_ms(CLOCK_MONOTONIC);
        screen_open(screen, NULL, "view matadd.s --size 1920x1080");
        bench->failures += !screen_await(screen, "matadd"); // which is set after the picture
        first_ms = fmin(first_ms, clock_ms(CLOCK_MONOTONIC) - start);
        process_free(screen_quit(screen));
    }
    report("window: first picture", first_ms, "ms", 300, "");
#if _POSIX_CPUTIME >= 0 // not on macOS
    clockid_t clock;
    screen_open(screen, NULL, "view matadd.s --at 50% --size 1920x1080");
    bench->failures +=
        !screen_await(screen, "cycle") || clock_getcpuclockid(screen->gpusim->pid, &clock);
    if (bench->failures)
        return;
    g_usleep(G_USEC_PER_SEC);
    double start = clock_ms(clock);
    g_usleep(REST_SECONDS * G_USEC_PER_SEC);
    report("window: paused", clock_ms(clock) / REST_SECONDS - start / REST_SECONDS,
           "ms of processor time a second", 10, "");
    process_free(screen_quit(screen));
#endif
}

void bench_window(Bench *bench) {
    bench_real_window(bench);
    bench_frames(bench, "matadd", "matadd.s");
    bench_frames(bench, "matmul_tiled", "matmul_tiled.s");
    bench_frames(bench, "h100", "matadd.s -DM=1024 -DN=1024 --cpu desktop-cpu --gpu h100");
    bench_frames(bench, "two on h100", "matmul.s --vs matmul_tiled.s -DN=256 --gpu h100");
    bench_steps(bench, "basic-cpu", "matmul.s -DN=244 --arch cpu --cpu basic-cpu", 100);
    bench_steps(bench, "edu-cpu", "matmul.s -DN=244 --arch cpu", 100);
    bench_steps(bench, "basic-gpu", "matmul.s -DN=388 --arch gpu --gpu basic-gpu", 100);
    bench_steps(bench, "edu-gpu", "matmul.s -DN=784 --arch gpu", 100);
    bench_steps(bench, "h100", "matmul.s -DN=784 --arch gpu --gpu h100", 2000);
}
#else
void bench_window(Bench *bench) {
    if (bench_wants(bench, "window:"))
        puts("window: skipped, since this gpusim was configured --without-viz");
}
#endif
