#include "lights/measure.h"
#include "support/files.h"

#include "image/image.h"
#include "math/frame.h"
#include "math/sampler.h"
#include "math/warp.h"

const Scene *lit_scene(const char *world) {
    return load_scene(arena_format(workspace.arena, "WorldBegin %s", world));
}

LightHit light_along(const Scene *scene, Vec3 origin, Vec3 direction, const SampleContext *from) {
    Hit hit;
    LightHit sum = {0};
    bool weighed = from != NULL;
    const SampleContext anywhere = {0};
    from = weighed ? from : &anywhere;
    float time = from->time;
    if (aggregate_intersect(&scene->aggregate, &(Ray){origin, direction, INFINITY, time}, &hit)) {
        Surface surface;
        aggregate_surface(&scene->aggregate, &hit, direction, time, &surface);
        return appearance_of(surface.geometry)->emitter ? lights_at_surface(scene->lights, &surface, from, weighed)
                                                        : sum;
    }
    for (int i = 0; i < lights_infinite_count(scene->lights); i++) {
        LightHit one = lights_at_infinity(scene->lights, i, direction, from, weighed);
        sum.radiance += one.radiance;
        sum.pdf += one.pdf;
    }
    return sum;
}

static Vec3 one_estimate(const Scene *scene, const SampleContext *context, uint32_t index, bool combines) {
    Vec3 sum = vec3_splat(0);
    LightSample light;
    if (lights_sample(scene->lights, context, unit_from_bits4(sobol_point(index, 1)), true, &light) &&
        !aggregate_occluded(&scene->aggregate, &(Ray){context->position, light.direction, light.distance})) {
        float cosine = vec3_dot(light.direction, context->normal);
        float weight = combines && !light.is_delta ? mis_weight(light.pdf, cosine * INV_PI) : 1;
        sum += light.radiance * (cosine * weight / light.pdf);
    }
    if (combines) {
        Vec4 u = unit_from_bits4(sobol_point(index, 2));
        Vec3 local = warp_cosine(u[0], u[1]);
        Frame frame = frame_about(context->normal);
        LightHit hit = light_along(scene, context->position, frame_to_world(&frame, local), context);
        sum += hit.radiance * (PI * mis_weight(local[2] * INV_PI, hit.pdf));
    }
    return sum;
}

static Vec3 irradiance(const Scene *scene, SampleContext context, int samples, bool combines) {
    double sums[3] = {0};
    for (int i = 0; i < samples; i++) {
        Vec3 estimate = one_estimate(scene, &context, (uint32_t)i, combines);
        for (int c = 0; c < 3; c++) {
            sums[c] += estimate[c];
        }
    }
    return vec3((float)sums[0], (float)sums[1], (float)sums[2]) / (float)samples;
}

Vec3 irradiance_by_shadow_rays(const Scene *scene, Vec3 position, Vec3 normal, int samples) {
    return irradiance(scene, (SampleContext){position, vec3_normalize(normal)}, samples, false);
}

Vec3 irradiance_combined(const Scene *scene, Vec3 position, Vec3 normal, int samples) {
    return irradiance(scene, (SampleContext){position, vec3_normalize(normal)}, samples, true);
}

void write_picture(const char *name, int width, int height, Vec3 (*color)(float u, float v)) {
    Image image = image_create(workspace.arena, width, height, 3);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            vec3_store(image_pixel(&image, x, y),
                       color(((float)x + 0.5f) / (float)width, ((float)y + 0.5f) / (float)height));
        }
    }
    workspace_write_image(name, &image);
}
