#include "viz/window/film.h"

#include "sim/analysis/wording.h"
#include "viz/session/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

enum { CHARACTERS_PER_SECOND = 16 }; // as subtitles are read

typedef struct {
    const char *extension; // also ffmpeg's name for the format
    int frames_per_second;
    const char *options;
} Format;

// Video codecs want sides of even length. A GIF's palette comes from its first PALETTE_FRAMES,
// since ffmpeg holds those in memory until it is chosen.
enum { PALETTE_BYTES = 400 << 20 };
#define EVEN_SIDES "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p"
static const Format formats[] = {
    {"mp4", 30, EVEN_SIDES " -crf 18 -preset veryfast -movflags +faststart"},
    {"webm", 30, EVEN_SIDES " -crf 24 -b:v 0 -deadline realtime -cpu-used 6"},
    {"gif", 10,
     "-vf split[a][b];[a]trim=end_frame=PALETTE_FRAMES,palettegen[p];[b][p]paletteuse=dither=none"},
};

static const Format *format_of(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(dot + 1, formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}

static bool refuse(const char *path, const char *reason, Diagnostics *diagnostics) {
    diagnostics_add(diagnostics, DIAG_FILE, NULL, NOWHERE, "cannot record '%s': %s", path, reason);
    return false;
}

bool film_possible(const char *path, Diagnostics *diagnostics) {
    g_autofree char *ffmpeg = g_find_program_in_path("ffmpeg");
    const char *obstacle = picture_path_obstacle(path);
    if (!format_of(path))
        return refuse(path, "its name must end in .mp4, .webm or .gif", diagnostics);
    if (obstacle)
        return refuse(path, obstacle, diagnostics);
    if (!ffmpeg)
        diagnostics_add(diagnostics, DIAG_MISSING, NULL, NOWHERE,
                        "--record needs ffmpeg, which is not on the PATH (Debian: ffmpeg)");
    return ffmpeg;
}

// The file's name is one argument, and "file:" keeps it from being read as an option or a URL.
// Without -xerror, ffmpeg succeeds on a full disk.
static GSubprocess *start_ffmpeg(const Picture *picture, const char *draft, GError **error) {
    const Format *format = format_of(picture->path);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(
        line,
        "ffmpeg -loglevel error -xerror -y -f rawvideo -pixel_format %s -video_size %dx%d "
        "-framerate %d -i pipe:0 %s -f %s FILE",
        G_BYTE_ORDER == G_LITTLE_ENDIAN ? "bgr0" : "0rgb", picture->width, picture->height,
        format->frames_per_second, format->options, format->extension);
    int frame_bytes = 4 * picture->width * picture->height;
    g_string_replace(line, "PALETTE_FRAMES", words("%d", PALETTE_BYTES / frame_bytes + 1).text, 1);
    g_auto(GStrv) argv = g_strsplit(line->str, " ", 0);
    char **last = &argv[g_strv_length(argv) - 1];
    g_free(*last);
    *last = g_strconcat("file:", draft, NULL);
    return g_subprocess_newv((const char *const *)argv,
                             G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE,
                             error);
}

// A second, so that a film that loops can be read; and in a tour, until its words have been.
static double hold_seconds(const Guide *guide, double played_seconds) {
    double reading_seconds =
        guide->text ? (double)g_utf8_strlen(guide->text, -1) / CHARACTERS_PER_SECOND : 0;
    return MAX(reading_seconds - played_seconds, 1);
}

// Plays for that long at most, and then holds the last picture.
static bool send_shot(const Picture *picture, Frame *frame, Session *session, double seconds,
                      bool (*cancelled)(void), GOutputStream *pipe) {
    int rate = format_of(picture->path)->frames_per_second;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture->width, picture->height);
    size_t bytes = (size_t)cairo_image_surface_get_stride(image) * picture->height;
    bool sent = true;
    for (int shown = 0, held = 0;
         sent && held < rate * hold_seconds(&session->guide, (double)(shown - held) / rate);
         shown++) {
        if (shown > seconds * rate)
            transport_pause(session);
        if (!held)
            frame_show(frame, image, 0);
        held += !transport_playing(session);
        sent = !cancelled() && g_output_stream_write_all(pipe, cairo_image_surface_get_data(image),
                                                         bytes, NULL, NULL, NULL);
        transport_advance(session, 1.0 / rate, NO_DEADLINE);
    }
    cairo_surface_destroy(image);
    return sent;
}

static bool turn_page(Frame *frame, Session *session) {
    const Guide *guide = &session->guide;
    if (guide->page >= guide->last_filmed)
        return false;
    guide->turn(guide->context, session, 1);
    while (frame_advance(frame, 0, NO_DEADLINE) == PACE_LOADING)
        g_usleep(1000);
    transport_settle(session);
    return true;
}

static bool send_frames(const Picture *picture, Frame *frame, Session *session, double seconds,
                        bool (*cancelled)(void), GOutputStream *pipe) {
    bool sent;
    do
        sent = send_shot(picture, frame, session, seconds, cancelled, pipe);
    while (sent && turn_page(frame, session));
    return g_output_stream_close(pipe, NULL, NULL) && sent;
}

bool film_record(const Picture *picture, Frame *frame, Session *session, double seconds,
                 bool (*cancelled)(void), Diagnostics *diagnostics) {
    g_autofree char *draft = g_strconcat(picture->path, ".XXXXXX", NULL);
    int file = g_mkstemp_full(draft, O_RDWR, 0666);
    if (file < 0)
        return refuse(picture->path, g_strerror(errno), diagnostics);
    close(file);
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) ffmpeg = start_ffmpeg(picture, draft, &error);
    bool sent = ffmpeg && send_frames(picture, frame, session, seconds, cancelled,
                                      g_subprocess_get_stdin_pipe(ffmpeg));
    bool encoded = ffmpeg && g_subprocess_wait_check(ffmpeg, NULL, NULL) && sent;
    if (encoded && g_rename(draft, picture->path) == 0)
        return true;
    const char *reason = encoded ? g_strerror(errno) : error ? error->message : "ffmpeg failed";
    g_remove(draft);
    if (!cancelled())
        return refuse(picture->path, reason, diagnostics);
    diagnostics_add(diagnostics, DIAG_INTERRUPTED, NULL, NOWHERE, "interrupted");
    return false;
}
