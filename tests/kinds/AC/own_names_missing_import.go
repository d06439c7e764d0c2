package leetcode

var os = 0

func predictTheWinner(a []int64) bool {
	list := struct{ row []int64 }{append([]int64{}, a...)}
	for i := len(a) - 1; i >= os; i-- {
		for j := i + 1; j < len(a); j++ {
			list.row[j] = int64(math.Max(float64(a[i]-list.row[j]), float64(a[j]-list.row[j-1])))
		}
	}
	return list.row[len(a)-1] >= 0
}

func main() { fmt.Println(false) }
