// StringBuilder under a random sequence of edits, in and out of bounds.
public class Builders {
    static long seed = 1;

    static int random(int bound) {
        seed = seed * 6364136223846793005L + 1442695040888963407L;
        return (int) ((seed >>> 33) % bound);
    }

    static Object edit(StringBuilder b, String text) {
        int i = random(b.length() + 3) - 1;
        int j = i + random(5) - 1;
        return switch (random(22)) {
            case 0 -> b.append(text);
            case 1 -> b.append(seed >> random(64));
            case 2 -> b.append((int) seed).append(i > 2);
            case 3 -> b.append(text.toCharArray());
            case 4 -> b.append(text, random(2), random(4));
            case 5 -> b.insert(i, text);
            case 6 -> b.insert(i, j).insert(i, 'c');
            case 7 -> b.delete(i, j);
            case 8 -> b.deleteCharAt(i);
            case 9 -> b.replace(i, j, text);
            case 10 -> b.reverse();
            case 11 -> b.indexOf(text, i) + " " + b.indexOf(text);
            case 12 -> b.lastIndexOf(text, i) + " " + b.lastIndexOf(text);
            case 13 -> b.substring(i, j);
            case 14 -> b.charAt(i);
            case 15 -> b.repeat(text, j - i);
            case 16 -> b.appendCodePoint(random(2) == 0 ? 'é' : 0x1F600);
            case 17 -> b.compareTo(new StringBuilder(text));
            case 18 -> b.append(b);
            case 19 -> b.codePointAt(i);
            case 20 -> {
                b.setLength(j);
                yield b.isEmpty();
            }
            default -> {
                b.setCharAt(i, random(4) == 0 ? 'λ' : 'q');
                yield b.length();
            }
        };
    }

    public static void main(String[] args) {
        String[] texts = {"", "a", "ab", "été", "\0", "λx", "\uD83D\uDE00"};
        for (int round = 0; round < 20; round++) {
            int hash = 0;
            for (int builder = 0; builder < 10; builder++) {
                StringBuilder b = new StringBuilder();
                for (int step = 0; step < 20; step++) {
                    try {
                        hash = hash * 31 + edit(b, texts[random(round < 10 ? 5 : 7)]).toString().hashCode();
                    } catch (RuntimeException e) {
                        hash = hash * 31 + e.toString().hashCode();
                    }
                }
            }
            System.out.println(round + " " + hash);
        }
        StringBuilder b = new StringBuilder("abc");
        System.out.println(b.capacity() + " " + b.append("x".repeat(17)).capacity() + " " + new StringBuilder(3).capacity());
        b.setLength(0);
        b.append((String) null).append((Object) null).append((CharSequence) null).append(1.5f).append(1e10).insert(0, 2.5);
        System.out.println(b.append(Long.MIN_VALUE).append(Integer.MIN_VALUE).append(0).append(Long.MAX_VALUE));
    }
}
