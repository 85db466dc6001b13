// Keeps track of what kind of ray a path has.
#include "integrators/path/tracer.h"

Marks marks_after(const Vertex *vertex, Float3 direction, Mask is_specular, Mask transmits) {
    Marks marks = vertex->path->marks;
    Mask is_first = (marks.flags & (int)MARK_LOBE) == (int)AOV_EMISSION;
    Mask is_first_rough = (vertex->path->non_delta_count == 0) & vnot(is_specular);
    if (vertex->medium) {
        return (Marks){select3(is_first_rough, 1.0f, marks.diffuse),
                       marks.flags | iselect(is_first, AOV_VOLUME, 0) | (int)MARK_STRAYED};
    }
    if (vany(is_first_rough)) {
        marks.diffuse = select3(is_first_rough, bsdf_diffuse_fraction(&vertex->bsdf, direction), marks.diffuse);
    }
    marks.flags |=
        iselect(is_first, iselect(transmits, AOV_TRANSMISSION, AOV_GLOSSY) | iselect(is_specular, 0, MARK_SPLIT), 0);
    if (appearance_of(surface_geometry(vertex->surface))->material->stands_for != STANDS_FOR_GROUND) {
        marks.flags |= (int)MARK_STRAYED;
    }
    return marks;
}

Float3 marks_reflection(const Path *path) {
    Mask is_mirrored = (path->non_delta_count == 0) & (path->depth > 0);
    Mask has_just_scattered = (path->non_delta_count == 1) & (path->specular_count == 0);
    return select3(has_just_scattered, sub3(1.0f, path->marks.diffuse), splat3(vselect(is_mirrored, 1, 0)));
}

Traits traits_of(const LightSet *lights, Int source, Mask active) {
    Traits traits = {0};
    FOR_LANES (i, active) {
        LightTraits one = lights_traits(lights, LANE(source, i));
        LANE(traits.group, i) = one.group;
        LANE(traits.hidden, i) = (int32_t)one.hidden;
    }
    return traits;
}
