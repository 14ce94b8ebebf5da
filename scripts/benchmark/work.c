/* A solver of a known cost: its input's number of steps, times PER_MILLE / 1000.
 * The steps mix arithmetic with updates of a table, as real solvers do. */
#include <stdint.h>
#include <stdio.h>

#define PER_MILLE 1000
#define EDITION 1

static volatile uint32_t table[1 << 13];

int main(void) {
    long steps = 0;
    if (scanf("%ld", &steps) != 1) return EDITION;
    uint64_t state = 1;
    for (long step = 0; step < steps / 1000 * PER_MILLE; step++) {
        state = state * 6364136223846793005u + 1;
        state ^= state >> 29;
        table[state >> 51] += 1;
    }
    puts("done");
    return 0;
}
