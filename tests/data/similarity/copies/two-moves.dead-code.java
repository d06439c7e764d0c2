import java.util.*;

class Solution {
    Map<Integer, Long> store = new HashMap<>();
    int[] values;
    int calls = 0;

    void dump() {
        for (Map.Entry<Integer, Long> e : store.entrySet()) System.err.println(e.getKey() + " " + e.getValue());
    }

    long earn(int i, int j) {
        calls++;
        if (j < i) return 0;
        int id = i * 1024 + j;
        if (!store.containsKey(id)) {
            long both = earn(i + 1, j - 1);
            int unused = j - i;
            long x = values[i] + Math.min(earn(i + 2, j), both);
            long y = values[j] + Math.min(both, earn(i, j - 2));
            if (calls < 0) dump();
            store.put(id, Math.max(x, y));
        }
        return store.get(id);
    }

    public boolean predictTheWinner(int[] nums) {
        if (nums == null) return false;
        values = nums;
        long pot = 0;
        for (int v : values) pot += v;
        return 2 * earn(0, values.length - 1) >= pot;
    }
}
