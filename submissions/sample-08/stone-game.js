const stoneGame = (piles) => piles.length % 2 === 0;
