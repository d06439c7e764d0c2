import java.util.*;

class Solution {
    Map<Integer, Long> cache = new HashMap<>();
    int[] coins;

    long collect(int from, int to) {
        if (to < from) return 0;
        int key = from * 1024 + to;
        if (!cache.containsKey(key)) {
            long middle = collect(from + 1, to - 1);
            long head = coins[from] + Math.min(collect(from + 2, to), middle);
            long tail = coins[to] + Math.min(middle, collect(from, to - 2));
            cache.put(key, Math.max(head, tail));
        }
        return cache.get(key);
    }

    public boolean predictTheWinner(int[] nums) {
        coins = nums;
        long all = 0;
        for (int coin : coins) all += coin;
        return 2 * collect(0, coins.length - 1) >= all;
    }
}
