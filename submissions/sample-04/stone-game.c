#include <stdio.h>

int main(void) {
    puts("true");
    return 0;
}
