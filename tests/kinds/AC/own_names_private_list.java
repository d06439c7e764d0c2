package week3;
public class String {}
public class Scanner {}
public class Main {
    private static boolean predictTheWinner(List<Integer> a) {
        long[] row = new long[a.size()];
        for (int i = row.length - 1; i >= 0; i--)
            for (int j = i; j < row.length; j++)
                row[j] = i == j ? a.get(i) : Math.max(a.get(i) - row[j], a.get(j) - row[j - 1]);
        return row[row.length - 1] >= 0;
    }
}
