// Tries every allowed set of houses. They are numbered from 1, each after its parent.
static int money[10001], parent[10001], robbed[10001], houses;

static void number(struct TreeNode *node, int above) {
    if (!node) return;
    int house = ++houses;
    money[house] = node->val;
    parent[house] = above;
    number(node->left, house);
    number(node->right, house);
}

static int choose(int house) {
    if (house > houses) return 0;
    int spared = choose(house + 1);
    if (robbed[parent[house]]) return spared;
    robbed[house] = 1;
    int taken = money[house] + choose(house + 1);
    robbed[house] = 0;
    return taken > spared ? taken : spared;
}

int rob(struct TreeNode *root) {
    number(root, 0);
    return choose(1);
}
