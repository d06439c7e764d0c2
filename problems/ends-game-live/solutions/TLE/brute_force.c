// Plays out every game before each move.
#include <stdio.h>

static int piles[300];

// The first player's stones from piles i to j.
static int mine(int i, int j, int my_turn) {
    if (i > j) return 0;
    int left = mine(i + 1, j, !my_turn), right = mine(i, j - 1, !my_turn);
    if (!my_turn) return left < right ? left : right;
    return left + piles[i] > right + piles[j] ? left + piles[i] : right + piles[j];
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &piles[i]) != 1) return 1;
    for (int turn = 0, i = 0, j = n - 1; turn < n; turn++) {
        char move;
        if (turn % 2 == 0) {
            move = piles[i] + mine(i + 1, j, 0) >= piles[j] + mine(i, j - 1, 0) ? 'L' : 'R';
            printf("%c\n", move);
            fflush(stdout);
        } else if (scanf(" %c", &move) != 1) {
            return 1;
        }
        if (move == 'L') i++;
        else j--;
    }
    return 0;
}
