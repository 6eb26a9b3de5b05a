// Threads that contend for a monitor, and meet null pointers and stack overflows in compiled code.
import java.io.FileInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;

public class Faults {
    static long total;

    static synchronized void add(long amount) {
        total += amount;
    }

    static int lengthOf(byte[] bytes) {
        try {
            return bytes.length;
        } catch (NullPointerException expected) {
            return -1;
        }
    }

    static int descend(int depth) {
        return descend(depth + 1) + 1;
    }

    static Void work() throws Exception {
        byte[] bytes;
        try (var input = new FileInputStream("input.txt")) {
            bytes = input.readAllBytes();
        }
        for (int i = 1; i <= 300_000; i++) {
            add(lengthOf(i % 100_000 == 0 ? null : bytes));
        }
        try {
            descend(0);
        } catch (StackOverflowError expected) {
            add(1);
        }
        return null;
    }

    public static void main(String[] arguments) throws Exception {
        Files.createFile(Path.of("pid." + ProcessHandle.current().pid()));
        List<Callable<Void>> jobs = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            jobs.add(Faults::work);
        }
        var pool = Executors.newFixedThreadPool(jobs.size());
        for (var result : pool.invokeAll(jobs)) {
            result.get();
        }
        pool.shutdown();
        System.gc();
        System.out.println(total);
    }
}
