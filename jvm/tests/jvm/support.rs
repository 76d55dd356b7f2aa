//! Running the command, and naming tests.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::Trial;

/// The generator's programs, each with a `.expected` entry.
pub const GENERATED_JAR: &str = "tests/java/generated.jar";

/// Makes a trial of each function, named for its module and itself.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$({
            let name = concat!(module_path!(), "::", stringify!($test));
            $crate::support::trial(name.trim_start_matches("jvm::"), $test)
        }),*]
    };
}
pub(crate) use trials;

pub fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

/// A path from the root of the repository.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative)
}

/// The files under a folder that have this extension, sorted.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut found: Vec<_> = entries.flat_map(|it| if it.is_dir() { files(&it, extension) } else { vec![it] }).collect();
    found.retain(|file| file.extension().is_some_and(|it| it == extension));
    found.sort_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
    found
}

/// The names in a jar that have this suffix, without it.
pub fn jar_names(jar: &Path, suffix: &str) -> Vec<String> {
    let archive = rawzip::ZipArchive::from_slice(std::fs::read(jar).unwrap()).unwrap();
    let names = archive.entries().map(|it| String::from_utf8_lossy(it.unwrap().file_path().as_bytes()).into_owned());
    names.filter_map(|name| Some(name.strip_suffix(suffix)?.into())).collect()
}

/// The bytes of an entry in a jar.
pub fn jar_entry(jar: &Path, name: &str) -> Vec<u8> {
    let archive = rawzip::ZipArchive::from_slice(std::fs::read(jar).unwrap()).unwrap();
    let header = archive.entries().map(Result::unwrap).find(|it| it.file_path().as_bytes() == name.as_bytes()).unwrap();
    let data = archive.get_entry(header.wayfinder()).unwrap().data();
    match header.compression_method() {
        rawzip::CompressionMethod::STORE => data.to_vec(),
        _ => miniz_oxide::inflate::decompress_to_vec(data).unwrap(),
    }
}

/// Writes a jar with these entries.
pub fn write_jar(path: &Path, entries: impl IntoIterator<Item = (&'static str, Vec<u8>)>) {
    let mut writer = rawzip::ZipArchiveWriter::new(std::fs::File::create(path).unwrap());
    for (name, bytes) in entries {
        let (mut entry, config) = writer.new_file(name).start().unwrap();
        let mut data = config.wrap(&mut entry);
        data.write_all(&bytes).unwrap();
        let (_, descriptor) = data.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    writer.finish().unwrap();
}

/// The command, in the root of the repository. It runs on the core unless a later option names a JDK.
pub fn exuvia() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_exuvia"));
    command.current_dir(path("")).env_remove("CLASSPATH").arg("--core");
    command
}

/// What a run of the command did.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub stats: serde_json::Value,
}

impl Run {
    /// Runs the command with arguments that are separated by spaces.
    pub fn of(arguments: &str) -> Run {
        Run::with(exuvia(), arguments)
    }

    pub fn with(mut command: Command, arguments: &str) -> Run {
        let stats = tempfile::NamedTempFile::new().unwrap();
        let output = command.arg("--stats").arg(stats.path()).args(arguments.split_whitespace()).output().unwrap();
        Run {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
            stats: serde_json::from_slice(&std::fs::read(stats.path()).unwrap()).unwrap_or_default(),
        }
    }

    pub fn stat(&self, key: &str) -> u64 {
        self.stats[key].as_u64().unwrap_or_else(|| panic!("no {key} among the stats of {self:?}"))
    }
}

/// What [`markup_classes`] has for the name of a field.
pub const MARKUP: &str = r#"<img src=x>"&lt\n"#;

/// A folder with the program `Markup`, one of whose fields has a name that only a class file can have.
pub fn markup_classes() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["Markup.class", "Markup$Pair.class"] {
        let mut bytes = jar_entry(&path("tests/java/explain.jar"), name);
        if let Some(start) = bytes.windows(MARKUP.len()).position(|it| it == b"placeholderOfName") {
            bytes[start..][..MARKUP.len()].copy_from_slice(MARKUP.as_bytes());
        }
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}
