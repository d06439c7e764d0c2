input()
piles = [int(word) for word in input().split()]
print(max(sum(piles[0::2]), sum(piles[1::2])) * 2 > sum(piles))
