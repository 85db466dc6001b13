#include "cli/style_options.h"

#include "base/text.h"

#include <sys/stat.h>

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

bool check_is_not_input(const char *output, const char *input, Diag *diag) {
    struct stat written;
    struct stat read;
    bool is_same = stat(output, &written) == 0 && stat(input, &read) == 0 && written.st_dev == read.st_dev &&
                   written.st_ino == read.st_ino;
    return !is_same ||
           diag_error(diag, PLACE_FILE(output), "this is the input, which would be lost; choose another name");
}
