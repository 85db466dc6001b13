// These run over every registered phase function.
#include "media/phase.h"

#include "math/chi_square.h"
#include "support/near.h"
#include "support/render.h"
#include "support/workspace.h"

TestSuite(phase, .init = workspace_open, .fini = workspace_close);

static bool sample(const void *phase, Vec3 u, Vec3 *direction) {
    *direction = phase_sample(phase, vec3(0, 0, 1), u[0], u[1]);
    return true;
}

static float pdf(const void *phase, Vec3 direction) {
    return phase_eval(phase, direction[2]);
}

Test(phase, samples_follow_the_density) {
    const float asymmetries[] = {0, -0.4f, 0.8f, 0.924f};
    for (const TypeInfo *const *info = phase_registry.types; *info; info++) {
        for (size_t i = 0; i < COUNT_OF(asymmetries); i++) {
            Phase phase = phase_create((const PhaseType *)*info, asymmetries[i], workspace.arena);
            ChiSquare result = chi_square_sphere((SphereSampler){sample, pdf, &phase}, 200000, (uint32_t)i);
            cr_expect_gt(result.p_value, CHI_SQUARE_LEAST_P, "%s, g = %g: p = %g", (*info)->name, asymmetries[i],
                         result.p_value);
            cr_expect_float_eq(result.claimed, 1, 0.005, "%s integrates to %g", (*info)->name, result.claimed);
        }
    }
}

Test(phase, a_lossless_ball_vanishes_in_a_white_furnace) {
    for (const TypeInfo *const *info = phase_registry.types; *info; info++) {
        const char *text = arena_format(
            workspace.arena,
            "LookAt 0 0 -5 0 0 0 0 1 0 Camera \"perspective\" \"float fov\" 16\n"
            "Film \"rgb\" \"integer xresolution\" 32 \"integer yresolution\" 32 Integrator \"path\" \"integer "
            "maxdepth\" 500\n"
            "WorldBegin LightSource \"infinite\"\n"
            "MakeNamedMedium \"m\" \"string type\" \"homogeneous\" \"rgb sigma_a\" [0 0 0] \"rgb sigma_s\" [0.5 2 4]\n"
            "    \"float g\" 0.6 \"string phase\" \"%s\"\n"
            "MediumInterface \"m\" \"\" Material \"interface\" Shape \"sphere\"",
            (*info)->name);
        Trace trace = render_text(workspace.arena, text, 128);
        expect_relative(picture_mean(&trace.picture.color), vec3_splat(1), 0.01f, (*info)->name);
    }
}

Test(phase, fournier_forand_has_its_published_figures) {
    Phase phase = phase_create(&phase_fournier_forand, 0, workspace.arena);
    const float fractions[] = {0.2546f, 0.7119f, 0.9817f};
    const float angles[] = {1, 10, 90};
    for (int i = 0; i < 3; i++) {
        cr_expect_float_eq(degrees(acosf(phase_fournier_forand.sample_cosine(&phase, fractions[i]))), angles[i],
                           0.03f * angles[i]);
    }
}
