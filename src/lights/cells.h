// lights/cells.h: a choice among lights that knows what each part of the scene can see. Private to this folder.
//
// A k-d tree over position and normal divides the points that were surveyed into cells. Each lists the lights that gave
// it most. A sample weighs those afresh for its own point, with the lights at infinity and one from the light tree,
// each times how often its shadow rays got through; and resamples one of them (Talbot, Cline and Egbert 2005).
#pragma once

#include "lights/tree.h"

enum { CELL_NODES = 2, CELL_LIGHTS = CELL_NODES * TREE_WIDTH, CELL_INFINITE = 4, CELL_AXES = 6 };

typedef struct CellSplit {
    float edge;
    int32_t axis;     // of the position, and then of the normal
    int32_t children; // the first of two, or the complement of a cell
    int32_t unused;
} CellSplit;

// A `clearness` is the root of the fraction of light that gets through, which is the best weight for a light that is
// either hidden or not. It is never 0.
typedef struct Cell {
    int32_t lights[CELL_LIGHTS]; // in the tree; -1 where there is none
    float clearness[CELL_LIGHTS];
    float of_infinite[CELL_INFINITE]; // their clearness; the last stands for any more
    float of_rest;                    // that of the lights that are not listed
    float total;                      // the mean sum of the weights
    float of_all;                     // the clearness of all lights together
} Cell;

typedef struct Cells {
    const CellSplit *splits;
    const Cell *cells;
    const TreeNode *nodes; // CELL_NODES for each cell, whose children are its lights
} Cells;

Int cells_find(const Cells *cells, const SampleContext *context, Mask active) PER_WIDTH(cells_find);
