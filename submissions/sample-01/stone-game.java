class Solution {
    public boolean stoneGame(int[] piles) {
        return true;
    }
}
