// Many threads that each do little. Usage: Pool light|brief|crash
public class Pool {
    static volatile int kept;

    static void serve() {
        for (int i = 0; i < 8; i++) {
            for (int k = 0; k < 3; k++) kept = Split.work(kept);
            java.util.concurrent.locks.LockSupport.parkNanos(400_000_000);
        }
    }

    static void errand() {
        for (int k = 0; k < 4; k++) kept = Split.work(kept);
    }

    static void crash() throws Exception {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((sun.misc.Unsafe) field.get(null)).putAddress(0, 0);
    }

    public static void main(String[] arguments) throws Exception {
        Split.awaitRecorder();
        for (int i = 0; i < 300; i++) kept = Split.work(kept);
        if (arguments[0].equals("crash")) crash();
        boolean isBrief = arguments[0].equals("brief");
        for (int i = 0; i < (isBrief ? 100 : 30); i++) {
            var thread = new Thread(isBrief ? Pool::errand : Pool::serve);
            thread.start();
            thread.join(isBrief ? 0 : 13);
        }
    }
}
