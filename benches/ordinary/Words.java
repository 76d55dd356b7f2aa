// group: text
/** Splits a text into words, counts them in a chained hash table and joins a report. SIZE is the number of passes. */
public class Words {
    static final int SIZE = 40;

    static final class Entry {
        final Object key;
        final Entry next;
        int count;

        Entry(Object key, Entry next) {
            this.key = key;
            this.next = next;
        }
    }

    static Entry find(Entry[] table, Object key) {
        int slot = key.hashCode() & (table.length - 1);
        for (Entry e = table[slot]; e != null; e = e.next) {
            if (e.key == key || e.key.equals(key)) return e;
        }
        return table[slot] = new Entry(key, table[slot]);
    }

    static long count(String text) {
        Entry[] table = new Entry[4096];
        for (int start = 0, end; (end = text.indexOf(' ', start)) >= 0; start = end + 1) find(table, text.substring(start, end)).count++;
        StringBuilder report = new StringBuilder();
        for (Entry first : table) {
            for (Entry e = first; e != null; e = e.next) report.append(e.key + ": " + e.count).append('\n');
        }
        return report.toString().hashCode();
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Bench.Rng rng = bench.rng();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 30_000; i++) {
            for (int n = 1 + rng.nextInt(7); n > 0; n--) text.append((char) ('a' + rng.nextInt(3)));
            text.append(' ');
        }
        while (bench.next()) {
            long hash = 0;
            for (int i = 0; i < bench.size; i++) hash = Bench.mix(hash, count(text.toString()));
            bench.done(hash);
        }
    }
}
