package java.io;

/** A marker only: the core has no serialization. */
public interface Serializable {}
