// shoal shade
#include "base/limits.h"
#include "cli/job_options.h"
#include "cli/preview.h"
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
    {"--include", OPTION_TEXT, "NAME", "Let it use this part of Shoal's library, such as \"brick\"; repeatable."},
    {"--material", OPTION_TEXT, "NAME,...",
     "In place of a program, render these named materials of the scene side by side, or \"all\"."},
    {"--position", OPTION_NUMBER, "X,Y,Z", "The point whose value is printed; by default, the origin."},
    {"--normal", OPTION_NUMBER, "X,Y,Z", "The normal there; by default, 0,1,0. The view is always from 0,1,0."},
    {"--uv", OPTION_NUMBER, "U,V", "The texture coordinates there; by default, 0,0."},
    {"--words", OPTION_FLAG, NULL, "List the words of the language with their stack effects."},
    {"--markdown", OPTION_FLAG, NULL, "List them as the reference page."},
    {0},
};

enum { MOST_MATERIALS = 100 };

typedef struct Request {
    const Arguments *arguments;
    Node program;
    ARRAY(const Material *) materials;
} Request;

// These have builders of their own, and share only the graph and the materials.
static bool read_definitions(const Arguments *arguments, Load *load, InputInfo *info) {
    const InputOptions options = {.may_be_part = true};
    size_t count;
    const char **sets = arguments_all(arguments, "--include", load->arena, &count);
    for (size_t i = 0; i < count; i++) {
        if (strpbrk(sets[i], "\"\\\r\n")) {
            return diag_error(load->diag, NO_PLACE, "--include takes a name such as 'brick' or 'library'");
        }
        if (!input_load_text("--include", arena_format(load->arena, "Include \"%s\"", sets[i]), &options,
                             builder_create(load), info)) {
            return false;
        }
    }
    const char *scene = arguments_text(arguments, "--scene");
    return !scene || input_load(scene, &options, builder_create(load), info);
}

static bool choose_materials(const Map *named, Load *load, Request *request) {
    size_t count;
    const char **lists = arguments_all(request->arguments, "--material", load->arena, &count);
    for (size_t i = 0; i < count; i++) {
        char *rest = arena_format(load->arena, "%s", lists[i]);
        const char *separators = map_get(named, rest) ? "" : ",";
        for (const char *name; (name = strsep(&rest, separators));) {
            bool is_all = strcmp(name, "all") == 0 && !map_get(named, name) && named->entries.count > 0;
            if (!is_all && !map_get(named, name)) {
                return map_report_missing(named, name, load->diag, NO_PLACE, "named material");
            }
            for (size_t k = 0; k < (is_all ? named->entries.count : 1); k++) {
                ARRAY_PUSH(load->arena, &request->materials,
                           is_all ? named->entries.items[k].value : map_get(named, name));
            }
        }
    }
    return request->materials.count <= MOST_MATERIALS ||
           diag_error(load->diag, NO_PLACE, "at most %d materials fit in a picture", MOST_MATERIALS);
}

static bool describe(Builder *builder, void *user) {
    Request *request = user;
    const Arguments *arguments = request->arguments;
    Load *load = builder_load(builder);
    InputInfo info = {0};
    if (!read_definitions(arguments, load, &info)) {
        return false;
    }
    if (arguments_has(arguments, "--material")) {
        return choose_materials(&info.materials, load, request) &&
               preview_materials(builder, request->materials.items, request->materials.count);
    }
    request->program = graph_parse(load, source_from_text("program", arguments->operands.items[0], load->arena));
    const char *channel = arguments_text(arguments, "--channel");
    return request->program && (!arguments_has(arguments, "--output") ||
                                preview_program(builder, request->program, channel ? channel : "Kd"));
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

static ExitStatus render_ball(Job *job, const Request *request, const char *path, Arena *arena) {
    Diag *diag = job->load->diag;
    const View *view = &job->settings->view;
    Destinations destinations = {arena, diag, job->load->finder.inputs};
    TraceOptions options = trace_options_from(request->arguments);
    Trace trace = {0};
    if (!image_check_format(path, view->width, view->height, diag) || !destinations_claim(&destinations, path, "-o") ||
        !trace_with_progress(job, &options, arena, &trace)) {
        return exit_status(false, trace.was_stopped);
    }
    if (request->materials.count > 0 &&
        !preview_label(&trace.picture.color, request->materials.items, request->materials.count, diag)) {
        return EXIT_FAILED;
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
    bool has_materials = arguments_has(arguments, "--material");
    if (has_materials && (arguments->operands.count > 0 || arguments_has(arguments, "--tree") ||
                          !arguments_has(arguments, "--scene") || !arguments_has(arguments, "--output"))) {
        return usage_error(diag, "--material needs --scene FILE and -o FILE, and takes no PROGRAM or --tree");
    }
    if (arguments->operands.count == 0 && !has_materials) {
        return usage_error(diag, "PROGRAM is missing: give it in quotes, as in shoal shade \"1 2 +\"");
    }
    const char *path = arguments_text(arguments, "--output");
    Request request = {.arguments = arguments};
    JobOptions options = job_options_from(arguments, arena);
    options.describe = describe;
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
    return path ? render_ball(&job, &request, path, arena) : exit_status(done, false);
}

const Command command_shade = {"shade", "[PROGRAM]",
                               "Print an RPN program's value, draw its tree, or render it or whole materials on balls.",
                               (const Option *const[]){shade_options, general_options, NULL}, run};
