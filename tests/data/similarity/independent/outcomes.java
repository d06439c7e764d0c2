class Solution {
    record Outcome(long mover, long waiter) {
        Outcome after(int taken) { return new Outcome(waiter + taken, mover); }
    }

    public boolean predictTheWinner(int[] nums) {
        Outcome[] previous = new Outcome[nums.length + 1];
        java.util.Arrays.fill(previous, new Outcome(0, 0));
        for (int width = 1; width <= nums.length; width++) {
            Outcome[] current = new Outcome[previous.length - 1];
            for (int at = 0; at < current.length; at++) {
                Outcome front = previous[at + 1].after(nums[at]);
                Outcome back = previous[at].after(nums[at + width - 1]);
                current[at] = front.mover() > back.mover() ? front : back;
            }
            previous = current;
        }
        return previous[0].mover() >= previous[0].waiter();
    }
}
