#include "render/destinations.h"
#include "support/workspace.h"

#include <unistd.h>

TestSuite(destinations, .init = workspace_open, .fini = workspace_close);

static const char *path_for(const char *filename) {
    Params params = {0};
    if (filename) {
        params_set_string(&params, workspace.arena, "filename", filename);
    }
    View view = view_default(&workspace.load);
    cr_assert(view_set_film(&view, &workspace.load, "rgb", &params));
    return destinations_wished_by(&view, "some.folder/reef.pbrt", workspace.arena, &workspace.diag);
}

Test(destinations, a_scenes_file_name_stays_in_the_working_folder) {
    workspace_write("work/sub/keep", "");
    workspace_write("work/.git/keep", "");
    workspace_write("workshop/keep", "");
    cr_assert(chdir(workspace_path("work")) == 0 && symlink("../workshop", "link") == 0);
    const char *const cases[][2] = {
        {NULL, "reef.png"},
        {"", "reef.png"},
        {"a.exr", "a.exr"},
        {"sub/a.png", "sub/a.png"},
        {"../a.png", "a.png"},
        {"../workshop/a.png", "a.png"},
        {"sub/../../a.png", "a.png"},
        {"link/a.png", "a.png"},
        {workspace_path("a.png"), "a.png"},
        {"C:\\renders\\a.png", "a.png"},
        {"missing/a.png", "a.png"},
        {".git/a.png", "a.png"},
        {"a.pfm", "a.exr"},
        {"Makefile", "Makefile.exr"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_str_eq(path_for(cases[i][0]), cases[i][1]);
    }
    expect_message("only inside the working folder");
}
