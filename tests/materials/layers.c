// The closed forms of coats and of subsurface colour, against random walks through the same layers.
#include "fixture.h"
#include "math/random.h"
#include "math/warp.h"

MATERIAL_SUITE(layers);

enum { WALKS = 60000, MAX_DEPTH = 10 };

typedef struct Stack {
    const Material *coat, *base;
    float thickness;
} Stack;

// False if the ray is absorbed.
static bool scatter(const Material *material, Rng *rng, Vec3 *direction, Vec3 *weight) {
    Bsdf bsdf;
    BsdfSample sample;
    shade_flat(material, -*direction, &bsdf);
    if (!bsdf_sample(&bsdf, rng_vec4(rng), TRANSPORT_PHOTON, &sample)) {
        return false;
    }
    *direction = sample.direction;
    *weight *= sample.weight;
    return true;
}

static Vec3 walk_once(const Stack *stack, Rng *rng, Vec3 *direction) {
    Vec3 weight = vec3_splat(1);
    for (int depth = 0; depth <= MAX_DEPTH; depth++) {
        bool is_at_coat = depth % 2 == 0;
        if (!scatter(is_at_coat ? stack->coat : stack->base, rng, direction, &weight)) {
            break;
        }
        if (is_at_coat && (*direction)[2] > 0) {
            return weight;
        }
        weight *= expf(-stack->thickness / fabsf((*direction)[2]));
    }
    return vec3_splat(0);
}

// Compares all the light that is returned, and how closely it gathers about the mirror direction.
static void expect_like_walk(const Material *material, Stack stack, float tolerance, const char *what) {
    static const float angles[] = {0, 45, 70};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        Vec3 view = direction_at(angles[i]);
        Rng rng = rng_seeded(11, 0);
        Vec3 walked = {0};
        Vec3 walked_moment = {0};
        Vec3 moment = {0};
        for (int walk = 0; walk < WALKS; walk++) {
            Vec3 direction = -view;
            Vec3 weight = walk_once(&stack, &rng, &direction);
            walked += weight;
            walked_moment += direction * vec3_mean(weight);
            direction = -view;
            weight = vec3_splat(1);
            if (scatter(material, &rng, &direction, &weight)) {
                moment += direction * vec3_mean(weight);
            }
        }
        const char *label = arena_format(workspace.arena, "%s at %g degrees", what, angles[i]);
        expect_near(albedo_from(material, view), walked / WALKS, tolerance, label);
        expect_near(moment / WALKS, walked_moment / WALKS, 2 * tolerance,
                    arena_format(workspace.arena, "mean direction, %s", label));
    }
}

static const Material *coat_with(float roughness) {
    return make_material("dielectric", arena_format(workspace.arena, "\"float roughness\" %g", roughness));
}

Test(layers, coated_diffuse_matches_a_walk) {
    // Roughness, thickness and the base's grey.
    static const float cases[][3] = {{0, 0.01f, 1},    {0, 0.01f, 0.1f},    {0.01f, 0.01f, 0.6f},
                                     {0.1f, 0.01f, 1}, {0.5f, 0.01f, 0.8f}, {0.01f, 0.3f, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *color = arena_format(workspace.arena, "\"float reflectance\" %g", cases[i][2]);
        const char *params = arena_format(workspace.arena, "%s \"float roughness\" %g \"float thickness\" %g", color,
                                          cases[i][0], cases[i][1]);
        Stack stack = {coat_with(cases[i][0]), make_material("diffuse", color), cases[i][1]};
        expect_like_walk(make_material("coateddiffuse", params), stack, 0.008f, params);
    }
}

// The wanted colour is from the same series, summed at each wavelength of the orange's smooth spectrum.
Test(layers, a_vivid_base_keeps_the_hue_that_its_spectrum_gives) {
    const Material *orange = make_material("coateddiffuse", "\"rgb reflectance\" [0.995 0.379 0.0135]");
    const float coat = 0.04f;
    expect_near(albedo_from(orange, direction_at(0)) - coat, vec3(0.698f, 0.189f, 0), 0.025f, "orange");
}

Test(layers, coated_metal_is_near_a_walk) {
    static const float cases[][2] = {{0, 0},     {0, 0.005f},    {0, 0.05f},  {0, 0.3f},
                                     {0.05f, 0}, {0.05f, 0.05f}, {0.3f, 0.1f}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *params = arena_format(workspace.arena,
                                          "\"rgb conductor.eta\" [0.15 0.9 1.5] \"rgb conductor.k\" [6 3 1.5] \"float "
                                          "interface.roughness\" %g \"float conductor.roughness\" %g",
                                          cases[i][0], cases[i][1]);
        const char *metal = arena_format(
            workspace.arena, "\"rgb eta\" [0.1 0.6 1] \"rgb k\" [4 2 1] \"float roughness\" %g", cases[i][1]);
        Stack stack = {coat_with(cases[i][0]), make_material("conductor", metal), 0.01f};
        expect_like_walk(make_material("coatedconductor", params), stack, 0.03f, strstr(params, "\"float"));
    }
}

// As the integrator does it: the walk ends when it first comes back to the surface.
static float walk_beneath(const Interior *interior, int channel, Vec3 direction, Rng *rng) {
    float extinction = interior->sigma_a[channel] + interior->sigma_s[channel];
    float height = 0;
    for (float weight = 1; weight > 1e-4f;) {
        height -= direction[2] * logf(1 - rng_float(rng)) / extinction;
        if (height > 0) {
            return weight;
        }
        weight *= interior->sigma_s[channel] / extinction;
        Vec4 u = rng_vec4(rng);
        direction = warp_sphere(u[0], u[1]);
    }
    return 0;
}

Test(layers, subsurface_has_the_colour_asked_for) {
    enum { DEEP_WALKS = 10000 };
    Bsdf bsdf;
    BsdfSample entry;
    shade_flat(make_material("subsurface", "\"rgb reflectance\" [0.8 0.4 0.1] \"rgb mfp\" [2 1 0.5]"), direction_at(45),
               &bsdf);
    cr_assert(bsdf_sample(&bsdf, vec3_splat(0.9f), TRANSPORT_CAMERA, &entry));
    cr_assert_eq(entry.lobes, LOBE_SUBSURFACE | LOBE_TRANSMIT);
    expect_relative(bsdf_interior(&bsdf)->sigma_a + bsdf_interior(&bsdf)->sigma_s, vec3(0.5f, 1, 2), 1e-5f,
                    "extinction");
    Rng rng = rng_seeded(13, 0);
    Vec3 returned = {0};
    for (int i = 0; i < 3 * DEEP_WALKS; i++) {
        returned[i % 3] += walk_beneath(bsdf_interior(&bsdf), i % 3, entry.direction, &rng) / DEEP_WALKS;
    }
    expect_near(returned * entry.weight, vec3(0.8f, 0.4f, 0.1f), 0.02f, "colour");
}

Test(layers, subsurface_knows_measured_media) {
    Bsdf bsdf;
    shade_flat(make_material("subsurface", "\"string name\" \"Skin1\" \"float scale\" 10"), direction_at(0), &bsdf);
    expect_relative(bsdf_interior(&bsdf)->sigma_s, vec3(7.4f, 8.8f, 10.1f), 1e-5f, "scattering");
    cr_assert_null(try_material("subsurface", "\"string name\" \"Marbel\""));
    expect_message("did you mean 'Marble'");
}
