// shoal shade
#include "base/limits.h"
#include "cli/job_options.h"
#include "render/deliver.h"
#include "shaderlang/describe.h"
#include "shaderlang/shader.h"
#include "shaderlang/texture.h"

static const Option shade_options[] = {
    {"--tree", OPTION_FLAG, NULL, "Draw the shade tree, with constants folded."},
    {"--output", OPTION_TEXT, "FILE", "Render it on a ball of radius 1 about the origin, with y up.", .alias = "-o"},
    {"--channel", OPTION_TEXT, "NAME", "What it controls on the ball: Kd, unless you name another channel.",
     .choices = "Kd Ks Kr Kt translucency roughness eta opacity bump emission"},
    {"--spp", OPTION_INTEGER, "N", "Samples a pixel for the ball.", .min = 1, .max = INT32_MAX},
    {"--resolution", OPTION_INTEGER, "WxH", "The size of its picture.", .min = 1, .max = LIMIT_IMAGE_SIDE},
    {"--scene", OPTION_TEXT, "FILE", "Let it use this scene's textures and ShaderWords."},
    {"--position", OPTION_NUMBER, "X,Y,Z", "The point whose value is printed; by default, the origin."},
    {"--normal", OPTION_NUMBER, "X,Y,Z", "The normal there; by default, 0,1,0. The view is always from 0,1,0."},
    {"--uv", OPTION_NUMBER, "U,V", "The texture coordinates there; by default, 0,0."},
    {"--words", OPTION_FLAG, NULL, "List the words of the language with their stack effects."},
    {"--markdown", OPTION_FLAG, NULL, "List them as the reference page."},
    {0},
};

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

typedef struct Request {
    const Arguments *arguments;
    Node program;
} Request;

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

static bool describe_ball(Builder *builder, const Request *request) {
    Load *load = builder_load(builder);
    const char *channel = arguments_text(request->arguments, "--channel");
    channel = channel ? channel : "Kd";
    texture_name(load->graph, "shoal shade", graph_is_vector(load->graph, request->program), request->program);
    const char *text = arena_format(load->arena, ball_scene, other_channels(channel), channel);
    return input_load_text("the ball", text, NULL, builder, NULL);
}

static bool read_program(Builder *builder, void *user) {
    Request *request = user;
    Load *load = builder_load(builder);
    // The scene has a builder of its own, and shares only the graph.
    const char *scene = arguments_text(request->arguments, "--scene");
    if (scene && !input_load(scene, &(InputOptions){0}, builder_create(load), &(InputInfo){0})) {
        return false;
    }
    request->program =
        graph_parse(load, source_from_text("program", request->arguments->operands.items[0], load->arena));
    return request->program && (!arguments_has(request->arguments, "--output") || describe_ball(builder, request));
}

static Vec3 vector_option(const Arguments *arguments, const char *name, Vec3 fallback) {
    const Argument *given = arguments_find(arguments, name);
    return given ? vec3((float)given->numbers[0], (float)given->numbers[1], (float)given->numbers[2]) : fallback;
}

static bool print_value(Load *load, const Request *request) {
    const Shader *shader = shader_compile(load, &request->program, 1, NO_PLACE);
    if (!shader || !texture_load_images(load)) {
        return false;
    }
    const Vec3 up = vec3(0, 1, 0);
    Vec3 uv = vector_option(request->arguments, "--uv", vec3_splat(0));
    Surface surface = {.view = up, .color = vec3_splat(1), .uv = {uv[0], uv[1]}};
    surface.position = surface.object_position = vector_option(request->arguments, "--position", vec3_splat(0));
    surface.normal = surface.geom_normal = vec3_normalize_or(vector_option(request->arguments, "--normal", up), up);
    describe_value(stdout, shader_eval(shader, &surface), graph_is_vector(load->graph, request->program));
    putchar('\n');
    return true;
}

static ExitStatus render_ball(Job *job, const Arguments *arguments, const char *path, Arena *arena) {
    Diag *diag = job->load->diag;
    const View *view = &job->settings->view;
    Destinations destinations = {arena, diag, job->load->finder.inputs};
    TraceOptions options = trace_options_from(arguments);
    Trace trace = {0};
    if (!image_check_format(path, view->width, view->height, diag) || !destinations_claim(&destinations, path, "-o") ||
        !trace_with_progress(job, &options, arena, &trace)) {
        return exit_status(false, trace.was_stopped);
    }
    Output output = output_create(&trace, false, arena);
    Mark mark = {!trace.was_stopped, .samples = trace.passes};
    return deliver_to_all(&destinations, &output, mark, &path, 1) ? exit_status(true, trace.was_stopped) : EXIT_FAILED;
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    if (arguments_has(arguments, "--words") || arguments_has(arguments, "--markdown")) {
        describe_words(stdout, arguments_has(arguments, "--markdown"));
        return EXIT_DONE;
    }
    if (arguments->operands.count == 0) {
        return usage_error(diag, "PROGRAM is missing: give it in quotes, as in shoal shade \"1 2 +\"");
    }
    const char *path = arguments_text(arguments, "--output");
    Request request = {.arguments = arguments};
    JobOptions options = job_options_from(arguments, arena);
    options.describe = read_program;
    options.user = &request;
    Job job;
    if (!job_load(&options, arena, diag, &job)) {
        return EXIT_FAILED;
    }
    bool done = true;
    if (arguments_has(arguments, "--tree")) {
        describe_tree(stdout, job.load->graph, request.program);
    } else if (!path) {
        done = print_value(job.load, &request);
    }
    return path ? render_ball(&job, arguments, path, arena) : exit_status(done, false);
}

const Command command_shade = {"shade", "[PROGRAM]",
                               "Print an RPN program's value, draw its tree, or render it on a ball.",
                               (const Option *const[]){shade_options, general_options, NULL}, run};
