// Scenes that make no sense end in a finite picture or a message, and those past a limit in a message that says so.
#include "render/job.h"
#include "render/trace.h"
#include "support/workspace.h"

TestSuite(odd_scenes, .init = workspace_open, .fini = workspace_close, .timeout = 300);

#define LIT "WorldBegin LightSource 'infinite' LightSource 'point' Translate 0 0 3 "
#define GLASS_BALL "AttributeBegin Material 'dielectric' Shape 'sphere' AttributeEnd "
#define TRIANGLE(points) "Shape 'trianglemesh' 'point3 P' [" points "] "
#define WALL TRIANGLE("-9 -9 2  9 -9 2  0 9 2")
#define FOG(density)                                                                                                   \
    "MakeNamedMedium 'fog' 'string type' 'homogeneous' 'rgb sigma_a' [0 0 0] 'rgb sigma_s' [1 1 1] "                   \
    "'float scale' " density " "

// Single quotes in `text` stand for double ones.
static bool renders(const char *text, const char *integrator) {
    char *scene_text = arena_format(workspace.arena, "%s", text);
    for (char *quote = scene_text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    JobOptions options = {.path = workspace_write("odd.pbrt", scene_text), .width = 3, .height = 3};
    options.integrator = integrator;
    workspace.messages[0] = '\0';
    workspace.diag.errors = 0;
    Job job;
    const Scene *scene =
        job_load(&options, workspace.arena, &workspace.diag, &job) ? job_freeze(&job, 0, workspace.arena) : NULL;
    Trace trace;
    if (!scene || !trace_scene(scene, &(TraceOptions){.samples = 2}, workspace.arena, &workspace.diag, &trace)) {
        cr_expect_gt(workspace.diag.errors, 0, "no message for: %s", text);
        return false;
    }
    for (size_t i = 0; i < image_area(&trace.picture.color) * 3; i++) {
        cr_assert(isfinite(trace.picture.color.pixels[i]), "not finite: %s", text);
    }
    return true;
}

Test(odd_scenes, end_in_a_finite_picture_or_a_message) {
    const char *const scenes[] = {
        "",
        "WorldBegin",
        "WorldBegin " GLASS_BALL,
        "WorldBegin LightSource 'distant'",
        LIT TRIANGLE("nan 0 0  1 0 0  0 1 0"),
        LIT GLASS_BALL TRIANGLE("-3e38 -3e38 2  3e38 -3e38 2  0 3e38 2"),
        LIT GLASS_BALL TRIANGLE("-1e17 -1e17 2  1e17 -1e17 2  0 1e17 2"),
        LIT WALL "Material 'dielectric' Shape 'sphere' 'float radius' 1e30",
        LIT WALL "Material 'dielectric' Shape 'sphere' 'float radius' 1e-30",
        LIT WALL "Scale 1e30 1e30 1e30 Scale 1e30 1e30 1e30 " GLASS_BALL WALL,
        LIT WALL "Scale 0 0 0 " GLASS_BALL WALL "LightSource 'spot' LightSource 'distant' LightSource 'infinite'",
        LIT "Rotate 30 0 0 0 " GLASS_BALL WALL,
        LIT "ObjectBegin 'a' " GLASS_BALL "ObjectEnd Scale 1 0 1 ObjectInstance 'a'",
        LIT "ObjectBegin 'a' " GLASS_BALL "ObjectEnd Translate 3e38 0 0 ObjectInstance 'a'",
        LIT "ObjectBegin 'a' " WALL "ObjectEnd Scale 1 1 1e-20 ObjectInstance 'a'",
        "Translate 0 0 1e12 Camera 'orthographic' " LIT "ObjectBegin 'a' " WALL
        "ObjectEnd Scale 1 1 1e-8 ObjectInstance 'a'",
        LIT "Keyframe 0 Keyframe 0.1 Scale 1 1 0 Keyframe All " WALL,
        LIT "ObjectBegin 'a' ObjectEnd ObjectInstance 'a'",
        LIT "Keyframe 0 Keyframe 1 Scale -1 0 1 Keyframe All " GLASS_BALL,
        "LookAt 0 0 0  0 0 0  0 1 0 Camera 'perspective' " LIT GLASS_BALL,
        "LookAt 0 0 0  0 1 0  0 1 0 Camera 'perspective' " LIT GLASS_BALL,
        "Scale 0 0 0 Camera 'perspective' " LIT GLASS_BALL,
        "Translate 0 0 1e30 Camera 'perspective' " LIT GLASS_BALL,
        "Camera 'perspective' 'float fov' 1e-30 'float lensradius' 1e30 " LIT GLASS_BALL,
        "WorldBegin " WALL GLASS_BALL "AreaLightSource 'diffuse' " TRIANGLE("0 0 1  0 0 1  0 0 1"),
        "WorldBegin " WALL GLASS_BALL "AreaLightSource 'diffuse' 'float power' 1 " TRIANGLE("0 0 1  1 0 1  2 0 1"),
        "WorldBegin " WALL GLASS_BALL "AreaLightSource 'diffuse' Shape 'sphere' 'float radius' 0",
        "WorldBegin " WALL GLASS_BALL "LightSource 'point' 'rgb I' [3e38 3e38 3e38] 'float scale' 3e38",
        "WorldBegin " WALL GLASS_BALL "LightSource 'point' 'point3 from' [3e38 0 0]",
        "WorldBegin " WALL GLASS_BALL "LightSource 'distant' 'point3 from' [0 0 0] 'point3 to' [0 0 0]",
        FOG("1") "MediumInterface '' 'fog' Integrator 'path' 'integer maxdepth' 100000 Camera 'perspective' " LIT,
        FOG("1e10") "MediumInterface '' 'fog' Integrator 'path' 'integer maxdepth' 100000 Camera 'perspective' " LIT
            GLASS_BALL,
        "Integrator 'path' 'integer maxdepth' 100000 " LIT FOG("1e6") "MediumInterface 'fog' '' " GLASS_BALL,
        "Integrator 'path' 'integer maxdepth' 100000 WorldBegin LightSource 'point' "
        "Material 'shader' 'string Kr' '1' Shape 'sphere'",
        "MakeNamedMedium 'sea' 'string type' 'water' 'string density' 'position x 1e30 * abs' "
        "MediumInterface '' 'sea' Camera 'perspective' " LIT GLASS_BALL,
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        bool with_photons = renders(scenes[i], "photon");
        cr_expect_eq(renders(scenes[i], "path"), with_photons, "the integrators disagree on: %s", scenes[i]);
    }
}

static const char *repeated(const char *before, const char *text, size_t count, const char *after) {
    char *run = arena_alloc(workspace.arena, 1, strlen(text) * count + 1);
    for (char *end = run; count > 0; count--) {
        end = stpcpy(end, text);
    }
    return arena_format(workspace.arena, "%s%s%s", before, run, after);
}

// Each of the files includes the next, so many times.
static const char *chain_of_includes(const char *name, int files, size_t times) {
    for (int i = 0; i < files; i++) {
        const char *line = arena_format(workspace.arena, "Include \"%s%d\"\n", name, i + 1);
        workspace_write(arena_format(workspace.arena, "%s%d", name, i),
                        repeated("", line, i + 1 < files ? times : 0, ""));
    }
    return arena_format(workspace.arena, "Include '%s0'", name);
}

Test(odd_scenes, past_a_limit_the_message_names_it) {
    const char *const cases[][2] = {
        {"Film 'rgb' 'integer xresolution' 65537 WorldBegin", "65536"},
        {"Integrator 'path' 'integer maxdepth' 100001 WorldBegin", "100000"},
        {repeated("WorldBegin ", "AttributeBegin ", 2000, ""), "1024"},
        {repeated("WorldBegin Material 'shader' 'string Kd' '", "1 ", 300, "'"), "256"},
        {repeated("WorldBegin Material 'shader' 'string Kd' 'uv ", "sin ", 600, "'"), "512"},
        {"WorldBegin Shape 'loopsubdiv' 'integer levels' 15 'point3 P' [0 0 0 1 0 0 0 1 0] 'integer indices' [0 1 2]",
         "levels"},
        {chain_of_includes("deep", 70, 1), "64 deep"},
        {chain_of_includes("wide", 40, 2), "131072"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_not(renders(cases[i][0], "path"), "accepted: %.60s", cases[i][0]);
        expect_message(cases[i][1]);
    }
}
