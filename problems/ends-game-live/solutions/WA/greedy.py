# The larger end may uncover a still larger pile.
n = int(input())
piles = list(map(int, input().split()))
for turn in range(n):
    if turn % 2 == 0:
        move = "L" if piles[0] >= piles[-1] else "R"
        print(move, flush=True)
    else:
        move = input()
    piles.pop(0 if move == "L" else -1)
