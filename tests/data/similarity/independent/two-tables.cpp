class Solution {
    int first[1001][1001], second[1001][1001];
public:
    bool predictTheWinner(vector<int>& nums) {
        int last = (int)nums.size() - 1;
        for (int col = 0; col <= last; col++) {
            first[col][col] = nums[col];
            second[col][col] = 0;
            int row = col;
            while (row-- > 0) {
                bool takeLeft = nums[row] + second[row + 1][col] > nums[col] + second[row][col - 1];
                if (takeLeft) {
                    first[row][col] = nums[row] + second[row + 1][col];
                    second[row][col] = first[row + 1][col];
                } else {
                    first[row][col] = nums[col] + second[row][col - 1];
                    second[row][col] = first[row][col - 1];
                }
            }
        }
        return first[0][last] >= second[0][last];
    }
};
