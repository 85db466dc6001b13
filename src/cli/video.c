#include "cli/video.h"

#include "cli/frame_names.h"
#include "image/image.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TO_VIDEO "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv"
#define TAGS "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"

// H.264 has no alpha, so it gets a white ground, as a JPEG does.
static const char *const formats[][2] = {
    {".mp4", "-vf format=rgba,split[a][b];[a]lutrgb=r=255:g=255:b=255:a=255[w];[w][b]overlay=format=rgb," TO_VIDEO
             " -c:v libx264 -crf 17 -pix_fmt yuv420p " TAGS " -movflags +faststart -f mp4"},
    {".webm", "-vf " TO_VIDEO " -c:v libvpx-vp9 -crf 24 -b:v 0 -pix_fmt yuva420p " TAGS " -f webm"},
    {".gif", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer -f gif"},
};

static const char *options_for(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (path_has_extension(path, formats[i][0])) {
            return formats[i][1];
        }
    }
    return NULL;
}

bool video_is_one(const char *path) {
    return options_for(path) != NULL;
}

typedef struct Encoder {
    pid_t process;
    int input, output; // a socket for PNGs, and a file in memory
} Encoder;

// No name of the user's reaches its command line, so ffmpeg can take none for an option or a protocol.
static bool encoder_start(const char *path, double rate, Arena *arena, Diag *diag, Encoder *encoder) {
    char *rest =
        arena_format(arena, "ffmpeg -v error -y -f image2pipe -c:v png -framerate %.9g -i pipe:0 %s /proc/self/fd/1",
                     rate, options_for(path));
    ARRAY(char *) words = {0};
    do {
        ARRAY_PUSH(arena, &words, strsep(&rest, " "));
    } while (words.items[words.count - 1]);
    int ends[2] = {-1, -1};
    *encoder = (Encoder){.output = memfd_create("video", MFD_CLOEXEC)};
    int error = encoder->output < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ? errno : 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, encoder->output, STDOUT_FILENO);
    error = error ? error : posix_spawnp(&encoder->process, words.items[0], &actions, NULL, words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    encoder->input = ends[1];
    if (error) {
        close(encoder->input);
        close(encoder->output);
    }
    return !error ||
           diag_error(diag, PLACE_FILE(path),
                      "a video needs ffmpeg, which cannot be started: %s. Install it, or write numbered pictures",
                      strerror(error));
}

static bool encoder_feed(const Encoder *encoder, Bytes png) {
    for (ssize_t sent; png.size > 0; png = (Bytes){png.data + sent, png.size - sent}) {
        if ((sent = TEMP_FAILURE_RETRY(send(encoder->input, png.data, png.size, MSG_NOSIGNAL))) < 0) {
            return false;
        }
    }
    return true;
}

static bool encoder_end(const Encoder *encoder, Arena *arena, Bytes *file) {
    close(encoder->input);
    int status = 1;
    TEMP_FAILURE_RETRY(waitpid(encoder->process, &status, 0));
    Diag silent = diag_silent();
    bool ok = status == 0 &&
              file_read(arena_format(arena, "/proc/self/fd/%d", encoder->output), arena, &silent, NO_PLACE, file);
    close(encoder->output);
    return ok;
}

// One small frame shows at once whether this ffmpeg has the codec.
static bool try_encoder(const char *path, Arena *arena, Diag *diag) {
    Image blank = image_create(arena, 16, 16, 3);
    Bytes png, file;
    Encoder encoder;
    if (!image_encode("blank.png", &blank, NULL, arena, diag, &png) || !encoder_start(path, 1, arena, diag, &encoder)) {
        return false;
    }
    bool is_fed = encoder_feed(&encoder, png);
    return (encoder_end(&encoder, arena, &file) && is_fed) ||
           diag_error(diag, PLACE_FILE(path), "this ffmpeg cannot write such a video");
}

bool video_plan(const char *path, Destinations *destinations, Arena *arena, Video *video) {
    *video = (Video){path, arena_format(arena, "%s.frames", path), arena_format(arena, "%s.frames/#####.png", path)};
    return !destinations ||
           (destinations_claim(destinations, path, "-o") && try_encoder(path, arena, destinations->diag) &&
            (mkdir(video->folder, ACCESSPERMS) == 0 || errno == EEXIST ||
             diag_error(destinations->diag, PLACE_FILE(video->folder), "cannot make this folder for the frames: %s",
                        strerror(errno))));
}

bool video_finish(const Video *video, int first, int last, double rate, const Destinations *destinations) {
    Arena *arena = destinations->arena;
    Diag *diag = destinations->diag;
    Encoder encoder;
    if (!encoder_start(video->path, rate, arena, diag, &encoder)) {
        return false;
    }
    bool ok = true;
    for (int frame = first; ok && frame <= last; frame++) {
        Arena *scratch = arena_create(arena);
        Bytes png;
        ok = file_read(frame_path(video->pattern, frame, scratch), scratch, diag, NO_PLACE, &png) &&
             encoder_feed(&encoder, png);
        arena_destroy(scratch);
    }
    Bytes file;
    if (!encoder_end(&encoder, arena, &file) || !ok || !destinations_write(destinations, video->path, &file, 1, diag)) {
        return diag_error(diag, PLACE_FILE(video->path), "this video could not be made; its frames are kept in '%s'",
                          video->folder);
    }
    for (int frame = first; frame <= last; frame++) {
        unlink(frame_path(video->pattern, frame, arena));
    }
    diag_note(diag, NO_PLACE, "wrote %s: %d frames", video->path, last - first + 1);
    return true;
}
