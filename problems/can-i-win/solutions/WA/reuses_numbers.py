# This rule is for the game in which a number may be taken again.
def canIWin(maxChoosableInteger, desiredTotal):
    if maxChoosableInteger * (maxChoosableInteger + 1) // 2 < desiredTotal:
        return False
    return desiredTotal == 0 or desiredTotal % (maxChoosableInteger + 1) != 0
