class Outer {
    static class Inner {
        public static void main(String... args) {
            java.util.Scanner in = new java.util.Scanner(System.in);
            long[] a = new long[in.nextInt()];
            for (int i = 0; i < a.length; i++) a[i] = in.nextLong();
            long[] row = a.clone();
            for (int i = a.length - 1; i >= 0; i--)
                for (int j = i + 1; j < a.length; j++) row[j] = Math.max(a[i] - row[j], a[j] - row[j - 1]);
            System.out.println(row[a.length - 1] >= 0);
        }
    }
}
