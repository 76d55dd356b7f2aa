package java.lang;

import java.io.Serializable;
import java.util.Objects;

/** One frame of a stack trace. */
@SuppressWarnings("serial")
public final class StackTraceElement implements Serializable {
    private static final int NATIVE_LINE = -2;

    private String declaringClass;
    private String methodName;
    private String fileName;
    private int lineNumber;

    private StackTraceElement() {}

    public StackTraceElement(String declaringClass, String methodName, String fileName, int lineNumber) {
        this.declaringClass = Objects.requireNonNull(declaringClass, "Declaring class is null");
        this.methodName = Objects.requireNonNull(methodName, "Method name is null");
        this.fileName = fileName;
        this.lineNumber = lineNumber;
    }

    static StackTraceElement[] of(Object backtrace, int depth) {
        if (backtrace == null) return new StackTraceElement[0];
        StackTraceElement[] frames = new StackTraceElement[depth];
        for (int i = 0; i < depth; i++) frames[i] = new StackTraceElement();
        initStackTraceElements(frames, backtrace, depth);
        return frames;
    }

    private static native void initStackTraceElements(StackTraceElement[] frames, Object backtrace, int depth);

    public String getClassName() {
        return declaringClass;
    }

    public String getMethodName() {
        return methodName;
    }

    public String getFileName() {
        return fileName;
    }

    public int getLineNumber() {
        return lineNumber;
    }

    public boolean isNativeMethod() {
        return lineNumber == NATIVE_LINE;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof StackTraceElement that
                && lineNumber == that.lineNumber
                && declaringClass.equals(that.declaringClass)
                && methodName.equals(that.methodName)
                && Objects.equals(fileName, that.fileName);
    }

    @Override
    public int hashCode() {
        return Objects.hash(declaringClass, methodName, fileName, lineNumber);
    }

    @Override
    public String toString() {
        return declaringClass + "." + methodName + "(" + location() + ")";
    }

    private String location() {
        if (isNativeMethod()) return "Native Method";
        if (fileName == null) return "Unknown Source";
        return lineNumber < 0 ? fileName : fileName + ":" + lineNumber;
    }
}
