class Solution:
    def predictTheWinner(self, nums):
        goal = (0, len(nums))
        known = {}
        todo = [goal]
        while todo:
            begin, end = todo[-1]
            if begin == end:
                known[todo.pop()] = (0, 0)
                continue
            moves = {(begin + 1, end): nums[begin], (begin, end - 1): nums[end - 1]}
            missing = [state for state in moves if state not in known]
            if missing:
                todo.extend(missing)
            else:
                known[todo.pop()] = max((gain + known[s][1], known[s][0]) for s, gain in moves.items())
        me, you = known[goal]
        return me >= you
