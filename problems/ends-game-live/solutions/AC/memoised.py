import sys
from functools import lru_cache

sys.setrecursionlimit(10_000)
n = int(input())
piles = list(map(int, input().split()))


@lru_cache(maxsize=None)
def lead(i, j):
    return 0 if i > j else max(piles[i] - lead(i + 1, j), piles[j] - lead(i, j - 1))


i, j = 0, n - 1
for turn in range(n):
    if turn % 2 == 0:
        move = "R" if piles[j] - lead(i, j - 1) == lead(i, j) else "L"
        print(move, flush=True)
    else:
        move = input()
    i, j = (i + 1, j) if move == "L" else (i, j - 1)
