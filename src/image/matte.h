// image/matte.h: how a picture lies over another. Safe from any thread.
#pragma once

#include "image/look.h"

// Images without pixels are absent. A picture that has a matte is multiplied by its `alpha`.
typedef struct Matte {
    Image alpha;  // one channel: how much of a pixel the scene's things cover
    Image shadow; // one channel: how much more of the background a shadow catcher takes away
    Image caught; // the light that the scene throws on that catcher
} Matte;

// As a display should show it: linear, and not multiplied by its alpha, which may be absent.
typedef struct Shown {
    Image color, alpha;
} Shown;

// A copy of the picture, divided by the alpha. Without one, the picture itself.
Image matte_straighten(const Matte *matte, const Image *picture, Arena *arena);

// Adds a catcher's shadow and light to a straight picture that has its look. If that has four channels, the last
// replaces the matte's `alpha`.
Shown matte_show(const Matte *matte, const Image *toned, const Look *look, Arena *arena);

// All three steps.
Shown matte_develop(const Matte *matte, const Image *picture, const Look *look, Arena *arena);

// Over a plain grey.
Image shown_over(const Shown *shown, float ground, Arena *arena);

// As the channels A, shadow.Y and catcher.R, .G and .B, of which the first includes the second.
void matte_store(const Matte *matte, ExrType type, ExrPart *part, Arena *arena);
Matte matte_restore(const ExrPart *loaded, Arena *arena);
