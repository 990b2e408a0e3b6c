// See kill_rounds.py.
import java.io.File;
import java.io.FileWriter;

public class Steady {
    static volatile long[] last;

    static void say(String line) throws Exception {
        System.out.println(line);
        try (FileWriter said = new FileWriter("said", true)) {
            said.write(line + "\n");
        }
    }

    static long grow(int depth) {
        long[] cell = last = new long[1 + depth];
        cell[0] = depth < 2 ? 1 : grow(depth - 1) * 3 + grow(depth - 2);
        return cell[0] % 1000003;
    }

    public static void main(String[] arguments) throws Exception {
        long first = grow(22), sum = first;
        say("ready " + first);
        while (sum == first && !new File("stop").exists()) {
            sum = grow(22);
            Thread.sleep(2);
        }
        say("done " + sum);
    }
}
