// Smoke, cloud or fire from an OpenVDB or NanoVDB file.
#include "base/file.h"
#include "media/coefficients.h"
#include "media/grid.h"
#include "media/vdb/files.h"

typedef struct VolumeFile {
    Load *load;
    const Params *params;
    const Transform *to_world;
    const char *path;
    __typeof__(nanovdb_read) *read;
} VolumeFile;

static bool check(const VolumeFile *file, const SparseGrid *grid, const char *name, Place place) {
    Diag *diag = file->load->diag;
    if (!grid->is_found) {
        return diag_error(diag, place, "'%s' has no grid '%s'; it has%.300s", file->path, name,
                          grid->names[0] ? grid->names : " none");
    }
    if (!grid->is_float) {
        return diag_error(diag, place, "the grid '%s' is not of plain floats", name);
    }
    return !grid->is_level_set ||
           diag_error(diag, place, "the grid '%s' is a level set, which holds distances; convert it to a fog volume",
                      name);
}

// Reads the grid that a parameter names. One that is `optional`, and that the scene did not ask for, may be left NULL.
static bool read_grid(const VolumeFile *file, const char *param, bool optional, const Voxels **voxels) {
    const char *name = params_string(file->params, param);
    if (!name || (optional && !name[0])) {
        return true;
    }
    Load *load = file->load;
    Place place = params_place(file->params, params_given(file->params, param) ? param : "filename");
    Arena *scratch = arena_create(load->arena);
    SparseGrid grid;
    bool ok = file->read(file->path, name, scratch, load->diag, place, &grid);
    if (ok && (grid.is_found || !optional || params_given(file->params, param))) {
        ok = check(file, &grid, name, place) && sparse_to_voxels(&grid, file->to_world, load, place, voxels);
    }
    arena_destroy(scratch);
    return ok;
}

static bool prepare(Medium *medium, Load *load, const Params *params, const Transform *to_world) {
    Place place = params_place(params, "filename");
    VolumeFile file = {load, params, to_world, finder_find(&load->finder, params_string(params, "filename"), place)};
    if (!file.path) {
        return false;
    }
    Bytes start = file_read_start(file.path, load->arena);
    file.read = strncmp((const char *)start.data, "NanoVDB", strlen("NanoVDB")) == 0 ? nanovdb_read : openvdb_read;
    Grid *grid = ARENA_NEW(load->arena, Grid);
    const Voxels *temperature = NULL;
    bool has_color = params_given(params, "Le");
    if (!read_grid(&file, "gridname", false, &grid->density) || !read_grid(&file, "emissionname", true, &grid->glow) ||
        (!has_color && !read_grid(&file, "temperaturename", true, &temperature))) {
        return false;
    }
    if (temperature) {
        grid_set_temperature(grid, temperature, params);
    }
    medium_read_coefficients(medium, params);
    medium->emission = (has_color ? params_vec3(params, "Le") : vec3_splat(temperature || grid->glow ? 1 : 0)) *
                       params_float(params, "Lescale");
    medium->grid = grid;
    return true;
}

static const ParamSpec params[] = {
    {"filename", PARAM_STRING, NULL, "A `.vdb` or `.nvdb` file.", .required = true},
    MEDIUM_COEFFICIENT_PARAMS,
    {"gridname", PARAM_STRING, "density", "The grid that multiplies both coefficients."},
    {"temperaturename", PARAM_STRING, "temperature",
     "A grid of kelvin. If the file has it, what absorbs glows as a black body."},
    {"Le", PARAM_COLOR, NULL, "The radiance of what absorbs, in place of that.", .max = INFINITY},
    {"emissionname", PARAM_STRING, NULL, "A grid that multiplies the radiance, such as `flames`."},
    {"Lescale", PARAM_FLOAT, "1", "Multiplies the radiance.", .max = INFINITY},
    MEDIUM_TEMPERATURE_PARAMS,
    {0},
};

const MediumType medium_nanovdb = {{"nanovdb", "Smoke, cloud or fire from an OpenVDB or NanoVDB file.", params},
                                   prepare};
