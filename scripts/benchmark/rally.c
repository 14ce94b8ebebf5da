/* Both sides of a dialogue of one-line turns, and the bare pipes that ojrun is held against.
 *
 * rally                      the solver: it answers each line until its input ends
 * rally INPUT OUTPUT ANSWER  the interactor: it plays as many rounds as INPUT says
 * rally INPUT                starts both, joined by two pipes and nothing else */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static int solve(void) {
    char line[16];
    for (ssize_t length; (length = read(0, line, sizeof line)) > 0;) {
        if (write(1, line, length) != length) return 1;
    }
    return 0;
}

static int interact(const char *input) {
    long rounds;
    char line[16];
    FILE *file = fopen(input, "r");
    if (!file || fscanf(file, "%ld", &rounds) != 1) return 3;
    while (rounds--) {
        if (write(1, "1\n", 2) != 2 || read(0, line, sizeof line) != 2) return 1;
    }
    return 0;
}

static int join(const char *input) {
    int down[2], up[2], status, failures = 0;
    if (pipe(down) || pipe(up)) return 3;
    for (int is_solver = 0; is_solver < 2; is_solver++) {
        if (fork()) continue;
        dup2(is_solver ? down[0] : up[0], 0);
        dup2(is_solver ? up[1] : down[1], 1);
        for (int end = 0; end < 2; end++) close(down[end]), close(up[end]);
        _exit(is_solver ? solve() : interact(input));
    }
    for (int end = 0; end < 2; end++) close(down[end]), close(up[end]);
    while (wait(&status) > 0) failures += status != 0;
    return failures;
}

int main(int argc, char **argv) {
    return argc == 1 ? solve() : argc == 2 ? join(argv[1]) : interact(argv[1]);
}
