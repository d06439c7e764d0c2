/// The most money in a subtree: if its root is left alone, and if it may be robbed.
fn most(tree: &Option<Rc<RefCell<TreeNode>>>) -> (i32, i32) {
    let Some(node) = tree else { return (0, 0) };
    let node = node.borrow();
    let (left, right) = (most(&node.left), most(&node.right));
    let spared = left.1 + right.1;
    (spared, spared.max(node.val + left.0 + right.0))
}

impl Solution {
    pub fn rob(root: Option<Rc<RefCell<TreeNode>>>) -> i32 {
        most(&root).1
    }
}
