#include "image/matte.h"

static const float LEAST_ALPHA = 1e-4f;

Image matte_straighten(const Matte *matte, const Image *picture, Arena *arena) {
    if (!matte->alpha.pixels) {
        return *picture;
    }
    Image straight = image_create(arena, picture->width, picture->height, 3);
    for (size_t i = 0; i < 3 * image_area(picture); i++) {
        float alpha = matte->alpha.pixels[i / 3];
        straight.pixels[i] = alpha > LEAST_ALPHA ? picture->pixels[i] / alpha : 0;
    }
    return straight;
}

// A straight alpha cannot add light without covering something, so it rises as far as the catcher's light needs.
Shown matte_show(const Matte *matte, const Image *toned, const Look *look, Arena *arena) {
    if (!matte->alpha.pixels) {
        return (Shown){*toned};
    }
    Shown shown = {image_create(arena, toned->width, toned->height, 3),
                   image_create(arena, toned->width, toned->height, 1)};
    Vec3 gain = look_gain(look);
#pragma omp parallel for
    for (size_t i = 0; i < image_area(toned); i++) {
        float alpha = toned->channels == 4 ? toned->pixels[4 * i + 3] : matte->alpha.pixels[i];
        Vec3 color = vec3_load(toned->pixels + i * toned->channels) * alpha;
        if (matte->shadow.pixels && alpha < 1) {
            float uncovered = minf((1 - alpha) / maxf(1 - matte->alpha.pixels[i], LEAST_ALPHA), 1); // by ink
            Vec3 light =
                vec3_clamp(look_tone(look, gain * vec3_load(matte->caught.pixels + 3 * i)) * uncovered, 0, 1 - alpha);
            color = vec3_clamp(color, 0, alpha) + light;
            alpha = saturate(alpha + maxf(matte->shadow.pixels[i] * uncovered, vec3_largest(light)));
        }
        shown.alpha.pixels[i] = alpha;
        vec3_store(shown.color.pixels + 3 * i, alpha > LEAST_ALPHA ? color / alpha : vec3_splat(0));
    }
    return shown;
}

Shown matte_develop(const Matte *matte, const Image *picture, const Look *look, Arena *arena) {
    Arena *scratch = arena_create(arena);
    Image straight = matte_straighten(matte, picture, scratch);
    Image toned = look_apply(look, &straight, matte->alpha.pixels ? scratch : arena);
    Shown shown = matte_show(matte, &toned, look, arena);
    arena_destroy(scratch);
    return shown;
}

Image shown_over(const Shown *shown, float ground, Arena *arena) {
    if (!shown->alpha.pixels) {
        return shown->color;
    }
    Image flat = image_copy(&shown->color, arena);
    for (size_t i = 0; i < 3 * image_area(&flat); i++) {
        flat.pixels[i] = lerp(ground, saturate(flat.pixels[i]), shown->alpha.pixels[i / 3]);
    }
    return flat;
}

void matte_store(const Matte *matte, ExrType type, ExrPart *part, Arena *arena) {
    if (!matte->alpha.pixels) {
        return;
    }
    Image whole = image_copy(&matte->alpha, arena);
    exr_add_image(part, arena, "", "A", type, &whole);
    if (matte->shadow.pixels) {
        for (size_t i = 0; i < image_area(&whole); i++) {
            whole.pixels[i] = saturate(whole.pixels[i] + matte->shadow.pixels[i]);
        }
        exr_add_image(part, arena, "shadow", "Y", type, &matte->shadow);
        exr_add_image(part, arena, "catcher", "RGB", type, &matte->caught);
    }
}

Matte matte_restore(const ExrPart *loaded, Arena *arena) {
    Matte matte = {exr_take_image(loaded, "", "A", arena), exr_take_image(loaded, "shadow", "Y", arena),
                   exr_take_image(loaded, "catcher", "RGB", arena)};
    if (!matte.alpha.pixels || !matte.shadow.pixels || !matte.caught.pixels) {
        matte = (Matte){matte.alpha};
    }
    for (size_t i = 0; matte.alpha.pixels && i < image_area(&matte.alpha); i++) {
        matte.alpha.pixels[i] = saturate(matte.alpha.pixels[i] - (matte.shadow.pixels ? matte.shadow.pixels[i] : 0));
    }
    return matte;
}
