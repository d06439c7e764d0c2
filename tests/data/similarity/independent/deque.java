import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        reader.readLine();
        LinkedList<Long> valley = new LinkedList<>();
        for (String word : reader.readLine().trim().split(" ")) {
            long next = Long.parseLong(word);
            while (valley.size() > 1 && valley.getLast() >= next && valley.getLast() >= valley.get(valley.size() - 2)) {
                next -= valley.removeLast();
                next += valley.removeLast();
            }
            valley.add(next);
        }
        long[] score = {0, 0};
        for (int turn = 0; !valley.isEmpty(); turn ^= 1)
            score[turn] += valley.getFirst() > valley.getLast() ? valley.removeFirst() : valley.removeLast();
        System.out.println(score[0] < score[1] ? "false" : "true");
    }
}
