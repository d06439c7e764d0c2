class Solution:
    def rob(self, root):
        def most(node):
            if node is None:
                return 0, 0
            left, right = most(node.left), most(node.right)
            return node.val + left[1] + right[1], max(left) + max(right)

        return max(most(root))
