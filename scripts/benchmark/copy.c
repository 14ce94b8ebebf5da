/* The solver of the benchmark: it copies its input. */
#include <unistd.h>

int main(void) {
    static char buffer[1 << 16];
    for (ssize_t count; (count = read(0, buffer, sizeof buffer)) > 0;) {
        if (write(1, buffer, count) != count) return 1;
    }
    return 0;
}
