// Rebalances the light groups of a saved render.
#include "npr/trace/guided.h"

#include "base/suggest.h"
#include "npr/canvas/raster.h"

#define PREFIX "group_"

const char *const *guided_light_groups(const ExrFile *file, Arena *arena) {
    ARRAY(const char *) names = {0};
    for (size_t i = 0; file->parts.count > 0 && i < file->parts.items[0]->channels.count; i++) {
        const char *name = file->parts.items[0]->channels.items[i].name, *dot = strrchr(name, '.');
        if (strncmp(name, PREFIX, strlen(PREFIX)) == 0 && dot && strcmp(dot, ".R") == 0) {
            ARRAY_PUSH(arena, &names, arena_string(arena, name + strlen(PREFIX), dot - name - strlen(PREFIX)));
        }
    }
    ARRAY_PUSH(arena, &names, NULL);
    return names.items;
}

static bool parse_gain(char *text, Vec3 *gain) {
    int count = 0;
    for (const char *word; count < 3 && (word = strsep(&text, ",")); count++) {
        double number;
        if (!number_parse(word, strlen(word), &number) || !(number >= 0 && number <= 1e9)) {
            return false;
        }
        (*gain)[count] = (float)number;
    }
    *gain = count == 1 ? vec3_splat((*gain)[0]) : *gain;
    return !text && (count == 1 || count == 3);
}

static bool add_change(const ExrFile *file, const char *setting, Image *color, Arena *arena, Diag *diag) {
    char *value = arena_format(arena, "%s", setting);
    const char *name = strsep(&value, "=");
    Vec3 gain = {0};
    if (!parse_gain(value, &gain)) {
        return diag_error(diag, NO_PLACE, "'%s' should be a group and its gain, as in torch=2 or torch=1,0.8,0.5",
                          setting);
    }
    Image group = exr_take_image(file->parts.items[0], arena_format(arena, PREFIX "%s", name), "RGB", arena);
    if (!group.pixels) {
        Suggester suggester = {.wrong = name};
        for (const char *const *known = guided_light_groups(file, arena); *known; known++) {
            suggest_offer(&suggester, *known);
        }
        return suggest_error(&suggester, diag, NO_PLACE, "light group");
    }
    for (size_t i = 0; i < 3 * image_area(color); i++) {
        color->pixels[i] += group.pixels[i] * (gain[i % 3] - 1);
    }
    return true;
}

// The guides' light has no noise, so it changes as the pixels around it do.
static void follow_change(GuidedPicture *guided, const Image *before, Arena *scratch) {
    const float sigma = 1.5f;
    Raster old = raster_create(scratch, before->width, before->height),
           new = raster_create(scratch, before->width, before->height);
    for (size_t i = 0; i < image_area(before); i++) {
        old.pixels[i] = vec3_load(before->pixels + 3 * i);
        new.pixels[i] = vec3_load(guided->color.pixels + 3 * i);
    }
    raster_blur(&old, sigma, scratch);
    raster_blur(&new, sigma, scratch);
    for (size_t i = 0; i < image_area(before); i++) {
        Vec3 ratio =
            vec3_select(old.pixels[i] > 1e-20f, vec3_clamp(new.pixels[i] / old.pixels[i], 0, 1e9f), vec3_splat(1));
        ratio[3] = 1;
        guided->light[i] *= ratio;
        guided->haze[i] *= ratio;
    }
}

bool guided_relight(GuidedPicture *guided, const ExrFile *file, const char *const *settings, size_t count,
                    const char *path, Arena *arena, Diag *diag) {
    if (count == 0) {
        return true;
    }
    if (!guided_light_groups(file, arena)[0]) {
        return diag_error(diag, PLACE_FILE(path), "it has no light groups; render an EXR with --light-groups");
    }
    Arena *scratch = arena_create(arena);
    Image before = image_copy(&guided->color, scratch);
    bool ok = exr_load(file->parts.items[0], arena);
    for (size_t i = 0; ok && i < count; i++) {
        bool is_repeated = false;
        for (size_t later = i + 1; later < count; later++) {
            is_repeated |= strncmp(settings[i], settings[later], strcspn(settings[i], "=") + 1) == 0;
        }
        ok = is_repeated || add_change(file, settings[i], &guided->color, scratch, diag);
    }
    guided->meter = NULL; // its light is the old one
    if (ok && has_guides(guided)) {
        follow_change(guided, &before, scratch);
    }
    arena_destroy(scratch);
    return ok;
}

void guided_set_look(GuidedPicture *guided, Look look) {
    Vec3 gain = look_gain(&look) / look_gain(&guided->look);
    gain[3] = 1;
    if (guided->meter) {
        guided_set_look(guided->meter, look);
    }
    for (size_t i = 0; has_guides(guided) && !mask_all(gain == 1) && i < image_area(&guided->color); i++) {
        guided->light[i] *= gain;
        guided->haze[i] *= gain;
    }
    guided->look = look;
}
