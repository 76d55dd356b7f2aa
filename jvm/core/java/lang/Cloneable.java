package java.lang;

/** Permits {@link Object#clone}. */
public interface Cloneable {}
