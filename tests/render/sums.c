#include "render/sums.h"
#include "support/drop_scene.h"
#include "support/near.h"
#include "support/program.h"
#include "support/render.h"

#include <zlib.h>

TestSuite(sums, .init = workspace_open, .fini = workspace_close);

static Bytes kept_file(void) {
    Bytes bytes;
    cr_assert(
        file_read(SHOAL_SOURCE_DIR "/tests/render/version-1.sums", workspace.arena, &workspace.diag, NO_PLACE, &bytes));
    return bytes;
}

// A 2 x 1 picture of a sky of (1, 0.5, 0.25) at ISO 200, with layers, from passes 2:5.
Test(sums, version_1_still_opens) {
    Trace trace;
    cr_assert(sums_decode("kept", kept_file(), workspace.arena, &workspace.diag, &trace), "%s", workspace.messages);
    trace_develop(&trace, workspace.arena, &workspace.diag);
    cr_expect(trace.passes == 3 && trace.ranges.items[0].first == 2 && trace.look.curve == CURVE_FILMIC);
    expect_near(picture_mean(&trace.picture.color), vec3(2, 1, 0.5f), 1e-5f, "the picture");
    expect_near(picture_mean(&trace.picture.layers[LAYER_DIRECT]), vec3(2, 1, 0.5f), 1e-5f, "its direct light");
}

Test(sums, any_cut_or_changed_byte_is_refused) {
    Bytes good = kept_file();
    Trace trace;
    for (size_t i = 0; i < good.size; i++) {
        uint8_t *changed = arena_copy(workspace.arena, good.data, good.size);
        changed[i] ^= 0x10;
        cr_assert_not(sums_decode("changed", (Bytes){changed, good.size}, workspace.arena, &workspace.diag, &trace));
        expect_message("changed");
        cr_assert_not(sums_decode("cut", (Bytes){good.data, i}, workspace.arena, &workspace.diag, &trace));
        expect_message("cut");
    }
}

Test(sums, a_right_checksum_does_not_excuse_wild_numbers) {
    Bytes good = kept_file();
    size_t checked = good.size - sizeof(uint32_t);
    for (size_t i = 0; i < checked; i++) {
        uint8_t *changed = arena_copy(workspace.arena, good.data, good.size);
        changed[i] = 0xff;
        uint32_t checksum = crc32_z(0, changed, checked);
        memcpy(changed + checked, &checksum, sizeof checksum);
        Trace trace;
        if (sums_decode("wild", (Bytes){changed, good.size}, workspace.arena, &workspace.diag, &trace)) {
            trace_develop(&trace, workspace.arena, &workspace.diag);
            cr_assert(vec3_is_finite(picture_mean(&trace.picture.color)), "byte %zu", i);
        } else {
            expect_message("wild");
        }
    }
}

Test(sums, asking_for_more_continues_a_finished_render) {
    Trace plain = render_text(workspace.arena, DROP_SCENE, 6);
    TraceOptions options = {.samples = 4, .checkpoint = workspace_path("c.sums")};
    render_text_with(workspace.arena, DROP_SCENE, (JobOptions){0}, options);
    options.samples = 6;
    Trace continued = render_text_with(workspace.arena, DROP_SCENE, (JobOptions){0}, options);
    cr_expect_eq(continued.counts.samples, 2 * 24 * 16);
    cr_expect_eq(picture_difference(&continued.picture.color, &plain.picture.color), 0);
    options.samples = 1;
    Trace kept = render_text_with(workspace.arena, DROP_SCENE, (JobOptions){0}, options);
    cr_expect(kept.passes == 6 && kept.counts.samples == 0);
}

static bool after_so_many_questions(const void *left) {
    return __atomic_sub_fetch((int *)left, 1, __ATOMIC_RELAXED) < 0;
}

Test(sums, a_halted_pass_leaves_no_trace_wherever_it_is_halted) {
    Trace trace = render_text(workspace.arena, DROP_SCENE, 1);
    Integrator *integrator = integrator_create(trace.scene, &trace.film, (Halt){0}, workspace.arena);
    size_t size = film_sum_count(&trace.film) * sizeof(double);
    const void *before = arena_copy(workspace.arena, film_sums(&trace.film), size);
    TraceCounts counts = {0};
    int halts = 0;
    for (; !integrator_pass(integrator, 1, (Halt){after_so_many_questions, &(int){halts}}, &trace.film, &counts);
         halts++) {
        cr_assert(memcmp(before, film_sums(&trace.film), size) == 0 && counts.samples == 0 && counts.photons == 0);
    }
    cr_expect_gt(halts, 2);
    Trace plain = render_text(workspace.arena, DROP_SCENE, 2);
    cr_expect_eq(memcmp(film_sums(&plain.film), film_sums(&trace.film), size), 0);
}
