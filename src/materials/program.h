// materials/program.h: all that is needed to shade a material while tracing. Private to this folder.
#pragma once

#include "materials/normals.h"
#include "materials/type.h"

// A shader's outputs are the inputs that vary, then the normal map or else the height.
enum { PROGRAM_MAX_OUTPUTS = MATERIAL_MAX_INPUTS + 1 };

#define NO_OUTPUT (-1)

typedef struct Prepared {
    Scattering scattering;
    BsdfStorage storage;
} Prepared;

typedef struct MaterialProgram {
    // For a mix, `shader` gives the amount unless that is the constant `amount`, and nothing else is set.
    const Material *choices[2];
    float amount;

    const Shader *shader;        // NULL if nothing varies
    const Shader *height_shader; // the height alone, for the points beside the one that is shaded; or NULL
    bool has_normal_map, is_anisotropic, is_used;
    Bumps bumps;
    bool is_constant; // no input differs between points or paths

    bool is_tilted;
    const Shader *turn_shader; // or NULL
    struct {
        int output; // or NO_OUTPUT
        bool is_map;
    } turns[TURNS];

    // A bit for each input that is to be put over the index outside, and the one that changes with the wavelength by
    // the last input, or NO_OUTPUT.
    uint64_t relative_indices;
    int dispersive_index;
    int input_count, varying_count;
    uint8_t varying[MATERIAL_MAX_INPUTS]; // the input that each output of the shader is
    const void *tables;

    size_t type_index;                // in MATERIALS, or just past them for a plugin
    const struct Prepared *prepared;  // for one lane; good only if it `is_constant`
    Vec3 inputs[MATERIAL_MAX_INPUTS]; // those that are constant
} MaterialProgram;

// tilt.c: sets the frames of a tilted material's layers, once the rest of the Bsdf is set. `bumped` is the shading
// normal after bump.
void tilt_layers(const MaterialProgram *program, const Surface *surface, Float3 bumped, Mask active, Bsdf *bsdf)
    PER_WIDTH(tilt_layers);
