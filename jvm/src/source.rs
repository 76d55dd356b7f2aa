//! Running a source file: the JDK's `javac` compiles it into a cache, which holds until a source changes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::classfile::{self, ClassFile, Declaration, Source};
use crate::library::Jdk;
use crate::{Error, JAVA_VERSION, Library, Options};

/// The file in a folder of the cache that holds the hash of the sources that its classes came from.
const STAMP: &str = "sources.hash";

/// A source file, compiled.
pub struct Compiled {
    /// The folder of its classes, and of those of the sources beside it that it uses.
    pub classes: PathBuf,
    /// The class to run.
    pub main_class: String,
}

/// Compiles a source file against the class path and with the JDK of these options, unless that was done before.
///
/// The classes are kept under `$XDG_CACHE_HOME/exuvia`, or else `~/.cache/exuvia`.
pub fn compile_source(file: &Path, options: &Options) -> Result<Compiled, Error> {
    let Library::Jdk(home) = &options.library else {
        let remedy = "which --jdk DIR or JAVA_HOME can name";
        return Err(Error::Launch(format!("Running a source file needs a JDK {JAVA_VERSION}, {remedy}")));
    };
    let unreadable = |error| Error::Launch(format!("Could not read {}: {error}", file.display()));
    let (jdk, real) = (Jdk::open(home)?, file.canonicalize().map_err(unreadable)?);
    let text = std::fs::read(file).map_err(unreadable)?;
    let package = package_of(&String::from_utf8_lossy(&text));
    let folder = real.parent().unwrap_or(&real);
    let root = folder.ancestors().nth(package.iter().count()).filter(|_| folder.ends_with(&package)).unwrap_or(folder);

    let class_path: Vec<_> = options.class_path.iter().filter_map(|entry| entry.canonicalize().ok()).collect();
    let classes = cache()?.join(hash((&real, &jdk.release, &class_path)));
    let stamp = |classes: &Path| {
        let sources = class_names(classes, "").into_iter().map(|name| std::fs::read(root.join(name + ".java")).ok());
        let jars = class_path.iter().filter(|entry| entry.is_file()).map(|jar| jar.metadata().ok()?.modified().ok());
        hash((&text, sources.collect::<Vec<_>>(), jars.collect::<Vec<_>>()))
    };
    if std::fs::read_to_string(classes.join(STAMP)).ok() != Some(stamp(&classes)) {
        let partial = classes.with_extension(std::process::id().to_string());
        let compiled = javac(&jdk, file, root, &class_path, &partial).and_then(|()| {
            std::fs::write(partial.join(STAMP), stamp(&partial))?;
            // If this fails, another run has just put the same classes there.
            let _ = std::fs::remove_dir_all(&classes);
            std::fs::rename(&partial, &classes)
                .or_else(|error| if classes.is_dir() { Ok(()) } else { Err(error.into()) })
        });
        let _ = std::fs::remove_dir_all(&partial);
        compiled?;
    }
    Ok(Compiled { main_class: main_class(&classes, file)?, classes })
}

fn javac(jdk: &Jdk, file: &Path, root: &Path, class_path: &[PathBuf], output: &Path) -> Result<(), Error> {
    std::fs::create_dir_all(output)?;
    let class_path = std::env::join_paths(class_path.iter().map(PathBuf::as_path).chain([output]));
    let javac = jdk.home.join("bin/javac");
    let run = Command::new(&javac)
        .args(["-J-XX:TieredStopAtLevel=1", "--enable-preview", "--source", JAVA_VERSION, "-proc:none"])
        .args(["-Xdiags:verbose", "-Xprefer:source", "-encoding", "UTF-8", "-cp"])
        .arg(class_path.map_err(|error| Error::Launch(error.to_string()))?)
        .args([Path::new("-sourcepath"), root, Path::new("-d"), output, file])
        // The JDK's own launcher reads file names in the locale's encoding.
        .env("LC_ALL", "C.UTF-8")
        .output()
        .map_err(|error| Error::Launch(format!("Could not run {}: {error}", javac.display())))?;
    if run.status.success() {
        return Ok(());
    }
    Err(Error::Launch(format!("compilation failed\n{}", String::from_utf8_lossy(&run.stderr).trim_end())))
}

/// The file's first top-level class that has a `main` method.
fn main_class(classes: &Path, file: &Path) -> Result<String, Error> {
    let read = |name: String| {
        let bytes = std::fs::read(classes.join(format!("{name}.class"))).ok()?;
        classfile::read(&name, bytes.into(), Source::Program).ok()
    };
    let is_launchable = |class: &ClassFile| {
        class.attributes.source_file.as_deref() == file.file_name().and_then(|name| name.to_str())
            && class.attributes.nesting.is_none()
            && class.methods.iter().any(|method| method.is_named(&class.pool, "main"))
    };
    let first_line = |class: &ClassFile| {
        let methods = class.methods.iter().filter_map(Declaration::decoded);
        methods.flat_map(|method| method.tables.lines(&class.pool)).map(|[_, line]| line).min()
    };
    let main = class_names(classes, "").into_iter().filter_map(read).filter(is_launchable).min_by_key(first_line);
    main.map(|class| class.name.replace('/', "."))
        .ok_or_else(|| Error::Launch(format!("No class in {} has a main method", file.display())))
}

/// The classes in and below a package's folder, sorted.
fn class_names(classes: &Path, package: &str) -> Vec<String> {
    let mut names = Vec::new();
    for entry in std::fs::read_dir(classes.join(package)).into_iter().flatten().flatten() {
        let name = format!("{package}{}", entry.file_name().display());
        match name.strip_suffix(".class") {
            Some(class) => names.push(class.to_owned()),
            None => names.extend(class_names(classes, &format!("{name}/"))),
        }
    }
    names.sort();
    names
}

/// The folder that a source's package declaration names.
fn package_of(source: &str) -> PathBuf {
    let mut rest = source.trim_start();
    for (open, close) in [("//", "\n"), ("/*", "*/")].into_iter().cycle() {
        if !rest.starts_with("//") && !rest.starts_with("/*") {
            break;
        }
        if let Some(comment) = rest.strip_prefix(open) {
            rest = comment.split_once(close).map_or("", |(_, after)| after.trim_start());
        }
    }
    let declared = rest.strip_prefix("package").filter(|it| it.starts_with(char::is_whitespace));
    declared
        .and_then(|it| it.split_once(';'))
        .map_or_else(PathBuf::new, |(name, _)| name.split('.').map(str::trim).collect())
}

fn cache() -> Result<PathBuf, Error> {
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = named.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(folder
        .ok_or_else(|| Error::Launch("Set XDG_CACHE_HOME to a folder for compiled sources".into()))?
        .join("exuvia/sources"))
}

fn hash(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_package_is_found_after_comments() {
        assert_eq!(package_of("/* package x; */ // package y;\n/**/ package a . b;"), Path::new("a/b"));
        assert_eq!(package_of("packaged main;"), Path::new(""));
        assert_eq!(package_of("/* never closed"), Path::new(""));
    }
}
