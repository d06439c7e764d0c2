const [n, ...piles] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const lead = Float64Array.from(piles);
for (let i = n - 2; i >= 0; i--) {
  for (let j = i + 1; j < n; j++) {
    lead[j] = Math.max(piles[i] - lead[j], piles[j] - lead[j - 1]);
  }
}
console.log(String(lead[n - 1]));
