//! A damaged class file or jar gets a Java error or runs; it never ends in a signal or a panic.

use std::io::Read;
use std::process::Stdio;
use std::time::{Duration, Instant};

use exuvia_jvm::{Error, Jvm, Mode, Options};
use fastrand::Rng;
use libtest_mimic::Trial;

use crate::support::{exuvia, jar_entry, jar_names, path, trials};

const JAR: &str = "tests/java/language.jar";
const CLASSES: [&str; 4] = ["DamageTarget", "DamageTarget", "DamageTarget$Square", "DamageTarget$Shape"];

/// A change can make a loop endless, which is no fault of the VM's.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn trials() -> Vec<Trial> {
    trials![
        no_changed_byte_crashes,
        no_mangled_class_upsets_the_verifier_or_the_compiler,
        damage_to_a_jar_never_reaches_a_class
    ]
}

/// `EXUVIA_CHANGES` asks for a longer run.
fn changes() -> u64 {
    std::env::var("EXUVIA_CHANGES").map_or(400, |count| count.parse().unwrap())
}

/// Changes, removes or repeats bytes in a few places.
fn mangle(bytes: &mut Vec<u8>, random: &mut Rng) {
    for _ in 0..random.usize(1..4) {
        let (at, from) = (random.usize(bytes.len() / 3..bytes.len() - 4), random.usize(..bytes.len() - 4));
        match random.u8(..16) {
            0 => drop(bytes.remove(at)),
            1 => bytes.insert(at, random.u8(..)),
            2..6 => bytes.copy_within(from..from + random.usize(1..4), at),
            6..9 => bytes.swap(at, at + 1),
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
    }
}

/// Nothing runs, so any class will do. Each method of one that passes the verifier must compile, or be refused in order.
fn no_mangled_class_upsets_the_verifier_or_the_compiler() {
    let jar = path("tests/java/conformance.jar");
    let (classes, mut compiled, mut refused) = (jar_names(&jar, ".class"), 0, 0);
    for seed in 0..3 * changes() {
        let (mut random, folder) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let class = random.choice(&classes).unwrap();
        let mut bytes = jar_entry(&jar, &format!("{class}.class"));
        let text = String::from_utf8_lossy(&bytes).into_owned();
        // Without stack maps, more changes to jumps and locals are legal.
        if random.bool() {
            bytes[4..8].copy_from_slice(&[0, 0, 0, 49]);
        }
        mangle(&mut bytes, &mut random);
        std::fs::write(folder.path().join(format!("{class}.class")), bytes).unwrap();
        let class_path = vec![folder.path().into(), jar.clone()];
        let jvm = Jvm::new(Options { class_path, mode: Mode::Manual, ..Options::default() }).unwrap();
        for word in text.split(char::is_control).filter(|word| !word.is_empty() && !word.contains(['/', ' '])) {
            match jvm.compile(class, word, exuvia::Options { verify: true, ..Default::default() }) {
                Ok(_) => compiled += 1,
                Err(Error::Launch(_)) => {}
                Err(error) => {
                    let error = error.to_string();
                    assert!(
                        !error.contains("panicked") && !error.contains("internal error"),
                        "{seed}: {word}: {error}"
                    );
                    refused += u64::from(error.contains("VerifyError"));
                    break;
                }
            }
        }
    }
    println!("{} classes: {refused} failed verification, and {compiled} methods compiled", 3 * changes());
    assert!(compiled > changes() / 4 && refused > changes() / 10);
}

fn damage_to_a_jar_never_reaches_a_class() {
    let (original, jar) = (std::fs::read(path("examples/java.jar")).unwrap(), tempfile::NamedTempFile::new().unwrap());
    let load = |bytes: &[u8]| {
        std::fs::write(&jar, bytes).unwrap();
        let jvm = Jvm::new(Options { class_path: vec![jar.path().into()], mode: Mode::Manual, ..Options::default() })?;
        jvm.compile("Particles", "main", Default::default())
    };
    let mut checksum_errors = 0;
    for seed in 0..changes() {
        let mut bytes = original.clone();
        mangle(&mut bytes, &mut Rng::with_seed(seed));
        let Err(error) = load(&bytes).map_err(|error| error.to_string()) else { continue };
        assert!(error.contains("corrupt jarfile") || error.contains("NoClassDefFoundError"), "{seed}: {error}");
        checksum_errors += u64::from(error.contains("damaged"));
    }
    assert!(checksum_errors > 0);
}

fn no_changed_byte_crashes() {
    let count = changes();
    let (mut refused, mut ran, mut crashes) = (0, 0, Vec::new());
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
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
