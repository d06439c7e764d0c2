package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n int
	fmt.Fscan(in, &n)
	piles := make([]int64, n)
	for i := range piles {
		fmt.Fscan(in, &piles[i])
	}
	lead := make([]int64, n)
	for i := n - 1; i >= 0; i-- {
		lead[i] = piles[i]
		for j := i + 1; j < n; j++ {
			best := piles[i] - lead[j]
			if right := piles[j] - lead[j-1]; right > best {
				best = right
			}
			lead[j] = best
		}
	}
	fmt.Println(lead[n-1])
}
