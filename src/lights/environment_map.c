#include "lights/environment_map.h"

#include "lights/light_type.h"

bool environment_map_read(Load *load, const Params *params, EnvironmentMap *environment_map) {
    *environment_map = (EnvironmentMap){0};
    if (!light_read_picture(load, params, false, &environment_map->image)) {
        return false;
    }
    const char *mapping = params_string(params, "mapping");
    bool looks_equal_area =
        environment_map->image.width == environment_map->image.height && !params_given(params, "mapname");
    environment_map->is_equal_area =
        strcmp(mapping, "auto") == 0 ? looks_equal_area : strcmp(mapping, "equalarea") == 0;
    return true;
}

static inline Vec3 texel(const Image *image, int x, int y) {
    return vec3_load(image_pixel(image, x, y));
}

static Vec3 texel_direction(const EnvironmentMap *environment_map, int x, int y) {
    Vec2 center = {((float)x + 0.5f) / (float)environment_map->image.width,
                   ((float)y + 0.5f) / (float)environment_map->image.height};
    return environment_map_direction(environment_map, center);
}

EnvironmentMapMeasure environment_map_measure(const EnvironmentMap *environment_map) {
    const Image *image = &environment_map->image;
    double sphere = 0;
    double total = 0;
    double upward = 0;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            Vec3 direction = texel_direction(environment_map, x, y);
            double stretch = environment_map_stretch(environment_map, direction);
            double light = color_luminance(texel(image, x, y)) * stretch;
            sphere += stretch;
            total += light;
            upward += light * maxf(direction[2], 0);
        }
    }
    return (EnvironmentMapMeasure){.mean = (float)(total / sphere), .illuminance = (float)(upward / sphere) * 4 * PI};
}

// The material's own samples find the dim parts well, so shadow rays go to what exceeds the mean (Karlik et al. 2019,
// "MIS compensation"). The dim parts keep a fraction, for the photons, which draw from the same table.
void environment_map_tabulate(EnvironmentMap *environment_map, float mean, Arena *arena) {
    const float dim_fraction = 0.1f;
    const Image plain = environment_map->image;
    size_t count = (size_t)plain.width * plain.height;
    Arena *scratch = arena_create(arena);
    float *weights = ARENA_ARRAY(scratch, float, count);
    for (int y = 0; y < plain.height; y++) {
        float stretch = environment_map_stretch(environment_map, texel_direction(environment_map, 0, y));
        for (int x = 0; x < plain.width; x++) {
            float luminance = color_luminance(texel(&plain, x, y));
            weights[(size_t)y * plain.width + x] = maxf(luminance - mean, dim_fraction * luminance) * stretch;
        }
    }
    environment_map->table = distribution_create(weights, plain.width, plain.height, arena);
    environment_map->image = image_create(arena, plain.width, plain.height, 4);
    for (int y = 0; y < plain.height; y++) {
        for (int x = 0; x < plain.width; x++) {
            float *pixel = image_pixel(&environment_map->image, x, y);
            vec3_store(pixel, texel(&plain, x, y));
            pixel[3] = distribution_density(&environment_map->table, x, y);
        }
    }
    arena_destroy(scratch);
}
