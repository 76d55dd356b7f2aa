//! Class files that `javac` does not write.

use exuvia_jvm::{Error, Jvm, Mode, Options, Value};
use libtest_mimic::Trial;

use crate::support::{jar_entry, path, trials};

const STATIC: u16 = 0x8;
const FINAL: u16 = 0x10;
const IDENTITY: u16 = 0x20;
const SYNCHRONIZED: u16 = 0x20;
const STRICT: u16 = 0x800;
const PREVIEW: [u16; 2] = [0xFFFF, 72];

/// Bytecode that uses the field of a [`Class`].
const READ: &[u8] = &[178, 0, 8, 87];
const WRITE: &[u8] = &[4, 179, 0, 8];
const RETURN: &[u8] = &[177];

pub fn trials() -> Vec<Trial> {
    trials![
        value_classes_obey_their_rules,
        strict_statics_are_checked,
        versions_are_checked,
        bad_bytecode_is_a_verify_error,
        only_an_initializer_writes_a_final_field,
        no_truncation_panics,
    ]
}

/// A class `T` with a field `int x`, an initializer, a method `void m()`, and a method `static void run()`.
#[derive(Clone)]
struct Class {
    version: [u16; 2],
    flags: u16,
    super_class: &'static str,
    field_flags: u16,
    method_flags: u16,
    initializer: Vec<u8>,
    run: Vec<u8>,
}

impl Class {
    fn identity(field_flags: u16) -> Class {
        let (initializer, run) = (RETURN.into(), RETURN.into());
        let super_class = "java/lang/Object";
        Class { version: PREVIEW, flags: IDENTITY, super_class, field_flags, method_flags: 0, initializer, run }
    }

    fn value() -> Class {
        Class { flags: FINAL, ..Class::identity(FINAL | STRICT) }
    }

    fn bytes(&self) -> Vec<u8> {
        let shorts = |shorts: &[u16]| shorts.iter().flat_map(|short| short.to_be_bytes()).collect::<Vec<_>>();
        let entry = |tag: u8, indices: &[u16]| [vec![tag], shorts(indices)].concat();
        let text = |text: &str| [entry(1, &[text.len() as u16]), text.into()].concat();
        let method = |flags, name, code: &[u8]| {
            let length = code.len() as u16;
            [shorts(&[flags, name, 10, 1, 9, 0, length + 12, 2, 1, 0, length]), code.into(), shorts(&[0, 0])].concat()
        };
        [
            shorts(&[0xCAFE, 0xBABE, self.version[0], self.version[1], 14]),
            [text("T"), entry(7, &[1]), text(self.super_class), entry(7, &[3])].concat(),
            [text("x"), text("I"), entry(12, &[5, 6]), entry(9, &[2, 7])].concat(),
            ["Code", "()V", "<clinit>", "m", "run"].map(text).concat(),
            shorts(&[self.flags, 2, 4, 0, 1, self.field_flags, 5, 6, 0, 3]),
            method(STATIC, 11, &self.initializer),
            method(self.method_flags, 12, RETURN),
            method(STATIC, 13, &self.run),
            shorts(&[0]),
        ]
        .concat()
    }

    /// The simple name of what calling `run` throws, or "ok".
    fn outcome(&self) -> String {
        match call("T", &self.bytes(), "run") {
            Ok(_) => "ok".into(),
            Err(error) => error.to_string().split(':').next().unwrap().replace("java.lang.", ""),
        }
    }
}

pub fn call(class: &str, bytes: &[u8], method: &str) -> Result<Value, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(format!("{class}.class")), bytes).unwrap();
    let options = Options { class_path: vec![folder.path().into()], mode: Mode::Manual, ..Options::default() };
    Jvm::new(options).unwrap().call(class, method, &[])
}

fn value_classes_obey_their_rules() {
    assert_eq!(Class::value().outcome(), "ok");
    assert_eq!(Class { flags: 0, ..Class::value() }.outcome(), "ClassFormatError");
    assert_eq!(Class { field_flags: FINAL, ..Class::value() }.outcome(), "ClassFormatError");
    assert_eq!(Class { field_flags: STRICT, ..Class::value() }.outcome(), "ClassFormatError");
    assert_eq!(Class { method_flags: SYNCHRONIZED, ..Class::value() }.outcome(), "ClassFormatError");
    assert_eq!(Class { super_class: "java/lang/Number", ..Class::value() }.outcome(), "ok");
    let below_identity = Class { super_class: "java/lang/Throwable", ..Class::value() };
    assert_eq!(below_identity.outcome(), "IncompatibleClassChangeError");
    // Without preview features, every class has identity.
    assert_eq!(Class { version: [0, 72], ..below_identity }.outcome(), "ok");
}

fn strict_statics_are_checked() {
    let outcome = |flags, steps: &[&[u8]]| {
        Class { initializer: [&steps.concat(), RETURN].concat(), ..Class::identity(STATIC | STRICT | flags) }.outcome()
    };
    assert_eq!(outcome(FINAL, &[WRITE, WRITE, READ]), "ok");
    assert_eq!(outcome(0, &[WRITE, READ, WRITE]), "ok");
    for misuse in [&[][..], &[READ, WRITE], &[WRITE, READ, WRITE]] {
        assert_eq!(outcome(FINAL, misuse), "ExceptionInInitializerError");
    }
}

fn versions_are_checked() {
    let outcome = |version| Class { version, ..Class::identity(0) }.outcome();
    assert_eq!([[3, 45], [0, 52], [0, 72]].map(outcome), ["ok"; 3]);
    assert_eq!([[0, 44], [0, 73], [0xFFFF, 71]].map(outcome), ["UnsupportedClassVersionError"; 3]);
}

fn bad_bytecode_is_a_verify_error() {
    assert_eq!(Class { run: vec![87, 177], ..Class::identity(0) }.outcome(), "VerifyError");
    let subroutine = Class { run: vec![168, 0, 3, 177], ..Class::identity(0) };
    assert!(call("T", &subroutine.bytes(), "run").unwrap_err().to_string().contains("jsr and ret are not supported"));
}

fn only_an_initializer_writes_a_final_field() {
    let writes = Class { run: [WRITE, RETURN].concat(), ..Class::identity(STATIC | FINAL) };
    assert_eq!(writes.outcome(), "IllegalAccessError");
    assert_eq!(Class { version: [0, 52], ..writes }.outcome(), "ok");
}

fn no_truncation_panics() {
    let bytes = jar_entry(&path("benches/kernels.jar"), "Bench$Rng.class");
    for length in 0..bytes.len() {
        let error = call("Bench$Rng", &bytes[..length], "step").unwrap_err().to_string();
        assert!(error.starts_with("java.lang.ClassFormatError"), "at {length} bytes: {error}");
    }
}
