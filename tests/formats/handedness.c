// Imports are right-handed, and must not appear mirrored whatever the camera is.
#include "integrators/scenes.h"

TestSuite(handedness, .init = workspace_open, .fini = workspace_close);

// Sheets on the right of a model that is seen from its front.
static void write_models(void) {
    workspace_write("right.obj", "v 0 -2 0\nv 2 -2 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4\n");
    workspace_write("right.ply",
                    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
                    "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 -2 0\n2 -2 0\n2 2 0\n0 2 "
                    "0\n4 0 1 2 3\n");
    // One triangle about the origin, placed twice.
    workspace_write(
        "right.gltf",
        with_double_quotes(
            "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0,1]}],"
            "'nodes':[{'mesh':0,'translation':[0,-2,0],'scale':[9,9,9]},{'mesh':0,'translation':[5,0,0]}],"
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
            "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3','min':[0,0,0],'max':[1,1,0]}],"
            "'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':[{'byteLength':36,"
            "'uri':'data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]}"));
}

static void expect_dark_side(const char *before, const char *window, const char *shapes, bool is_right) {
    const char *text = TEXT("%s LookAt 0 0 5  0 0 0  0 1 0 Camera 'orthographic' %s WorldBegin LightSource 'infinite'\n"
                            "Material 'diffuse' 'rgb reflectance' [0 0 0] %s",
                            before, window, shapes);
    expect_pixels(1, text, 0, 0.5f, vec3_splat(is_right), 1e-3f);
    expect_pixels(1, text, 0.5f, 1, vec3_splat(!is_right), 1e-3f);
}

Test(handedness, a_model_is_never_mirrored) {
    write_models();
    const char *shapes[] = {
        "Shape 'model' 'string filename' 'right.obj' 'bool materials' false",
        "Shape 'model' 'string filename' 'right.gltf' 'bool materials' false",
        "ObjectBegin 'a' Shape 'model' 'string filename' 'right.gltf' 'bool materials' false ObjectEnd ObjectInstance "
        "'a'",
        "Keyframe 0 Keyframe 1 Translate 0 0 -1 Keyframe All Shape 'model' 'string filename' 'right.obj' 'bool "
        "materials' false",
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        expect_dark_side("", "", shapes[i], true);
        expect_dark_side("Scale -1 1 1", "", shapes[i], true);
        expect_dark_side("", "'float screenwindow' [1 -1 -1 1]", shapes[i], true);
    }
}

Test(handedness, a_plymesh_stays_as_pbrt_has_it) {
    write_models();
    expect_dark_side("", "", "Shape 'plymesh' 'string filename' 'right.ply'", false);
}
