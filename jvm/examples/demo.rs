//! Runs `examples/java/Particles.java` three ways, and shows what the compiler saves.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use exuvia_jvm::{Jvm, Mode, Options};

fn main() -> Result<(), Box<dyn Error>> {
    let class_path = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/java.jar")];
    let ways = [
        ("interpreter", Mode::Manual, false),
        ("JIT without escape analysis", Mode::Background, true),
        ("JIT", Mode::Background, false),
    ];
    let (mut first_output, mut table) = (None, format!("{:28}{:>10}{:>14}\n", "", "time", "allocated"));
    for (name, mode, economy) in ways {
        let compiler = exuvia::Options { economy, ..Default::default() };
        let jvm = Jvm::new(Options {
            class_path: class_path.clone(),
            mode,
            compiler,
            capture_output: true,
            ..Options::default()
        })?;
        let start = Instant::now();
        let status = jvm.run_main("Particles", &["10000".into()])?;
        let (time, megabytes) = (start.elapsed(), jvm.stats().bytes_allocated as f64 / 1e6);
        let output = jvm.take_output().stdout;
        if status != 0 || *first_output.get_or_insert_with(|| output.clone()) != output {
            return Err(format!("the {name} failed or gave another result").into());
        }
        table += &format!("{name:28}{:>7} ms{megabytes:>11.1} MB\n", time.as_millis());
    }
    print!("{}\n{table}", String::from_utf8(first_output.unwrap_or_default())?);
    Ok(())
}
