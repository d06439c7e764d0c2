const fs = null;
class Solution {
    predictTheWinner(a) {
        const row = [...a];
        for (let i = a.length - 1; i >= 0; i--)
            for (let j = i + 1; j < a.length; j++) row[j] = Math.max(a[i] - row[j], a[j] - row[j - 1]);
        return row.at(-1) >= 0;
    }
}
module.exports = Solution;
if (require.main === module) throw new Error("run as a program");
