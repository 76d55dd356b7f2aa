package java.util.zip;

import static jdk.internal.exuvia.Native.ELEMENTS;

import jdk.internal.exuvia.Native;

final class CRC32Patch {
    static int update(int sum, int value) { return updateBytes0(sum, new byte[] {(byte) value}, 0, 1); }
    static int updateBytes0(int sum, byte[] bytes, int at, int n) { return Native.crc32(sum, bytes, ELEMENTS + at, n); }

    static int updateByteBuffer0(int sum, long address, int at, int n) {
        return Native.crc32(sum, null, address + at, n);
    }
}

final class Adler32Patch {
    static int update(int sum, int value) { return updateBytes(sum, new byte[] {(byte) value}, 0, 1); }

    static int updateBytes(int sum, byte[] bytes, int at, int n) {
        return Native.adler32(sum, bytes, ELEMENTS + at, n);
    }

    static int updateByteBuffer(int sum, long address, int at, int n) {
        return Native.adler32(sum, null, address + at, n);
    }
}

final class InflaterPatch {
    static long init(boolean isRaw) { return Native.openInflater(isRaw); }
    static void setDictionary(long stream, byte[] bytes, int at, int n) { throw Streams.noDictionaries(); }
    static void setDictionaryBuffer(long stream, long address, int n) { throw Streams.noDictionaries(); }

    long inflateBytesBytes(long stream, byte[] in, int start, int n, byte[] out, int at, int room) throws Exception {
        return Streams.inflate(stream, in, ELEMENTS + start, n, out, ELEMENTS + at, room);
    }

    long inflateBytesBuffer(long stream, byte[] in, int start, int n, long out, int room) throws Exception {
        return Streams.inflate(stream, in, ELEMENTS + start, n, null, out, room);
    }

    long inflateBufferBytes(long stream, long in, int n, byte[] out, int at, int room) throws Exception {
        return Streams.inflate(stream, null, in, n, out, ELEMENTS + at, room);
    }

    long inflateBufferBuffer(long stream, long in, int n, long out, int room) throws Exception {
        return Streams.inflate(stream, null, in, n, null, out, room);
    }
}

final class DeflaterPatch {
    static long init(int level, int strategy, boolean isRaw) { return Native.openDeflater(level, strategy, isRaw); }
    static void setDictionary(long stream, byte[] bytes, int at, int n) { throw Streams.noDictionaries(); }
    static void setDictionaryBuffer(long stream, long address, int n) { throw Streams.noDictionaries(); }

    long deflateBytesBytes(long stream, byte[] in, int start, int n, byte[] out, int at, int room, int flush, int set) {
        return Native.zipStep(Streams.tuned(stream, set), in, ELEMENTS + start, n, out, ELEMENTS + at, room, flush);
    }

    long deflateBytesBuffer(long stream, byte[] in, int start, int n, long out, int room, int flush, int set) {
        return Native.zipStep(Streams.tuned(stream, set), in, ELEMENTS + start, n, null, out, room, flush);
    }

    long deflateBufferBytes(long stream, long in, int n, byte[] out, int at, int room, int flush, int set) {
        return Native.zipStep(Streams.tuned(stream, set), null, in, n, out, ELEMENTS + at, room, flush);
    }

    long deflateBufferBuffer(long stream, long in, int n, long out, int room, int flush, int set) {
        return Native.zipStep(Streams.tuned(stream, set), null, in, n, null, out, room, flush);
    }
}

final class Streams {
    static long inflate(long stream, Object in, long start, int length, Object out, long offset, int room)
            throws DataFormatException {
        long result = Native.zipStep(stream, in, start, length, out, offset, room, 0);
        if (result == -1) throw new DataFormatException("invalid compressed data, or data with a preset dictionary");
        return result;
    }

    /** The settings are a bit that says whether they changed, two for the strategy, and then the level. */
    static long tuned(long stream, int settings) {
        if ((settings & 1) != 0) Native.setZipLevel(stream, settings >> 3);
        return stream;
    }

    static Error noDictionaries() {
        return Native.unsupported("compression with a preset dictionary");
    }
}
