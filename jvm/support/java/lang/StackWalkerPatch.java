package java.lang;

import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import jdk.internal.exuvia.Native;

/** Walks a stack trace. */
final class StackWalkerPatch {
    boolean retainClassRef;

    Object walk(Function<Stream<StackFrame>, ?> function) { return function.apply(Frame.all(retainClassRef).stream()); }
    void forEach(Consumer<StackFrame> action) { Frame.all(retainClassRef).forEach(action); }

    Class<?> getCallerClass() {
        List<StackFrame> frames = Frame.all(retainClassRef);
        if (frames.size() < 2) throw new IllegalCallerException("no caller frame");
        return frames.get(1).getDeclaringClass();
    }
}

final class ThrowablePatch {
    Object backtrace;
}

/** The class is null if the walker does not retain it. */
record Frame(StackTraceElement element, Class<?> holder, int offset) implements StackFrame {
    static List<StackFrame> all(boolean retainsClasses) {
        Throwable here = new Throwable();
        StackTraceElement[] elements = here.getStackTrace();
        long[] backtrace = (long[]) ((ThrowablePatch) (Object) here).backtrace;
        List<StackFrame> frames = new ArrayList<>();
        // The first is the walker's own.
        for (int i = 1; i < elements.length; i++) {
            Class<?> holder = Native.frameClass(backtrace, i);
            if (holder != java.lang.reflect.Method.class && holder != java.lang.reflect.Constructor.class
                    && !holder.getPackageName().equals("jdk.internal.reflect")) {
                frames.add(new Frame(elements[i], retainsClasses ? holder : null, (int) (backtrace[i] >> 32)));
            }
        }
        return frames;
    }

    @Override
    public Class<?> getDeclaringClass() {
        if (holder == null) throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
        return holder;
    }

    @Override public String getClassName() { return element.getClassName(); }
    @Override public String getMethodName() { return element.getMethodName(); }
    @Override public String getFileName() { return element.getFileName(); }
    @Override public int getLineNumber() { return element.getLineNumber(); }
    @Override public int getByteCodeIndex() { return offset; }
    @Override public boolean isNativeMethod() { return element.isNativeMethod(); }
    @Override public StackTraceElement toStackTraceElement() { return element; }
    @Override public String toString() { return element.toString(); }
}
