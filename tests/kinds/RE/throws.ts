type Row = number[];

function predictTheWinner(nums: Row): boolean {
    throw new RangeError("line 4");
}
