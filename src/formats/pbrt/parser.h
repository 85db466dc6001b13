// formats/pbrt/parser.h: the state of a scene file as it is read. Private to this folder.
//
// Every function that returns false or NULL has reported why.
#pragma once

#include "base/map.h"
#include "formats/pbrt/placement.h"
#include "formats/shape_request.h"

// A quoted argument of a directive.
typedef struct Name {
    const char *text;
    Place place;
} Name;

// `"type" "float x" 1 ...`
typedef struct Described {
    Name type;
    Params params;
} Described;

// A material may be used before it can be made, so shapes point to `material` from the start and it is filled in later.
typedef struct SceneMaterial {
    Material material;
    const char *name; // or NULL
    Place place;      // of its definition, else of its first use
    Described description;
    enum { MATERIAL_UNDEFINED, MATERIAL_DEFINED, MATERIAL_IN_MAKING, MATERIAL_MADE } stage;
    bool reads_model; // it is made again for each of a model's materials that it replaces
    bool is_used;
} SceneMaterial;

typedef enum Target { TARGET_SHAPE, TARGET_LIGHT, TARGET_MATERIAL, TARGET_MEDIUM, TARGET_TEXTURE, TARGETS } Target;

// What AttributeBegin saves.
typedef struct Attributes {
    Placement placement;
    SceneMaterial *material;
    const Emitter *emitter;
    Name inside, outside; // media; a NULL text is vacuum
    bool reversed;
    const Transform *color_space;    // to Rec. 709, or NULL
    const Params *defaults[TARGETS]; // from `Attribute`, or NULL
} Attributes;

typedef enum BlockKind { BLOCK_ATTRIBUTE, BLOCK_TRANSFORM, BLOCK_OBJECT } BlockKind;

typedef struct Block {
    BlockKind kind;
    Place place;
    Attributes saved;
    size_t shadowed_count;
} Block;

// In pbrt-v3, a texture or material that is redefined in a block comes back at the block's end.
typedef struct Shadowed {
    const char *name;
    SceneMaterial *material; // or NULL for a texture
    Node texture;
    bool is_color;
} Shadowed;

typedef struct EarlyInstance {
    Name object;
    Motion64 to_world;
    const UserValue *values;
    const char *name;
} EarlyInstance;

typedef struct SceneObject {
    Vec3 origin; // of the space that its shapes are kept in
    uint32_t index;
    bool has_shapes;
} SceneObject;

// A medium before WorldBegin waits for it, and so for the origin.
typedef struct EarlyMedium {
    const char *name;
    Described description;
    Transform64 to_world;
} EarlyMedium;

typedef struct Parser {
    Builder *builder;
    Load *load;
    Diag *diag;
    const InputOptions *options;
    const Registry *shapes;
    Arena *arena; // the scene's

    // For the directive in hand.
    Tokens *tokens;
    Place directive;

    int includes; // so far
    Map included; // from a name to its SourceFile, if that is small
    bool has_models;
    bool reads_model; // the material in the making, through one that it mixes

    // For the file in hand.
    const struct OpenFile *file;
    int depth;       // of its includers
    bool keeps_text; // it may hold a program that is compiled later

    Dialect dialect;
    bool world_begun;
    SceneObject *object; // the open one, or NULL
    Attributes state;
    ARRAY(Block) blocks;
    ARRAY(Shadowed) shadowed;
    Map coordinate_systems, materials, media, objects;
    SceneMaterial *default_material;
    ARRAY(SceneMaterial *) unmade_materials;
    ARRAY(EarlyInstance) early_instances; // of objects that were not defined yet
    ARRAY(EarlyMedium) early_media;
    ShapeJobs jobs;
    ShapeCrowd crowd;
    const MotionKey64 *rounded_keys; // of the last shape
    Motion rounded_motion;           // what they came to

    // These depend on the dialect and on each other, so they take effect at the end.
    Described camera, film, filter, sampler, integrator;
    Motion64 camera_to_world;
    Vec3 camera_target; // of the last LookAt, or NaN
    Vec3 camera_up;     // likewise, or zero
    Name camera_medium;
    float start_time, end_time;
} Parser;

// ---- directives.c

// Runs the directives up to the end of `source`.
MUST_USE bool parse_directives(Parser *parser, const SourceFile *source);

// ---- variables.c

// The same, with the values of any variables put in.
MUST_USE bool parse_with_variables(Parser *parser, const SourceFile *source);
bool directive_define(Parser *parser);

// ---- files.c

MUST_USE bool parse_file(Parser *parser, const char *path, Place place);
MUST_USE bool parse_main_source(Parser *parser, const SourceFile *source);
bool directive_include(Parser *parser);
bool directive_import(Parser *parser);

// ---- arguments.c

// `what` is as in "a material's name". The text lives in `arena`.
MUST_USE bool read_name(Parser *parser, const char *what, Arena *arena, Name *name);
MUST_USE bool read_numbers(Parser *parser, double *numbers, int count); // with or without brackets

// Reads a parameter list into `params`, with all colours as Rec. 709.
MUST_USE bool read_params(Parser *parser, Arena *arena, Params *params);
MUST_USE bool read_described(Parser *parser, const char *what, Arena *arena, Described *described);

// Takes the parameter "type" out of the list, as the description's type.
MUST_USE bool take_type_param(Parser *parser, Described *described);

// Whether the registry's type, or all of its types, take a parameter of this name.
bool type_takes_param(const Registry *registry, const char *type, const char *name);

// Adds what `Attribute` gave for the target, where the type takes it and the list lacks it.
void add_attribute_defaults(const Parser *parser, Target target, const Registry *registry, Described *described,
                            Arena *arena);

// ---- colors.c

MUST_USE bool convert_colors(Parser *parser, Params *params, Arena *arena);
bool directive_color_space(Parser *parser);

// ---- transforms.c

Motion64 current_motion(const Parser *parser);
void name_coordinate_system(Parser *parser, const char *name, Motion64 motion);
bool directive_identity(Parser *parser);
bool directive_translate(Parser *parser);
bool directive_scale(Parser *parser);
bool directive_rotate(Parser *parser);
bool directive_look_at(Parser *parser);
bool directive_transform(Parser *parser);
bool directive_concat_transform(Parser *parser);
bool directive_coordinate_system(Parser *parser);
bool directive_coord_sys_transform(Parser *parser);
bool directive_transform_times(Parser *parser);
bool directive_active_transform(Parser *parser);
bool directive_keyframe(Parser *parser);

// ---- origin.c: single precision is too coarse for map coordinates, so such a scene is rendered about its camera.

void choose_origin(Parser *parser); // at WorldBegin
Vec3 render_origin(const Parser *parser);

// The current transform at time 0, into the space that is rendered.
Transform current_transform(const Parser *parser);

// The same for a light and a shape. They read any far points among the parameters again, as offsets from the first.
Transform place_light(const Parser *parser, Described *light);
void place_shape(Parser *parser, Described *shape, ShapeSetup *setup, Arena *arena);

// ---- blocks.c

void remember_shadowed(Parser *parser, Shadowed shadowed);
MUST_USE bool finish_blocks(Parser *parser);
bool directive_attribute_begin(Parser *parser);
bool directive_attribute_end(Parser *parser);
bool directive_transform_begin(Parser *parser);
bool directive_transform_end(Parser *parser);
bool directive_object_begin(Parser *parser);
bool directive_object_end(Parser *parser);
bool directive_object_instance(Parser *parser);
bool directive_attribute(Parser *parser);

// ---- settings.c

MUST_USE bool finish_settings(Parser *parser);
bool directive_camera(Parser *parser);
bool directive_film(Parser *parser);
bool directive_pixel_filter(Parser *parser);
bool directive_sampler(Parser *parser);
bool directive_integrator(Parser *parser);
bool directive_without_effect(Parser *parser);
bool directive_option(Parser *parser);
bool directive_stylize(Parser *parser);
bool directive_world_begin(Parser *parser);
bool directive_world_end(Parser *parser);

// ---- materials.c

MUST_USE bool set_default_material(Parser *parser);
MUST_USE bool finish_materials(Parser *parser);

// The current material, as changed by any of its parameters that a pbrt-v3 shape gives. Removes those from the shape.
MUST_USE const Material *material_for_shape(Parser *parser, Described *shape);
bool directive_material(Parser *parser);
bool directive_make_named_material(Parser *parser);
bool directive_named_material(Parser *parser);

// As the members of ShapeRequest.
bool has_named_material(const ShapeRequest *request, const char *name);
const Material *material_for_model(const ShapeRequest *request, const char *name, const ModelNodes *model);

// ---- forgive.c: what pbrt-v3 survives with a warning. In another dialect these do nothing, and return false.

// Whether the registry lacks the type, so that the directive is to be skipped.
bool forgive_type(const Parser *parser, const Registry *registry, Name type);

// Whether the map lacks the name, so that there is to be none.
bool forgive_name(const Parser *parser, const Map *map, Name name, const char *what);

// Whether the string names a file that is not there. `instead` says what then happens.
bool forgive_file(const Parser *parser, const Param *file, const char *instead);

// These take out of the list what names a texture that is not there, and a word that is not among its row's choices.
void forgive_textures(const Parser *parser, Params *params);
void forgive_choice(const Parser *parser, const Registry *registry, Described *described, const char *name);

// ---- textures.c

bool directive_texture(Parser *parser);
bool directive_shader_words(Parser *parser);

// ---- world.c

MUST_USE bool find_medium(const Parser *parser, Name name, const Medium **medium);
MUST_USE bool make_early_media(Parser *parser);
bool directive_make_named_medium(Parser *parser);
bool directive_medium_interface(Parser *parser);
bool directive_light_source(Parser *parser);
bool directive_area_light_source(Parser *parser);
bool directive_reverse_orientation(Parser *parser);
bool directive_shape(Parser *parser);
