//! Objects, arrays and globals. An access through something that may be null checks it, and throws.

use super::builder::{Action, Local, Role};
use super::{Error, FunctionBuilder, Value, fail};
use crate::host::{ClassId, ClassKind, FieldId, Kind, StaticField, Storage, Type};
use crate::nodes::{Access, Condition, FaultKind, Op, Stamp, TypeTest};

impl FunctionBuilder<'_> {
    fn reference(&self, value: Value, operation: &str) -> Result<(Local, Type), Error> {
        match self.operand(value)? {
            (local, ty) if ty.kind() == Kind::Reference => Ok((local, ty)),
            (_, ty) => fail!("{operation} takes a reference, but this is {}", ty.name(self.host)),
        }
    }

    /// Checks a reference, unless its type says that it is not null.
    pub(super) fn present(&mut self, local: Local) -> Local {
        let Type::Reference(class) = self.ty(local) else { return local };
        self.throwing(class.map_or(self.ty(super::builder::EXCEPTION), Type::NonNull), [local], |it, operands| {
            let is_null = it.builder.is_null(operands[0]);
            it.throw_if(is_null, FaultKind::NullPointer, |_| None);
            operands[0]
        })
    }

    /// The reference, with a type that says that it is not null. Throws if it is.
    pub fn non_null(&mut self, value: Value) -> Value {
        self.checked(|this| this.reference(value, "a test for null").map(|(local, _)| this.present(local)))
    }

    /// Whether a reference is null.
    pub fn is_null(&mut self, value: Value) -> Value {
        self.checked(|this| {
            Ok(this.step(Type::BOOLEAN, [this.reference(value, "a test for null")?.0], |it, operands| {
                it.builder.is_null(operands[0])
            }))
        })
    }

    fn test_for(&self, class: ClassId) -> TypeTest {
        TypeTest { exact: self.host.class(class).array().is_some(), ..TypeTest::instance_of(class) }
    }

    /// Whether a reference is an instance of a class. One of another class with the same structure is not.
    pub fn is_instance(&mut self, value: Value, class: ClassId) -> Value {
        self.checked(|this| {
            let ((local, _), test) = (this.reference(value, "a class test")?, this.test_for(class));
            Ok(this.step(Type::BOOLEAN, [local], move |it, operands| it.builder.type_test(operands[0], test)))
        })
    }

    /// The reference, as one of a class. Throws unless it is null or an instance.
    pub fn cast(&mut self, value: Value, class: ClassId) -> Value {
        self.checked(|this| {
            let ((local, ty), test) = (this.reference(value, "a cast")?, this.test_for(class).or_null());
            let ty = if let Type::NonNull(_) = ty { Type::NonNull(class) } else { Type::Reference(Some(class)) };
            Ok(this.throwing(ty, [local], move |it, operands| {
                let passes = it.builder.type_test(operands[0], test);
                let fails = it.builder.not(passes);
                it.throw_if(fails, FaultKind::ClassCast, |builder| {
                    Some([builder.class_of(operands[0]), builder.int(class.0 as i32)])
                });
                operands[0]
            }))
        })
    }

    /// An `int` that is the same for references that compare equal.
    pub fn hash(&mut self, value: Value) -> Value {
        self.checked(|this| {
            Ok(this.step(Type::INT, [this.reference(value, "`hash`")?.0], |it, operands| {
                it.need_checkpoint();
                it.builder.fixed(Op::IdentityHash, operands, Stamp::any(Kind::Int))
            }))
        })
    }

    /// The fields of a class that can have instances.
    fn fields_of(&self, class: ClassId) -> Result<Vec<FieldId>, Error> {
        let info = self.host.class(class);
        if info.is_abstract || info.array().is_some() {
            fail!("`{}` cannot be constructed: it is abstract, an array class, or not defined yet", info.name);
        }
        Ok((0..info.fields.len()).map(|index| info.field_id(index)).collect())
    }

    pub(super) fn field_name(&self, field: FieldId) -> String {
        let info = self.host.class(field.holder);
        format!("`{}.{}`", info.name, info.fields[field.index as usize].name)
    }

    fn field_named(&self, ty: Type, name: &str) -> Result<FieldId, Error> {
        let info = ty.class().map(|class| self.host.class(class));
        let found =
            info.and_then(|info| Some(info.field_id(info.fields.iter().rposition(|field| field.name == name)?)));
        found.ok_or_else(|| Error::new(format_args!("{} has no field `{name}`", ty.name(self.host))))
    }

    /// A new object with a value for each field, inherited ones first. The compiler keeps it off the heap if it can.
    pub fn construct(&mut self, class: ClassId, values: &[Value]) -> Value {
        self.checked(|this| {
            let fields = this.fields_of(class)?;
            if fields.len() != values.len() {
                fail!("`{}` has {} fields, not {}", this.host.class(class).name, fields.len(), values.len());
            }
            let values = fields.iter().zip(values).map(|(&field, &value)| this.field_value(field, value));
            let values = values.collect::<Result<Vec<_>, _>>()?;
            let is_union = this.host.class(class).has_overlap(this.host).map_err(Error::new)?;
            if is_union {
                fail!(
                    "the fields of `{}` overlap, so allocate it and set those that are wanted",
                    this.host.class(class).name
                );
            }
            Ok(this.step(Type::NonNull(class), values, move |it, values| {
                it.need_checkpoint();
                let object = it.builder.new_instance(class);
                for (&field, &value) in fields.iter().zip(values) {
                    it.builder.emit(Op::Initialize(Access::field(it.host, field)), &[value, object]);
                }
                it.builder.initialized(object)
            }))
        })
    }

    fn field_value(&mut self, field: FieldId, value: Value) -> Result<Local, Error> {
        let (host, info) = (self.host, self.host.class(field.holder));
        self.fitted(value, host.field_type(field), || {
            format!("`{}.{}`", info.name, info.fields[field.index as usize].name)
        })
    }

    /// A new *larval* object, whose fields are zero. It can have them set and be put in a frame, but has no other use
    /// until [`initialize`](Self::initialize).
    pub fn allocate(&mut self, class: ClassId) -> Value {
        self.checked(|this| {
            let required = this
                .fields_of(class)?
                .into_iter()
                .filter(|&field| matches!(this.host.field_type(field), Type::NonNull(_)));
            let required: Vec<_> = required.collect();
            let marks =
                required.into_iter().map(|field| (field, this.add_local(Type::INT, Role::Field(field)))).collect();
            let larva = this.step(Type::NonNull(class), [], move |it, _| {
                it.need_checkpoint();
                it.builder.new_instance(class)
            });
            this.locals[larva as usize].1 = Role::Larva(class, marks);
            Ok(larva)
        })
    }

    /// Ends an object's larval state, and gives it for any use. Each field that cannot be null must have been set.
    pub fn initialize(&mut self, larva: Value) -> Value {
        self.checked(|this| {
            let larva = this.local(larva)?;
            let Role::Larva(class, ref marks) = this.locals[larva as usize].1 else {
                fail!("this object is initialized already")
            };
            let operands: Vec<_> = [larva].into_iter().chain(marks.iter().map(|&(_, mark)| mark)).collect();
            let object = this.step(Type::NonNull(class), operands, |it, operands| it.builder.initialized(operands[0]));
            this.record(Some(larva), [], Action::Forget);
            Ok(object)
        })
    }

    /// Reads a field.
    pub fn field(&mut self, object: Value, name: &str) -> Value {
        self.checked(|this| {
            let (object, ty) = this.operand(object)?;
            let (field, object) = (this.field_named(ty, name)?, this.present(object));
            let ty = this.host.field_type(field);
            Ok(this.step(ty, [object], move |it, operands| match it.host.class(field.holder).kind {
                ClassKind::Value => it.builder.value_field(operands[0], field),
                _ => {
                    it.need_checkpoint();
                    it.builder.load(Access::field(it.host, field), operands, Stamp::declared(it.host, ty))
                }
            }))
        })
    }

    /// Sets a field. One that is final, or belongs to a value, can be set only while the object is larval.
    pub fn set_field(&mut self, object: Value, name: &str, value: Value) {
        self.attempt(|this| {
            let object = this.local(object)?;
            let field = this.field_named(this.ty(object), name)?;
            let info = this.host.class(field.holder);
            let mark = match &this.locals[object as usize].1 {
                Role::Larva(_, marks) => marks.iter().find(|&&(other, _)| other == field).map(|&(_, mark)| mark),
                _ if matches!(info.kind, ClassKind::Value) => {
                    fail!("{} cannot be set: the value is initialized", this.field_name(field))
                }
                _ if info.fields[field.index as usize].is_final => {
                    fail!("{} cannot be set: it is final", this.field_name(field))
                }
                _ => None,
            };
            let operands = [this.field_value(field, value)?, this.present(object)];
            this.effect(operands, move |it, operands| it.store(Access::field(it.host, field), operands));
            mark.into_iter()
                .for_each(|mark| this.record(Some(mark), [], Action::Build(Box::new(|it, _| it.builder.int(1)))));
            Ok(())
        });
    }

    /// A new array of an array class, with an `int` length. Its elements are zero or null.
    pub fn new_array(&mut self, class: ClassId, length: Value) -> Value {
        self.checked(|this| {
            let length = this
                .element_type(Type::NonNull(class))
                .and_then(|_| this.fitted(length, Type::INT, || "a length".into()))?;
            Ok(this.throwing(Type::NonNull(class), [length], move |it, operands| {
                let zero = it.builder.int(0);
                let is_negative = it.builder.compare(Condition::Less, operands[0], zero);
                it.throw_if(is_negative, FaultKind::NegativeArraySize, |_| Some([operands[0]; 2]));
                it.need_checkpoint();
                it.builder.new_array(class, operands[0])
            }))
        })
    }

    fn element_type(&self, ty: Type) -> Result<(Access, Type), Error> {
        let Some((class, array)) = ty.class().and_then(|class| Some((class, self.host.class(class).array()?))) else {
            fail!("{} is not an array", ty.name(self.host))
        };
        let ty = if let Storage::Primitive(primitive) = array.storage {
            Type::Primitive(primitive)
        } else {
            Type::Reference(array.element)
        };
        Ok((Access::element_of(self.host, class), ty))
    }

    /// The length of an array.
    pub fn length(&mut self, array: Value) -> Value {
        self.checked(|this| {
            let (array, ty) = this.operand(array)?;
            let array = this.element_type(ty).map(|_| this.present(array))?;
            Ok(this.step(Type::INT, [array], |it, operands| it.builder.array_length(operands[0])))
        })
    }

    /// An array and an index that have been checked.
    fn address(&mut self, array: Local, index: Value) -> Result<[Local; 2], Error> {
        let (index, array) = (self.fitted(index, Type::INT, || "an index".into())?, self.present(array));
        let index = self.throwing(Type::INT, [array, index], |it, operands| {
            let (index, length) = (operands[1], it.builder.array_length(operands[0]));
            let is_within = it.builder.compare(Condition::Below, index, length);
            let is_outside = it.builder.not(is_within);
            it.throw_if(is_outside, FaultKind::OutOfBounds, |_| Some([index, length]));
            index
        });
        Ok([array, index])
    }

    /// Reads an element. Throws if the index is out of bounds.
    pub fn element(&mut self, array: Value, index: Value) -> Value {
        self.checked(|this| {
            let (array, ty) = this.operand(array)?;
            let ((access, ty), address) = (this.element_type(ty)?, this.address(array, index)?);
            Ok(this.step(ty, address, move |it, address| {
                it.need_checkpoint();
                it.builder.load(access, address, Stamp::declared(it.host, ty))
            }))
        })
    }

    /// Sets an element. Throws if the index is out of bounds.
    pub fn set_element(&mut self, array: Value, index: Value, value: Value) {
        self.attempt(|this| {
            let (array, ty) = this.operand(array)?;
            let (access, ty) = this.element_type(ty)?;
            let (value, [array, index]) =
                (this.fitted(value, ty, || "the element".into())?, this.address(array, index)?);
            this.effect([value, array, index], move |it, operands| it.store(access, operands));
            Ok(())
        });
    }

    /// Reads a global.
    pub fn global(&mut self, global: &StaticField) -> Value {
        let global = global.clone();
        self.checked(|this| {
            Ok(this.step(global.ty, [], move |it, _| {
                let access = it.builder.static_access(&global);
                it.builder.load(access, &[], Stamp::declared(it.host, global.ty))
            }))
        })
    }

    /// Sets a global that is not final.
    pub fn set_global(&mut self, global: &StaticField, value: Value) {
        let global = global.clone();
        self.attempt(|this| {
            if global.is_final {
                fail!("`{}` cannot be set: it is final", global.name);
            }
            let value = this.fitted(value, global.ty, || format!("`{}`", global.name))?;
            this.effect([value], move |it, operands| {
                let access = it.builder.static_access(&global);
                it.store(access, operands);
            });
            Ok(())
        });
    }
}
