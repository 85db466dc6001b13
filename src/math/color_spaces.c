// Matrices between colour spaces, and the colours of black bodies.
#include "math/spectrum.h"

#include <pthread.h>

static const Transform rgb_to_xyz = {.x = {0.412391f, 0.212639f, 0.019331f},
                                     .y = {0.357584f, 0.715169f, 0.119195f},
                                     .z = {0.180481f, 0.072192f, 0.950532f}};

Transform color_adaptation(Vec3 white_xyz) {
    const Transform xyz_to_cones = {
        .x = {0.8951f, -0.7502f, 0.0389f}, .y = {0.2664f, 1.7135f, -0.0685f}, .z = {-0.1614f, 0.0367f, 1.0296f}};
    Transform to_cones = transform_compose(&xyz_to_cones, &rgb_to_xyz), to_rgb;
    transform_invert(&to_cones, &to_rgb);
    Transform adapt =
        transform_scale(transform_vector(&to_cones, vec3_splat(1)) / transform_vector(&xyz_to_cones, white_xyz));
    Transform adapted = transform_compose(&adapt, &to_cones);
    return transform_compose(&to_rgb, &adapted);
}

// Some writers mean plain XYZ, whose white is no light's.
bool color_space_from_primaries(const float xy[8], Transform *to_rec709) {
    Vec3 colors[4];
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        colors[i] = vec3(xy[2 * i], xy[2 * i + 1], 1 - xy[2 * i] - xy[2 * i + 1]);
    }
    Transform to_xyz = {colors[0], colors[1], colors[2]}, inverse, from_xyz;
    if (!(xy[7] > 0) || !transform_invert(&to_xyz, &inverse)) {
        return false;
    }
    Vec3 white = colors[3] / xy[7], amounts = transform_vector(&inverse, white);
    to_xyz = (Transform){colors[0] * amounts[0], colors[1] * amounts[1], colors[2] * amounts[2]};
    transform_invert(&rgb_to_xyz, &from_xyz);
    bool is_xyz = xy[0] == 1 && xy[3] == 1;
    Transform plain = transform_compose(&from_xyz, &to_xyz),
              adapt = is_xyz ? transform_identity() : color_adaptation(white);
    *to_rec709 = transform_compose(&adapt, &plain);
    return transform_invert(to_rec709, &inverse);
}

static Vec3 black_bodies[BLACKBODY_STEPS + 1];

static void fill_black_bodies(void) {
    for (int i = 0; i <= BLACKBODY_STEPS; i++) {
        Vec3 color = spectrum_blackbody(BLACKBODY_COOLEST * BLACKBODY_STEPS / maxf((float)i, 0.1f), SPECTRUM_EMISSION);
        black_bodies[i] = color_with_unit_luminance(vec3_max(color / vec3_largest(color), vec3_splat(0)));
    }
}

const Vec3 *blackbody_colors(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_black_bodies);
    return black_bodies;
}
