#include "formats/quake/models/figure.h"

#include "formats/quake/models/skins.h"

FigurePiece *figure_add_piece(Figure *figure, Assets *assets, const GameFile *file, const FigureChoice *choice) {
    assert(figure->piece_count < MOST_PIECES);
    FigurePiece *piece = &figure->pieces[figure->piece_count++];
    piece->model = alias_read(file, assets->load);
    if (!piece->model) {
        return NULL;
    }
    if (figure->piece_count == 1) {
        figure->skins = skins_names(assets, piece->model);
    }
    piece->descriptions = skins_dress(assets, piece->model, choice);
    return piece->descriptions ? piece : NULL;
}

const Figure *figure_from_model(Assets *assets, const GameFile *file, const FigureChoice *choice) {
    Load *load = assets->load;
    Figure *figure = ARENA_NEW(load->arena, Figure);
    FigurePiece *piece = figure_add_piece(figure, assets, file, choice);
    if (!piece) {
        return NULL;
    }
    bool by_number = !choice->pose && choice->frame != 0;
    const char *pose = by_number ? arena_format(load->arena, "%.9g", choice->frame) : choice->pose;
    if (!alias_animation(piece->model, pose, load, choice->place, &piece->animation)) {
        return NULL;
    }
    piece->animation.start += by_number ? 0 : choice->frame;
    figure->animations = alias_animation_names(piece->model, load->arena);
    return figure;
}

static Transform piece_transform(const FigurePiece *piece, float time) {
    Transform result = transform_identity();
    for (; piece->parent; piece = piece->parent) {
        const FigurePiece *parent = piece->parent;
        Transform tag = alias_tag(parent->model, piece->tag, alias_blend_at(parent->model, &parent->animation, time));
        result = transform_compose(&tag, &result);
    }
    return result;
}

static bool piece_moves(const FigurePiece *piece) {
    return piece && (piece->blend_at || alias_moves(piece->model, &piece->animation) || piece_moves(piece->parent));
}

// One surface of a piece.
typedef struct Limb {
    const FigurePiece *piece;
    const AliasSurface *surface;
} Limb;

static void pose_limb(const void *data, Moment moment, Mesh *mesh) {
    const Limb *limb = data;
    float time = moment.time;
    const FigurePiece *piece = limb->piece;
    alias_pose(piece->model, limb->surface,
               piece->blend_at ? piece->blend_at(piece->data, time)
                               : alias_blend_at(piece->model, &piece->animation, time),
               mesh);
    if (piece->parent) {
        Transform to_figure = piece_transform(piece, time);
        mesh_transform(mesh, &to_figure);
    }
}

Bounds figure_bounds(const Figure *figure, float time, Arena *arena) {
    Arena *scratch = arena_create(arena);
    Bounds bounds = bounds_empty();
    for (const FigurePiece *piece = figure->pieces; piece < figure->pieces + figure->piece_count; piece++) {
        for (int i = 0; i < piece->model->surface_count; i++) {
            Limb limb = {piece, &piece->model->surfaces[i]};
            Mesh *mesh = mesh_clone(limb.surface->mesh, scratch);
            pose_limb(&limb, (Moment){time}, mesh);
            bounds = bounds_union(bounds, mesh_bounds(mesh));
        }
    }
    arena_destroy(scratch);
    return bounds;
}

Bounds figure_sweep(const Figure *figure, Arena *arena) {
    enum { LOOKS = 24 };
    float duration = 0;
    for (const FigurePiece *piece = figure->pieces; piece < figure->pieces + figure->piece_count; piece++) {
        const Animation *animation = &piece->animation;
        duration =
            maxf(duration, animation->rate > 0 ? (float)animation->count / animation->rate : (float)piece_moves(piece));
    }
    Bounds bounds = figure_bounds(figure, 0, arena);
    for (int i = 1; i <= LOOKS && duration > 0; i++) {
        bounds = bounds_union(bounds, figure_bounds(figure, duration * (float)i / LOOKS, arena));
    }
    return bounds;
}

static bool stage_limb(Limb limb, const MaterialDescription *description, const Staging *staging, bool sheds) {
    if (description->kind == DESCRIPTION_HIDDEN || limb.surface->mesh->triangle_count == 0) {
        return true;
    }
    DescriptionUse use = {.group = "model",
                          .shed = sheds ? description_shed(description) : vec3_splat(0),
                          .ambient = staging->ambient > 0 ? staging->ambient : 1};
    ShapeSetup setup;
    if (!description_dress(description, staging, use, &setup)) {
        return false;
    }
    Arena *arena = builder_load(staging->builder)->arena;
    Mesh *mesh = mesh_clone(limb.surface->mesh, arena);
    pose_limb(&limb, (Moment){0}, mesh);
    if (piece_moves(limb.piece)) {
        builder_add_posed_mesh(staging->builder, mesh, pose_limb, arena_copy(arena, &limb, sizeof limb), &setup);
    } else {
        builder_add_mesh(staging->builder, mesh, &setup);
    }
    return true;
}

bool figure_stage(const Figure *figure, const Staging *staging, bool sheds) {
    for (const FigurePiece *piece = figure->pieces; piece < figure->pieces + figure->piece_count; piece++) {
        for (int i = 0; i < piece->model->surface_count; i++) {
            if (!stage_limb((Limb){piece, &piece->model->surfaces[i]}, piece->descriptions[i], staging, sheds)) {
                return false;
            }
        }
    }
    return true;
}
