// base/params.h: parameter lists, such as `"float eta" 1.5 "rgb L" [1 1 1]`, and the tables that describe them.
//
// A list is parsed or put together, then bound to a table. After that the getters cannot fail; asking for a name
// that is not in the table is our bug.
#pragma once

#include "base/tokens.h"

// What a user wrote before the name. Synonyms (`point`, `normal3`, `color`) share a type.
typedef enum ParamType {
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_VECTOR2,
    TYPE_VECTOR3,
    TYPE_RGB,
    TYPE_XYZ,       // these three are turned into TYPE_RGB by the scene reader,
    TYPE_BLACKBODY, // before the list is bound
    TYPE_SPECTRUM,
    TYPE_STRING,
    TYPE_TEXTURE,
    TYPE_NODE, // a node of the shade graph, given by a loader; in `integers[0]`
} ParamType;

typedef struct Param {
    const char *name;
    ParamType type;
    size_t count;      // of single numbers or strings
    int32_t *integers; // for TYPE_BOOL, TYPE_INTEGER and TYPE_NODE
    float *floats;
    const char **strings;
    Place name_place;
    Place value_place; // of the first value; for a string, its text as written. No place if it was not parsed
    bool is_fallback;
} Param;

// What a table accepts. Integers and floats stand in for each other where the value fits, and one number for a colour.
typedef enum ParamKind {
    PARAM_BOOL,
    PARAM_INT,
    PARAM_FLOAT,
    PARAM_STRING,
    PARAM_VECTOR,
    PARAM_COLOR,
    PARAM_FLOAT_TEXTURE, // a number, a texture's name, or an RPN program as a string
    PARAM_COLOR_TEXTURE, // a colour, a texture's name, or an RPN program as a string
    PARAM_INTS,
    PARAM_FLOATS, // also lists of points and colours
    PARAM_STRINGS,
} ParamKind;

// A table ends with a zeroed row.
typedef struct ParamSpec {
    const char *name;
    ParamKind kind;
    const char *fallback; // bare values, such as "0 1 0", "true" or "repeat"; NULL if there is none
    const char *doc;      // one sentence for the reference; NULL marks a name that is accepted and has no effect
    bool required;
    float min, max;      // of every number given, if they differ
    int group;           // a list's length is a multiple of this
    const char *choices; // for a string: the valid words, separated by spaces
    const char *flag;    // the option of the command line that overrides it, if any
    bool is_file;        // of a stage: it names one, and so cannot be set from the live page
    bool in_pixels;      // of a stage: a length, which follows the resolution if the style asks
} ParamSpec;

typedef struct Params {
    ARRAY(Param) list;
    Place place; // of the type's name in the directive
} Params;

// Reads `"type name" value` pairs for as long as the next token is a string, and adds them to `params`.
MUST_USE bool params_parse(Tokens *tokens, Arena *arena, Params *params);

// The same from a string, for loaders and tests.
MUST_USE bool params_from_text(const char *text, Arena *arena, Diag *diag, Params *params);

// Adds `param` as it is, in place of any of the same name.
void params_put(Params *params, Arena *arena, Param param);

// These replace any parameter of the same name, and copy their arguments.
void params_set_floats(Params *params, Arena *arena, const char *name, ParamType type, const float *values,
                       size_t count);
void params_set_float(Params *params, Arena *arena, const char *name, float value);
void params_set_int(Params *params, Arena *arena, const char *name, ParamType type, int32_t value);
void params_set_string(Params *params, Arena *arena, const char *name, const char *value);
void params_remove(Params *params, const char *name);
Params params_copy(const Params *params, Arena *arena); // a new list that shares the values

// Checks types, counts, ranges and choices against `tables`, a NULL-ended list; converts numbers to the kind asked
// for; adds the fallbacks. An unknown name is a warning with the nearest valid one. `what` is as in "material
// 'diffuse'".
MUST_USE bool params_bind_all(Params *params, const ParamSpec *const *tables, const char *what, Arena *arena,
                              Diag *diag);
MUST_USE bool params_bind(Params *params, const ParamSpec *table, const char *what, Arena *arena, Diag *diag);

Param *params_find(const Params *params, const char *name); // NULL if absent; works before binding too
bool params_given(const Params *params, const char *name);  // present, and not a fallback
Place params_place(const Params *params, const char *name); // of the value, else of the directive

bool params_bool(const Params *params, const char *name);
int params_int(const Params *params, const char *name);
float params_float(const Params *params, const char *name);
const char *params_string(const Params *params, const char *name);                 // NULL if absent
int params_choice(const Params *params, const ParamSpec *table, const char *name); // the position among `choices`
// For PARAM_VECTOR and PARAM_COLOR, see `params_vec3` in math/vec.h.

const char *param_kind_name(ParamKind kind);
