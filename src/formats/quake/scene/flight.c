#include "formats/quake/scene/flight.h"

const MapFlight *flight_create(Viewpoints stops, float from, float until, Arena *arena) {
    const float units_a_degree = 2; // so that a turn on the spot takes time too
    float *times = ARENA_ARRAY(arena, float, stops.count);
    for (size_t i = 1; i < stops.count; i++) {
        const Viewpoint *last = &stops.items[i - 1];
        Vec3 turn = angles_turn(last->angles, stops.items[i].angles);
        stops.items[i].angles = last->angles + turn;
        times[i] = times[i - 1] +
                   maxf(hypotf(vec3_length(stops.items[i].eye - last->eye), units_a_degree * vec3_length(turn)), 1);
    }
    float length = times[stops.count - 1];
    for (size_t i = 0; i < stops.count; i++) {
        times[i] = lerp(from, maxf(until, from + 1e-3f), times[i] / length);
    }
    return arena_copy(arena, &(MapFlight){stops, times}, sizeof(MapFlight));
}

// A cubic from stop `i` to the next, whose speed at each is that from the stop before to the one after.
static Vec3 curve(const MapFlight *flight, size_t i, float t, bool of_angles) {
    size_t numbers[4] = {i > 0 ? i - 1 : 0, i, i + 1, MIN(i + 2, flight->stops.count - 1)};
    Vec3 points[4];
    float times[4];
    for (int j = 0; j < 4; j++) {
        points[j] = of_angles ? flight->stops.items[numbers[j]].angles : flight->stops.items[numbers[j]].eye;
        times[j] = flight->times[numbers[j]];
    }
    float span = times[2] - times[1];
    Vec3 chord = points[2] - points[1];
    Vec3 leave = (points[2] - points[0]) * (span / maxf(times[2] - times[0], 1e-9f));
    Vec3 arrive = (points[3] - points[1]) * (span / maxf(times[3] - times[1], 1e-9f));
    return points[1] + chord * t + ((leave - chord) * (1 - t) - (arrive - chord) * t) * (t * (1 - t));
}

Viewpoint flight_at(const MapFlight *flight, float time) {
    size_t i = 0;
    while (i + 2 < flight->stops.count && flight->times[i + 1] < time) {
        i++;
    }
    float t = saturate((time - flight->times[i]) / maxf(flight->times[i + 1] - flight->times[i], 1e-9f));
    return (Viewpoint){.eye = curve(flight, i, t, false), .angles = curve(flight, i, t, true)};
}
