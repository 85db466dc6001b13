#include "camera/aim.h"

#include "camera/lens.h"

Vec3 view_up(const View *view, float time) {
    Transform camera = motion_at(&view->camera_to_world, time);
    Vec3 right = vec3_normalize(camera.x), up = vec3_normalize(camera.y);
    Vec3 best = vec3_normalize_or(view->up, right);
    if (fabsf(vec3_dot(best, right)) < 1e-3f && vec3_dot(best, up) > 0) {
        return best;
    }
    Vec3 scores = vec3_abs(up) - 4 * vec3_abs(right);
    int axis = scores[1] >= maxf(scores[0], scores[2]) ? 1 : scores[2] >= scores[0] ? 2 : 0;
    best = vec3_splat(0);
    best[axis] = copysignf(1, up[axis]);
    return best;
}

// Straight up or down, the camera keeps the top of its picture where it was.
static bool look_at(View *view, const Aim *aim, Vec3 origin, Diag *diag) {
    Vec3 eye = {0}, forward = {0};
    for (int i = 0; i < 3; i++) {
        eye[i] = (float)(aim->eye[i] - origin[i]);
        forward[i] = (float)(aim->target[i] - aim->eye[i]);
    }
    Transform old = motion_at(&view->camera_to_world, 0), turned;
    const Vec3 ups[] = {view_up(view, 0), old.y, old.z};
    for (size_t i = 0; i < COUNT_OF(ups); i++) {
        if (transform_look_at(vec3_splat(0), forward, ups[i], &turned) && vec3_is_finite(eye + turned.x)) {
            view->up = ups[0];
            view->camera_to_world =
                motion_still((Transform){turned.x * copysignf(vec3_length(old.x), transform_determinant(&old)),
                                         turned.y * vec3_length(old.y), turned.z * vec3_length(old.z), eye});
            return true;
        }
    }
    return diag_error(diag, NO_PLACE, "--look-at needs a target away from the eye");
}

static bool is_of_type(const View *view, const char *name) {
    return strcmp(view->camera_type->name, name) == 0;
}

static bool has_thin_lens(const View *view) {
    return is_of_type(view, "perspective") || is_of_type(view, "orthographic");
}

bool view_aim(View *view, const Aim *aim, Vec3 origin, Load *load) {
    const char *idle = aim->fov_degrees > 0 && !is_of_type(view, "perspective") ? "--fov"
                       : aim->focus > 0 && !has_thin_lens(view) && !view->lens  ? "--focus"
                       : aim->has_aperture && !has_thin_lens(view)              ? "--aperture"
                                                                                : NULL;
    if (idle) {
        return diag_error(load->diag, NO_PLACE, "%s has no effect on this input's '%s' camera", idle,
                          view->camera_type->name);
    }
    if (aim->has_look_at && !look_at(view, aim, origin, load->diag)) {
        return false;
    }
    Params params = params_copy(&view->camera_params, load->arena);
    if (aim->fov_degrees > 0) {
        params_remove(&params, "halffov");
        params_set_float(&params, load->arena, "fov", aim->fov_degrees);
    }
    if (aim->focus > 0) {
        params_set_float(&params, load->arena, view->lens ? "focusdistance" : "focaldistance", aim->focus);
    }
    if (aim->has_aperture) {
        params_set_float(&params, load->arena, "lensradius", aim->aperture);
    }
    view->camera_params = params;
    if (view->lens && aim->focus > 0) {
        view->lens = lens_create(view, load, &params);
        return view->lens != NULL;
    }
    return true;
}

Aim view_current_aim(const View *view, float time, float distance, Vec3 origin) {
    const Params *params = &view->camera_params;
    Transform camera = motion_at(&view->camera_to_world, time);
    Aim aim = {.has_look_at = true, .has_aperture = has_thin_lens(view)};
    for (int i = 0; i < 3; i++) {
        aim.eye[i] = (double)camera.origin[i] + origin[i];
        aim.target[i] = aim.eye[i] + distance * vec3_normalize(camera.z)[i];
    }
    if (is_of_type(view, "perspective")) {
        aim.fov_degrees =
            params_given(params, "halffov") ? 2 * params_float(params, "halffov") : params_float(params, "fov");
    }
    aim.focus = view->lens            ? params_float(params, "focusdistance")
                : has_thin_lens(view) ? params_float(params, "focaldistance")
                                      : 0;
    aim.aperture = aim.has_aperture ? params_float(params, "lensradius") : 0;
    return aim;
}

const char *aim_describe(const Aim *aim, Arena *arena) {
    const double *eye = aim->eye, *target = aim->target;
    return arena_format(arena, "--look-at=%s\n--fov=%.9g\n--focus=%.9g\n--aperture=%.9g\n",
                        aim->has_look_at ? arena_format(arena, "%.15g,%.15g,%.15g,%.15g,%.15g,%.15g", eye[0], eye[1],
                                                        eye[2], target[0], target[1], target[2])
                                         : "unset",
                        aim->fov_degrees, aim->focus, aim->has_aperture ? aim->aperture : NAN);
}
