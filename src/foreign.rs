//! Values as C has them: struct layouts, and the System V calling convention for x86-64.
//!
//! A struct has its class's fields in order, each at its natural alignment, or at the class's own offsets if those
//! overlap. It travels as words of eight bytes, so no aggregate reaches a backend.

use crate::builder::Builder;
use crate::error::{Error, fail};
use crate::graph::Inputs;
use crate::host::{
    HEADER_SIZE, Host, Kind, MAX_LEAVES, MethodId, NULL_READ_LIMIT, Primitive, Signature, Storage, Type,
};
use crate::nodes::{Access, Binary, NodeId, Op, Stamp, Unary};
use crate::runtime::offsets;
use crate::scalarize::Place;
use crate::target::{ARGUMENT_REGISTERS, C_RESULTS, FLOAT_REGISTERS};

/// [`C_RESULTS`], among the registers that the stubs load and store.
pub const C_RESULT_PLACES: [Place; 4] = [Place::Integer(0), Place::Integer(2), Place::Float(0), Place::Float(1)];

/// A type as C lays it out.
#[derive(Clone)]
pub struct CType {
    ty: Type,
    /// The numbers in it with their offsets, nested ones too.
    leaves: Vec<(Primitive, u32)>,
    size: u32,
    alignment: u32,
}

impl CType {
    pub fn of(host: &dyn Host, ty: Type) -> Result<CType, Error> {
        CType::within(host, ty, &mut { 2 * MAX_LEAVES })
    }

    fn within(host: &dyn Host, ty: Type, spare: &mut usize) -> Result<CType, Error> {
        if let Storage::Primitive(primitive) = ty.storage() {
            return Ok(CType { ty, leaves: vec![(primitive, 0)], size: primitive.size(), alignment: primitive.size() });
        }
        let Some(info) = ty.class().map(|class| host.class(class)).filter(|info| info.is_concrete_value()) else {
            fail!("C has no type for {}, which is a reference", ty.name(host))
        };
        let Some(left) = spare.checked_sub(1 + info.fields.len()).filter(|_| info.size <= NULL_READ_LIMIT) else {
            fail!("{} is cyclic or too large to be a C struct", ty.name(host))
        };
        *spare = left;
        let is_union = info.has_overlap(host).map_err(Error::new)?;
        let mut whole = CType { ty, leaves: Vec::new(), size: 0, alignment: 1 };
        for (index, field) in info.fields.iter().enumerate() {
            let part = CType::within(host, host.field_type(info.field_id(index)), spare)?;
            let offset =
                if is_union { field.offset - HEADER_SIZE } else { whole.size.next_multiple_of(part.alignment) };
            if offset % part.alignment != 0 {
                fail!("{}.{} is not aligned as C needs", info.name, field.name);
            }
            whole.leaves.extend(part.leaves.iter().map(|&(primitive, inner)| (primitive, offset + inner)));
            (whole.size, whole.alignment) = (whole.size.max(offset + part.size), whole.alignment.max(part.alignment));
        }
        Ok(CType { size: whole.size.next_multiple_of(whole.alignment), ..whole })
    }

    fn leaves_in(&self, word: u32) -> impl Iterator<Item = (usize, Primitive, u32)> {
        let all = self.leaves.iter().enumerate();
        all.filter(move |(_, (_, offset))| offset / 8 == word)
            .map(|(index, &(primitive, offset))| (index, primitive, offset % 8))
    }

    /// For each word, whether it goes in a floating-point register. `None` if it all goes in memory.
    fn classify(&self) -> Option<Vec<bool>> {
        let is_floating = |word| self.leaves_in(word).all(|(_, primitive, _)| primitive.kind().is_floating());
        (self.size <= 16).then(|| (0..self.size.div_ceil(8)).map(is_floating).collect())
    }

    /// Null has zeroes.
    fn take_apart(builder: &mut Builder, ty: Type, value: NodeId, leaves: &mut Inputs) {
        let (host, Some(class)) = (builder.host, ty.class()) else { return leaves.push(value) };
        for (index, field) in builder.value_fields(value, class).into_iter().enumerate() {
            CType::take_apart(builder, host.field_type(host.class(class).field_id(index)), field, leaves);
        }
    }

    fn leaves_of(&self, builder: &mut Builder, value: NodeId) -> Inputs {
        let mut leaves = Inputs::new();
        CType::take_apart(builder, self.ty, value, &mut leaves);
        leaves
    }

    fn put_together(builder: &mut Builder, ty: Type, leaves: &mut dyn Iterator<Item = NodeId>) -> NodeId {
        let (host, Some(class)) = (builder.host, ty.class()) else { return leaves.next().expect("a leaf") };
        let types = (0..host.class(class).fields.len()).map(|index| host.field_type(host.class(class).field_id(index)));
        let fields: Inputs = types.map(|ty| CType::put_together(builder, ty, leaves)).collect();
        let (tag, pointer) = (builder.int(1), builder.null());
        builder.assemble(class, tag, pointer, &fields)
    }

    fn with_leaves(
        &self,
        builder: &mut Builder,
        mut leaf: impl FnMut(&mut Builder, Primitive, u32) -> NodeId,
    ) -> NodeId {
        let leaves: Inputs = self.leaves.iter().map(|&(primitive, offset)| leaf(builder, primitive, offset)).collect();
        CType::put_together(builder, self.ty, &mut leaves.into_iter())
    }

    /// The value as `long` words. A lone integer is widened, as C compilers expect of a narrow argument.
    pub fn pack(&self, builder: &mut Builder, value: NodeId) -> Inputs {
        if self.ty.kind() == Kind::Int {
            return Inputs::from_slice(&[builder.convert(value, Primitive::Long)]);
        }
        let leaves = self.leaves_of(builder, value);
        let numbers =
            |word| self.leaves_in(word).map(|(index, primitive, offset)| (leaves[index], primitive, offset.into()));
        (0..self.size.div_ceil(8)).map(|word| builder.pack_bits(numbers(word))).collect()
    }

    pub fn unpack(&self, builder: &mut Builder, words: &[NodeId]) -> NodeId {
        self.with_leaves(builder, |builder, primitive, offset| {
            builder.extract_bits(words[offset as usize / 8], primitive, offset % 8)
        })
    }

    pub fn load(&self, builder: &mut Builder, pointer: NodeId) -> NodeId {
        self.with_leaves(builder, |builder, primitive, offset| {
            // Nothing says that foreign memory holds a valid boolean.
            let stored = if primitive == Primitive::Boolean { Primitive::Byte } else { primitive };
            let access = Access::raw(Storage::Primitive(stored), offset as usize);
            let number = builder.load(access, &[pointer], Stamp::of_primitive(stored));
            builder.convert(number, primitive)
        })
    }

    pub fn store(&self, builder: &mut Builder, pointer: NodeId, value: NodeId) {
        for (&(primitive, offset), leaf) in self.leaves.iter().zip(self.leaves_of(builder, value)) {
            builder.store(Access::raw(Storage::Primitive(primitive), offset as usize), leaf, &[pointer]);
        }
    }
}

/// Where the words of a C function's parameters and result travel. [`Place::Overflow`] is the stack.
#[derive(Clone)]
pub struct CSignature {
    pub parameters: Vec<(CType, Vec<Place>)>,
    /// Its words by their indices in [`C_RESULTS`], or else it goes where a hidden first argument points.
    pub result: Option<(CType, Option<Vec<usize>>)>,
}

impl CSignature {
    pub fn of(host: &dyn Host, signature: &Signature) -> Result<CSignature, Error> {
        let result = signature.result.map(|ty| CType::of(host, ty)).transpose()?.map(|ty| {
            let mut next = [0.., 2..];
            let registers =
                ty.classify().map(|words| words.iter().flat_map(|&it| next[usize::from(it)].next()).collect());
            (ty, registers)
        });
        let (mut integers, mut floats, mut stack) = (usize::from(matches!(result, Some((_, None)))), 0, 0);
        let next = |counter: &mut usize| std::mem::replace(counter, *counter + 1);
        let parameters = signature.parameters.iter().map(|&ty| {
            let ty = CType::of(host, ty)?;
            // A struct goes in registers only if all of it does.
            let words = ty.classify().filter(|words| {
                let floating = words.iter().filter(|&&it| it).count();
                floats + floating <= FLOAT_REGISTERS && integers + words.len() - floating <= ARGUMENT_REGISTERS
            });
            let places = (0..ty.size.div_ceil(8) as usize).map(|word| match &words {
                Some(words) if words[word] => Place::Float(next(&mut floats)),
                Some(_) => Place::Integer(next(&mut integers)),
                None => Place::Overflow(next(&mut stack)),
            });
            let places = places.collect();
            Ok((ty, places))
        });
        Ok(CSignature { parameters: parameters.collect::<Result<_, Error>>()?, result })
    }

    /// Calls the C function of a leaf method, and gives its result.
    pub fn call(&self, builder: &mut Builder, method: MethodId, arguments: &[NodeId]) -> Option<NodeId> {
        let mut words: Vec<(Place, NodeId)> = Vec::new();
        let buffer = matches!(self.result, Some((_, None))).then(|| {
            let thread = builder.floating(Op::Thread, &[], Stamp::any(Kind::Long));
            builder.with(Binary::Add, thread, offsets::OVERFLOW as i64)
        });
        words.extend(buffer.map(|buffer| (Place::Integer(0), buffer)));
        for ((ty, places), &argument) in self.parameters.iter().zip(arguments) {
            if let [place @ (Place::Integer(_) | Place::Float(_))] = places[..]
                && ty.ty.class().is_none()
            {
                words.push((place, argument));
                continue;
            }
            for (&place, word) in places.iter().zip(ty.pack(builder, argument)) {
                words.push((
                    place,
                    if let Place::Float(_) = place { builder.unary(Unary::Reinterpret, word) } else { word },
                ));
            }
        }
        // Words reach the stack only once the integer registers are full.
        if words.iter().any(|(place, _)| matches!(place, Place::Overflow(_))) {
            let used = words.iter().filter(|(place, _)| matches!(place, Place::Integer(_))).count();
            words.extend((used..ARGUMENT_REGISTERS).map(|index| (Place::Integer(index), builder.zero(Kind::Long))));
        }
        words.sort_by_key(|&(place, _)| place);
        let words: Inputs = words.into_iter().map(|(_, word)| word).collect();

        if let Some(Storage::Primitive(primitive)) = self.result.as_ref().map(|(ty, _)| ty.ty.storage()) {
            let number = builder.fixed(Op::Foreign(method), &words, Stamp::any(primitive.kind()));
            return Some(builder.convert(number, primitive));
        }
        let call = builder.emit(Op::Foreign(method), &words);
        let (ty, registers) = self.result.as_ref()?;
        let Some(registers) = registers else { return Some(ty.load(builder, buffer?)) };
        let words = registers.iter().map(|&index| {
            let word = builder.fixed(Op::ResultWord(index as u16), &[call], Stamp::any(C_RESULTS[index]));
            if C_RESULTS[index].is_floating() { builder.unary(Unary::Reinterpret, word) } else { word }
        });
        let words: Inputs = words.collect();
        Some(ty.unpack(builder, &words))
    }
}
