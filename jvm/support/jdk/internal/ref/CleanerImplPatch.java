package jdk.internal.ref;

import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;

final class CleanerImplPatch {
    void start(Cleaner cleaner, ThreadFactory threads) { Cleaners.STARTED.add(this); }
}

final class Cleaners {
    /** A cleaner's thread would keep it, and so its actions, alive. */
    static final List<Object> STARTED = new ArrayList<>();
}
