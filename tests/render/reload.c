// A load that takes from a cache must give the pixels of one that does not, whatever has changed.
#include "render/job.h"
#include "render/trace.h"
#include "support/files.h"
#include "support/workspace.h"

TestSuite(reload, .init = workspace_open, .fini = workspace_close);

static const char SCENE[] =
    "Define \"x\" 0 Define \"y\" 0 Define \"alpha\" 1 Define \"bend\" 0 Define \"sun\" 0 Define \"slope\" 0.05\n"
    "Define \"code\" \"sRGB\" LookAt 0 -1 -4 0 -2 0 0 1 0 Camera \"perspective\" \"float fov\" 50 Integrator \"path\"\n"
    "WorldBegin LightSource \"distant\" \"point3 from\" [${sun} 1 0] \"point3 to\" [0 0 0]\n"
    "Texture \"t\" \"spectrum\" \"imagemap\" \"string filename\" \"t.png\" \"string encoding\" \"${code}\"\n"
    "Material \"dielectric\" Shape \"ocean\" \"float slope\" ${slope} Material \"diffuse\" \"texture reflectance\" "
    "\"t\"\n"
    "ObjectBegin \"o\" Shape \"plymesh\" \"string filename\" \"a.ply\" \"string deform\" \"${bend}\" ObjectEnd\n"
    "Translate ${x} -2 0 Shape \"plymesh\" \"string filename\" \"a.ply\" \"float alpha\" ${alpha}\n"
    "Translate ${y} 0 2 ObjectInstance \"o\"";

static Image render_with(const char *define, Cache *cache) {
    Arena *arena = arena_create(workspace.arena);
    JobOptions options = {workspace_path("a.pbrt"), .defines = &define, 1, .cache = cache, .width = 16, .height = 16};
    Job job;
    Trace trace;
    cr_assert(job_load(&options, arena, &workspace.diag, &job), "%s", workspace.messages);
    cr_assert(trace_scene(job_freeze(&job, 0, arena), &(TraceOptions){1}, arena, &workspace.diag, &trace));
    Image picture = image_copy(&trace.picture.color, workspace.arena);
    arena_destroy(arena);
    return picture;
}

static bool are_same(Image a, Image b) {
    return memcmp(a.pixels, b.pixels, 3 * sizeof(float) * image_area(&a)) == 0;
}

static void write_files(int size, float grey) {
    workspace_write("a.ply",
                    arena_format(workspace.arena,
                                 "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                                 "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
                                 "end_header\n-2 0 -1\n2 0 -1\n0 0 %d\n3 0 1 2\n",
                                 size));
    workspace_write_image("t.png", &(Image){1, 1, 3, (float[]){grey, grey, grey}});
}

Test(reload, each_change_shows_and_nothing_else_is_made_again) {
    static const char *const changes[] = {"x=1", "y=1", "alpha=0.5", "bend=0.5", "sun=0.5", "slope=0.1", "code=linear"};
    workspace_write("a.pbrt", SCENE);
    write_files(1, 0.5f);
    Cache *cache = cache_create(workspace.arena);
    Image first = render_with("x=0", cache);
    size_t made = cache_misses(cache);
    cache_sweep(cache);
    cr_expect(are_same(render_with("x=0", cache), first) && cache_misses(cache) == made);
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        Image cached = render_with(changes[i], cache);
        cr_expect(are_same(cached, render_with(changes[i], NULL)) && !are_same(cached, first), "%s", changes[i]);
    }
    write_files(10, 0.2f);
    cr_expect(are_same(render_with("x=0", cache), render_with("x=0", NULL)));
}
