//! Reading the big-endian numbers, tables and attributes of a class file.

/// What is wrong with a class file.
pub struct Malformed(pub String);

pub type Read<T> = Result<T, Malformed>;

pub fn malformed<T>(problem: impl Into<String>) -> Read<T> {
    Err(Malformed(problem.into()))
}

/// The bytes that are yet to be read.
#[derive(Clone, Copy, Default)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    #[inline]
    pub fn take(&mut self, length: usize) -> Read<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(truncated)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Read<[u8; N]> {
        let array;
        (array, self.0) = self.0.split_first_chunk().ok_or_else(truncated)?;
        Ok(*array)
    }

    #[inline]
    pub fn u8(&mut self) -> Read<u8> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Read<u16> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Read<u32> {
        self.array().map(u32::from_be_bytes)
    }

    /// A count, and then as many rows.
    pub fn table<T>(&mut self, mut row: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let count = usize::from(self.u16()?);
        let mut rows = Vec::with_capacity(count.min(self.0.len()));
        for _ in 0..count {
            rows.push(row(self)?);
        }
        Ok(rows)
    }

    /// A table whose rows are `N` numbers each.
    pub fn rows<const N: usize>(&mut self) -> Read<impl Iterator<Item = [u16; N]> + use<'a, N>> {
        let length = 2 * N * usize::from(self.u16()?);
        let (numbers, _) = self.take(length)?.as_chunks::<2>();
        Ok(numbers.as_chunks::<N>().0.iter().map(|row| row.map(u16::from_be_bytes)))
    }

    /// Shows each attribute of a table, as the pool index of its name and its content.
    #[inline]
    pub fn attributes(&mut self, mut visit: impl FnMut(u16, Cursor<'a>) -> Read<()>) -> Read<()> {
        (0..self.u16()?).try_for_each(|_| {
            let (name, length) = (self.u16()?, self.u32()?);
            visit(name, Cursor(self.take(length as usize)?))
        })
    }

    pub fn finish(self, what: &str) -> Read<()> {
        if self.0.is_empty() { Ok(()) } else { malformed(format!("Extra bytes at the end of {what}")) }
    }
}

#[cold]
fn truncated() -> Malformed {
    Malformed("Truncated contents".into())
}
