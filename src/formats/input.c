#include "formats/input.h"

#include "formats/pbrt/pbrt.h"

bool input_load(const char *path, const InputOptions *options, Builder *builder, InputInfo *info) {
    Load *load = builder_load(builder);
    load->folder = path_folder(path, load->arena);
    path = load_find(&(Load){.arena = load->arena, .diag = load->diag, .folder = "."}, path, NO_PLACE);
    return path && pbrt_load_file(path, options, builder, info);
}

bool input_load_text(const char *name, const char *text, const InputOptions *options, Builder *builder,
                     InputInfo *info) {
    Load *load = builder_load(builder);
    const SourceFile *source = source_from_text(name, text, load->arena).file;
    load_note_input(load, (Bytes){(const uint8_t *)source->text, source->length});
    load->folder = load->folder ? load->folder : ".";
    return pbrt_load_source(source, options ? options : &(InputOptions){0}, builder, info ? info : &(InputInfo){0});
}
