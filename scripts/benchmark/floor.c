/* The least that any judge must do: spawn the solver, wait for it, compare bytes.
 *
 * Usage: floor JOBS SOLVER FOLDER COUNT, for the cases FOLDER/1.in to FOLDER/COUNT.in.
 * No limits, no sandbox, no figures and no report. Exits 1 if an output differs. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK = 1 << 16, MOST_JOBS = 64 };

static char *solver, *folder;
static int count;
static atomic_int next_case = 1, failures;

static int open_case(int number, const char *ending) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%d.%s", folder, number, ending);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static int same_bytes(int left, int right) {
    char a[CHUNK], b[CHUNK];
    for (off_t at = 0;; at += CHUNK) {
        ssize_t length = pread(left, a, CHUNK, at);
        if (length < 0 || length != pread(right, b, CHUNK, at) || memcmp(a, b, length)) return 0;
        if (length < CHUNK) return 1;
    }
}

static int passes(int number) {
    int input = open_case(number, "in"), answer = open_case(number, "out");
    int output = memfd_create("output", MFD_CLOEXEC), status = 1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, 0);
    posix_spawn_file_actions_adddup2(&actions, output, 1);
    pid_t child;
    char *words[] = {solver, NULL};
    if (!posix_spawn(&child, solver, &actions, NULL, words, environ)) waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    int is_right = status == 0 && same_bytes(output, answer);
    close(input);
    close(answer);
    close(output);
    return is_right;
}

static void *work(void *unused) {
    for (int number; (number = next_case++) <= count;) failures += !passes(number);
    return unused;
}

int main(int argc, char **argv) {
    int jobs = argc == 5 ? atoi(argv[1]) : 0;
    if (jobs < 1 || jobs > MOST_JOBS) return 2;
    solver = argv[2];
    folder = argv[3];
    count = atoi(argv[4]);
    pthread_t workers[MOST_JOBS];
    for (int job = 0; job < jobs; job++) pthread_create(&workers[job], NULL, work, NULL);
    for (int job = 0; job < jobs; job++) pthread_join(workers[job], NULL);
    return failures > 0;
}
