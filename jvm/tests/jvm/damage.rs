//! A class file with one byte changed gets a Java error or runs; it never ends in a signal or a panic.

use std::io::Read;
use std::process::Stdio;
use std::time::{Duration, Instant};

use libtest_mimic::Trial;

use crate::support::{exuvia, jar_entry, path, trials};

const JAR: &str = "tests/java/language.jar";
const CLASSES: [&str; 4] = ["DamageTarget", "DamageTarget", "DamageTarget$Square", "DamageTarget$Shape"];

/// A change can make a loop endless, which is no fault of the VM's.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn trials() -> Vec<Trial> {
    trials![no_changed_byte_crashes]
}

/// `EXUVIA_CHANGES` asks for a longer run.
fn no_changed_byte_crashes() {
    let count = std::env::var("EXUVIA_CHANGES").map_or(400, |count| count.parse().unwrap());
    let (mut refused, mut ran, mut crashes) = (0, 0, Vec::new());
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let class = CLASSES[random.usize(..CLASSES.len())];
        let mut bytes = jar_entry(&path(JAR), &format!("{class}.class"));
        // The code is in the second half, and a near miss gets further than a random byte.
        let first = if random.bool() { 0 } else { bytes.len() / 2 };
        let offset = random.usize(first..bytes.len());
        bytes[offset] = bytes[offset].wrapping_add([1, 255, random.u8(1..)][random.usize(..3)]);
        let Some((status, stderr)) = run(class, &bytes, ["-Xint", "-Xcomp"][random.usize(..2)]) else { continue };
        if !matches!(status, Some(0 | 1)) || stderr.contains("panicked") || stderr.contains("internal error") {
            crashes.push(format!("change {seed}: byte {offset} of {class} to {}: {status:?} {stderr}", bytes[offset]));
        }
        ran += u64::from(status == Some(0));
        refused += u64::from(stderr.contains("VerifyError"));
    }
    println!("{count} changes: {ran} ran to the end, {refused} failed verification");
    assert!(crashes.is_empty(), "{}", crashes.join("\n"));
    assert!(ran > count / 20 && refused > count / 20);
}

/// The exit status and what went to stderr, unless the program does not end.
fn run(class: &str, bytes: &[u8], mode: &str) -> Option<(Option<i32>, String)> {
    let (folder, mut log) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(folder.path().join(format!("{class}.class")), bytes).unwrap();
    let class_path = format!("{}:{JAR}", folder.path().display());
    let arguments = [mode, "--core", "--verify", "--log", "compile", "-Xmx16m", "-cp", &class_path, "DamageTarget"];
    let mut child = exuvia().args(arguments).stdout(Stdio::null()).stderr(log.reopen().unwrap()).spawn().unwrap();
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
    let ended = child.try_wait().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    let mut stderr = Vec::new();
    log.read_to_end(&mut stderr).unwrap();
    let stderr = String::from_utf8_lossy(&stderr);
    let notable: Vec<_> = stderr.lines().filter(|it| !it.starts_with("[compile]") || it.contains("bailed")).collect();
    Some((ended?.code(), notable.join("\n")))
}
