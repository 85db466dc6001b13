// The page's files, which the build turns into arrays.
#include "live/state.h"

#define SCRIPT "text/javascript; charset=utf-8"

// clang-format off
static const PageFile files[] = {
    {"index.html", "text/html; charset=utf-8", (const char[]){
#include "live/page/index.html.inc"
    0}},
    {"page.css", "text/css; charset=utf-8", (const char[]){
#include "live/page/page.css.inc"
    0}},
    {"main.js", SCRIPT, (const char[]){
#include "live/page/main.js.inc"
    0}},
    {"link.js", SCRIPT, (const char[]){
#include "live/page/link.js.inc"
    0}},
    {"dom.js", SCRIPT, (const char[]){
#include "live/page/dom.js.inc"
    0}},
    {"camera.js", SCRIPT, (const char[]){
#include "live/page/camera.js.inc"
    0}},
    {"viewport.js", SCRIPT, (const char[]){
#include "live/page/viewport.js.inc"
    0}},
    {"panels.js", SCRIPT, (const char[]){
#include "live/page/panels.js.inc"
    0}},
    {"editor.js", SCRIPT, (const char[]){
#include "live/page/editor.js.inc"
    0}},
    {"command.js", SCRIPT, (const char[]){
#include "live/page/command.js.inc"
    0}},
};
// clang-format on

const PageFile *page_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (strcmp(files[i].name, name) == 0) {
            return &files[i];
        }
    }
    return NULL;
}
