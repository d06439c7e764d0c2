int A[1001][1001], B[1001][1001];

bool predictTheWinner(vector<int>& nums) {
    int e = nums.size() - 1;
    int j = 0;
    while (j <= e) {
        B[j][j] = 0;
        A[j][j] = nums[j];
        for (int i = j - 1; i >= 0; i--) {
            if (nums[i] + B[i + 1][j] > nums[j] + B[i][j - 1]) {
                A[i][j] = nums[i] + B[i + 1][j];
                B[i][j] = A[i + 1][j];
            } else {
                A[i][j] = nums[j] + B[i][j - 1];
                B[i][j] = A[i][j - 1];
            }
        }
        j++;
    }
    return A[0][e] >= B[0][e];
}
