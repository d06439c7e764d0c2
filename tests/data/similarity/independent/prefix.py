import sys

def main():
    data = sys.stdin.read().split()
    stones = [int(word) for word in data[1:]]
    count = len(stones)
    prefix = [0]
    for stone in stones:
        prefix.append(prefix[-1] + stone)
    best = stones[:]
    for span in range(2, count + 1):
        for start in range(count - span + 1):
            total = prefix[start + span] - prefix[start]
            best[start] = total - min(best[start], best[start + 1])
    mine = best[0]
    theirs = prefix[count] - mine
    print(str(mine >= theirs).lower())

if __name__ == "__main__":
    main()
