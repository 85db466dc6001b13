#include "cli/style_options.h"

#include "base/text.h"

const Option style_options[] = {
    {"--style", OPTION_TEXT, "NAME_OR_FILE", "Replace the scene's style; \"none\" is photoreal."},
    {"--set", OPTION_TEXT, "STAGE.PARAMETER=VALUE", "Adjust the style; repeatable."},
    {"--only", OPTION_TEXT, "NAMES",
     "Style only the shapes or materials of these names, and leave the rest photoreal."},
    {"--except", OPTION_TEXT, "NAMES", "Leave the shapes or materials of these names photoreal."},
    {0},
};

const Option grade_options[] = {
    {"--exposure", OPTION_NUMBER, "STOPS", "Brighten the picture by this much more than its film does.", .min = -64,
     .max = 64},
    {"--view", OPTION_TEXT, "NAME",
     "The display transform: agx, filmic, vivid, reinhard, none, or an OpenColorIO view."},
    {"--ocio", OPTION_TEXT, "FILE", "An OpenColorIO configuration; by default, $OCIO.", .is_local = true},
    {"--color-space", OPTION_TEXT, "NAME", "That of an EXR, such as ACEScg; by default, linear Rec. 709."},
    {"--bits", OPTION_TEXT, "8|16", "For each channel of a PNG or TIFF.", .choices = "8 16"},
    {0},
};

bool grade_from(const Arguments *arguments, Arena *arena, Diag *diag, Grade *grade) {
    const char *bits = arguments_text(arguments, "--bits");
    GradeRequest request = {arguments_text(arguments, "--view"), arguments_text(arguments, "--ocio"),
                            arguments_text(arguments, "--color-space"), bits && strcmp(bits, "16") == 0 ? 16 : 8,
                            (float)arguments_number(arguments, "--exposure", 0)};
    return grade_prepare(request, arena, diag, grade);
}

bool crop_from(const Arguments *arguments, int width, int height, Diag *diag, PixelRect *part) {
    View view = {width, height, {0, 0, 1, 1}};
    const Argument *crop = arguments_find(arguments, "--crop");
    if (crop) {
        view_crop(&view, (const float[]){(float)crop->numbers[0], (float)crop->numbers[1], (float)crop->numbers[2],
                                         (float)crop->numbers[3]});
    }
    *part = view_cropped(&view);
    return (part->width > 0 && part->height > 0) ||
           diag_error(diag, NO_PLACE, "the crop leaves no pixel of the %d x %d picture", width, height);
}

// An option that is repeated adds to its list.
static const char *names_from(const Arguments *arguments, const char *option, Arena *arena) {
    size_t count;
    const char **lists = arguments_all(arguments, option, arena, &count), *all = NULL;
    for (size_t i = 0; i < count; i++) {
        all = all ? arena_format(arena, "%s,%s", all, lists[i]) : lists[i];
    }
    return all;
}

StyleRequest style_request_from(const Arguments *arguments, Arena *arena) {
    StyleRequest request = {.style = arguments_text(arguments, "--style"),
                            .only = names_from(arguments, "--only", arena),
                            .except = names_from(arguments, "--except", arena),
                            .guides = arguments_has(arguments, "--guides"),
                            .is_partial = arguments_has(arguments, "--passes"),
                            .is_animation = arguments_has(arguments, "--frames")};
    size_t path_count;
    const char **paths = arguments_all(arguments, "--output", arena, &path_count);
    for (size_t i = 0; i < path_count; i++) {
        request.svg |= path_has_extension(paths[i], ".svg");
    }
    request.settings = arguments_all(arguments, "--set", arena, &request.setting_count);
    return request;
}

const char *style_preset_list(Arena *arena) {
    Text list = text_start(arena);
    for (const char *const *preset = style_presets(arena); *preset; preset++) {
        text_format(&list, "%s%s", list.length ? ", " : "", *preset);
    }
    return list.chars;
}

Load *style_load_from(const Arguments *arguments, Arena *arena, Diag *diag) {
    size_t count;
    const char **allowed = arguments_all(arguments, "--allow", arena, &count);
    return styling_load_create(allowed, count, arena, diag);
}

bool claim_pictures(const char *const *paths, size_t count, Destinations *destinations) {
    for (size_t i = 0; i < count; i++) {
        if (!output_check_format(paths[i], 1, 1, destinations->diag) ||
            !destinations_claim(destinations, paths[i], "-o")) {
            return false;
        }
    }
    return true;
}
