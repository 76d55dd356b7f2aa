// group: control
/** A switch-based interpreter that runs a counting loop. SIZE is the number of trips of that loop. */
public class StackMachine {
    static final int SIZE = 2_000_000;
    static final int PUSH = 0, LOAD = 1, STORE = 2, ADD = 3, MUL = 4, XOR = 5, DUP = 6, JUMP_UNLESS_ZERO = 7, HALT = 8;

    static long run(int[] code, long[] variables) {
        long[] stack = new long[16];
        for (int pc = 0, top = 0; ; ) {
            switch (code[pc++]) {
                case PUSH -> stack[top++] = code[pc++];
                case LOAD -> stack[top++] = variables[code[pc++]];
                case STORE -> variables[code[pc++]] = stack[--top];
                case ADD -> stack[--top - 1] += stack[top];
                case MUL -> stack[--top - 1] *= stack[top];
                case XOR -> stack[--top - 1] ^= stack[top];
                case DUP -> stack[top] = stack[top++ - 1];
                case JUMP_UNLESS_ZERO -> pc = stack[--top] != 0 ? code[pc] : pc + 1;
                default -> { return variables[1]; }
            }
        }
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        int[] code = {LOAD, 1, PUSH, 31, MUL, LOAD, 0, XOR, STORE, 1, LOAD, 0, PUSH, -1, ADD, DUP, STORE, 0, JUMP_UNLESS_ZERO, 0, HALT};
        while (bench.next()) bench.done(run(code, new long[] {bench.size, 1}));
    }
}
