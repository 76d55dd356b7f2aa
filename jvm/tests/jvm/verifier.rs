//! Ill-typed bytecode, larval objects, strict fields and access, in class files that `javac` does not write.

use libtest_mimic::Trial;

use crate::class_files::call;
use crate::support::trials;

const PREVIEW: [u16; 2] = [0xFFFF, 72];
const JAVA_5: [u16; 2] = [0, 49];

/// The pool indices of what `Subject::bytes` declares.
const OWN: u8 = 2;
const X_AND_INT: u8 = 7;
const X: u8 = 8;
const SUPER_INIT: u8 = 12;
const OWN_INIT: u8 = 13;
const STRING: u8 = 15;
const STRING_VALUE: u8 = 19;
const OBJECT_CLONE: u8 = 23;
const HIDDEN_CLASS: u8 = 25;

const NULL: &[u8] = &[1];
const ONE: &[u8] = &[4];
const LONG_ONE: &[u8] = &[10];
const THIS: &[u8] = &[42];
const STORE_1: &[u8] = &[76];
const LOAD_1: &[u8] = &[43];
const POP: &[u8] = &[87];
const DUP: &[u8] = &[89];
const RETURN: &[u8] = &[177];
const NEW: &[u8] = &[187, 0, OWN];
const INIT: &[u8] = &[183, 0, OWN_INIT];
const SET_X: &[u8] = &[42, 4, 181, 0, X];
const GET_X: &[u8] = &[180, 0, X];
const SUPER: &[u8] = &[42, 183, 0, SUPER_INIT];
const NULL_STRING: &[u8] = &[1, 192, 0, STRING];

pub fn trials() -> Vec<Trial> {
    trials![
        operands_must_have_their_types,
        a_larva_may_only_be_moved_and_initialized,
        strict_fields_are_set_before_super,
        stack_maps_track_unset_fields,
        old_files_have_their_frames_inferred,
        access_is_checked,
        an_error_names_the_method_and_offset,
    ]
}

/// A value class `T` with a field `int x`, a constructor, and `static void run()`.
struct Subject {
    version: [u16; 2],
    constructor: Vec<u8>,
    /// The constructor's only stack map frame, if it has one.
    frame: Vec<u8>,
    run: Vec<u8>,
}

impl Subject {
    fn running(steps: &[&[u8]]) -> Subject {
        let (constructor, run) = ([SET_X, SUPER, RETURN].concat(), [&steps.concat(), RETURN].concat());
        Subject { version: PREVIEW, constructor, frame: Vec::new(), run }
    }

    fn constructing(steps: &[&[u8]]) -> Subject {
        Subject { constructor: [&steps.concat(), RETURN].concat(), ..Subject::running(&[NEW, INIT]) }
    }

    fn bytes(&self) -> Vec<u8> {
        let shorts = |shorts: &[u16]| shorts.iter().flat_map(|short| short.to_be_bytes()).collect::<Vec<_>>();
        let entry = |tag: u8, indices: &[u16]| [vec![tag], shorts(indices)].concat();
        let text = |text: &str| [entry(1, &[text.len() as u16]), text.into()].concat();
        let attribute = |name, content: Vec<u8>| [shorts(&[name, 0, content.len() as u16]), content].concat();
        let method = |flags, name, code: &[u8], frame: &[u8]| {
            let table = attribute(27, [&shorts(&[(!frame.is_empty()).into()]), frame].concat());
            let content = [shorts(&[4, 2, 0, code.len() as u16]), code.into(), shorts(&[0, 1]), table].concat();
            [shorts(&[flags, name, 10, 1]), attribute(26, content)].concat()
        };
        [
            shorts(&[0xCAFE, 0xBABE, self.version[0], self.version[1], 29]),
            [text("T"), entry(7, &[1]), text("java/lang/Object"), entry(7, &[3])].concat(),
            [text("x"), text("I"), entry(12, &[5, 6]), entry(9, &[2, 7])].concat(),
            [text("<init>"), text("()V"), entry(12, &[9, 10]), entry(10, &[4, 11]), entry(10, &[2, 11])].concat(),
            [text("java/lang/String"), entry(7, &[14])].concat(),
            [text("value"), text("[B"), entry(12, &[16, 17]), entry(9, &[15, 18])].concat(),
            [text("clone"), text("()Ljava/lang/Object;"), entry(12, &[20, 21]), entry(10, &[4, 22])].concat(),
            [text("java/lang/Digits"), entry(7, &[24])].concat(),
            ["Code", "StackMapTable", "run"].map(text).concat(),
            shorts(&[0x10, 2, 4, 0, 1, 0x810, 5, 6, 0, 2]),
            method(0, 9, &self.constructor, &self.frame),
            method(0x8, 28, &self.run, &[]),
            shorts(&[0]),
        ]
        .concat()
    }

    #[track_caller]
    fn passes(&self) {
        call("T", &self.bytes(), "run").unwrap();
    }

    #[track_caller]
    fn throws(&self, class: &str, problem: &str) {
        let error = call("T", &self.bytes(), "run").unwrap_err().to_string();
        assert!(error.starts_with(&format!("java.lang.{class}")) && error.contains(problem), "{error}");
    }

    #[track_caller]
    fn fails(&self, problem: &str) {
        self.throws("VerifyError", problem);
    }
}

fn operands_must_have_their_types() {
    Subject::running(&[NEW, DUP, INIT, GET_X, POP]).passes();
    Subject::running(&[NULL_STRING, GET_X, POP]).fails("expected T, but found java/lang/String");
    Subject::running(&[ONE, STORE_1]).fails("expected reference, but found int");
    Subject::running(&[LOAD_1, POP]).fails("unusable");
    Subject::running(&[LONG_ONE, POP, POP]).fails("split");
    Subject::running(&[ONE; 5]).fails("overflow");
    Subject::running(&[NULL_STRING, &[191]]).fails("expected java/lang/Throwable");
    // iaload from a long[].
    Subject::running(&[ONE, &[188, 11], ONE, &[46], POP]).fails("element access on [J");
    Subject { run: vec![0], ..Subject::running(&[]) }.fails("falls off");
    Subject::running(&[&[167, 0, 3]]).fails("no stack map frame");
}

fn a_larva_may_only_be_moved_and_initialized() {
    Subject::running(&[NEW, DUP, STORE_1, INIT, LOAD_1, GET_X, POP]).passes();
    Subject::running(&[NEW, GET_X]).fails("uninitialized object");
    Subject::running(&[NEW, ONE, &[181, 0, X]]).fails("uninitialized object");
    Subject::running(&[NEW, &[192, 0, OWN]]).fails("uninitialized object");
    Subject::running(&[NEW, DUP, INIT, INIT]).fails("a constructor is called on T");
    Subject::running(&[NEW, &[183, 0, SUPER_INIT]]).fails("of another class");
    Subject::constructing(&[SET_X, THIS, GET_X, POP, SUPER]).fails("uninitialized this");
    Subject::constructing(&[SET_X]).fails("returns before");
}

fn strict_fields_are_set_before_super() {
    Subject::constructing(&[SET_X, SET_X, SUPER]).passes();
    Subject::constructing(&[SUPER]).fails("strict field x is unset");
    Subject::constructing(&[SET_X, SUPER, SET_X]).fails("too late");
}

fn stack_maps_track_unset_fields() {
    const GOTO_NEXT: &[u8] = &[167, 0, 3];
    let with_frame = |frame: &[u8], steps| Subject { frame: frame.into(), ..Subject::constructing(steps) };
    let (early, late) = ([GOTO_NEXT, SET_X, SUPER], [SET_X, GOTO_NEXT, SUPER]);
    with_frame(&[3], &early).passes();
    with_frame(&[246, 0, 1, 0, X_AND_INT, 3], &early).passes();
    with_frame(&[246, 0, 0, 3], &early).fails("takes a strict field for set");
    with_frame(&[246, 0, 0, 8], &late).passes();
    with_frame(&[8], &late).fails("strict field x is unset");
    with_frame(&[246, 0, 1, 0, 11, 3], &early).fails("names no strict field");
    with_frame(&[250, 0, 3], &early).fails("takes this for initialized");
}

fn old_files_have_their_frames_inferred() {
    // One path brings a T in local 1, and the other something else.
    let merging = |other: &[u8]| {
        let skip = [153, 0, 3 + other.len() as u8];
        let steps = [NEW, DUP, INIT, STORE_1, &[3], &skip, other, LOAD_1, GET_X, POP];
        Subject { version: JAVA_5, ..Subject::running(&steps) }
    };
    merging(&[NULL, STORE_1].concat()).passes();
    merging(&[NULL_STRING, STORE_1].concat()).fails("expected T, but found java/lang/Object");
    merging(&[ONE, &[60]].concat()).fails("unusable");
    merging(ONE).fails("different depths");
}

fn access_is_checked() {
    Subject::running(&[NULL_STRING, &[180, 0, STRING_VALUE], POP]).throws("IllegalAccessError", "String.value");
    Subject::running(&[&[18, HIDDEN_CLASS], POP]).throws("IllegalAccessError", "java.lang.Digits");
    Subject::running(&[NULL_STRING, &[182, 0, OBJECT_CLONE], POP]).fails("expected T");
}

fn an_error_names_the_method_and_offset() {
    Subject::running(&[ONE, ONE, GET_X]).fails("at offset 2 of T.run()V");
}
