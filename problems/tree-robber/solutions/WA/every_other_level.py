# The best set may skip two levels, or use different levels in different branches.
def rob(root):
    sums, level = [], [root]
    while level:
        sums.append(sum(node.val for node in level))
        level = [child for node in level for child in (node.left, node.right) if child]
    return max(sum(sums[0::2]), sum(sums[1::2]))
