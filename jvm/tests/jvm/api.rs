//! The library's interface.

use exuvia_jvm::{Error, Jvm, Mode, Options, Stats, Stress, Value};
use libtest_mimic::Trial;

use crate::support::{path, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        a_call_gives_its_result_or_exception,
        allocation_is_counted_exactly,
        a_full_heap_recovers,
        an_exit_ends_only_its_own_vm,
        output_can_be_captured,
        a_dropped_vm_frees_its_memory,
        a_named_method_compiles_alone,
        a_compiler_panic_costs_only_speed,
        a_full_code_cache_costs_only_speed,
    ]
}

fn start() -> Jvm {
    let class_path = vec![path("benches/kernels.jar")];
    Jvm::new(Options { class_path, mode: Mode::Manual, capture_output: true, ..Options::default() }).unwrap()
}

fn a_call_gives_its_result_or_exception() {
    let jvm = start();
    assert_eq!(jvm.call("java.lang.Long", "rotateLeft", &[1, 40]).unwrap(), Value::Long(1 << 40));
    assert_eq!(jvm.call("java.lang.Integer", "toHexString", &[-1]).unwrap(), Value::Object("ffffffff".into()));
    let thrown = jvm.call("java.lang.Math", "floorDiv(II)I", &[1, 0]).unwrap_err();
    assert!(matches!(thrown, Error::Exception(text) if text == "java.lang.ArithmeticException: / by zero"));
    assert!(matches!(jvm.call("java.lang.Math", "floorDiv", &[1, 1]), Err(Error::Launch(_))));
}

fn allocation_is_counted_exactly() {
    let jvm = start();
    let allocated_by_one_call = || {
        let before = jvm.stats().bytes_allocated;
        jvm.call("java.lang.Long", "valueOf", &[1]).unwrap();
        jvm.stats().bytes_allocated - before
    };
    allocated_by_one_call();
    let each = allocated_by_one_call();
    let before = jvm.stats().bytes_allocated;
    while jvm.stats().collections < 2 {
        assert_eq!(allocated_by_one_call(), each);
    }
    assert!(jvm.stats().bytes_allocated - before > 1 << 20);
}

fn a_full_heap_recovers() {
    for (mode, deopt) in [(Mode::Manual, false), (Mode::Batch, false), (Mode::Eager, false), (Mode::Batch, true)] {
        let stress = Stress { deopt, ..Stress::default() };
        let class_path = vec![path("tests/java/language.jar")];
        let jvm = Jvm::new(Options { class_path, mode, stress, max_heap: 8 << 20, ..Options::default() }).unwrap();
        assert_eq!(jvm.call("FullHeap", "fill", &[3]).unwrap(), Value::Int(3), "{mode:?}");
        assert_eq!(jvm.call("FullHeap", "fillUnderLocks", &[3]).unwrap(), Value::Int(3), "{mode:?}");
    }
}

fn an_exit_ends_only_its_own_vm() {
    let (exiting, other) = (start(), start());
    assert!(matches!(exiting.call("java.lang.System", "exit", &[3]), Err(Error::Exited(3))));
    assert!(matches!(exiting.call("java.lang.Integer", "signum", &[5]), Err(Error::Exited(3))));
    assert_eq!(other.call("java.lang.Integer", "signum", &[5]).unwrap(), Value::Int(1));
}

fn output_can_be_captured() {
    let jvm = start();
    assert_eq!(jvm.run_main("Mandelbrot", &["1".into(), "1".into()]).unwrap(), 0);
    let output = jvm.take_output();
    assert!(output.stdout.starts_with(b"checksum ") && output.stderr.starts_with(b"round 1 "));
    assert_eq!(jvm.take_output(), Default::default());
}

/// The heaps together are larger than the address space.
fn a_dropped_vm_frees_its_memory() {
    for _ in 0..256 {
        let jvm = Jvm::new(Options { max_heap: 1 << 40, ..Options::default() }).unwrap();
        assert_eq!(jvm.call("java.lang.Integer", "signum", &[-5]).unwrap(), Value::Int(-1));
    }
}

fn a_named_method_compiles_alone() {
    let jvm = start();
    let report = jvm.compile("Bench", "mix(JJ)J", exuvia::Options { verify: true, ..Default::default() }).unwrap();
    assert!(report.code_size > 0);
    for _ in 0..1000 {
        assert_eq!(jvm.call("Bench", "mix", &[2, 1]).unwrap(), Value::Long(2_000_007));
        jvm.call("java.lang.Integer", "signum", &[5]).unwrap();
    }
    assert_eq!(jvm.stats().compilations, 1);
}

/// Runs a program that has much to compile, and checks what it prints.
fn run_busy_program(options: Options) -> Stats {
    let class_path = vec![path("tests/java/conformance.jar")];
    let jvm = Jvm::new(Options { class_path, capture_output: true, ..options }).unwrap();
    let status = jvm.run_main("SealedSwitch", &[]).unwrap();
    let expected = std::fs::read_to_string(path("tests/java/conformance/SealedSwitch.expected")).unwrap();
    assert_eq!(format!("{}exit {status}\n", String::from_utf8_lossy(&jvm.take_output().stdout)), expected);
    jvm.stats()
}

fn a_compiler_panic_costs_only_speed() {
    // This unwinds as a panic does, without the message.
    let compiler = exuvia::Options {
        never_inline: Some(|_, _| std::panic::resume_unwind(Box::new("a fault"))),
        ..Default::default()
    };
    for mode in [Mode::Batch, Mode::Background] {
        let Stats { bailouts, compilations, .. } = run_busy_program(Options { mode, compiler, ..Options::default() });
        assert!(bailouts < 100, "a method was tried again and again");
        assert!(mode == Mode::Background || (bailouts > 0 && compilations > 0));
    }
}

fn a_full_code_cache_costs_only_speed() {
    for (bytes, mode) in [(0, Mode::Batch), (1 << 10, Mode::Eager), (4 << 10, Mode::Batch), (8 << 10, Mode::Eager)] {
        let stats = run_busy_program(Options { mode, code_cache: Some(bytes), ..Options::default() });
        assert!((1..200).contains(&stats.bailouts), "{bytes} bytes: {stats:?}");
        assert_eq!(stats.compilations > 0, bytes > 0);
    }
}
