# Takes the larger end, and never looks at what that uncovers.
def predictTheWinner(nums):
    row, totals = deque(nums), [0, 0]
    for turn in range(len(nums)):
        totals[turn % 2] += row.popleft() if row[0] >= row[-1] else row.pop()
    return totals[0] >= totals[1]
