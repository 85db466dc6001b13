#include "cli/style_options.h"

const Option style_options[] = {
    {"--style", OPTION_TEXT, "NAME_OR_FILE", "Replace the scene's style; \"none\" is photoreal."},
    {"--set", OPTION_TEXT, "STAGE.PARAMETER=VALUE", "Adjust the style; repeatable."},
    {0},
};

StyleRequest style_request_from(const Arguments *arguments, Arena *arena) {
    StyleRequest request = {.style = arguments_text(arguments, "--style"),
                            .guides = arguments_has(arguments, "--guides")};
    request.settings = arguments_all(arguments, "--set", arena, &request.setting_count);
    return request;
}
