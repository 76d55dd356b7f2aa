// group: library
import java.util.Optional;

/** Chains of Optional over values, one of them from a recursive call. SIZE is the number of accounts. */
public class Optionals {
    static final int SIZE = 2_000_000;

    value record Account(int id, long balance) {}

    value record Loan(long amount, int months) {}

    value record Rate(double percent) {}

    static Optional<Account> find(long[] balances, int id) {
        if (balances[id] >= 0) return Optional.of(new Account(id, balances[id]));
        return id % 4 == 0 ? Optional.empty() : find(balances, id - 1);
    }

    static Optional<Loan> offer(Account account) {
        return account.balance() > 500 ? Optional.of(new Loan(account.balance() * 3, 12 + account.id() % 24)) : Optional.empty();
    }

    static long review(long[] balances, int count) {
        double total = 0;
        for (int i = 0; i < count; i++) {
            Optional<Account> account = find(balances, i % balances.length);
            total += account.flatMap(Optionals::offer)
                .filter(loan -> loan.months() < 34)
                .map(loan -> new Rate(2 + loan.months() / 12.0))
                .orElse(new Rate(0))
                .percent();
            total += account.map(Account::balance).map(balance -> balance % 7).orElse(0L);
        }
        return Bench.mix(0, total);
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Bench.Rng rng = bench.rng();
        long[] balances = new long[256];
        for (int i = 0; i < balances.length; i++) balances[i] = rng.nextInt(10_000) - 3_000;
        while (bench.next()) bench.done(review(balances, bench.size));
    }
}
