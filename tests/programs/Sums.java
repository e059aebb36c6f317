// Two threads each add up 1 to 200,000 in boxed numbers, which makes garbage.
public class Sums extends Thread {
    Long sum = 0L;

    @Override
    public void run() {
        for (long i = 1; i <= 200000; i++) {
            sum += i;
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Sums first = new Sums();
        Sums second = new Sums();

        first.start();
        second.start();
        System.gc();
        first.join();
        second.join();
        System.out.println(first.sum + second.sum);
    }
}
