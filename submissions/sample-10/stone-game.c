#include <stdio.h>

int main(void) {
    int n, pile;
    scanf("%d", &n);
    // At the end of the input scanf returns -1, not 0.
    while (scanf("%d", &pile)) printf("read the pile %d\n", pile);
    puts("true");
}
