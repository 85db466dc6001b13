#include "support/files.h"
#include "support/render.h"
#include "support/scene_text.h"

TestSuite(models, .init = workspace_open, .fini = workspace_close);

#define SQUARE_OBJ "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
#define TRIANGLE_STL                                                                                                   \
    "solid t\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 1\nendloop\nendfacet\nendsolid "  \
    "t\n"

// The triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), under the given nodes and with the given material.
static const char *write_gltf(const char *nodes, const char *material) {
    const char *text = arena_format(
        workspace.arena,
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': [%s], 'materials': [%s],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 36}], 'buffers': [{'byteLength': 36, 'uri': 'a.bin'}]}",
        nodes, material);
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    workspace_write_bytes("a.bin", corners, sizeof corners);
    return workspace_write("a.gltf", with_double_quotes(text));
}

// The model's square from -1 to 1 fills the picture, with +x to the right, under a white sky.
static Image front_view(const char *path, const char *before, const char *params) {
    const char *text = arena_format(workspace.arena,
                                    "Film 'rgb' 'integer xresolution' 16 'integer yresolution' 16 PixelFilter 'box' "
                                    "Scale -1 1 1 LookAt 0 0 1 0 0 0 0 1 0 Camera 'orthographic' WorldBegin "
                                    "LightSource 'infinite' %s Shape 'model' 'string filename' '%s' %s",
                                    before, path, params);
    return render_text(workspace.arena, with_double_quotes(text), 64).picture.color;
}

Test(models, formats_are_known_by_content_and_described) {
    const char *const cases[][2] = {
        {"# exported\n" SQUARE_OBJ "f 1 2 3 4\n", "obj"},
        {TRIANGLE_STL, "stl"},
        {"ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nend_header\n0 "
         "0 0 1 1 1\n",
         "ply"},
    };
    const uint64_t triangles[] = {2, 1, 0};
    const Vec3 high[] = {{1, 1, 0}, {2, 3, 1}, {1, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        InputInfo info = {0};
        cr_assert(try_scene_file(workspace_write("download", cases[i][0]), NULL, 0, &info), "%s", workspace.messages);
        cr_expect_str_eq(info.format, cases[i][1]);
        cr_expect_eq(info.triangles, triangles[i]);
        expect_near(info.bounds.high, high[i], 0, cases[i][1]);
    }
}

Test(models, a_repeated_mesh_stands_in_each_place) {
    const char *path = write_gltf("{'children': [1, 2], 'translation': [0, 0, 5]}, {'mesh': 0}, "
                                  "{'mesh': 0, 'translation': [3, 0, 0], 'scale': [2, 2, 2]}",
                                  "{}");
    const Scene *scene =
        load_scene("Scale -1 1 1 Camera 'perspective' WorldBegin Shape 'model' 'string filename' 'a.gltf'");

    expect_near(scene->aggregate.bounds.high, vec3(5, 2, 5), 1e-3f, "instanced");
    scene = load_scene("Scale -1 1 1 Camera 'perspective' WorldBegin ObjectBegin 'o' Shape 'model' 'string filename' "
                       "'a.gltf' ObjectEnd ObjectInstance 'o'");
    expect_near(scene->aggregate.bounds.high, vec3(5, 2, 5), 1e-3f, "copied inside an object");
    InputInfo info = {0};
    cr_assert(try_scene_file(path, NULL, 0, &info));
    cr_expect_eq(info.triangles, 2);
}

Test(models, many_copies_of_a_file_share_its_triangles) {
    const char *text = "WorldBegin", *faces = "";
    for (int i = 0; i < 1000; i++) {
        faces = arena_format(workspace.arena, "%sf 1 2 3 4\n", faces);
    }
    workspace_write("a.obj", arena_format(workspace.arena, SQUARE_OBJ "%s", faces));
    for (int i = 0; i < 100; i++) {
        text = arena_format(workspace.arena, "%s Translate 3 0 0 Shape 'model' 'string filename' 'a.obj'", text);
    }
    const Scene *scene = load_scene(text);
    const Aggregate *all = &scene->aggregate;
    cr_assert_eq(all->instance_count, 101);
    for (uint32_t i = 2; i < all->instance_count; i++) {
        cr_expect_eq(aggregate_geometry(all, i, 0)->mesh, aggregate_geometry(all, 1, 0)->mesh);
    }
}

Test(models, gltf_materials_keep_their_meaning) {
    const char *cover = "{'mesh': 0, 'translation': [-2, -2, 0], 'scale': [9, 9, 9]}";
    const struct {
        const char *material;
        Vec3 seen;
    } cases[] = {
        {"{'pbrMetallicRoughness': {'baseColorFactor': [0.9, 0.5, 0.1, 1], 'roughnessFactor': 0}}", {0.9f, 0.5f, 0.1f}},
        {"{'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0, 0, 0.1], 'roughnessFactor': 0.2, 'metallicFactor': 0}}",
         {0.54f, 0.04f, 0.04f}},
        {"{'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 0.25]}, 'alphaMode': 'BLEND'}", {0.75f, 0.75f, 0.75f}},
        {"{'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 0.25]}, 'alphaMode': 'MASK'}", {1, 1, 1}},
        {"{'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1]}, 'emissiveFactor': [0, 0.5, 0]}", {0, 0.5f, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Image view = front_view(write_gltf(cover, cases[i].material), "", "");
        expect_near(picture_mean(&view), cases[i].seen, 0.025f, cases[i].material);
    }
}

Test(models, obj_pictures_are_found_and_upright_and_materials_can_be_replaced) {
    Image picture = image_create(workspace.arena, 8, 8, 3);
    for (int i = 0; i < 64; i++) {
        image_pixel(&picture, i % 8, i / 8)[i / 8 < 4 && i % 8 < 4 ? 0 : 2] = 1; // red in the top left, else blue
    }
    workspace_write_image("skin.png", &picture);
    workspace_write("a.mtl", "newmtl skin\nmap_Kd C:\\Users\\me\\skin.png\n");
    const char *path = workspace_write("a.obj", "mtllib a.mtl\n" SQUARE_OBJ "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                                                "usemtl skin\nf 1/1 2/2 3/3 4/4\n");
    Image view = front_view(path, "", "");
    expect_near(picture_mean_in(&view, 0.125f, 0.125f, 0.375f, 0.375f), vec3(1, 0, 0), 0.05f, "top left");
    expect_near(picture_mean_in(&view, 0.625f, 0.125f, 0.875f, 0.375f), vec3(0, 0, 1), 0.05f, "top right");
    view = front_view(path, "MakeNamedMaterial 'skin' 'string type' 'diffuse' 'rgb reflectance' [0 1 0]", "");
    expect_near(picture_mean(&view), vec3(0, 1, 0), 0.02f, "replaced by name");
    view = front_view(path, "", "'bool materials' false");
    expect_near(picture_mean(&view), vec3_splat(0.5f), 0.02f, "the current material");

    Bytes file;
    RawImage decoded;
    cr_assert(file_read(workspace_path("skin.png"), workspace.arena, &workspace.diag, NO_PLACE, &file));
    cr_expect(image_decode_raw("embedded.png", file, workspace.arena, &workspace.diag, &decoded) && decoded.width == 8);
}

Test(models, a_missing_picture_is_a_warning_and_a_broken_file_an_error) {
    workspace_write("a.mtl", "newmtl skin\nmap_Kd gone.png\n");
    cr_expect(
        try_scene_file(workspace_write("a.obj", "mtllib a.mtl\n" SQUARE_OBJ "usemtl skin\nf 1 2 3\n"), NULL, 0, NULL));
    expect_message("the picture 'gone.png'");
    cr_expect(!try_scene_file(workspace_write("b.obj", SQUARE_OBJ "f 1 2 9\n"), NULL, 0, NULL));
    expect_message("b.obj:5:7: error: this names vertex 9");
}

Test(models, the_studio_frames_the_model_and_turns_it) {
    const char *path = workspace_write("a.obj", "v 10 0 0\nv 14 0 0\nv 14 1 0\nv 10 1 0\nf 1 2 3 4\n");
    const Scene *still = try_scene_file(path, NULL, 0, NULL);
    cr_assert(still);
    Vec2 left;
    Vec2 right;
    cr_assert(camera_project(still->camera, vec3(10, 1, 0), &left) &&
              camera_project(still->camera, vec3(14, 0, 0), &right));
    float width = (float)still->settings.view.width;
    cr_expect(left.x > 0 && right.x < width && right.x - left.x > width / 2 && left.y < right.y);

    const Scene *turned = try_scene_file(path, &(InputOptions){.turntable_period = 8}, 2, NULL);
    cr_assert(turned);
    Transform place = aggregate_instance_transform(&turned->aggregate, 1, 2);
    expect_near(transform_point(&place, vec3(14, 1, 0)), vec3(0, 1, -2), 1e-3f, "a quarter turn about its centre");
}
