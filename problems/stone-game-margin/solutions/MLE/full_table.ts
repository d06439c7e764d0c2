function stoneGameMargin(piles: number[]): number {
  const n = piles.length;
  const lead: number[][] = piles.map(() => new Array(n).fill(0));
  for (let i = n - 1; i >= 0; i--) {
    lead[i][i] = piles[i];
    for (let j = i + 1; j < n; j++) {
      lead[i][j] = Math.max(piles[i] - lead[i + 1][j], piles[j] - lead[i][j - 1]);
    }
  }
  return lead[0][n - 1];
}
