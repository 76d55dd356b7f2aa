//! A class file that only lists members, so that reflection reads a generated class as it reads any other.

/// A member's flags, name and descriptor.
type Member<'a> = (super::Flags, &'a str, &'a str);

const UTF8: u8 = 1;

pub fn outline(fields: &[Member], methods: &[Member]) -> Vec<u8> {
    let numbers = |numbers: &[usize]| numbers.iter().flat_map(|&it| (it as u16).to_be_bytes()).collect::<Vec<_>>();
    let texts: Vec<_> = fields.iter().chain(methods).flat_map(|&(_, name, descriptor)| [name, descriptor]).collect();
    let mut bytes = numbers(&[0xCAFE, 0xBABE, 0, (*super::read::VERSIONS.end()).into(), texts.len() + 1]);
    for text in texts {
        bytes.extend([&[UTF8], &*numbers(&[text.len()]), text.as_bytes()].concat());
    }
    // The flags, the class, its superclass and its interfaces are asked of the VM.
    bytes.extend(numbers(&[0; 4]));
    let mut names = (1..).step_by(2);
    for members in [fields, methods] {
        bytes.extend(numbers(&[members.len()]));
        for ((flags, ..), name) in members.iter().zip(&mut names) {
            bytes.extend(numbers(&[flags.bits().into(), name, name + 1, 0]));
        }
    }
    bytes.extend(numbers(&[0]));
    bytes
}
