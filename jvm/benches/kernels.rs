//! The kernels, interpreted, compiled without escape analysis and with it; and the time to compile each.

use std::path::{Path, PathBuf};
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use exuvia_jvm::{Jvm, Mode, Options};

/// Enough for all but a kernel's `main` to be compiled.
const WARM_UP_RUNS: usize = 5;

/// A kernel at the size of its recorded checksum.
struct Kernel {
    name: String,
    arguments: Vec<String>,
    output: String,
}

impl Kernel {
    fn all() -> Vec<Kernel> {
        let parse = |line: &str| {
            let (command, output) = line.split_at(line.find("checksum").expect("the line has a checksum"));
            let mut words = command.split_whitespace().map(String::from);
            Kernel {
                name: words.next().expect("it has a name"),
                arguments: words.collect(),
                output: format!("{output}\n"),
            }
        };
        std::fs::read_to_string(benches("kernels/checksums.txt")).expect("it is committed").lines().map(parse).collect()
    }

    fn run(&self, jvm: &Jvm) {
        jvm.run_main(&self.name, &self.arguments).expect("the kernel starts");
        assert_eq!(String::from_utf8_lossy(&jvm.take_output().stdout), self.output);
    }
}

fn benches(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../benches").join(relative)
}

fn start(mode: Mode, economy: bool) -> Jvm {
    let compiler = exuvia::Options { economy, ..Default::default() };
    let class_path = vec![benches("kernels.jar")];
    Jvm::new(Options { class_path, mode, compiler, capture_output: true, ..Options::default() }).expect("the VM starts")
}

fn steady_state(criterion: &mut Criterion, kernel: &Kernel) {
    let mut group = criterion.benchmark_group(&kernel.name);
    group.sampling_mode(SamplingMode::Flat);
    for (name, mode, economy) in
        [("interpreted", Mode::Manual, false), ("economy", Mode::Batch, true), ("pea", Mode::Batch, false)]
    {
        let mut warm = None;
        group.bench_function(name, |bencher| {
            let jvm = warm.get_or_insert_with(|| {
                let jvm = start(mode, economy);
                (0..WARM_UP_RUNS).for_each(|_| kernel.run(&jvm));
                jvm
            });
            bencher.iter(|| kernel.run(jvm));
        });
    }
}

/// The compiler's share of one run in a new VM.
fn compile_time(criterion: &mut Criterion, kernel: &Kernel) {
    let mut group = criterion.benchmark_group(format!("compile/{}", kernel.name));
    group.sampling_mode(SamplingMode::Flat);
    for (name, economy) in [("economy", true), ("pea", false)] {
        let measure = |_| {
            let jvm = start(Mode::Batch, economy);
            kernel.run(&jvm);
            jvm.stats().compile_time
        };
        group.bench_function(name, |bencher| bencher.iter_custom(|runs| (0..runs).map(measure).sum()));
    }
}

fn main() {
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = brief.measurement_time(Duration::from_secs(1)).configure_from_args();
    for kernel in Kernel::all() {
        steady_state(&mut criterion, &kernel);
        compile_time(&mut criterion, &kernel);
    }
    criterion.final_summary();
}
