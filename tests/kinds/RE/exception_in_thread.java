class Main {
    public static void main(String[] args) {
        new Thread(() -> System.out.println(args[0])).start();
    }
}
