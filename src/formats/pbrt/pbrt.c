#include "formats/pbrt/pbrt.h"

#include "formats/pbrt/parser.h"

static Parser parser_create(const InputOptions *options, Builder *builder) {
    Load *load = builder_load(builder);
    Motion64 identity = motion64_still(transform64_from(transform_identity()));
    return (Parser){
        .builder = builder,
        .load = load,
        .diag = load->diag,
        .options = options,
        .shapes = shapes_with_files(load->arena),
        .arena = load->arena,
        .state.placement = placement_from_motion(identity),
        .camera_to_world = identity,
        .camera_target = vec3_splat(NAN),
        .end_time = 1,
    };
}

static bool finish(Parser *parser, const char *name, InputInfo *info) {
    info->format = parser->dialect == DIALECT_V3 ? "pbrt-v3" : "pbrt-v4";
    if (!parser->world_begun && !parser->options->may_be_part) {
        return make_early_media(parser) &&
               diag_error(parser->diag, PLACE_FILE(name), "this is not a whole scene: it has no WorldBegin");
    }
    if (!finish_blocks(parser) || !finish_materials(parser) || !finish_settings(parser) ||
        !builder_catch_up(parser->builder)) {
        return false;
    }
    for (size_t i = 0; i < parser->materials.entries.count; i++) {
        SceneMaterial *entry = parser->materials.entries.items[i].value;
        map_put(&info->materials, parser->arena, entry->name, &entry->material);
    }
    graph_forget_origin(parser->load->graph); // styles are given the world's own positions
    builder_settle_handedness(parser->builder);
    return shape_jobs_run(&parser->jobs, parser->diag);
}

bool pbrt_load_file(const char *path, const InputOptions *options, Builder *builder, InputInfo *info) {
    Parser parser = parser_create(options, builder);
    return set_default_material(&parser) && parse_file(&parser, path, NO_PLACE) && finish(&parser, path, info);
}

bool pbrt_load_source(const SourceFile *source, const InputOptions *options, Builder *builder, InputInfo *info) {
    Parser parser = parser_create(options, builder);
    return set_default_material(&parser) && parse_main_source(&parser, source) && finish(&parser, source->name, info);
}
