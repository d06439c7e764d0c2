// The rows of the table are never made.
var predictTheWinner = function (nums) {
    const ahead = [];
    nums.forEach((value, i) => { ahead[i][i] = value; });
    return ahead[0][nums.length - 1] >= 0;
};
