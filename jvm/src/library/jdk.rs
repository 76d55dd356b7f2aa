//! The modules of a JDK 28, with the preview classes in place of the ordinary ones, and the VM's support classes.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use super::{CORE, replacements};
use crate::JAVA_VERSION;
use crate::classfile::{self, ClassFile, Image, Jar, Source};
use crate::exceptions::{Exception, Java};

static SUPPORT: &[u8] = include_bytes!("../../support.jar");

/// The classes of the core that serve a JDK's library too.
const BORROWED: [&str; 3] = ["java/lang/Concatenation.class", "java/lang/Chars.class", "java/lang/Digits.class"];

pub const BASE: &str = "java.base";

pub struct Jdk {
    pub home: PathBuf,
    /// The text of its `release` file.
    pub release: String,
    image: Image,
    support: Jar,
}

/// A file, with the module that holds it unless it is the VM's own.
type Found<'a> = (Option<&'a str>, Cow<'static, [u8]>);

/// The `release` file of a JDK of the right version.
pub fn release(home: &Path) -> io::Result<String> {
    let refuse =
        |problem: String| io::Error::other(format!("{} {problem}; this VM needs a JDK {JAVA_VERSION}", home.display()));
    let release = std::fs::read_to_string(home.join("release"))
        .map_err(|error| refuse(format!("is not a JDK (its release file: {error})")))?;
    match setting(&release, "JAVA_VERSION") {
        Some(version) if version.split(['.', '-']).next() == Some(JAVA_VERSION) => Ok(release),
        Some(version) => Err(refuse(format!("is a JDK {version}"))),
        None => Err(refuse("is not a JDK (its release file names no version)".into())),
    }
}

fn setting<'a>(release: &'a str, key: &str) -> Option<&'a str> {
    release.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.trim_matches('"')))
}

impl Jdk {
    pub fn open(home: &Path) -> io::Result<Jdk> {
        let (release, modules) = (release(home)?, home.join("lib/modules"));
        let image = Image::open(&modules)
            .map_err(|error| io::Error::other(format!("Could not read {}: {error}", modules.display())))?;
        Ok(Jdk { home: home.canonicalize()?, release, image, support: Jar::embedded(SUPPORT) })
    }

    pub(super) fn read(&self, path: &str) -> io::Result<Option<Found<'_>>> {
        let in_module = |module| -> io::Result<_> {
            let preview = self.image.read(module, &format!("META-INF/preview/{path}"))?;
            let bytes = if preview.is_some() { preview } else { self.image.read(module, path)? };
            Ok(bytes.map(|bytes| (Some(module), bytes.into())))
        };
        let Some((folder, _)) = path.rsplit_once('/') else { return Ok(None) };
        if let Some(found) = in_module(BASE)? {
            return Ok(Some(found));
        }
        let own = if BORROWED.contains(&path) { Jar::embedded(CORE).read(path) } else { self.support.read(path) };
        if let Some(bytes) = own? {
            return Ok(Some((None, bytes)));
        }
        self.image.modules_with(folder)?.into_iter().find_map(|module| in_module(module).transpose()).transpose()
    }

    pub(super) fn class(&self, name: &str) -> Java<Option<ClassFile>> {
        let unreadable = |error| Exception::unreadable(name, error);
        let Some((module, bytes)) = self.read(&format!("{name}.class")).map_err(unreadable)? else { return Ok(None) };
        let Some(module) = module else {
            let mut file = classfile::read(name, bytes, Source::Support)?;
            file.attributes.is_support = true;
            return Ok(Some(file));
        };
        let mut file = classfile::read(name, bytes, Source::Library)?;
        file.attributes.module = Some(module.into());
        let patch = self.support.read(&format!("{name}{}.class", classfile::PATCH)).map_err(unreadable)?;
        replacements::apply(&mut file, patch.map(|bytes| classfile::read(name, bytes, Source::Support)).transpose()?);
        Ok(Some(file))
    }

    /// The classes that the modules provide for a service.
    pub fn providers(&self, service: &str) -> Vec<classfile::Name> {
        let modules = setting(&self.release, "MODULES").unwrap_or(BASE).split(' ');
        let descriptors = modules.filter_map(|module| self.image.read(module, "module-info.class").ok()?);
        descriptors.filter_map(|bytes| classfile::providers(bytes, service).ok()).flatten().collect()
    }
}
