// What differs between pbrt-v3 and pbrt-v4, and colours, as they show in a picture.
#include "support/render.h"
#include "support/scene_text.h"

TestSuite(dialects, .init = workspace_open, .fini = workspace_close);

#define SIZE " 'integer xresolution' 8 'integer yresolution' 8 Camera 'orthographic' WorldBegin "
#define V3 "Film 'image'" SIZE
#define V4 "Film 'rgb'" SIZE
#define SKY "LightSource 'infinite' "
#define WALL "Shape 'trianglemesh' 'point3 P' [-9 -9 1 -9 30 1 30 -9 1] "

static Vec3 seen(const char *text) {
    Trace trace = render_text(workspace.arena, with_double_quotes(text), 256);
    return picture_mean(&trace.picture.color);
}

static const char *format_of(const char *text, Dialect forced) {
    InputInfo info = {0};
    const char *path = workspace_write("scene.pbrt", with_double_quotes(text));
    cr_assert(try_scene_file(path, &(InputOptions){.dialect = forced}, 0, &info), "%s", workspace.messages);
    return info.format;
}

Test(dialects, the_film_or_else_world_end_tells_them_apart) {
    cr_expect_str_eq(format_of(V3, DIALECT_DETECT), "pbrt-v3");
    cr_expect_str_eq(format_of(V4 "WorldEnd", DIALECT_DETECT), "pbrt-v4");
    cr_expect_str_eq(format_of("WorldBegin\nWorldEnd # done\n", DIALECT_DETECT), "pbrt-v3");
    cr_expect_str_eq(format_of("WorldBegin\n# no WorldEnd\n", DIALECT_DETECT), "pbrt-v4");
    cr_expect_str_eq(format_of(V3, DIALECT_V4), "pbrt-v4");
    cr_expect_str_eq(format_of(V4, DIALECT_V3), "pbrt-v3");
}

Test(dialects, each_has_its_own_filter) {
    cr_expect_str_eq(load_scene(V3)->settings.view.filter_type->name, "box");
    cr_expect_str_eq(load_scene(V4)->settings.view.filter_type->name, "gaussian");
    cr_expect_eq(params_float(&load_scene("PixelFilter 'gaussian' " V3)->settings.view.filter_params, "xradius"), 2);
}

Test(dialects, only_v4_normalises_emitted_spectra) {
    expect_relative(seen(V4 SKY "'rgb L' [2 1 .5]"), vec3(2, 1, 0.5f), 0.002f, "rgb");
    expect_relative(seen(V4 SKY "'spectrum L' [300 5 900 5]"), vec3(1.205f, 0.948f, 0.909f), 0.01f, "v4 flat");
    expect_relative(seen(V3 SKY "'spectrum L' [900 5 300 5]"), 5 * vec3(1.205f, 0.948f, 0.909f), 0.01f, "v3 flat");
    Vec3 warm = vec3(1.770f, 0.844f, 0.272f);
    expect_relative(seen(V4 SKY "'blackbody L' 3000"), warm, 0.02f, "v4 blackbody");
    // At 555 nm, Planck's law for 3000 K is 0.40 of its peak.
    expect_relative(seen(V3 SKY "'blackbody L' [3000 10]"), 4.1f * warm, 0.04f, "v3 blackbody");
    expect_relative(seen(V3 SKY "'color L' [1 2 3] 'color scale' [2 1 .5]"), vec3(2, 2, 1.5f), 0.002f, "v3 scale");
}

Test(dialects, colours_come_from_files_and_other_spaces) {
    const char *path = workspace_write("grey.spd", "# nm value\r\n300 0.25\r\n900 0.25\r\n");
    expect_near(
        seen(arena_format(workspace.arena, V4 SKY "Material 'diffuse' 'spectrum reflectance' '%s' " WALL, path)),
        vec3_splat(0.25f), 0.005f, "a spectrum file");
    expect_near(seen(V3 SKY "'xyz L' [0.95047 1 1.08883]"), vec3_splat(1), 0.003f, "D65 as XYZ");
    expect_near(seen("ColorSpace 'rec2020' " V4 SKY "'rgb L' [0.6274 0.0691 0.0164]"), vec3(1, 0, 0), 0.003f,
                "Rec. 2020");
}

Test(dialects, mix_weighs_opposite_materials) {
#define RED_AND_BLUE                                                                                                   \
    "MakeNamedMaterial 'red' 'string type' 'matte' 'rgb Kd' [1 0 0] "                                                  \
    "MakeNamedMaterial 'blue' 'string type' 'matte' 'rgb Kd' [0 0 1] "
    expect_near(seen(V4 SKY RED_AND_BLUE "Material 'mix' 'string materials' ['red' 'blue'] 'float amount' 0.2 " WALL),
                vec3(0.8f, 0, 0.2f), 0.02f, "v4");
    expect_near(seen(V3 SKY RED_AND_BLUE "Material 'mix' 'string namedmaterial1' 'red' 'string namedmaterial2' 'blue' "
                                         "'rgb amount' [.2 .2 .2] " WALL),
                vec3(0.2f, 0, 0.8f), 0.02f, "v3");
}

Test(dialects, a_v3_shape_overrides_its_material) {
    expect_near(seen(V3 SKY "Material 'matte' 'rgb Kd' [1 0 0] " WALL "'rgb Kd' [0 1 0]"), vec3(0, 1, 0), 0.02f,
                "given");
    expect_near(seen(V3 SKY WALL "'rgb Kd' [0 1 0]"), vec3(0, 1, 0), 0.02f, "the default material");
    expect_near(seen(V3 SKY "Shape 'sphere' 'float radius' 0 'rgb Kd' [0 1 0] " WALL), vec3_splat(0.5f), 0.02f,
                "the next");
}

Test(dialects, v3_scopes_names_and_keeps_attributes_past_transform_end) {
    expect_near(seen(V3 SKY "Texture 't' 'color' 'constant' 'rgb value' [1 0 0] AttributeBegin "
                            "Texture 't' 'color' 'constant' 'rgb value' [0 1 0] AttributeEnd "
                            "Material 'matte' 'texture Kd' 't' " WALL),
                vec3(1, 0, 0), 0.02f, "a texture");
    expect_near(seen(V3 SKY RED_AND_BLUE "AttributeBegin MakeNamedMaterial 'red' 'string type' 'matte' AttributeEnd "
                                         "NamedMaterial 'red' " WALL),
                vec3(1, 0, 0), 0.02f, "a material");
#define BLOCK SKY "TransformBegin Material 'diffuse' 'rgb reflectance' [0 0 1] TransformEnd " WALL
    expect_near(seen(V3 BLOCK), vec3(0, 0, 1), 0.02f, "v3");
    expect_near(seen(V4 BLOCK), vec3_splat(0.5f), 0.02f, "v4");
}

Test(dialects, old_names_load_without_a_warning) {
    const Scene *scene =
        load_scene("Renderer 'sampler' SurfaceIntegrator 'sppm' 'integer numiterations' 9 Sampler 'lowdiscrepancy' " V3
                   "MakeNamedMedium 'm' 'string type' 'heterogeneous' 'integer nx' 1 'integer ny' 1 'integer nz' 2 "
                   "'float density' [-1 1] "
                   "Texture 'b' 'float' 'scale' 'float tex1' 2 'float tex2' 3 Material 'plastic' 'texture bumpmap' 'b' "
                   "AreaLightSource 'area' 'integer nsamples' 4 " WALL "'float st' [0 0 1 0 0 1] WorldEnd");
    cr_expect_eq(workspace.diag.warnings, 0, "%s", workspace.messages);
    cr_expect_eq(scene->settings.samples, 9);
    cr_expect(aggregate_geometry(&scene->aggregate, 0, 0)->mesh->uvs);
}

Test(dialects, v3_renders_on_past_what_it_cannot_find) {
    const struct {
        const char *world, *warning;
        float seen;
    } cases[] = {
        {SKY "Material 'BUSH1' 'rgb Kd' [.2 .2 .2] " WALL, "'BUSH1' is drawn as matte", 0.2f},
        {SKY "Material 'matte' 'rgb Kd' [.3 .3 .3] NamedMaterial 'lost' " WALL, "'lost' leaves the current one", 0.3f},
        {SKY "Texture 't' 'spectrum' 'imagemap' 'string filename' 'lost.png' 'float scale' 0.8 'float uscale' 2 "
             "Material 'matte' 'texture Kd' 't' " WALL,
         "cannot find 'lost.png'; grey stands in", 0.4f},
        {"LightSource 'infinite' 'rgb L' [.6 .6 .6] 'string mapname' 'lost.exr' ", "an even sky stands in", 0.6f},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = arena_format(workspace.arena, V3 "%s", cases[i].world);
        load_scene(text);
        expect_message(cases[i].warning);
        expect_near(seen(text), vec3_splat(cases[i].seen), 0.01f, cases[i].world);
        expect_scene_refused(arena_format(workspace.arena, V4 "%s", cases[i].world), "error");
    }
}
