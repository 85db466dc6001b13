// libshoal inside programs that are not built for it. Each test is a process of its own.
#include "shoal/shoal.h"

#include "support/drop_scene.h"
#include "support/files.h"
#include "support/near.h"
#include "support/program.h"

#include <dirent.h>
#include <float.h>
#include <locale.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(guest, .init = workspace_open, .fini = workspace_close, .timeout = 120);

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

static void keep_message(void *user, ShoalSeverity severity, const char *message) {
    (void)severity;
    if (pthread_equal(pthread_self(), *(pthread_t *)user)) { // only what comes on the calling thread
        workspace.diag.sink(NULL, SEVERITY_ERROR, message);
    }
}

// Loads, renders, styles and writes the workspace's file of that name.
static bool do_everything(const char *name, const char *const *allow) {
    pthread_t caller = pthread_self();
    ShoalLoadOptions options = {sizeof options, keep_message, &caller, .threads = 3, 48, 32, .allow = allow};
    ShoalScene *scene = shoal_scene_load(workspace_path(name), &options);
    ShoalRenderOptions tracing = {.size = sizeof tracing, .samples = 2, .guides = true};
    ShoalPicture *picture = scene ? shoal_render(scene, &tracing) : NULL;
    ShoalPicture *drawing = picture ? shoal_stylize(picture, "ink", NULL) : NULL;
    bool written = drawing && shoal_picture_write(picture, workspace_path("trace.exr")) &&
                   shoal_picture_write(drawing, workspace_path("ink.png"));
    shoal_picture_free(drawing);
    shoal_picture_free(picture);
    shoal_scene_free(scene);
    return written;
}

// It reads a model and an EXR, and shoots photons.
static void write_busy_scene(void) {
    Image sky = image_create(workspace.arena, 64, 64, 3);
    workspace_write_image("sky.exr", &sky);
    workspace_write("a.obj", TRIANGLE);
    workspace_write("busy.pbrt", DROP_SCENE "LightSource \"infinite\" \"string filename\" \"sky.exr\"\n"
                                            "Shape \"model\" \"string filename\" \"a.obj\"\n");
}

static void *do_busy_scene(void *succeeded) {
    *(bool *)succeeded = do_everything("busy.pbrt", NULL);
    return NULL;
}

static void set_usual_stack(size_t bytes) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    cr_assert(pthread_attr_setstacksize(&attributes, bytes) == 0 && pthread_setattr_default_np(&attributes) == 0);
    pthread_attr_destroy(&attributes);
}

Test(guest, works_on_small_stacks) {
    write_busy_scene();
    const size_t sizes[] = {128 << 10, 320 << 10};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        set_usual_stack(sizes[i]);
        bool succeeded = false;
        pthread_t thread;
        cr_assert(pthread_create(&thread, NULL, do_busy_scene, &succeeded) == 0 && pthread_join(thread, NULL) == 0);
        cr_expect(succeeded, "%s", workspace.messages);
    }
}

Test(guest, does_without_threads_that_cannot_be_made) {
    write_busy_scene();
    set_usual_stack((size_t)1 << 47);
    cr_expect(do_everything("busy.pbrt", NULL), "%s", workspace.messages);
    expect_message("using 1 of 3 threads");
}

static void expect_child_to_succeed(bool (*work)(void)) {
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        execl(work() ? "/bin/true" : "/bin/false", "verdict", NULL);
        _exit(2);
    }
    int status = -1;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_expect_eq(status, 0);
}

static bool fail_without_any_thread(void) {
    const uid_t nobody = 65534; // the limit does not bind root
    struct rlimit limit;
    getrlimit(RLIMIT_NPROC, &limit);
    bool is_bound =
        (geteuid() != 0 || setuid(nobody) == 0) && setrlimit(RLIMIT_NPROC, &(struct rlimit){0, limit.rlim_max}) == 0;
    bool is_refused = !do_everything("busy.pbrt", NULL) && strstr(workspace.messages, "cannot make a thread");
    return setrlimit(RLIMIT_NPROC, &limit) == 0 && is_bound && is_refused;
}

Test(guest, gives_an_error_where_no_thread_can_be_made) {
    write_busy_scene();
    expect_child_to_succeed(fail_without_any_thread);
}

static int count_threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    cr_assert_not_null(tasks);
    int count = 0;
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));) {
        count += entry->d_name[0] != '.';
    }
    if (tasks) {
        closedir(tasks);
    }
    return count;
}

static bool do_busy_scene_again(void) {
    return do_everything("busy.pbrt", NULL);
}

Test(guest, works_in_a_forked_child_and_leaves_no_thread) {
    int before = count_threads();
    write_busy_scene();
    cr_assert(do_everything("busy.pbrt", NULL), "%s", workspace.messages);
    while (count_threads() > before) { // they take a moment to end
        usleep(1000);
    }
    int team = 0;
#pragma omp parallel num_threads(2) reduction(+ : team)
    team++;
    cr_assert_eq(team, 2);
    expect_child_to_succeed(do_busy_scene_again);
}

Test(guest, leaves_the_hosts_openmp_threads_as_they_were) {
    write_busy_scene();
    int keeping_tiny_numbers = 0;
    for (int round = 0; round < 2; round++) {
#pragma omp parallel num_threads(3) reduction(+ : keeping_tiny_numbers)
        {
            volatile float smallest_normal = FLT_MIN;
            keeping_tiny_numbers += smallest_normal / 2 > 0;
        }
        cr_assert(round > 0 || do_everything("busy.pbrt", NULL), "%s", workspace.messages);
    }
    cr_expect_eq(keeping_tiny_numbers, 6);
}

static bool load_with_streams_closed(void) {
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    return do_everything("a.obj", NULL);
}

Test(guest, needs_no_standard_stream) {
    workspace_write("a.obj", TRIANGLE);
    expect_child_to_succeed(load_with_streams_closed);
    expect_done(run_shoal("render a.obj --resolution 8x8 --spp 1 --checkpoint c.sums -o a.png <&- >&- 2>&-"));
    expect_done(run_shoal("merge c.sums -o b.png"));
}

Test(guest, stores_numbers_alike_in_any_locale) {
    expect_done(program_wait(program_start("localedef -i de_DE -f ISO-8859-1 ./de_DE")));
    setenv("LOCPATH", workspace.load.finder.folder, true);
    cr_assert_not_null(setlocale(LC_NUMERIC, "de_DE"));
    workspace_write("a.pbrt", "WorldBegin Stylize \"flat\" \"rgb background\" [0.5 0.25 0.125]");
    cr_assert(do_everything("a.pbrt", NULL), "%s", workspace.messages);
    cr_expect_str_eq(arena_format(workspace.arena, "%.1f", 0.5), "0,5");
    setlocale(LC_NUMERIC, "C");
    expect_done(run_shoal("stylize trace.exr -o styled.exr"));
    Image styled = workspace_image("styled.exr");
    expect_near(vec3_load(image_pixel(&styled, 24, 31)), vec3(0.5f, 0.25f, 0.125f), 1e-3f, "the background");
}

Test(guest, reads_only_what_is_allowed_and_writes_over_none_of_it) {
    write_busy_scene();
    workspace_write("theirs/a.pbrt", "Include \"../busy.pbrt\"");
    cr_expect_not(do_everything("theirs/a.pbrt", NULL));
    expect_message("--allow");
    workspace_write("theirs/a.pbrt", DROP_SCENE "LightSource \"infinite\" \"string filename\" \"../trace.exr\"");
    cr_assert_eq(rename(workspace_path("sky.exr"), workspace_path("trace.exr")), 0);
    cr_expect_not(do_everything("theirs/a.pbrt", (const char *[]){workspace.load.finder.folder, NULL}));
    expect_message("would be lost");
}

static int threads_made_by(const char *arguments) {
    const char *command = "env ASAN_OPTIONS=detect_leaks=0 strace -f -e trace=clone,clone3 -o calls \"$SHOAL\" render";
    expect_done(program_wait(program_start(arena_format(workspace.arena, "%s %s --spp 1", command, arguments))));
    int count = 0;
    for (const char *call = (const char *)workspace_read("calls").data; (call = strstr(call, "CLONE_THREAD")); call++) {
        count++;
    }
    return count;
}

// Loading the libraries makes a few threads, whatever is done with them.
Test(guest, the_number_of_threads_reaches_the_picture_libraries) {
    write_busy_scene();
    workspace_write("empty.pbrt", "WorldBegin");
    int loading = threads_made_by("empty.pbrt --resolution 1x1 -o a.bmp --threads 1");
    cr_expect_eq(threads_made_by("busy.pbrt --resolution 400x300 -o a.exr -o a.png -o a.jpg --threads 1"), loading);
    int with_one_file = threads_made_by("empty.pbrt --resolution 1x1 -o a.exr --threads 3");
    cr_expect_eq(threads_made_by("empty.pbrt --resolution 1x1 -o a.exr -o b.exr --threads 3"), with_one_file + 3);
}
