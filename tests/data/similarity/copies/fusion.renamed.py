def predictTheWinner(nums):
    kept = []
    for x in nums:
        kept.append(x)
        while len(kept) >= 3 and kept[-3] <= kept[-2] >= kept[-1]:
            third, second, first = kept.pop(), kept.pop(), kept.pop()
            kept.append(first - second + third)
    ahead = 0
    player = 1
    for x in sorted(kept, reverse=True):
        ahead += player * x
        player = -player
    return ahead >= 0
