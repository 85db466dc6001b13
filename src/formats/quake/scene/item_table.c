#include "formats/quake/scene/item_table.h"

// clang-format off
#define MONSTER(kind, model, pose) {"monster_" kind, 0, "progs/" model ".mdl", FOOTING_DROPS, 24, pose}
#define PICKUP(kind, model, skin) {kind, 0, "progs/" model ".mdl", FOOTING_DROPS, 0, NULL, skin}
#define ARTIFACT(kind, model) {kind, 0, "progs/" model ".mdl", FOOTING_DROPS, 24}
#define BOX(kind, flag, model) {kind, flag, "maps/b_" model ".bsp", FOOTING_DROPS}

// The first row that fits wins.
static const ItemKind QUAKE_ITEMS[] = {
    MONSTER("army", "soldier", "stand"),
    MONSTER("demon1", "demon", "stand"),
    MONSTER("dog", "dog", "stand"),
    MONSTER("enforcer", "enforcer", "stand"),
    MONSTER("hell_knight", "hknight", "stand"),
    MONSTER("knight", "knight", "stand"),
    MONSTER("ogre", "ogre", "stand"),
    MONSTER("ogre_marksman", "ogre", "stand"),
    MONSTER("shalrath", "shalrath", "walk"),
    MONSTER("shambler", "shambler", "stand"),
    MONSTER("tarbaby", "tarbaby", "walk"),
    {"monster_zombie", 1, "progs/zombie.mdl", FOOTING_FIXED, 0, "cruc_"},
    MONSTER("zombie", "zombie", "stand"),
    {"monster_fish", 0, "progs/fish.mdl", FOOTING_FIXED, 0, "swim"},
    {"monster_oldone", 0, "progs/oldone.mdl", FOOTING_FIXED, 0, "old"},
    {"monster_wizard", 0, "progs/wizard.mdl", FOOTING_FIXED, 0, "hover"},
    {"light_torch_small_walltorch", 0, "progs/flame.mdl"},
    {"light_flame_large_yellow", 0, "progs/flame2.mdl", FOOTING_FIXED, 0, "1"},
    {"light_flame_small_yellow", 0, "progs/flame2.mdl"},
    {"light_flame_small_white", 0, "progs/flame2.mdl"},
    {"light_globe", 0, "progs/s_light.spr"},
    PICKUP("item_armor1", "armor", 0),
    PICKUP("item_armor2", "armor", 1),
    PICKUP("item_armorinv", "armor", 2),
    PICKUP("weapon_supershotgun", "g_shot", 0),
    PICKUP("weapon_nailgun", "g_nail", 0),
    PICKUP("weapon_supernailgun", "g_nail2", 0),
    PICKUP("weapon_grenadelauncher", "g_rock", 0),
    PICKUP("weapon_rocketlauncher", "g_rock2", 0),
    PICKUP("weapon_lightning", "g_light", 0),
    ARTIFACT("item_artifact_envirosuit", "suit"),
    ARTIFACT("item_artifact_invisibility", "invisibl"),
    ARTIFACT("item_artifact_invulnerability", "invulner"),
    ARTIFACT("item_artifact_super_damage", "quaddama"),
    {"item_sigil", 2, "progs/end2.mdl", FOOTING_DROPS, 24},
    {"item_sigil", 4, "progs/end3.mdl", FOOTING_DROPS, 24},
    {"item_sigil", 8, "progs/end4.mdl", FOOTING_DROPS, 24},
    ARTIFACT("item_sigil", "end1"),
    BOX("item_health", 1, "bh10"),
    BOX("item_health", 2, "bh100"),
    BOX("item_health", 0, "bh25"),
    BOX("item_shells", 1, "shell1"),
    BOX("item_shells", 0, "shell0"),
    BOX("item_spikes", 1, "nail1"),
    BOX("item_spikes", 0, "nail0"),
    BOX("item_rockets", 1, "rock1"),
    BOX("item_rockets", 0, "rock0"),
    BOX("item_cells", 1, "batt1"),
    BOX("item_cells", 0, "batt0"),
    BOX("misc_explobox", 0, "explob"),
    BOX("misc_explobox2", 0, "exbox2"),
    {0},
};

// By the map's worldtype: medieval, metal or base.
static const ItemKind QUAKE_KEYS[][3] = {
    {ARTIFACT("item_key1", "w_s_key"), ARTIFACT("item_key2", "w_g_key"), {0}},
    {ARTIFACT("item_key1", "m_s_key"), ARTIFACT("item_key2", "m_g_key"), {0}},
    {ARTIFACT("item_key1", "b_s_key"), ARTIFACT("item_key2", "b_g_key"), {0}},
};

#define FLOATING(kind, model) {kind, 0, "models/" model ".md3", FOOTING_DROPS, 20}
#define WEAPON(kind, model) FLOATING("weapon_" kind, "weapons2/" model "/" model)
#define AMMO(kind, model) FLOATING("ammo_" kind, "powerups/ammo/" model "am")
#define PAIR(kind, model, shell) \
    {kind, 0, "models/powerups/" model ".md3", FOOTING_DROPS, 20, NULL, 0, "models/powerups/" shell ".md3"}

static const ItemKind QUAKE3_ITEMS[] = {
    WEAPON("bfg", "bfg"),
    WEAPON("gauntlet", "gauntlet"),
    WEAPON("grenadelauncher", "grenadel"),
    WEAPON("lightning", "lightning"),
    WEAPON("machinegun", "machinegun"),
    WEAPON("plasmagun", "plasma"),
    WEAPON("railgun", "railgun"),
    WEAPON("rocketlauncher", "rocketl"),
    WEAPON("shotgun", "shotgun"),
    AMMO("bfg", "bfg"),
    AMMO("bullets", "machinegun"),
    AMMO("cells", "plasma"),
    AMMO("grenades", "grenade"),
    AMMO("lightning", "lightning"),
    AMMO("rockets", "rocket"),
    AMMO("shells", "shotgun"),
    AMMO("slugs", "railgun"),
    FLOATING("item_armor_body", "powerups/armor/armor_red"),
    FLOATING("item_armor_combat", "powerups/armor/armor_yel"),
    FLOATING("item_armor_shard", "powerups/armor/shard"),
    FLOATING("holdable_medkit", "powerups/holdable/medkit"),
    FLOATING("holdable_teleporter", "powerups/holdable/teleporter"),
    FLOATING("team_ctf_blueflag", "flags/b_flag"),
    FLOATING("team_ctf_redflag", "flags/r_flag"),
    FLOATING("item_invis", "powerups/instant/invis"),
    PAIR("item_health_small", "health/small_cross", "health/small_sphere"),
    PAIR("item_health", "health/medium_cross", "health/medium_sphere"),
    PAIR("item_health_large", "health/large_cross", "health/large_sphere"),
    PAIR("item_health_mega", "health/mega_cross", "health/mega_sphere"),
    PAIR("item_enviro", "instant/enviro", "instant/enviro_ring"),
    PAIR("item_flight", "instant/flight", "instant/flight_ring"),
    PAIR("item_haste", "instant/haste", "instant/haste_ring"),
    PAIR("item_quad", "instant/quad", "instant/quad_ring"),
    PAIR("item_regen", "instant/regen", "instant/regen_ring"),
    {0},
};
// clang-format on

static const ItemKind *find(const ItemKind *table, const Entity *entity) {
    for (const ItemKind *row = table; row->kind; row++) {
        if (strcmp(row->kind, entity->kind) == 0 && (entity->flags & row->flag) == row->flag) {
            return row;
        }
    }
    return NULL;
}

const ItemKind *item_kind_of(const Entity *entity, const Entity *world, bool is_quake3) {
    if (is_quake3) {
        return find(QUAKE3_ITEMS, entity);
    }
    const ItemKind *key = find(QUAKE_KEYS[(int)clampf(entity_number(world, "worldtype", 0), 0, 2)], entity);
    return key ? key : find(QUAKE_ITEMS, entity);
}
