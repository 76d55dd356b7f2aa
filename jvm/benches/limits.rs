//! The time to compile a method that is large in one way, beside that for a tenth of its size.

use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use exuvia_jvm::{Jvm, Mode, Options};

/// The compiler's share of one run in a new VM, in which `run` is compiled once.
fn compile_time(program: &str, mode: Mode) -> Duration {
    let class_path = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/java/generated.jar")];
    let options = Options { class_path, mode, capture_output: true, ..Options::default() };
    let jvm = Jvm::new(options).expect("the VM starts");
    assert_eq!(jvm.run_main(program, &[]).expect("the program starts"), 0);
    assert_eq!(jvm.stats().bailouts, 0);
    jvm.stats().compile_time
}

fn main() {
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = brief.measurement_time(Duration::from_secs(2)).configure_from_args();
    let shapes = ["LongMethod", "NestedLoops", "VirtualObjects"].map(|shape| (shape, Mode::Batch));
    // Without a profile, the path on which all the objects escape is compiled too.
    for (shape, mode) in shapes.into_iter().chain([("VirtualObjects", Mode::Eager)]) {
        let mut group = criterion.benchmark_group(format!("limits/{shape}/{mode:?}"));
        group.sampling_mode(SamplingMode::Flat);
        for (size, program) in [("tenth", format!("{shape}Tenth")), ("full", shape.into())] {
            group.bench_function(size, |it| {
                it.iter_custom(|runs| (0..runs).map(|_| compile_time(&program, mode)).sum())
            });
        }
    }
    criterion.final_summary();
}
