// Finds the edges among a tile's probes. A seam that is narrower than the grid is met only now and then, and would be
// drawn in dashes; so from each probe that falls into one, it is followed from link to link with a finer search.
#include "gbuffer/probe.h"

static const Probe *far_end(const ProbeGrid *grid, LinkPlace place) {
    return &grid->probes[place.j + place.is_down][place.i + !place.is_down];
}

static bool holds(const ProbeGrid *grid, LinkPlace place) {
    return place.i >= 0 && place.j >= 0 && place.i + !place.is_down < grid->columns &&
           place.j + place.is_down < grid->rows;
}

static Link *link_at(ProbeGrid *grid, LinkPlace place) {
    return &grid->links[place.j][place.i][place.is_down];
}

// Queues the other links of the two cells beside one.
static void queue_neighbours(ProbeGrid *grid, LinkPlace place) {
    for (int side = 0; side < 2; side++) {
        int i = place.i - (place.is_down ? side : 0);
        int j = place.j - (place.is_down ? 0 : side);
        const LinkPlace around[] = {{i, j, false}, {i, j + 1, false}, {i, j, true}, {i + 1, j, true}};
        for (size_t k = 0; k < COUNT_OF(around); k++) {
            Link *link = holds(grid, around[k]) ? link_at(grid, around[k]) : NULL;
            if (link && !link->was_queued && !link_has_line(link)) {
                link->was_queued = true;
                grid->queue[grid->queued++] = around[k];
            }
        }
    }
}

static void queue_if_seam(ProbeGrid *grid, LinkPlace first) {
    LinkPlace second = {first.i + !first.is_down, first.j + first.is_down, first.is_down};
    if (holds(grid, second) && link_has_line(link_at(grid, first)) && link_has_line(link_at(grid, second)) &&
        guide_spans_seam(&grid->probes[first.j][first.i], far_end(grid, first), far_end(grid, second))) {
        queue_neighbours(grid, first);
        queue_neighbours(grid, second);
    }
}

void guide_find_links(const GuideTracer *tracer, ProbeGrid *grid) {
    int link_count = 2 * grid->columns * grid->rows;
    for (int n = 0; n < link_count; n++) {
        LinkPlace place = {n / 2 % grid->columns, n / 2 / grid->columns, n % 2};
        Link *link = link_at(grid, place);
        link->was_queued = false;
        link->has_edge = holds(grid, place) &&
                         guide_find_edge(tracer, &grid->probes[place.j][place.i], far_end(grid, place), &link->edge);
    }
    grid->queued = 0;
    for (int n = 0; n < link_count; n++) {
        queue_if_seam(grid, (LinkPlace){n / 2 % grid->columns, n / 2 / grid->columns, n % 2});
    }
    while (grid->queued > 0) {
        LinkPlace place = grid->queue[--grid->queued];
        GuideEdge edge;
        if (guide_search_seam(tracer, &grid->probes[place.j][place.i], far_end(grid, place), &edge)) {
            *link_at(grid, place) = (Link){edge, .has_edge = true, .was_queued = true};
            queue_neighbours(grid, place);
        }
    }
}
