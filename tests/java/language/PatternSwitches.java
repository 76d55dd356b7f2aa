// Switches on strings, enums and patterns, with guards, null, constant labels and accessors that throw.
public class PatternSwitches {
    sealed interface Command permits Control, Move, Both, Faulty {}
    enum Control implements Command { HALT, PAUSE { @Override public String toString() { return "pause"; } }, RESUME }
    value record Move(int dx, Integer dy) implements Command {}
    record Both(Command first, Command second) implements Command {}
    record Faulty(int n) implements Command {
        @Override public int n() { throw new IllegalStateException("accessor"); }
    }

    static int run(Command command) {
        return switch (command) {
            case Control.HALT -> 1;
            case Control.PAUSE -> 2;
            case Control other -> 3 + other.ordinal();
            case Move(int dx, Integer dy) when dy == null -> dx;
            case Move(int dx, _) when dx < 0 -> -1;
            case Move(var dx, var dy) -> dx + dy;
            case Both(Move(int dx, _), Control _) -> dx * 2;
            case Both(Command first, Command second) -> run(first) + run(second);
            case Faulty(int n) -> n;
        };
    }

    static int word(String word) {
        int score = 0;
        switch (word) {
            case "Aa": score++; // "Aa" and "BB" have one hash.
            case "BB": score += 10; break;
            case "": return -1;
            default: score = 5;
        }
        return score;
    }

    static String control(Control control) {
        return switch (control) {
            case null -> "none";
            case HALT -> "halt";
            case Control c when c.name().length() == 5 -> "short " + c;
            case RESUME -> "resume";
            case Control _ -> "unreachable";
        };
    }

    static String constants(Integer number, Character letter, String text) {
        return switch (number) { case 1, 1000 -> "listed"; case Integer i when i < 0 -> "negative"; default -> "other"; }
                + switch (letter) { case 'a' -> " a"; case Character c when c > 'z' -> " high"; default -> " low"; }
                + switch (text) { case "x" -> " x"; case String s when s.isEmpty() -> " empty"; case null, default -> " rest"; };
    }

    static int kind(Object object) {
        return switch (object) {
            case null -> 0;
            case String s when s.length() > 2 -> 1;
            case CharSequence _ -> 2;
            case Integer _, Long _ -> 3;
            case Number n -> n.intValue();
            case int[] ints -> ints.length;
            case Command[] _ -> 6;
            case Object[] _ -> 7;
            case Control c -> switch (c) { case HALT -> 8; case PAUSE, RESUME -> 9; };
            default -> 10;
        };
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            total += run(i % 3 == 0 ? Control.HALT : new Move(i, 1)) + word(i % 2 == 0 ? "Aa" : "z") + kind(i);
            total += control(Control.HALT).length();
        }
        System.out.println(total);
        Command[] commands = {
            Control.PAUSE, Control.RESUME, new Move(4, null), new Move(-4, 1), new Both(new Move(8, 0), Control.HALT),
            new Both(Control.HALT, new Move(1, 2)), new Both(null, null), new Faulty(1), null,
        };
        for (Command command : commands) {
            try {
                System.out.println(command + " " + run(command));
            } catch (MatchException e) {
                System.out.println(e + " from " + e.getCause());
            } catch (NullPointerException e) {
                System.out.println("null command");
            }
        }
        System.out.println(word("BB") + " " + word("") + " " + word("C#"));
        System.out.println(control(null) + ", " + control(Control.PAUSE) + ", " + control(Control.RESUME));
        System.out.println(constants(1000, 'a', "x") + ", " + constants(-1, '~', "") + ", " + constants(2, 'b', null));
        Object[] objects = {null, "long", "s", 1L, 44.5, new int[5], new Move[0], args, Control.HALT, Control.PAUSE, 'c'};
        for (Object object : objects) System.out.print(kind(object) + ";");
        System.out.println(commands[4] instanceof Both(Move(int dx, _), Control c) && dx == 8 ? c : null);
    }
}
