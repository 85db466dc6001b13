#include "cli/preview.h"

#include "shaderlang/texture.h"

enum { MOST_COLUMNS = 5, CELL_PIXELS = 300 };
static const float CELL = 2.6f;

// The program reaches the material as a named texture, so its text is never part of this.
static const char ball_scene[] =
    "LookAt 0 1.5 5  0 -0.05 0  0 1 0\n"
    "Camera \"perspective\" \"float fov\" 27\n"
    "Film \"rgb\" \"integer xresolution\" 400 \"integer yresolution\" 400\n"
    "Sampler \"zsobol\" \"integer pixelsamples\" 8\n"
    "Integrator \"path\" \"integer maxdepth\" 4\n"
    "WorldBegin\n"
    "LightSource \"infinite\" \"rgb L\" [0.4 0.4 0.4]\n"
    "LightSource \"distant\" \"point3 from\" [3 4 4] \"point3 to\" [0 0 0] \"float scale\" 2\n"
    "Material \"shader\" \"string Kd\" \"0.3 position 1 0 1 vec * checker 0.22 mix\"\n"
    "Shape \"trianglemesh\" \"integer indices\" [0 1 2 0 2 3]\n"
    "    \"point3 P\" [-99 -1 -99  -99 -1 99  99 -1 99  99 -1 -99]\n"
    "Material \"shader\" %s \"texture %s\" \"shoal shade\"\n"
    "Rotate -90 0 1 0  Rotate -90 1 0 0\n"
    "Shape \"sphere\"\n";

// The channels beside the chosen one, without which it would not show.
static const char *other_channels(const char *channel) {
    if (strcmp(channel, "bump") == 0 || strcmp(channel, "roughness") == 0) {
        return "\"float Kd\" 0.4 \"float Ks\" 0.15";
    }
    if (strcmp(channel, "eta") == 0) {
        return "\"float Kt\" 1";
    }
    return strcmp(channel, "opacity") == 0 ? "\"float Kd\" 0.7" : "";
}

bool preview_program(Builder *builder, Node program, const char *channel) {
    Load *load = builder_load(builder);
    texture_name(load->graph, "shoal shade", graph_is_vector(load->graph, program), program);
    return input_load_text("the ball", arena_format(load->arena, ball_scene, other_channels(channel), channel), NULL,
                           builder, NULL);
}

// From above and in front, without perspective, so that all balls are seen alike. The sky has a horizon for metals to
// show.
static const char row_scene[] =
    "LookAt 0 600 800  0 0 0  0 1 0\n"
    "Camera \"orthographic\" \"float screenwindow\" [%d %d %d %d]\n"
    "Film \"rgb\" \"integer xresolution\" %d \"integer yresolution\" %d \"bool denoise\" true\n"
    "Sampler \"zsobol\" \"integer pixelsamples\" 16\n"
    "WorldBegin\n"
    "LightSource \"infinite\" \"string program\" \"0.2 view_dir y 0.1 0.5 smoothstep 0.3 * + view_dir 3 * noise 0.1 "
    "0.3 smoothstep 0.4 * +\"\n"
    "LightSource \"distant\" \"point3 from\" [3 5 3] \"point3 to\" [0 0 0] \"float scale\" 2 \"float angle\" 10\n"
    "Material \"shader\" \"string Kd\" \"0.3 position 1 0 1 vec * checker 0.22 mix\"\n"
    "Shape \"trianglemesh\" \"integer indices\" [0 1 2 0 2 3]\n"
    "    \"point3 P\" [-999 -1 -999  -999 -1 999  999 -1 999  999 -1 -999]\n";

static int rows_for(size_t count) {
    return ((int)count + MOST_COLUMNS - 1) / MOST_COLUMNS;
}

static int columns_for(size_t count) {
    return ((int)count + rows_for(count) - 1) / rows_for(count);
}

bool preview_materials(Builder *builder, const Material *const *materials, size_t count) {
    const float sine = 0.6f, lift = 0.15f; // of the view's slant; and to leave room for the label
    Load *load = builder_load(builder);
    int rows = rows_for(count), columns = columns_for(count);
    const char *text =
        arena_format(load->arena, row_scene, 0, columns, -rows, 0, columns * CELL_PIXELS, rows * CELL_PIXELS);
    if (!input_load_text("the balls", text, NULL, builder, NULL)) {
        return false;
    }
    Param *window = params_find(&builder_settings(builder)->view.camera_params, "screenwindow");
    for (size_t i = 0; i < window->count; i++) {
        window->floats[i] *= CELL;
    }
    for (int i = 0; i < (int)count; i++) {
        int row = i / columns;
        Transform place = {vec3(0, 0, 1), vec3(1, 0, 0), vec3(0, 1, 0),
                           vec3(-CELL * ((float)(i % columns) + 0.5f), 0, (CELL * ((float)row + 0.5f) - lift) / sine)};
        builder_add_sphere(builder, 1, &(ShapeSetup){motion_still(place), materials[i]});
    }
    return true;
}

bool preview_label(Image *picture, const Material *const *materials, size_t count, Diag *diag) {
    int columns = columns_for(count), height = picture->height / rows_for(count), size = MAX(height / 16, 6);
    bool ok = true;
    for (int i = 0; ok && i < (int)count; i++) {
        ok = image_draw_text(picture, i % columns * picture->width / columns + size / 2,
                             (i / columns + 1) * height - size / 2, materials[i]->name, size, vec3_splat(1), diag);
    }
    return ok;
}
