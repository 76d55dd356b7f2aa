//! Bytes to instructions.

use super::{Arithmetic, BytecodeError, Comparison, ElementKind, Instruction, Invoke, Operands, Shuffle};
use crate::vocabulary::{Constant, Kind, Primitive};

/// Opcodes come in runs that differ only in one of these.
const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];
const COMPARISONS: [Comparison; 6] =
    [Comparison::Eq, Comparison::Ne, Comparison::Lt, Comparison::Ge, Comparison::Gt, Comparison::Le];
const NUMERIC: [Arithmetic; 5] = [Arithmetic::Add, Arithmetic::Sub, Arithmetic::Mul, Arithmetic::Div, Arithmetic::Rem];
const BITWISE: [Arithmetic; 6] =
    [Arithmetic::Shl, Arithmetic::Shr, Arithmetic::Ushr, Arithmetic::And, Arithmetic::Or, Arithmetic::Xor];
const ELEMENTS: [ElementKind; 8] = {
    use Primitive::*;
    let of = ElementKind::Primitive;
    [of(Int), of(Long), of(Float), of(Double), ElementKind::Reference, of(Byte), of(Char), of(Short)]
};
const CONVERSIONS: [Primitive; 15] = {
    use Primitive::*;
    [Long, Float, Double, Int, Float, Double, Int, Long, Double, Int, Long, Float, Byte, Char, Short]
};
const ARRAY_TYPES: [Primitive; 8] = {
    use Primitive::*;
    [Boolean, Char, Float, Double, Byte, Short, Int, Long]
};

/// Decodes the instruction at `bci`, and gives the offset of the next.
pub fn decode(code: &[u8], bci: u32) -> Result<(Instruction, u32), BytecodeError> {
    let mut reader = Reader { code, start: bci, next: bci as usize };
    let instruction = reader.instruction().map_err(|problem| BytecodeError { bci, problem })?;
    Ok((instruction, reader.next as u32))
}

type Read<T> = Result<T, &'static str>;

struct Reader<'a> {
    code: &'a [u8],
    start: u32,
    next: usize,
}

impl Reader<'_> {
    fn instruction(&mut self) -> Read<Instruction> {
        use Instruction::*;
        let opcode = self.u8()?;
        let past = |first: u8| usize::from(opcode - first);
        Ok(match opcode {
            0 => Nop,
            1 => Push(Constant::Null),
            2..=8 => Push(Constant::Int(i32::from(opcode) - 3)),
            9..=10 => Push(Constant::Long(past(9) as i64)),
            11..=13 => Push(Constant::Float((past(11) as f32).to_bits())),
            14..=15 => Push(Constant::Double((past(14) as f64).to_bits())),
            16 => Push(Constant::Int((self.u8()? as i8).into())),
            17 => Push(Constant::Int(self.i16()?.into())),
            18 => LoadConstant(self.u8()?.into()),
            19..=20 => LoadConstant(self.u16()?),
            21..=25 => Load(KINDS[past(21)], self.u8()?.into()),
            26..=45 => Load(KINDS[past(26) / 4], past(26) as u16 % 4),
            46..=53 => LoadElement(ELEMENTS[past(46)]),
            54..=58 => Store(KINDS[past(54)], self.u8()?.into()),
            59..=78 => Store(KINDS[past(59) / 4], past(59) as u16 % 4),
            79..=86 => StoreElement(ELEMENTS[past(79)]),
            87..=88 => Shuffle(self::Shuffle::Pop(opcode - 86)),
            89..=94 => Shuffle(self::Shuffle::Duplicate { count: (opcode - 89) / 3 + 1, under: (opcode - 89) % 3 }),
            95 => Shuffle(self::Shuffle::Swap),
            96..=115 => Arithmetic(KINDS[past(96) % 4], NUMERIC[past(96) / 4]),
            116..=119 => Negate(KINDS[past(116)]),
            120..=131 => Arithmetic(KINDS[past(120) % 2], BITWISE[past(120) / 2]),
            132 => Increment(self.u8()?.into(), (self.u8()? as i8).into()),
            133..=147 => Convert(KINDS[past(133) / 3 % 4], CONVERSIONS[past(133)]),
            148 => Compare(Kind::Long, 0),
            149..=152 => Compare(KINDS[2 + past(149) / 2], [-1, 1][past(149) % 2]),
            153..=158 => If(Operands::IntAndZero, COMPARISONS[past(153)], self.near_target()?),
            159..=164 => If(Operands::Ints, COMPARISONS[past(159)], self.near_target()?),
            165..=166 => If(Operands::References, COMPARISONS[past(165)], self.near_target()?),
            167 => Goto(self.near_target()?),
            168 | 169 | 201 => return Err(SUBROUTINE),
            170..=171 => self.switch(opcode == 170)?,
            172..=176 => Return(Some(KINDS[past(172)])),
            177 => Return(None),
            178 => GetStatic(self.u16()?),
            179 => PutStatic(self.u16()?),
            180 => GetField(self.u16()?),
            181 => PutField(self.u16()?),
            182..=184 => {
                Invoke([self::Invoke::Virtual, self::Invoke::Special, self::Invoke::Static][past(182)], self.u16()?)
            }
            185..=186 => {
                let index = self.u16()?;
                self.u16()?; // An argument count that the descriptor repeats, or zeroes.
                Invoke([self::Invoke::Interface, self::Invoke::Dynamic][past(185)], index)
            }
            187 => New(self.u16()?),
            188 => {
                let element = ARRAY_TYPES.get(usize::from(self.u8()?.wrapping_sub(4)));
                NewPrimitiveArray(*element.ok_or("unknown array type")?)
            }
            189 => NewArray(self.u16()?),
            190 => ArrayLength,
            191 => Throw,
            192 => CheckCast(self.u16()?),
            193 => InstanceOf(self.u16()?),
            194 => MonitorEnter,
            195 => MonitorExit,
            196 => self.wide()?,
            197 => match (self.u16()?, self.u8()?) {
                (_, 0) => return Err("array without dimensions"),
                (class, dimensions) => NewMultiArray(class, dimensions),
            },
            198..=199 => If(Operands::ReferenceAndNull, COMPARISONS[past(198)], self.near_target()?),
            200 => Goto(self.far_target()?),
            _ => return Err("unknown opcode"),
        })
    }

    fn wide(&mut self) -> Read<Instruction> {
        match usize::from(self.u8()?) {
            opcode @ 21..=25 => Ok(Instruction::Load(KINDS[opcode - 21], self.u16()?)),
            opcode @ 54..=58 => Ok(Instruction::Store(KINDS[opcode - 54], self.u16()?)),
            132 => Ok(Instruction::Increment(self.u16()?, self.i16()?)),
            169 => Err(SUBROUTINE),
            _ => Err("opcode has no wide form"),
        }
    }

    fn switch(&mut self, is_table: bool) -> Read<Instruction> {
        self.next = self.next.next_multiple_of(4);
        let default = self.far_target()?;
        let cases: Box<[(i32, u32)]> = if is_table {
            let keys = self.i32()?..=self.i32()?;
            if keys.is_empty() {
                return Err("switch table is empty");
            }
            keys.map(|key| Ok((key, self.far_target()?))).collect::<Read<_>>()?
        } else {
            let count = u32::try_from(self.i32()?).map_err(|_| "negative number of cases")?;
            (0..count).map(|_| Ok((self.i32()?, self.far_target()?))).collect::<Read<_>>()?
        };
        if !cases.is_sorted_by(|left, right| left.0 < right.0) {
            return Err("switch keys do not ascend");
        }
        Ok(Instruction::Switch { cases, default })
    }

    fn near_target(&mut self) -> Read<u32> {
        self.i16().and_then(|distance| self.target(distance.into()))
    }

    fn far_target(&mut self) -> Read<u32> {
        self.i32().and_then(|distance| self.target(distance))
    }

    fn target(&self, distance: i32) -> Read<u32> {
        let target = self.start.checked_add_signed(distance);
        target.filter(|&target| (target as usize) < self.code.len()).ok_or("jump out of the method")
    }

    fn bytes<const N: usize>(&mut self) -> Read<[u8; N]> {
        let bytes = self.code.get(self.next..).and_then(<[u8]>::first_chunk).ok_or("truncated instruction")?;
        self.next += N;
        Ok(*bytes)
    }

    fn u8(&mut self) -> Read<u8> {
        self.bytes().map(u8::from_be_bytes)
    }

    fn u16(&mut self) -> Read<u16> {
        self.bytes().map(u16::from_be_bytes)
    }

    fn i16(&mut self) -> Read<i16> {
        self.bytes().map(i16::from_be_bytes)
    }

    fn i32(&mut self) -> Read<i32> {
        self.bytes().map(i32::from_be_bytes)
    }
}

pub(super) const SUBROUTINE: &str = "jsr and ret are not supported";

#[cfg(test)]
mod tests {
    use super::*;

    fn first(code: &[u8]) -> Result<Instruction, &'static str> {
        decode(code, 0).map(|(instruction, _)| instruction).map_err(|error| error.problem)
    }

    #[test]
    fn variants_of_an_opcode_become_operands() {
        assert_eq!(first(&[2]), Ok(Instruction::Push(Constant::Int(-1))));
        assert_eq!(first(&[40]), Ok(Instruction::Load(Kind::Double, 2)));
        assert_eq!(first(&[93]), Ok(Instruction::Shuffle(Shuffle::Duplicate { count: 2, under: 1 })));
        assert_eq!(first(&[125]), Ok(Instruction::Arithmetic(Kind::Long, Arithmetic::Ushr)));
        assert_eq!(first(&[144]), Ok(Instruction::Convert(Kind::Double, Primitive::Float)));
        assert_eq!(first(&[146]), Ok(Instruction::Convert(Kind::Int, Primitive::Char)));
        assert_eq!(first(&[152]), Ok(Instruction::Compare(Kind::Double, 1)));
        assert_eq!(first(&[196, 132, 1, 0, 0xFF, 0xFE]), Ok(Instruction::Increment(256, -2)));
    }

    #[test]
    fn a_switch_table_may_end_at_the_greatest_int() {
        let words = [0, i32::MAX, i32::MAX, 1].map(i32::to_be_bytes);
        let code = [&[170, 0, 0, 0], words.as_flattened()].concat();
        assert_eq!(decode(&code, 0), Ok((Instruction::Switch { cases: [(i32::MAX, 1)].into(), default: 0 }, 20)));
    }

    #[test]
    fn malformed_instructions_are_errors() {
        assert_eq!(first(&[17, 0]), Err("truncated instruction"));
        assert_eq!(first(&[167, 0xFF, 0xFF]), Err("jump out of the method"));
        assert_eq!(first(&[168, 0, 0]), Err(SUBROUTINE));
        assert_eq!(first(&[188, 3]), Err("unknown array type"));
        assert_eq!(first(&[250]), Err("unknown opcode"));
    }
}
