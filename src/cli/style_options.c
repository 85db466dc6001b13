#include "cli/style_options.h"

#include "base/text.h"

const Option style_options[] = {
    {"--style", OPTION_TEXT, "NAME_OR_FILE", "Replace the scene's style; \"none\" is photoreal."},
    {"--set", OPTION_TEXT, "STAGE.PARAMETER=VALUE", "Adjust the style; repeatable."},
    {0},
};

StyleRequest style_request_from(const Arguments *arguments, Arena *arena) {
    StyleRequest request = {.style = arguments_text(arguments, "--style"),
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
