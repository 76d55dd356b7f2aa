package jdk.internal.exuvia;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** A class file, for the parts that only reflection needs. */
public final class ClassView {
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7;
    /** The bytes that follow each tag in the constant pool. */
    private static final byte[] ENTRY_SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final Map<Class<?>, ClassView> VIEWS = new IdentityHashMap<>();

    private final byte[] bytes;
    /** Where each constant starts, after its tag. */
    private final int[] constants;
    private final int afterConstants;
    private int position;

    public final List<Member> fields, methods;
    public final Attributes attributes;

    /** A field, a method or a record component. */
    public record Member(int flags, String name, String descriptor, Attributes attributes) {}

    public ClassView(byte[] bytes) {
        this.bytes = bytes;
        position = 8;
        constants = new int[next()];
        for (int index = 1; index < constants.length; index++) {
            int tag = bytes[position++];
            constants[index] = position;
            position += ENTRY_SIZES[tag] + (tag == UTF8 ? u2(position) : 0);
            if (tag == LONG || tag == DOUBLE) index++;
        }
        afterConstants = position;
        position += 8 + 2 * u2(position + 6);
        fields = members(true);
        methods = members(true);
        attributes = new Attributes();
    }

    /** The class is not primitive. */
    public static ClassView of(Class<?> type) {
        ClassView view = VIEWS.get(type);
        if (view == null) VIEWS.put(type, view = new ClassView(Native.classFile(type)));
        return view;
    }

    /** The minor version, and then the major, in 16 bits each. */
    public int version() {
        return u4(4);
    }

    public String name() {
        return className(u2(afterConstants + 2));
    }

    public List<String> supertypes() {
        List<String> names = new ArrayList<>(List.of(className(u2(afterConstants + 4))));
        for (int i = 0; i < u2(afterConstants + 6); i++) names.add(className(u2(afterConstants + 8 + 2 * i)));
        return names;
    }

    /** Every class in the constant pool. */
    public List<String> namedClasses() {
        List<String> names = new ArrayList<>();
        for (int index = 1; index < constants.length; index++) {
            if (constants[index] != 0 && bytes[constants[index] - 1] == CLASS) names.add(className(index));
        }
        return names;
    }

    /** As Class.getName gives it. */
    public String className(int index) {
        return text(u2(constants[index])).replace('/', '.');
    }

    public int intAt(int index) {
        return u4(constants[index]);
    }

    public long longAt(int index) {
        return (long) intAt(index) << 32 | u4(constants[index] + 4) & 0xFFFF_FFFFL;
    }

    /** Null for index zero. */
    public String text(int index) {
        if (index == 0) return null;
        int at = constants[index] + 2, end = at + u2(at - 2), length = 0;
        char[] text = new char[end - at];
        while (at < end) {
            int unit = bytes[at++];
            if (unit < 0) {
                boolean hasThree = (unit & 0x20) != 0;
                unit = (unit & 0x1F) << 6 | bytes[at++] & 0x3F;
                if (hasThree) unit = unit << 6 | bytes[at++] & 0x3F;
            }
            text[length++] = (char) unit;
        }
        return new String(text, 0, length);
    }

    /** Null if the class is not a record. */
    public List<Member> recordComponents() {
        position = attributes.find("Record");
        return position == 0 ? null : members(false);
    }

    private List<Member> members(boolean haveFlags) {
        List<Member> members = new ArrayList<>();
        for (int count = next(); count > 0; count--) {
            members.add(new Member(haveFlags ? next() : 0, text(next()), text(next()), new Attributes()));
        }
        return members;
    }

    private int next() {
        position += 2;
        return u2(position - 2);
    }

    private int u2(int at) {
        return (bytes[at] & 0xFF) << 8 | bytes[at + 1] & 0xFF;
    }

    private int u4(int at) {
        return u2(at) << 16 | u2(at + 2);
    }

    /** A table of attributes. Each query gives null if the attribute is absent. */
    public final class Attributes {
        private final int start = position;

        private Attributes() {
            for (int count = next(); count > 0; count--) position += 6 + u4(position + 2);
        }

        public byte[] bytes(String name) {
            int at = find(name);
            return at == 0 ? null : Arrays.copyOfRange(bytes, at, at + u4(at - 4));
        }

        public String signature() {
            int at = find("Signature");
            return at == 0 ? null : text(u2(at));
        }

        public byte[] annotations() {
            return bytes("RuntimeVisibleAnnotations");
        }

        public byte[] typeAnnotations() {
            return bytes("RuntimeVisibleTypeAnnotations");
        }

        /** The 16-bit numbers that follow a count of so many bytes. */
        public int[] numbers(String name, int countSize) {
            int at = find(name);
            if (at == 0) return null;
            int[] numbers = new int[(u4(at - 4) - countSize) / 2];
            for (int i = 0; i < numbers.length; i++) numbers[i] = u2(at + countSize + 2 * i);
            return numbers;
        }

        private int find(String name) {
            for (int count = u2(start), at = start + 2; count > 0; count--, at += 6 + u4(at + 2)) {
                if (u2(constants[u2(at)]) == name.length() && name.equals(text(u2(at)))) return at + 6;
            }
            return 0;
        }
    }
}
