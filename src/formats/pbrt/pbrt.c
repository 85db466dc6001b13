#include "formats/pbrt/pbrt.h"

#include "formats/pbrt/parser.h"

static Parser parser_create(const InputOptions *options, Builder *builder) {
    Load *load = builder_load(builder);
    Motion identity = motion_still(transform_identity());
    return (Parser){
        .builder = builder,
        .load = load,
        .diag = load->diag,
        .options = options,
        .arena = load->arena,
        .state.placement = placement_from_motion(identity),
        .camera_to_world = identity,
        .end_time = 1,
    };
}

static bool finish(Parser *parser, const char *name, InputInfo *info) {
    info->format = parser->dialect == DIALECT_V3 ? "pbrt-v3" : "pbrt-v4";
    if (!parser->world_begun) {
        return diag_error(parser->diag, PLACE_FILE(name), "this is not a whole scene: it has no WorldBegin");
    }
    return finish_blocks(parser) && finish_materials(parser) && finish_settings(parser) &&
           shape_jobs_run(&parser->jobs, parser->diag);
}

bool pbrt_load_file(const char *path, const InputOptions *options, Builder *builder, InputInfo *info) {
    Parser parser = parser_create(options, builder);
    return set_default_material(&parser) && parse_file(&parser, path, NO_PLACE) && finish(&parser, path, info);
}

bool pbrt_load_source(const SourceFile *source, const InputOptions *options, Builder *builder, InputInfo *info) {
    Parser parser = parser_create(options, builder);
    return set_default_material(&parser) && parse_main_source(&parser, source) && finish(&parser, source->name, info);
}
