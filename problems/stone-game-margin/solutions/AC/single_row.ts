function stoneGameMargin(piles: number[]): number {
  const n = piles.length;
  const lead = Float64Array.from(piles);
  for (let i = n - 2; i >= 0; i--) {
    for (let j = i + 1; j < n; j++) {
      lead[j] = Math.max(piles[i] - lead[j], piles[j] - lead[j - 1]);
    }
  }
  return lead[n - 1];
}
