#include "math/frame.h"
#include "math/warp.h"
#include "media/phase.h"

#define POINT_TO(name) &phase_##name,
static const PhaseType *const types[] = {PHASES(POINT_TO)};

Float phase_eval(const Phase *phase, Float cosine) {
    return types[phase->kind]->eval(phase, cosine);
}

Float3 phase_sample(const Phase *phase, Float3 direction, Float u, Float v) {
    Frame frame = frame_about(direction);
    Float cosine = vclamp(types[phase->kind]->sample_cosine(phase, u), -1, 1);
    return normalize3(frame_to_world(&frame, warp_direction(cosine, v)));
}
