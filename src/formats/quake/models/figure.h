// formats/quake/models/figure.h: a dressed, animated model, or several joined by their tags as a Quake III player is.
#pragma once

#include "formats/quake/materials/dress.h"
#include "formats/quake/models/alias.h"

enum { MOST_PIECES = 4 };

typedef struct FigurePiece {
    const AliasModel *model;
    Animation animation;
    const MaterialDescription **descriptions;            // for each surface
    const struct FigurePiece *parent;                    // or NULL
    const char *tag;                                     // of the parent
    PoseBlend (*blend_at)(const void *data, float time); // in place of the animation; or NULL
    const void *data;
} FigurePiece;

typedef struct Figure {
    FigurePiece pieces[MOST_PIECES];
    int piece_count;
    Names skins, animations; // what may be chosen
} Figure;

typedef struct FigureChoice {
    const char *pose; // see `alias_animation`, or for a player one or two names from animation.cfg; may be NULL
    float frame;      // added to the pose's
    int skin;
    int colors;            // of a player: 1 more than the game's number, or 0
    const char *skin_name; // of a .skin file, such as "red", instead of `skin`; or NULL
    const char *weapon;    // a player's: a model's file, or "none"; NULL for any that the game has
    Place place;
} FigureChoice;

// These make the figure in the load's arena, or report and return NULL. `table` is a player's animation.cfg.
MUST_USE const Figure *figure_from_model(Assets *assets, const GameFile *file, const FigureChoice *choice);
MUST_USE const Figure *figure_from_player(Assets *assets, const GameFile *table, const FigureChoice *choice);

// Reads and dresses one more piece, which stands still and has no parent yet.
MUST_USE FigurePiece *figure_add_piece(Figure *figure, Assets *assets, const GameFile *file,
                                       const FigureChoice *choice);

// The box around the figure at `time`.
Bounds figure_bounds(const Figure *figure, float time, Arena *arena);

// The box around all that its animation goes through.
Bounds figure_sweep(const Figure *figure, Arena *arena);

// Glowing pixels light their surroundings if `sheds`.
MUST_USE bool figure_stage(const Figure *figure, const Staging *staging, bool sheds);
