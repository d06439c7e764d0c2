function stoneGameMargin(piles: number[]): number {
  const lead = (i: number, j: number): number =>
    i === j ? piles[i] : Math.max(piles[i] - lead(i + 1, j), piles[j] - lead(i, j - 1));
  return lead(0, piles.length - 1);
}
