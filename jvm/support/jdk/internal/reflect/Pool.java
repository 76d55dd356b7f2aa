package jdk.internal.reflect;

import jdk.internal.exuvia.ClassView;

/** A constant pool that is read from its class file. */
public final class Pool extends ConstantPool {
    private final ClassView view;

    public Pool(ClassView view) {
        this.view = view;
    }

    static ClassView of(Object pool) {
        return ((Pool) pool).view;
    }
}
