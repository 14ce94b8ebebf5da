/* A small generator: prints ten numbers that follow from the seed in its argument. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    srand((unsigned)atoi(argv[1]));
    for (int count = 0; count < 10; count++) printf("%d\n", rand() % 1000);
    return 0;
}
