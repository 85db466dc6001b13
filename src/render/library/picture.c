// Makes, reads and writes pictures.
#include "render/library/call.h"

#include "render/deliver.h"

static ShoalPicture *start_unrendered(Call *call) {
    const ShoalLoadOptions *options = call->options;
    if (!options) {
        diag_error(&call->diag, NO_PLACE, "the options need their size set");
        return NULL;
    }
    ShoalPicture *picture = call_start_picture(call, options->allow);
    picture->mark.is_finished = true;
    picture->inputs = ARENA_NEW(picture->arena, Inputs);
    return picture;
}

static bool read_picture(Call *call) {
    ShoalPicture *picture = start_unrendered(call);
    if (!picture) {
        return false;
    }
    Finder finder = finder_create(call->arena, &call->diag);
    const char *path = finder_find_input(&finder, call->text ? call->text : "");
    if (!path || !guided_read(path, call->arena, &call->diag, &picture->guided)) {
        return false;
    }
    picture->inputs = finder.inputs;
    picture->output = styling_output_of(&picture->guided, call->arena);
    if (has_guides(&picture->guided)) {
        guided_store(&picture->guided, &picture->output.exr, call->arena);
    }
    return true;
}

static bool create_picture(Call *call) {
    const ShoalPixels *given = call->subject;
    if (!given->values || given->channels < 3 || given->channels > 4) {
        return diag_error(&call->diag, NO_PLACE, "a picture needs values, in 3 or 4 channels");
    }
    ShoalPicture *picture =
        image_check_size(given->width, given->height, &call->diag, NO_PLACE) ? start_unrendered(call) : NULL;
    if (!picture) {
        return false;
    }
    GuidedPicture *guided = &picture->guided;
    *guided = (GuidedPicture){image_create(call->arena, given->width, given->height, 3), .look = look_neutral(),
                              .is_for_display = true};
    guided->matte.alpha = given->channels == 4 ? image_create(call->arena, given->width, given->height, 1) : (Image){0};
    for (size_t i = 0; i < image_area(&guided->color); i++) {
        const float *pixel = given->values + i * given->channels;
        float alpha = given->channels == 4 ? pixel[3] : 1;
        if (!vec3_is_finite(vec3_load(pixel) + alpha)) {
            return diag_error(&call->diag, NO_PLACE, "the pixel in column %zu of row %zu is not finite",
                              i % given->width, i / given->width);
        }
        vec3_store(guided->color.pixels + 3 * i, vec3_load(pixel) * saturate(alpha));
        if (guided->matte.alpha.pixels) {
            guided->matte.alpha.pixels[i] = saturate(alpha);
        }
    }
    picture->output = styling_output_of(guided, call->arena);
    return true;
}

static ShoalPicture *make_with(const ShoalLoadOptions *options, Call call, bool (*work)(Call *)) {
    ShoalLoadOptions whole;
    call.options = call_copy_options(options, &whole, sizeof whole) ? &whole : NULL;
    call.host = (Host){whole.on_message, whole.user, whole.threads};
    call_run(&call, "taking a picture in", work);
    return call.result;
}

ShoalPicture *shoal_picture_read(const char *path, const ShoalLoadOptions *options) {
    return make_with(options, (Call){.text = path}, read_picture);
}

ShoalPicture *shoal_picture_create(int width, int height, int channels, const float *values,
                                   const ShoalLoadOptions *options) {
    return make_with(options, (Call){.subject = &(ShoalPixels){width, height, channels, values}}, create_picture);
}

static bool stylize(Call *call) {
    const ShoalPicture *source = call->subject;
    if (!source) {
        return diag_error(&call->diag, NO_PLACE, "shoal_stylize needs a picture");
    }
    ShoalPicture *picture = call_start_picture(call, source->allowed);
    Arena *scratch = arena_create(picture->arena);
    StyleRequest request = {.style = call->text};
    request.settings = call_copy_list(call->options, scratch, &request.setting_count);
    Load *load = styling_load_create(source->allowed, source->allowed_count, scratch, &call->diag);
    load->finder.inputs = inputs_copy_files(source->inputs, scratch);
    Styling styling;
    Image styled;
    if (!styling_prepare_saved(&styling, &request, &source->guided, load) ||
        (has_guides(&source->guided) &&
         !style_check_names(&styling.style, &source->guided.guides, scratch, &call->diag)) ||
        !style_apply(&styling.style, &source->guided, "the picture", scratch, &call->diag, &styled, NULL)) {
        return false;
    }
    picture->mark = source->mark;
    picture->inputs = inputs_copy_files(load->finder.inputs, picture->arena);
    styled = image_copy(&styled, picture->arena);
    output_restyle(&picture->output, &styled, &source->guided.matte, &source->guided.look, true, picture->arena);
    picture->guided = (GuidedPicture){.color = picture->output.shown, .look = look_neutral()};
    arena_destroy(scratch);
    return true;
}

ShoalPicture *shoal_stylize(const ShoalPicture *picture, const char *style, const char *const *settings) {
    Call call = {picture ? picture->host : (Host){0}, .subject = (void *)picture, .options = settings, .text = style};
    call_run(&call, "stylising", stylize);
    return call.result;
}

ShoalPixels shoal_picture_pixels(const ShoalPicture *picture, ShoalLayer layer) {
    if (!picture || (unsigned)layer > SHOAL_LAYER_ALPHA) {
        return (ShoalPixels){0};
    }
    const Picture *layers = &picture->layers;
    const Image *const images[] = {
        [SHOAL_LAYER_SHOWN] = &picture->output.shown,
        [SHOAL_LAYER_LINEAR] = &picture->guided.color,
        [SHOAL_LAYER_DIRECT] = &layers->layers[LAYER_DIRECT],
        [SHOAL_LAYER_INDIRECT] = &layers->layers[LAYER_INDIRECT],
        [SHOAL_LAYER_CAUSTIC] = &layers->layers[LAYER_CAUSTIC],
        [SHOAL_LAYER_INSCATTER] = &layers->layers[LAYER_INSCATTER],
        [SHOAL_LAYER_ALBEDO] = &layers->albedo,
        [SHOAL_LAYER_NORMAL] = &layers->normal,
        [SHOAL_LAYER_DEPTH] = &layers->depth,
        [SHOAL_LAYER_ALPHA] = &picture->output.alpha,
    };
    return (ShoalPixels){images[layer]->width, images[layer]->height, images[layer]->channels, images[layer]->pixels};
}

ShoalChannel shoal_picture_channel(const ShoalPicture *picture, size_t index) {
    const ExrPart *part = picture && picture->output.exr.parts.count > 0 ? picture->output.exr.parts.items[0] : NULL;
    const ExrChannel *channel = part && index < part->channels.count ? &part->channels.items[index] : NULL;
    return channel ? (ShoalChannel){channel->name, channel->values, channel->stride} : (ShoalChannel){0};
}

int shoal_picture_samples(const ShoalPicture *picture) {
    return picture ? (int)picture->mark.samples : 0;
}

static bool write_picture(Call *call) {
    const ShoalPicture *picture = call->subject;
    if (!picture || !call->text) {
        return diag_error(&call->diag, NO_PLACE, "shoal_picture_write needs a picture and a path");
    }
    call->arena = arena_create(NULL);
    Destinations destinations = {call->arena, &call->diag, picture->inputs};
    bool is_written = destinations_claim(&destinations, call->text, "the picture") &&
                      deliver_output(&destinations, &picture->output, picture->mark, call->text, ROUTE_ONLY_THERE,
                                     &call->diag) == DELIVERY_DONE;
    arena_destroy(call->arena);
    call->arena = NULL;
    return is_written;
}

bool shoal_picture_write(const ShoalPicture *picture, const char *path) {
    Call call = {picture ? picture->host : (Host){0}, .subject = (void *)picture, .text = path};
    return call_run(&call, "writing a picture", write_picture);
}

void shoal_picture_free(ShoalPicture *picture) {
    if (picture) {
        arena_destroy(picture->arena);
    }
}
