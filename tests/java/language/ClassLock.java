// A static synchronized method is compiled before anything has asked for the object that it locks.
public class ClassLock {
    static class Counter {
        static int count;

        static synchronized int next() {
            return ++count;
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 5000; n++) sum += Counter.next();
        System.out.println(sum);
    }
}
