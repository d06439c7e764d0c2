def predictTheWinner(nums):
    """Search the game's states with a stack of my own."""
    root = (0, len(nums))
    solved = {}  # state -> both totals
    pending = [root]
    while pending:
        # Look at the newest state.
        i, j = pending[-1]
        if i == j:
            solved[pending.pop()] = (0, 0)
            continue
        options = {
            (i + 1, j): nums[i],  # the left end
            (i, j - 1): nums[j - 1],  # the right end
        }
        unknown = [o for o in options if o not in solved]
        if unknown:
            pending.extend(unknown)
        else:
            solved[pending.pop()] = max((v + solved[o][1], solved[o][0]) for o, v in options.items())
    p1, p2 = solved[root]
    return p1 >= p2
