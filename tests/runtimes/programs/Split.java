// heavy takes three times as long as light, and both get inlined. Usage: Split SECONDS [fill]
import java.lang.management.ManagementFactory;

public class Split {
    static volatile Object kept;

    static int heavy(int x) {
        for (int i = 0; i < 3000; i++) x = (x * 31 + i) ^ (x >>> 3);
        return x;
    }

    static int light(int x) {
        for (int i = 0; i < 1000; i++) x = (x * 31 + i) ^ (x >>> 3);
        return x;
    }

    static int work(int x) {
        for (int i = 0; i < 200; i++) x = light(heavy(x));
        return x;
    }

    static void fill() {
        for (int i = 0; i < 500_000; i++) kept = new long[126];
    }

    static void nap() throws InterruptedException {
        Thread.sleep(300);
    }

    // Flight Recorder takes a while to start, and the figures are of what comes after.
    static void awaitRecorder() throws InterruptedException {
        while (!jdk.jfr.FlightRecorder.isInitialized()
               || jdk.jfr.FlightRecorder.getFlightRecorder().getRecordings().stream().filter(
                   recording -> recording.getState() == jdk.jfr.RecordingState.RUNNING)
                   .count() < Integer.getInteger("recordings", 1))
            Thread.sleep(20);
    }

    public static void main(String[] arguments) throws InterruptedException {
        var threads = ManagementFactory.getThreadMXBean();
        System.out.println("ready");
        if (!Boolean.getBoolean("hasty")) awaitRecorder();
        double end = threads.getCurrentThreadCpuTime() + Double.parseDouble(arguments[0]) * 1e9;
        for (int x = 1; threads.getCurrentThreadCpuTime() < end; ) x = work(x);
        if (arguments.length > 1) fill();
        nap();
    }
}
