// Runs an RPN program at each pixel.
#include "npr/style/stage.h"

#include "shaderlang/shader.h"

enum {
    IN_COLOR,
    IN_PIXEL,
    IN_UV,
    PLAIN_INPUTS,
    IN_ALBEDO = PLAIN_INPUTS,
    IN_LIGHT,
    IN_TONE,
    IN_HAZE,
    IN_THROUGHPUT,
    IN_DEPTH,
    IN_COVERED,
    IN_NORMAL,
    IN_POSITION,
    IN_REST,
    IN_VIEW,
    INPUTS
};

static const ShaderInput PIXEL_INPUTS[INPUTS + 1] = {
    [IN_COLOR] = {"color", true, "The picture so far."},
    [IN_PIXEL] = {"pixel", true, "The pixel's centre, in pixels from the top left."},
    [IN_UV] = {"uv", true, "The same from 0 to 1, from the bottom left."},
    [IN_ALBEDO] = {"albedo", true, "The surface's own colour."},
    [IN_LIGHT] = {"light", true, "The traced light on the surface, without noise."},
    [IN_TONE] = {"tone", false, "Its brightness, where 1 is that on a typical lit surface."},
    [IN_HAZE] = {"haze", true, "The light that water or fog adds in front."},
    [IN_THROUGHPUT] = {"throughput", true, "The fraction of the surface's light that reaches the camera."},
    [IN_DEPTH] = {"depth", false, "The length of the path to the surface; 0 for the background."},
    [IN_COVERED] = {"is_surface", false, "1 on a surface, and 0 on the background."},
    [IN_NORMAL] = {"surf_norm", true, "The unit normal, on the side that is seen."},
    [IN_POSITION] = {"position", true, "In the world."},
    [IN_REST] = {"object_position", true, "In an animation, in a frame that moves with the object."},
    [IN_VIEW] = {"view_dir", true, "The unit vector back along the path."},
};

// A program needs guides if it names any input after the plain ones.
static bool reads_guides(const char *program, Arena *arena) {
    char *rest = arena_format(arena, "%s", program);
    for (const char *word; (word = strsep(&rest, " \t\r\n"));) {
        for (int i = PLAIN_INPUTS; i < INPUTS; i++) {
            if (strcasecmp(word, PIXEL_INPUTS[i].name) == 0) {
                return true;
            }
        }
    }
    return false;
}

static bool prepare(Stage *stage, Load *load) {
    const Param *program = params_find(&stage->params, "program");
    Place place = graph_program_place(load, program);
    Node node = graph_parse_with(load, place, PIXEL_INPUTS);
    stage->prepared = node == NO_NODE ? NULL : shader_compile(load, &node, 1, place);
    const char *whole = graph_with_definitions(load, place);
    stage->needs_guides |= reads_guides(whole, load->arena);
    params_set_string(&stage->params, load->arena, "program", whole);
    return stage->prepared != NULL;
}

static void read_point(const Canvas *canvas, size_t index, Vec3 inputs[INPUTS]) {
    const GuidePoint *point = &canvas->guides->points[index];
    size_t home = canvas->homes[index];
    inputs[IN_ALBEDO] = point->albedo;
    inputs[IN_LIGHT] = canvas->guided->light[home];
    inputs[IN_TONE] = vec3_splat(canvas_tone(canvas, home));
    inputs[IN_HAZE] = canvas->guided->haze[home];
    inputs[IN_THROUGHPUT] = point->throughput;
    inputs[IN_DEPTH] = vec3_splat(point->depth);
    inputs[IN_COVERED] = vec3_splat(point->material != GUIDE_BACKGROUND);
    inputs[IN_NORMAL] = point->bumped;
    inputs[IN_POSITION] =
        point->material == GUIDE_BACKGROUND ? point->position : canvas->guides->origin + point->position;
    inputs[IN_REST] = guides_rest_position(canvas->guides, point);
    inputs[IN_VIEW] = point->view;
}

// Once for each surface in the pixel, which keeps outlines smooth.
static Vec3 shade_pixel(const Stage *stage, const Canvas *canvas, int x, int y) {
    const Raster *raster = &canvas->raster;
    size_t index = (size_t)y * raster->width + x;
    Vec3 at = vec3(x + canvas->window.x0 + 0.5f, y + canvas->window.y0 + 0.5f, 0);
    Vec3 inputs[INPUTS] = {
        [IN_COLOR] = raster->pixels[index],
        [IN_PIXEL] = at,
        [IN_UV] = vec3(at[0] / canvas->window.full_width, 1 - at[1] / canvas->window.full_height, 0),
    };
    Surface surface = {.uv = {inputs[IN_UV][0], inputs[IN_UV][1]}, .time = canvas->guided->time};
    if (!stage->needs_guides) {
        return shader_eval_with(stage->prepared, &surface, inputs);
    }
    Vec3 sum = {0};
    do {
        const GuidePoint *point = &canvas->guides->points[index];
        read_point(canvas, index, inputs);
        surface.position = inputs[IN_POSITION];
        surface.object_position = inputs[IN_REST];
        surface.normal = point->bumped;
        surface.geom_normal = point->normal;
        surface.view = point->view;
        sum += point->coverage * shader_eval_with(stage->prepared, &surface, inputs);
        index = point->next;
    } while (index);
    return sum;
}

static void run(const Stage *stage, Canvas *canvas) {
#pragma omp parallel for schedule(static, 8)
    for (int y = 0; y < canvas->raster.height; y++) {
        for (int x = 0; x < canvas->raster.width; x++) {
            raster_row(&canvas->raster, y)[x] = shade_pixel(stage, canvas, x, y);
        }
    }
}

const StageType stage_shader = {
    .info =
        {"shader", "Runs an RPN program at each pixel.",
         (const ParamSpec[]){
             {"program", PARAM_STRING, NULL,
              "Gives the pixel's new colour. It may read `color`, `pixel` and `uv`; and with guides `albedo`, `light`, "
              "`tone`, `haze`, `throughput`, `depth`, `is_surface`, `surf_norm`, `position`, `object_position` and "
              "`view_dir`.",
              .required = true},
             {0},
         }},
    .prepare = prepare,
    .run = run,
};
