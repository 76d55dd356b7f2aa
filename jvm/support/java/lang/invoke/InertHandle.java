package java.lang.invoke;

/** Stands where the library wants a method handle that nothing will call. */
public final class InertHandle extends MethodHandlePatch {
    private InertHandle() {}
}

class MethodHandlePatch {}
