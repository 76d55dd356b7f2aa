// Character's tests and mappings, on blocks that every recent Unicode version agrees on.
public class Characters {
    static int properties(int c) {
        boolean[] tests = {
            Character.isDigit(c), Character.isLetter(c), Character.isLetterOrDigit(c), Character.isAlphabetic(c),
            Character.isLowerCase(c), Character.isUpperCase(c), Character.isWhitespace(c), Character.isSpaceChar(c),
            Character.isISOControl(c), Character.isJavaIdentifierStart(c), Character.isJavaIdentifierPart(c),
        };
        int hash = Character.getType(c);
        for (boolean test : tests) hash = hash * 2 + (test ? 1 : 0);
        return ((hash * 31 + Character.toLowerCase(c)) * 31 + Character.toUpperCase(c)) * 31 + Character.digit(c, 16);
    }

    public static void main(String[] args) {
        int[] blocks = {
            -0x80, 0, 0x80, 0x100, 0x180, 0x380, 0x400, 0x640, 0x900, 0x1F80, 0x2000, 0x2140, 0x3000, 0x4E00, 0xD800, 0xE000,
            0xFF00, 0x10400, 0x1D780, 0x1F600, 0x110000,
        };
        for (int block : blocks) {
            int hash = 0;
            for (int c = block; c < block + 0x80; c++) hash = hash * 31 + properties(c);
            System.out.println(Integer.toHexString(block) + " " + hash);
        }
        for (char c : "09azAZ_ é٣".toCharArray()) {
            Character boxed = c;
            System.out.println(boxed + " " + boxed.hashCode() + " " + boxed.compareTo('a') + " " + Character.getNumericValue(c)
                    + " " + Character.toUpperCase(c) + " " + Character.digit(c, 37));
        }
        System.out.println(Character.forDigit(11, 16) + " " + (int) Character.forDigit(11, 10));
        char[] pair = Character.toChars(0x1F600);
        System.out.println((int) pair[0] + " " + (int) pair[1] + " " + Character.toCodePoint(pair[0], pair[1]));
        try {
            Character.toString(0x110000);
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
    }
}
