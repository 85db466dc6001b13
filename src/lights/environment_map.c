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

// Wraps round in longitude and stops at the poles. `x` is at most one picture's width outside.
static inline Vec3 texel(const Image *image, int x, int y) {
    x += x < 0 ? image->width : 0;
    x -= x >= image->width ? image->width : 0;
    return vec3_load_padded(image_pixel(image, x, clampi(y, 0, image->height - 1)));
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

// The mean luminance of `environment_map_color` over one texel.
static float texel_luminance(const EnvironmentMap *environment_map, int x, int y) {
    if (environment_map->is_equal_area) {
        return color_luminance(texel(&environment_map->image, x, y));
    }
    static const float TENT[3] = {0.125f, 0.75f, 0.125f};
    Vec3 sum = vec3_splat(0);
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            sum += TENT[i] * TENT[j] * texel(&environment_map->image, x + i - 1, y + j - 1);
        }
    }
    return color_luminance(sum);
}

// The material's own samples find the dim parts well, so shadow rays go to what exceeds the mean (Karlik et al. 2019,
// "MIS compensation"). The dim parts keep a fraction, because photons can start from nowhere else.
Distribution environment_map_distribution(const EnvironmentMap *environment_map, float mean, Arena *arena) {
    const float dim_fraction = 0.1f;
    int width = environment_map->image.width;
    int height = environment_map->image.height;
    Arena *scratch = arena_create(arena);
    float *weights = ARENA_ARRAY(scratch, float, (size_t)width *height);
    for (int y = 0; y < height; y++) {
        float stretch = environment_map_stretch(environment_map, texel_direction(environment_map, 0, y));
        for (int x = 0; x < width; x++) {
            float luminance = texel_luminance(environment_map, x, y);
            weights[(size_t)y * width + x] = maxf(luminance - mean, dim_fraction * luminance) * stretch;
        }
    }
    Distribution distribution = distribution_create(weights, width, height, arena);
    arena_destroy(scratch);
    return distribution;
}
