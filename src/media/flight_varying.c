// Free flight through a medium that varies: weighted tracking with null collisions (Kutz et al. 2017). The least
// extinction of each stretch is taken in closed form, so absorption adds little noise.
#include "math/stream.h"
#include "media/flight.h"

enum { MOST_COLLISIONS = 1 << 16 };

// One step within a stretch. True at a collision, real or null; otherwise the flight is at the stretch's end.
static Mask step(const Medium *medium, const Stretch *stretch, Float3 throughput, Float u, Mask active,
                 DistanceSample *drawn, Float3 *majorant) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    *majorant = madd3(sigma_t, stretch->low, vec3_largest(sigma_t) * (stretch->high - stretch->low));
    Vec3 in_closed_form = vec3_is_zero(medium->emission) ? sigma_t - collision_rate(medium) : vec3_splat(0);
    Float3 rate = madd3(-in_closed_form, stretch->low, *majorant);
    Float3 probabilities = channel_probabilities(mul3(throughput, drawn->weight));
    Float chosen_rate = channel_of(rate, choose_channel(probabilities, &u));
    Float length = vselect(chosen_rate > 0, -vlog(1 - u) / chosen_rate, INFINITY);
    Mask collides = drawn->distance + length < stretch->end;
    length = vmin(vselect(collides, length, stretch->end - drawn->distance), 1e30f);
    drawn->distance = vselect(active, vselect(collides, drawn->distance + length, stretch->end), drawn->distance);
    Float pdf = dot3(mul3(probabilities, exp3(mul3(rate, -length))), select3(collides, rate, 1.0f));
    Float3 factor = mul3(exp3(mul3(*majorant, -length)), vselect(pdf > 1e-30f, 1 / pdf, 0));
    drawn->weight = select3(active, mul3(drawn->weight, factor), drawn->weight);
    return active & collides;
}

// Decides whether collisions are real.
static void collide(const MediumPoint *point, Float3 majorant, Float3 throughput, Float u, Mask active,
                    DistanceSample *drawn) {
    Float3 sigma_null = sub3(majorant, add3(point->sigma_a, point->sigma_s));
    drawn->emitted = select3(active, madd3(drawn->weight, point->emitted, drawn->emitted), drawn->emitted);
    Float3 size = abs3(mul3(throughput, drawn->weight));
    Float real = dot3(size, point->sigma_s);
    Float null = dot3(size, abs3(sigma_null));
    Mask scatters = active & (u * (real + null) < real);
    Float3 factor = mul3(select3(scatters, point->sigma_s, sigma_null),
                         (real + null) / vselect(scatters, real, vmax(null, 1e-30f)));
    drawn->weight = select3(active, mul3(drawn->weight, factor), drawn->weight);
    drawn->scattered |= scatters;
}

DistanceSample sample_varying(const Medium *medium, const Ray *ray, const Flight *flight, Mask active) {
    const float faint = 0.02f;
    DistanceSample drawn = {.weight = splat3(1.0f)};
    Stretch stretch = {0};
    Stream stream = {flight->seed};
    Float u = flight->u;
    Mask is_lost = NO_LANES;
    active &= ray->length > 0;
    for (int i = 0; i < MOST_COLLISIONS && vany(active); i++) {
        stretch_advance(&stretch, medium, ray, false, active & (drawn.distance >= stretch.end));
        Float3 majorant;
        Mask collides = step(medium, &stretch, flight->throughput, u, active, &drawn, &majorant);
        if (vany(collides)) {
            MediumPoint point = medium_at(medium, ray_at(ray, drawn.distance), ray->time, collides);
            collide(&point, majorant, flight->throughput, stream_float(&stream, collides), collides, &drawn);
        }
        active &= vnot(drawn.scattered) & (drawn.distance < ray->length);
        Float survival = vselect(active, vmin(largest3(abs3(drawn.weight)) / faint, 1), 1);
        is_lost |= stream_float(&stream, active) >= survival;
        active &= vnot(is_lost);
        drawn.weight = mul3(drawn.weight, 1 / survival);
        u = vselect(stretch.high > 0, stream_float(&stream, active), u); // a clear stretch leaves it unused
    }
    drawn.weight = select3(is_lost | active, 0.0f, drawn.weight);
    return drawn;
}
