// Chooses among lights by their cells; see cells.h.
#include "lights/light_set.h"

static_assert(sizeof(((LightWeights *)0)->listed) == CELL_LIGHTS * sizeof(Float), "it must hold a cell's lights");

Int cells_find(const Cells *cells, const SampleContext *context, Mask active) {
    Int next = isplat(0);
    Int cell = isplat(0);
    while (vany(active)) {
        Float4 split = GATHER4(i, &cells->splits[LANE(next, i)]);
        Int axis = (Int)float_bits(vy(split)), children = (Int)float_bits(vz(split));
        Float3 point = select3(axis < 3, context->position, context->normal);
        axis -= iselect(axis < 3, 0, 3);
        Float coordinate = vselect(axis == 0, vx(point), vselect(axis == 1, vy(point), vz(point)));
        cell = iselect(active, ~children, cell);
        active &= children >= 0;
        next = iselect(active, children + one_where(coordinate >= vx(split)), 0);
    }
    return cell;
}

#define OF_CELL(member) GATHER(Float, i, cells->cells[LANE(cell, i)].member)

Float cells_proxy_probability(const Cells *cells, const SampleContext *context, Float irradiance, Mask active) {
    Int cell = cells_find(cells, context, active);
    return vmin(irradiance / OF_CELL(total), 1);
}

static ALWAYS_INLINE Float weight_of_infinite(const LightSet *lights, int index, Int cell,
                                              const SampleContext *context) {
    const Cells *cells = lights->cells;
    return infinite_irradiance(&lights->infinite[index], context) * OF_CELL(of_infinite[MIN(index, CELL_INFINITE - 1)]);
}

void lights_weigh(const LightSet *lights, const SampleContext *context, Mask active, LightWeights *weights) {
    const Cells *cells = lights->cells;
    weights->clearness = splat(1);
    if (!cells) {
        return;
    }
    Int cell = weights->cell = (Int)filled((Bits)cells_find(cells, context, active), active);
    weights->clearness = OF_CELL(of_all);
    weights->total = splat(0);
    for (int first = 0; first < MIN((int)lights->tree.count, CELL_LIGHTS); first += TREE_WIDTH) {
        Float *listed = weights->listed + first;
        tree_weigh_children(cells->nodes + first / TREE_WIDTH, cell * (int)CELL_NODES, context, listed);
        Float4 clear = GATHER4(i, cells->cells[LANE(cell, i)].clearness + first);
        weights->total += listed[0] * vx(clear) + listed[1] * vy(clear) + listed[2] * vz(clear) + listed[3] * vw(clear);
    }
    for (int i = 0; i < lights->infinite_count; i++) {
        weights->total += weight_of_infinite(lights, i, cell, context);
    }
}

// A light that is listed counts as none.
static TreeSample draw_from_tree(const LightSet *lights, const SampleContext *context, Int cell, Float u, Mask active) {
    if (lights->tree.count <= CELL_LIGHTS) {
        return (TreeSample){.probability = splat(1)};
    }
    TreeSample drawn = tree_sample(&lights->tree, context, u, active);
    Mask counts = drawn.probability > 0;
    for (int first = 0; first < CELL_LIGHTS; first += 4) {
        Float4 listed = GATHER4(i, lights->cells->cells[LANE(cell, i)].lights + first);
        counts &= ((Int)float_bits(vx(listed)) != drawn.light) & ((Int)float_bits(vy(listed)) != drawn.light) &
                  ((Int)float_bits(vz(listed)) != drawn.light) & ((Int)float_bits(vw(listed)) != drawn.light);
    }
    return (TreeSample){drawn.light, vselect(counts, drawn.probability, 1), vselect(counts, drawn.irradiance, 0)};
}

// The candidate that has been reached.
typedef struct Pick {
    Float rest; // of the weight that is to be passed
    Mask left;
    Int light;
    Float irradiance, weight; // the second is the first times its clearness
} Pick;

// `stretch` is the part of the total that the candidate takes up.
static ALWAYS_INLINE Mask offer(Pick *pick, Float stretch, Float irradiance, Float weight) {
    Mask takes = pick->left & (pick->rest < stretch);
    pick->irradiance = vselect(takes, irradiance, pick->irradiance);
    pick->weight = vselect(takes, weight, pick->weight);
    pick->left &= vnot(takes);
    pick->rest -= stretch;
    return takes;
}

// Returns the lanes that took a light of the tree.
static Mask offer_placed(const LightSet *lights, const LightWeights *weights, const TreeSample *drawn,
                         Float drawn_weight, Pick *pick) {
    const Cell *cells = lights->cells->cells;
    Mask before = pick->left;
    Int slot = isplat(0);
    for (int first = 0; first < MIN((int)lights->tree.count, CELL_LIGHTS); first += TREE_WIDTH) {
        Float4 quad = GATHER4(i, cells[LANE(weights->cell, i)].clearness + first);
        const Float clearness[] = {vx(quad), vy(quad), vz(quad), vw(quad)};
        for (int k = 0; k < TREE_WIDTH; k++) {
            Float weight = weights->listed[first + k] * clearness[k];
            slot = iselect(offer(pick, weight, weights->listed[first + k], weight), first + k, slot);
        }
    }
    Mask is_drawn = offer(pick, drawn_weight / drawn->probability, drawn->irradiance, drawn_weight);
    Mask is_placed = before & vnot(pick->left);
    Int listed = GATHER(Int, i, cells[LANE(weights->cell, i)].lights[LANE(slot, i)]);
    pick->light = iselect(is_placed, iselect(is_drawn, drawn->light, listed), 0);
    return is_placed;
}

Mask lights_resample(const LightSet *lights, const SampleContext *context, const LightWeights *weights, Float4 u,
                     Mask active, LightSample *sample, Float *hit_pdf) {
    const Cells *cells = lights->cells;
    if (!cells) {
        active = lights_sample(lights, context, xyz(u), active, sample);
        *hit_pdf = sample->pdf;
        return active;
    }
    Int cell = weights->cell;
    TreeSample drawn = draw_from_tree(lights, context, cell, vw(u), active);
    Float drawn_weight = drawn.irradiance * OF_CELL(of_rest);
    Float total = weights->total + drawn_weight / drawn.probability;
    Pick pick = {vz(u) * total, active};
    Float2 point = {vx(u), vy(u)};
    *sample = (LightSample){0};
    for (int i = 0; i < lights->infinite_count; i++) {
        Float weight = weight_of_infinite(lights, i, cell, context);
        Mask chosen = offer(&pick, weight, infinite_irradiance(&lights->infinite[i], context), weight);
        if (vany(chosen)) {
            const Light *light = lights->infinite[i].light;
            LightSample own = light_types[light->kind]->sample(light, context, point, chosen);
            own.source = isplat(~i);
            *sample = light_sample_select(chosen, &own, sample);
        }
    }
    Mask is_placed = offer_placed(lights, weights, &drawn, drawn_weight, &pick);
    if (vany(is_placed)) {
        LightSample own = lights_sample_placed(lights, pick.light, context, point, is_placed);
        *sample = light_sample_select(is_placed, &own, sample);
    }
    *hit_pdf = sample->pdf * vmin(pick.irradiance / OF_CELL(total), 1);
    sample->pdf *= pick.weight / total;
    return active & (dot3(sample->direction, context->normal) >= 0) & is_lit3(sample->radiance) & (sample->pdf > 0);
}
