// Every colour that gpusim draws with.
#pragma once

#include <stdint.h>

typedef uint32_t Colour; // 0xRRGGBB

// Okabe and Ito's hues, which colour-blind readers can tell apart, in the order that series take.
typedef enum { HUE_ORANGE, HUE_BLUE, HUE_GREEN, HUE_PURPLE, HUE_SKY, HUE_RED, HUE_GREY } Hue;
enum { HUE_COUNT = HUE_GREY + 1, HUE_CPU = HUE_ORANGE, HUE_GPU = HUE_BLUE };

typedef struct {
    Colour paper, panel, grid, faint_ink, ink; // from the background to the strongest
    Colour hues[HUE_COUNT];
} Theme;

typedef enum { THEME_LIGHT, THEME_DARK } ThemeKind;
#define THEME_NAMES "light dark"

Theme theme_make(ThemeKind kind);

// `share` of the way from one to the other.
Colour colour_mix(Colour from, Colour to, double share);

// Black or white, whichever is easier to read.
Colour ink_on(Colour background);
