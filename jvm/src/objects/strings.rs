//! Java strings, which hold Latin-1 bytes when they can and UTF-16 otherwise.

use exuvia::host::Fault;

use crate::exceptions::Java;
use crate::heap::{Address, Object};
use crate::vm::Vm;

const LATIN1: u8 = 0;
const UTF16: u8 = 1;

impl Vm {
    pub fn new_string(&self, text: &str) -> Result<Object, Fault> {
        self.new_string_of(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn new_optional_string(&self, text: Option<&str>) -> Result<Object, Fault> {
        text.map_or(Ok(Object::NULL), |text| self.new_string(text))
    }

    pub fn new_strings(&self, texts: &[impl AsRef<str>]) -> Java<Object> {
        let class = self.array_of(self.known().string)?;
        self.new_array_with(class, texts.len(), |index| Ok(self.new_string(texts[index].as_ref())?))
    }

    pub fn new_string_of(&self, units: &[u16]) -> Result<Object, Fault> {
        let (coder, bytes): (u8, Vec<u8>) = match units.iter().map(|&unit| u8::try_from(unit)).collect() {
            Ok(bytes) => (LATIN1, bytes),
            Err(_) => (UTF16, units.iter().flat_map(|unit| unit.to_ne_bytes()).collect()),
        };
        let value = self.heap.hold(self.new_array_from(self.known().bytes, &bytes)?);
        let string = self.new_instance(self.known().string)?;
        self.set_field(string, "value", value.get());
        self.field(string, "coder").write(coder);
        Ok(string)
    }

    pub fn units_of(&self, string: Object) -> Vec<u16> {
        let bytes: &[u8] = self.field(string, "value").read::<Object>().elements();
        match self.field(string, "coder").read() {
            LATIN1 => bytes.iter().copied().map(u16::from).collect(),
            _ => bytes.as_chunks().0.iter().copied().map(u16::from_ne_bytes).collect(),
        }
    }

    pub fn text_of(&self, string: Object) -> String {
        String::from_utf16_lossy(&self.units_of(string))
    }

    /// The slot of the one string with this text, which becomes `string` if there is none yet.
    pub fn add_interned(&self, units: &[u16], string: Object) -> Address {
        let mut strings = self.universe.strings.write();
        *strings.entry(units.into()).or_insert_with(|| self.universe.globals.lock().add_reference(string))
    }
}
