package jdk.internal.exuvia;

/** The digits that {@code Double.toString} gives, which format specifiers then round half up. */
final class Decimal {
    /** Without leading zeros; the value is 0.digits times ten to the power of {@code point}. */
    private final StringBuilder digits;
    private int point;

    /** The value must be finite and have no sign. */
    Decimal(double value) {
        String text = Double.toString(value);
        int e = text.indexOf('E');
        digits = new StringBuilder(e < 0 ? text : text.substring(0, e));
        point = text.indexOf('.');
        digits.deleteCharAt(point);
        if (e >= 0) point += Integer.parseInt(text.substring(e + 1));
        for (; value != 0 && digits.charAt(0) == '0'; point--) digits.deleteCharAt(0);
    }

    String fixed(int places) {
        round(point + places);
        return layOut(point, places);
    }

    String scientific(int places) {
        round(places + 1);
        int exponent = Math.abs(point - 1);
        return layOut(1, places) + (point < 1 ? "e-" : "e+") + (exponent < 10 ? "0" : "") + exponent;
    }

    String general(int significant) {
        round(significant);
        return point > -4 && point <= significant ? fixed(significant - point) : scientific(significant - 1);
    }

    private void round(int keep) {
        if (keep >= digits.length()) return;
        boolean up = keep >= 0 && digits.charAt(keep) >= '5';
        while (up && keep > 0 && digits.charAt(keep - 1) == '9') keep--;
        digits.setLength(Math.max(keep, 0));
        if (up && keep > 0) {
            digits.setCharAt(keep - 1, (char) (digits.charAt(keep - 1) + 1));
        } else if (up) {
            digits.append('1');
            point++;
        }
    }

    private String layOut(int whole, int places) {
        StringBuilder text = new StringBuilder();
        for (int i = Math.min(whole - 1, 0); i < whole + places; i++) {
            if (i == whole) text.append('.');
            text.append(i >= 0 && i < digits.length() ? digits.charAt(i) : '0');
        }
        return text.toString();
    }
}
