// formats/quake/models/player.c: a Quake III player: legs, torso, head and weapon, posed from animation.cfg.
#include "base/suggest.h"
#include "formats/quake/models/figure.h"
#include "formats/quake/models/skins.h"
#include "formats/quake/vfs/words.h"

#include <ctype.h>
#include <strings.h>

// The rows of animation.cfg, in order. The names in its comments mean nothing to the game.
static const char *const ROW_NAMES[] = {
    "BOTH_DEATH1",  "BOTH_DEAD1",    "BOTH_DEATH2", "BOTH_DEAD2",  "BOTH_DEATH3", "BOTH_DEAD3",   "TORSO_GESTURE",
    "TORSO_ATTACK", "TORSO_ATTACK2", "TORSO_DROP",  "TORSO_RAISE", "TORSO_STAND", "TORSO_STAND2", "LEGS_WALKCR",
    "LEGS_WALK",    "LEGS_RUN",      "LEGS_BACK",   "LEGS_SWIM",   "LEGS_JUMP",   "LEGS_LAND",    "LEGS_JUMPB",
    "LEGS_LANDB",   "LEGS_IDLE",     "LEGS_IDLECR", "LEGS_TURN",
};
enum { ROW_COUNT = COUNT_OF(ROW_NAMES), FIRST_TORSO = 6, TORSO_STAND = 11, FIRST_LEGS = 13, LEGS_IDLE = 22 };

static const char *const WEAPONS[] = {"models/weapons2/rocketl/rocketl.md3", "models/weapons2/shotgun/shotgun.md3"};

static bool read_table(const GameFile *file, Diag *diag, Animation rows[ROW_COUNT]) {
    Words words = words_open(file->bytes);
    int count = 0;
    for (Word word = words_next(&words); word.text && count < ROW_COUNT; word = words_next(&words)) {
        if (isdigit((unsigned char)*word.text)) { // other lines are settings, such as "sex m"
            int frames = (int)word_number(words_next_on_line(&words));
            int loop = (int)word_number(words_next_on_line(&words));
            float rate = clampf(word_number(words_next_on_line(&words)), 1, 1000);
            rows[count++] =
                (Animation){(int)word_number(word), frames < 0 ? -frames : frames, loop, 0, rate, frames < 0};
        }
        while (words_next_on_line(&words).text) {
        }
    }
    if (count < ROW_COUNT) {
        return diag_error(diag, PLACE_FILE(file->shown), "the table ends before its row for %s", ROW_NAMES[count]);
    }
    // The table counts as if the legs' model had the torso's frames too.
    int absent = rows[FIRST_LEGS].first - rows[FIRST_TORSO].first;
    for (int i = FIRST_LEGS; i < ROW_COUNT; i++) {
        rows[i].first = MAX(rows[i].first - MAX(absent, 0), 0);
    }
    return true;
}

// "LEGS_RUN" may be written "run". Reports and returns -1 for a name that is neither.
static int find_row(const char *name, Diag *diag, Place place) {
    Suggester suggester = {.wrong = name};
    for (int i = 0; i < ROW_COUNT; i++) {
        if (strcasecmp(name, ROW_NAMES[i]) == 0 || strcasecmp(name, strchr(ROW_NAMES[i], '_') + 1) == 0) {
            return i;
        }
        suggest_offer(&suggester, ROW_NAMES[i]);
    }
    suggest_error(&suggester, diag, place, "animation");
    return -1;
}

static bool choose_rows(const FigureChoice *choice, Load *load, int *legs, int *torso) {
    static const char separators[] = "+, ";
    *legs = LEGS_IDLE;
    *torso = TORSO_STAND;
    const char *rest = choice->pose ? choice->pose : "";
    for (rest += strspn(rest, separators); *rest; rest += strspn(rest, separators)) {
        size_t length = strcspn(rest, separators);
        int row = find_row(arena_string(load->arena, rest, length), load->diag, choice->place);
        if (row < 0) {
            return false;
        }
        *legs = row < FIRST_TORSO || row >= FIRST_LEGS ? row : *legs;
        *torso = row < FIRST_LEGS ? row : *torso;
        rest += length;
    }
    return true;
}

static FigurePiece *attach(Figure *figure, Assets *assets, const char *name, const FigureChoice *choice,
                           const FigurePiece *parent, const char *tag) {
    GameFile file;
    FigurePiece *piece =
        game_read(&assets->game, name, choice->place, &file) ? figure_add_piece(figure, assets, &file, choice) : NULL;
    if (piece) {
        piece->parent = parent;
        piece->tag = tag;
    }
    return piece;
}

static const char *weapon_of(const Assets *assets, const FigureChoice *choice) {
    if (choice->weapon) {
        return strcmp(choice->weapon, "none") == 0 ? NULL : choice->weapon;
    }
    for (size_t i = 0; i < COUNT_OF(WEAPONS); i++) {
        if (game_has(&assets->game, WEAPONS[i])) {
            return WEAPONS[i];
        }
    }
    return NULL;
}

const Figure *figure_from_player(Assets *assets, const GameFile *table, const FigureChoice *choice) {
    Load *load = assets->load;
    const Game *game = &assets->game;
    Animation rows[ROW_COUNT] = {0};
    int legs_row;
    int torso_row;
    if (!read_table(table, load->diag, rows) || !choose_rows(choice, load, &legs_row, &torso_row)) {
        return NULL;
    }
    Figure *figure = ARENA_NEW(load->arena, Figure);
    FigurePiece *legs = attach(figure, assets, game_beside(game, table->name, "lower.md3"), choice, NULL, NULL);
    if (!legs) {
        return NULL;
    }
    FigureChoice same_skin = *choice; // by name, because the other pieces may number theirs differently
    if (!choice->skin_name && figure->skins.count > 0) {
        same_skin.skin_name = figure->skins.items[choice->skin];
    }
    FigurePiece *torso =
        attach(figure, assets, game_beside(game, table->name, "upper.md3"), &same_skin, legs, "tag_torso");
    if (!torso || !attach(figure, assets, game_beside(game, table->name, "head.md3"), &same_skin, torso, "tag_head")) {
        return NULL;
    }
    const char *weapon = torso_row >= FIRST_TORSO || choice->weapon ? weapon_of(assets, choice) : NULL;
    if (weapon && !attach(figure, assets, weapon, &(FigureChoice){.place = choice->place}, torso, "tag_weapon")) {
        return NULL;
    }
    legs->animation = rows[legs_row];
    torso->animation = rows[torso_row];
    legs->animation.start = torso->animation.start = choice->frame;
    for (int i = 0; i < ROW_COUNT; i++) {
        ARRAY_PUSH(load->arena, &figure->animations, ROW_NAMES[i]);
    }
    return figure;
}
