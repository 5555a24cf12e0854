#include "viz/theme.h"

#include <math.h>

enum { WHITE = 0xffffff, NIGHT = 0x16191f };

static const Colour palette[HUE_COUNT] = {0xe69f00, 0x0072b2, 0x009e73, 0xcc79a7,
                                          0x56b4e9, 0xd55e00, 0x707070};

Colour colour_mix(Colour from, Colour to, double share) {
    Colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= (Colour)lround((from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share)
                 << shift;
    return mixed;
}

Theme theme_make(ThemeKind kind) {
    Colour paper = kind == THEME_DARK ? NIGHT : WHITE, ink = kind == THEME_DARK ? WHITE : NIGHT;
    Theme theme = {.paper = paper,
                   .panel = colour_mix(paper, ink, 0.05),
                   .grid = colour_mix(paper, ink, 0.13),
                   .faint_ink = colour_mix(paper, ink, 0.68),
                   .ink = ink};
    // A touch of ink lifts each hue off the paper.
    for (int hue = 0; hue < HUE_COUNT; hue++)
        theme.hues[hue] = colour_mix(palette[hue], ink, kind == THEME_DARK ? 0.16 : 0.04);
    return theme;
}

Colour ink_on(Colour background) {
    double luma =
        0.299 * (background >> 16) + 0.587 * (background >> 8 & 0xff) + 0.114 * (background & 0xff);
    return luma > 135 ? 0x000000 : 0xffffff;
}
