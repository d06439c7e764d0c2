import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int[] a = new int[n];
        int[][] t = new int[n][n];
        for (int i = 0; i < n; i++) {
            a[i] = in.nextInt();
            t[i][i] = a[i];
        }
        for (int i = n - 2; i >= 0; i--)
            for (int j = i + 1; j < n; j++)
                t[i][j] = Math.max(a[i] - t[i + 1][j], a[j] - t[i][j - 1]);
        System.out.println(t[0][n - 1] >= 0);
    }
}
