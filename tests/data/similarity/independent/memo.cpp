#include <cstdio>
static int pile[1000], n;
static long long memo[1000][1000];
static bool done[1000][1000];

long long solve(int x, int y) {
    if (x == y) return pile[x];
    long long &answer = memo[x][y];
    if (done[x][y]) return answer;
    done[x][y] = true;
    answer = pile[x] - solve(x + 1, y);
    long long other = pile[y] - solve(x, y - 1);
    if (other > answer) answer = other;
    return answer;
}

int main() {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", pile + i);
    if (solve(0, n - 1) < 0) printf("false\n");
    else printf("true\n");
    return 0;
}
