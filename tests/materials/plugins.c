#include "fixture.h"
#include "materials/plugin.h"
#include "math/warp.h"

#include <stdlib.h>
#include <unistd.h>

#define EXAMPLE_FOLDER SHOAL_BUILD_DIR "/examples/thin_film"
#define FAULTY_FOLDER(name) SHOAL_BUILD_DIR "/tests/plugins/" name

static void open_without_plugins(void) {
    unsetenv("SHOAL_PLUGINS");
    materials_open();
}

TestSuite(plugins, .init = open_without_plugins, .fini = workspace_close);

static bool load_folder(const char *folder) {
    return plugins_load(&workspace.load, &folder, 1);
}

static const char *copy_example(const char *name) {
    Bytes library;
    cr_assert(file_read(EXAMPLE_FOLDER "/thin_film.so", workspace.arena, &workspace.diag, NO_PLACE, &library));
    return workspace_write_bytes(name, library.data, library.size);
}

Test(plugins, the_example_passes_the_tests_of_built_in_materials) {
    cr_assert(load_folder(EXAMPLE_FOLDER), "%s", workspace.messages);
    MaterialReport report = material_check_type(&workspace.load, "thinfilm", 10);
    expect_passed(&report, "thinfilm");
}

Test(plugins, take_programs_and_have_their_parameters_checked) {
    cr_assert(load_folder(EXAMPLE_FOLDER));
    const Material *bare =
        make_material("thinfilm", "\"string coverage\" \"position x 5 sub\" \"rgb reflectance\" [0.1 0.2 0.3]");
    expect_near(albedo_from(bare, direction_at(20)), vec3(0.1f, 0.2f, 0.3f), 1e-4f, "clamped to no film");
    cr_assert_null(try_material("thinfilm", "\"float coverage\" 2"));
    expect_message("at most 1");
    cr_assert_null(try_material("thinflim", ""));
    expect_message("did you mean 'thinfilm'");
}

Test(plugins, load_only_from_folders_that_the_user_names) {
    const char *beside_scene = copy_example("thinfilm.so");
    cr_assert_eq(chdir(workspace.load.finder.folder), 0);
    setenv("SHOAL_PLUGINS", "::", 1);
    cr_assert(plugins_load(&workspace.load, NULL, 0));
    cr_assert_null(try_material("thinfilm", ""));
    cr_assert_null(try_material(beside_scene, ""));

    setenv("SHOAL_PLUGINS", EXAMPLE_FOLDER ":" EXAMPLE_FOLDER, 1);
    cr_assert(plugins_load(&workspace.load, NULL, 0));
    make_material("thinfilm", "");
}

Test(plugins, that_cannot_be_used_are_clear_errors) {
    cr_assert_not(load_folder(FAULTY_FOLDER("wrong_version")));
    expect_message("built for version 2 of material_plugin.h, but this Shoal has version 1");
    cr_assert_not(load_folder(FAULTY_FOLDER("no_symbol")));
    expect_message("no symbol 'shoal_material'");
    cr_assert_not(load_folder(workspace_path("absent")));
    expect_message("cannot read the plugin folder");
    workspace_write("junk/text.so", "not a library");
    cr_assert_not(load_folder(workspace_path("junk")));
    expect_message("text.so");

    copy_example("twins/a.so");
    copy_example("twins/b.so");
    cr_assert_not(load_folder(workspace_path("twins")));
    expect_message("already taken by");
}

// A matte surface under a half-silvered sheet, with a choice of mistakes.
enum { GAIN, PDF_SCALE, VIEW_BIAS };

static void prepare(const ShoalVec3 *inputs, void *data) {
    memcpy(data, inputs, 3 * sizeof *inputs);
}

static ShoalVec3 albedo(const void *data) {
    return ((const ShoalVec3 *)data)[GAIN];
}

static ShoalScatter eval(const void *data, ShoalVec3 view, ShoalVec3 direction) {
    const ShoalVec3 *inputs = data;
    float pdf = maxf(direction.z, 0) * INV_PI;
    float value = pdf * inputs[GAIN].x * (1 - inputs[VIEW_BIAS].x * view.z);
    return (ShoalScatter){{value, value, value}, pdf * inputs[PDF_SCALE].x};
}

static bool sample(const void *data, ShoalVec3 view, ShoalVec3 u, ShoalVec3 *direction) {
    (void)data;
    (void)view;
    Vec3 drawn = warp_cosine(u.x, u.y);
    *direction = (ShoalVec3){drawn[0], drawn[1], drawn[2]};
    return true;
}

static ShoalSmooth smooth(const void *data, ShoalVec3 view, bool viewer_is_inside) {
    (void)data;
    (void)view;
    return (ShoalSmooth){{0.2f, 0.2f, 0.2f}, {0.3f, 0.3f, 0.3f}, viewer_is_inside ? 1 / 1.3f : 1.3f};
}

static const ShoalParameter sheet_parameters[] = {
    [GAIN] = {"gain", SHOAL_NUMBER, "0.5", "", 0, 2},
    [PDF_SCALE] = {"pdfscale", SHOAL_NUMBER, "1", "", 0, 2},
    [VIEW_BIAS] = {"viewbias", SHOAL_NUMBER, "0", "", 0, 1},
    {0},
};

static const ShoalMaterial sheet = {
    SHOAL_MATERIAL_VERSION, "sheet", "", sheet_parameters, true, prepare, albedo, eval, sample, smooth};

// A bit for each test that fails.
static unsigned failures_of(const ShoalMaterial *plugin, const char *params) {
    const MaterialType *type = plugin_type_create(plugin, "sheet.so", workspace.arena, &workspace.diag);
    cr_assert(type, "%s", workspace.messages);
    Registry registry = material_registry;
    registry.types = (const TypeInfo *const[]){&type->info, NULL};
    workspace.load.materials = &registry;
    MaterialReport report = {0};
    material_check(make_material("sheet", params), true, params, workspace.arena, &report);
    workspace.load.materials = NULL;
    unsigned failures = 0;
    for (int test = 0; test < MATERIAL_TESTS; test++) {
        failures |= report.tests[test].failures > 0 ? 1U << test : 0;
    }
    return failures;
}

Test(plugins, each_mistake_fails_its_own_test) {
    cr_expect_eq(failures_of(&sheet, ""), 0);
    cr_expect_eq(failures_of(&sheet, "\"float gain\" 0.53"), 1U << TEST_FURNACE);
    cr_expect_eq(failures_of(&sheet, "\"float pdfscale\" 1.2"), 1U << TEST_CHI_SQUARE);
    cr_expect_eq(failures_of(&sheet, "\"float viewbias\" 0.1"), 1U << TEST_RECIPROCITY);
    ShoalMaterial opaque = sheet;
    opaque.transmits = false;
    cr_expect_eq(failures_of(&opaque, ""), 1U << TEST_VALID);
}

static void expect_refused(ShoalMaterial plugin, const char *words) {
    cr_assert_null(plugin_type_create(&plugin, "sheet.so", workspace.arena, &workspace.diag));
    expect_message(words);
}

Test(plugins, faulty_declarations_are_refused) {
    ShoalMaterial plugin = sheet;
    plugin.sample = NULL;
    expect_refused(plugin, "'eval' and 'sample'");
    plugin = sheet;
    plugin.name = "two words";
    expect_refused(plugin, "a name of letters");
    plugin = sheet;
    plugin.parameters = (const ShoalParameter[]){{"gain", SHOAL_NUMBER, "1 1 1", "", 0, 1}, {0}};
    expect_refused(plugin, "'gain' needs a fallback");
    plugin.parameters = (const ShoalParameter[]){{"gain", SHOAL_NUMBER, "1"}, {0}};
    expect_refused(plugin, "min below its max");
    plugin.parameters = (const ShoalParameter[]){{"opacity", SHOAL_NUMBER, "1", "", 0, 1}, {0}};
    expect_refused(plugin, "all materials have");
}
