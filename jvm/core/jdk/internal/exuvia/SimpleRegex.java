package jdk.internal.exuvia;

import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Searches one text for a regular expression without groups: alternatives of characters, classes and anchors, with
 * greedy or reluctant quantifiers. Any other expression is refused.
 */
public final class SimpleRegex {
    private static final String LINE_ENDS = "\n\r\u0085\u2028\u2029";

    /** A repeated set of characters, or an anchor if there is no set. */
    private static final class Term {
        IntPredicate set;
        char anchor;
        int min = 1;
        int max = 1;
        boolean reluctant;
        Term next;
    }

    private final String regex;
    private final String text;
    private Term[] alternatives = new Term[0];
    private int cursor;
    private boolean mustReachEnd;
    /** The last match. */
    private int start = -1;
    private int end;

    public SimpleRegex(String regex, String text) {
        this.regex = regex;
        this.text = text;
        do {
            alternatives = Arrays.copyOf(alternatives, alternatives.length + 1);
            alternatives[alternatives.length - 1] = parseSequence();
        } while (accept("|"));
    }

    public boolean matchesAll() {
        mustReachEnd = true;
        return matchesAt(0);
    }

    public String[] split(int limit) {
        String[] parts = new String[8];
        int count = 0;
        int done = 0;
        while ((limit <= 0 || count < limit - 1) && find()) {
            if (end == 0) continue;
            if (count + 1 == parts.length) parts = Arrays.copyOf(parts, 2 * parts.length);
            parts[count++] = text.substring(done, start);
            done = end;
        }
        if (count == 0) return new String[] {text};
        parts[count++] = text.substring(done);
        while (limit == 0 && count > 0 && parts[count - 1].isEmpty()) count--;
        return Arrays.copyOf(parts, count);
    }

    public String replace(String replacement, int limit) {
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (; limit > 0 && find(); limit--) {
            expand(replacement, result.append(text, done, start));
            done = end;
        }
        return start < 0 ? text : result.append(text, done, text.length()).toString();
    }

    private void expand(String replacement, StringBuilder result) {
        for (int i = 0; i < replacement.length(); i++) {
            char c = replacement.charAt(i);
            if (c == '\\' && i + 1 < replacement.length()) {
                result.append(replacement.charAt(++i));
            } else if (replacement.startsWith("$0", i)) {
                result.append(text, start, end);
                i++;
            } else if (c == '\\' || c == '$') {
                throw unsupported("replacement", replacement);
            } else {
                result.append(c);
            }
        }
    }

    private boolean find() {
        for (int at = start == end ? end + 1 : end; at <= text.length(); at++) {
            if (matchesAt(at)) return true;
            if (at < text.length() && text.codePointAt(at) > Character.MAX_VALUE) at++;
        }
        return false;
    }

    private boolean matchesAt(int at) {
        for (Term first : alternatives) {
            int reached = match(first, at);
            if (reached >= 0) {
                start = at;
                end = reached;
                return true;
            }
        }
        return false;
    }

    /** Where the sequence from this term on ends, or -1. */
    private int match(Term term, int at) {
        if (term == null) return mustReachEnd && at < text.length() ? -1 : at;
        if (term.set == null) return (term.anchor == '^' ? at == 0 : endsLastLine(at)) ? match(term.next, at) : -1;
        int count = 0;
        for (; ; count++) {
            int reached = term.reluctant && count >= term.min ? match(term.next, at) : -1;
            if (reached >= 0) return reached;
            if (count == term.max || at == text.length() || !term.set.test(text.codePointAt(at))) break;
            at += Character.charCount(text.codePointAt(at));
        }
        for (; !term.reluctant && count >= term.min; count--) {
            int reached = match(term.next, at);
            if (reached >= 0) return reached;
            if (count > 0) at -= Character.charCount(text.codePointBefore(at));
        }
        return -1;
    }

    private boolean endsLastLine(int at) {
        return switch (text.length() - at) {
            case 0 -> true;
            case 1 -> LINE_ENDS.indexOf(text.charAt(at)) >= 0 && !text.startsWith("\r\n", at - 1);
            case 2 -> text.startsWith("\r\n", at);
            default -> false;
        };
    }

    private Term parseSequence() {
        Term head = new Term();
        for (Term last = head; cursor < regex.length() && !sees("|"); last = last.next) last.next = parseTerm();
        return head.next;
    }

    private Term parseTerm() {
        Term term = new Term();
        int c = next();
        if (c == '^' || c == '$') {
            term.anchor = (char) c;
            return term;
        }
        if ("()*+?{".indexOf(c) >= 0) throw unsupported();
        term.set = c == '.' ? anyOf(LINE_ENDS).negate() : c == '[' ? parseClass() : parseMember(c, false);
        if (accept("{")) {
            term.min = parseCount();
            term.max = !accept(",") ? term.min : sees("}") ? Integer.MAX_VALUE : parseCount();
            if (!accept("}") || term.max < term.min) throw unsupported();
        } else if (sees("*") || sees("+") || sees("?")) {
            term.min = sees("+") ? 1 : 0;
            term.max = next() == '?' ? 1 : Integer.MAX_VALUE;
        }
        term.reluctant = accept("?");
        return term;
    }

    private int parseCount() {
        int from = cursor;
        while (cursor < regex.length() && isDigit(regex.charAt(cursor))) cursor++;
        if (from == cursor) throw unsupported();
        return Integer.parseInt(regex, from, cursor, 10);
    }

    private IntPredicate parseClass() {
        boolean negated = accept("^");
        IntPredicate set = null;
        do {
            if (sees("[") || sees("&&")) throw unsupported();
            IntPredicate member = parseMember(next(), true);
            set = set == null ? member : set.or(member);
        } while (!accept("]"));
        return negated ? set.negate() : set;
    }

    /** Parses the rest of a character, a predefined class or, inside brackets, a range. */
    private IntPredicate parseMember(int c, boolean inBrackets) {
        if (c == '\\') {
            if (accept("d")) return SimpleRegex::isDigit;
            if (accept("D")) return x -> !isDigit(x);
            if (accept("w")) return SimpleRegex::isWordPart;
            if (accept("W")) return x -> !isWordPart(x);
            if (accept("s")) return SimpleRegex::isSpace;
            if (accept("S")) return x -> !isSpace(x);
        }
        int low = unescape(c);
        boolean range = inBrackets && !sees("-]") && accept("-");
        if (range && sees("[")) throw unsupported();
        int high = range ? unescape(next()) : low;
        if (high < low) throw unsupported();
        return x -> x >= low && x <= high;
    }

    private int unescape(int c) {
        if (c != '\\') return c;
        c = next();
        int control = "tnrf".indexOf(c);
        if (control >= 0) return "\t\n\r\f".charAt(control);
        if (c != '_' && isWordPart(c)) throw unsupported();
        return c;
    }

    private static IntPredicate anyOf(String characters) {
        return c -> characters.indexOf(c) >= 0;
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isWordPart(int c) {
        return isDigit(c) || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '_';
    }

    private static boolean isSpace(int c) {
        return c == ' ' || c >= '\t' && c <= '\r';
    }

    private boolean sees(String token) {
        return regex.startsWith(token, cursor);
    }

    private boolean accept(String token) {
        if (!sees(token)) return false;
        cursor += token.length();
        return true;
    }

    private int next() {
        if (cursor == regex.length()) throw unsupported();
        int c = regex.codePointAt(cursor);
        cursor += Character.charCount(c);
        return c;
    }

    private UnsupportedOperationException unsupported() {
        return unsupported("regular expression", regex);
    }

    private static UnsupportedOperationException unsupported(String what, String source) {
        return new UnsupportedOperationException(
                "the " + what + " \"" + source + "\" is malformed, or beyond exuvia's core library");
    }
}
