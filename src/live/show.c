// Turns a draft into the pictures that the page shows.
#include "live/state.h"

#include "math/color.h"
#include "render/denoise.h"

#include <resolv.h>

#define GROUP_PREFIX "light: "

typedef enum Drawn { AS_LIGHT, AS_COLOR, AS_NORMAL, AS_DEPTH } Drawn;

static const struct {
    const char *name;
    size_t offset; // in a Picture
    Drawn drawn;
    bool is_lobe;
} layers[] = {
    {"picture", offsetof(Picture, color)},
    {"direct", offsetof(Picture, layers[LAYER_DIRECT])},
    {"indirect", offsetof(Picture, layers[LAYER_INDIRECT])},
    {"caustic", offsetof(Picture, layers[LAYER_CAUSTIC])},
    {"inscatter", offsetof(Picture, layers[LAYER_INSCATTER])},
    {"emission", offsetof(Picture, lobes[AOV_EMISSION]), .is_lobe = true},
    {"diffuse", offsetof(Picture, lobes[AOV_DIFFUSE]), .is_lobe = true},
    {"glossy", offsetof(Picture, lobes[AOV_GLOSSY]), .is_lobe = true},
    {"transmission", offsetof(Picture, lobes[AOV_TRANSMISSION]), .is_lobe = true},
    {"volume", offsetof(Picture, lobes[AOV_VOLUME]), .is_lobe = true},
    {"albedo", offsetof(Picture, albedo), AS_COLOR},
    {"normal", offsetof(Picture, normal), AS_NORMAL},
    {"depth", offsetof(Picture, depth), AS_DEPTH},
};

static size_t find_layer(const char *name) {
    size_t i = COUNT_OF(layers) - 1;
    while (i > 0 && strcmp(layers[i].name, name) != 0) {
        i--;
    }
    return i;
}

static bool names_a_group(const char *name) {
    return strncmp(name, GROUP_PREFIX, strlen(GROUP_PREFIX)) == 0;
}

cJSON *show_list_layers(const Scene *scene) {
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        cJSON_AddItemToArray(list, cJSON_CreateString(layers[i].name));
    }
    Arena *scratch = arena_create(NULL);
    for (int i = 0; scene->light_group_count > 1 && i < scene->light_group_count; i++) {
        cJSON_AddItemToArray(list,
                             cJSON_CreateString(arena_format(scratch, GROUP_PREFIX "%s", scene->light_groups[i])));
    }
    arena_destroy(scratch);
    return list;
}

void show_want_layer(const char *name, TraceOptions *options) {
    options->wants_lobes = layers[find_layer(name)].is_lobe;
    options->wants_groups = names_a_group(name);
}

void show_image(Live *live, Topic topic, const Shown *shown, const Draft *draft, Arena *arena) {
    static const char prefix[] = "data:image/png;base64,";
    Bytes png;
    if (!image_encode_as("picture.png", &shown->color, (Encoding){.alpha = &shown->alpha}, arena, live->diag, &png)) {
        return;
    }
    size_t room = (png.size + 2) / 3 * 4 + 1;
    char *address = arena_alloc(arena, sizeof prefix + room, 1);
    b64_ntop(png.data, png.size, stpcpy(address, prefix), room);
    const View *view = &live->sitting->scene->settings.view;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "image", cJSON_CreateStringReference(address));
    cJSON_AddNumberToObject(json, "sitting", live->sitting->number);
    cJSON_AddNumberToObject(json, "world", live->world->number);
    cJSON_AddNumberToObject(json, "serial", json_number(live->wishes, "serial", 0, 1e15, 0));
    cJSON_AddItemToObject(json, "size", cJSON_CreateIntArray((const int[]){view->width, view->height}, 2));
    cJSON_AddNumberToObject(json, "samples", draft && shown->color.width == view->width ? draft->trace.passes : 0);
    cJSON_AddNumberToObject(json, "seconds", draft ? draft->trace.seconds : 0);
    cJSON_AddBoolToObject(json, "isFinished", draft ? draft->is_finished : shown->color.width == view->width);
    board_post(live->board, topic, json);
}

static bool develop(Live *live, Draft *draft, Halt halt) {
    Trace *trace = &draft->trace;
    bool denoises = cJSON_IsTrue(json_get(live->wishes, "denoise"));
    if (draft->developed && draft->is_denoised == denoises) {
        return true;
    }
    arena_destroy(draft->developed);
    draft->developed = arena_create(draft->arena);
    draft->is_denoised = denoises;
    trace->picture = film_develop(&trace->film, draft->developed);
    trace->look = trace->film_look;
    trace->look.exposure += trace->auto_exposure ? look_measure_exposure(&trace->picture.color) : 0;
    if (denoises) {
        denoise_built_in(&trace->picture, &trace->film.aovs, halt, draft->developed);
    }
    picture_finish(&trace->picture, &trace->film.aovs);
    if (denoises && halt_is_due(halt)) {
        arena_destroy(draft->developed);
        draft->developed = NULL;
    }
    return draft->developed != NULL;
}

static Look wished_look(const Live *live, const Draft *draft) {
    Grade grade = *live->request->grade;
    grade.request.exposure = (float)json_number(live->wishes, "exposure", -64, 64, 0);
    return grade_look(&grade, draft->trace.look);
}

// Near is light. What is at the typical depth is middle grey.
static Image drawn_data(const Image *data, Drawn drawn, Arena *arena) {
    Image image = image_create(arena, data->width, data->height, 3);
    double logs = 0, count = 0;
    for (size_t i = 0; drawn == AS_DEPTH && i < image_area(data); i++) {
        bool counts = data->pixels[i] > 0 && data->pixels[i] < SKY_DEPTH;
        logs += counts ? logf(data->pixels[i]) : 0;
        count += counts;
    }
    float typical = (float)exp(logs / fmax(count, 1));
    for (size_t i = 0; i < 3 * image_area(data); i++) {
        image.pixels[i] = srgb_to_linear(drawn == AS_DEPTH ? typical / (typical + data->pixels[i / 3])
                                                           : 0.5f + 0.5f * data->pixels[i]);
    }
    return image;
}

static Shown wished_layer(const Live *live, const Draft *draft, Arena *arena) {
    const char *name = json_text(live->wishes, "layer");
    const Picture *picture = &draft->trace.picture;
    const Aovs *aovs = &draft->trace.film.aovs;
    size_t index = find_layer(name);
    const Image *image = (const Image *)((const char *)picture + layers[index].offset);
    for (int i = 0; names_a_group(name) && i < aovs->group_count; i++) {
        image = strcmp(aovs->groups[i], name + strlen(GROUP_PREFIX)) == 0 ? &picture->groups[i] : image;
    }
    Look look = wished_look(live, draft);
    return image == &picture->color          ? matte_develop(&picture->matte, image, &look, arena)
           : layers[index].drawn == AS_LIGHT ? (Shown){look_apply(&look, image, arena)}
           : layers[index].drawn == AS_COLOR ? (Shown){*image}
                                             : (Shown){drawn_data(image, layers[index].drawn, arena)};
}

bool show_draft(Live *live, Draft *draft, Halt halt) {
    if (!develop(live, draft, halt)) {
        return false;
    }
    Arena *scratch = arena_create(draft->arena);
    Shown shown = wished_layer(live, draft, scratch);
    show_image(live, TOPIC_PICTURE, &shown, draft, scratch);
    arena_destroy(scratch);
    return true;
}

static bool trace_guides(Live *live, Draft *draft, Halt halt) {
    Arena *arena = arena_create(draft->arena);
    if (!guiding_surfaces(&draft->trace, (Guiding){GUIDES_WHOLE, .halt = halt}, arena, live->diag, &draft->guided)) {
        draft->guided = (GuidedPicture){0};
        arena_destroy(arena);
        if (!halt_is_due(halt)) {
            memory_exhausted();
        }
    }
    return has_guides(&draft->guided);
}

static bool light_guides(Draft *draft, Halt halt) {
    draft->lit = arena_create(draft->arena);
    guided_develop(&draft->guided, &draft->trace.picture, halt, draft->lit);
    if (draft->guided.matte.alpha.pixels) {
        guided_drop_background(&draft->guided);
    }
    if (halt_is_due(halt)) {
        arena_destroy(draft->lit);
        draft->lit = NULL;
    }
    return draft->lit != NULL;
}

bool show_styled(Live *live, Draft *draft, Halt halt) {
    GuidedPicture *guided = &draft->guided;
    bool needs_guides = style_guides_read(&live->dress.style);
    if (!develop(live, draft, halt) || (needs_guides && !has_guides(guided) && !trace_guides(live, draft, halt))) {
        return false;
    }
    guided->color = draft->trace.picture.color;
    guided->matte = draft->trace.picture.matte;
    if (draft->lit) {
        guided_set_look(guided, wished_look(live, draft));
    }
    guided->look = wished_look(live, draft);
    if (has_guides(guided) && !draft->lit && !light_guides(draft, halt)) {
        return false;
    }
    Arena *scratch = arena_create(draft->arena);
    Image styled;
    guided->draft =
        (float)guided->color.height / (float)live->sitting->drafts[live->sitting->draft_count - 1].trace.film.height;
    if ((!has_guides(guided) || style_check_names(&live->dress.style, &guided->guides, scratch, live->diag)) &&
        style_apply(&live->dress.style, guided, "the picture", scratch, live->diag, &styled, NULL)) {
        Shown shown = matte_show(&guided->matte, &styled, &guided->look, scratch);
        show_image(live, TOPIC_STYLED, &shown, draft, scratch);
    }
    arena_destroy(scratch);
    return true;
}
