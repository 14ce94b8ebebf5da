/* A heuristic solver of a known quality, which is 1 for the settings A=5 and B=1.
 * It prints its input times that quality, give or take 2% at random.
 * With an argument, it prints the quality itself. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static double distance(const char *name, int best) {
    const char *value = getenv(name);
    return value ? atoi(value) - best : 0;
}

int main(int count, char **arguments) {
    (void)arguments;
    double a = distance("A", 5), b = distance("B", 1), size;
    double quality = 1 - 0.003 * a * a - 0.004 * b * b;
    unsigned short luck;
    if (count > 1) return printf("%f\n", quality) < 0;
    if (scanf("%lf", &size) != 1 || getentropy(&luck, sizeof luck)) return 1;
    printf("%.0f\n", size * quality * (0.98 + 0.04 * luck / 65535));
    return 0;
}
