//! Classes and methods: loading, linking and initialization.

mod class;
mod declared;
mod define;
mod initialize;
mod layout;
mod link;
mod load;
mod method;
mod unions;

use std::sync::Arc;

use exuvia::host::{ClassId, HeapLayout, MethodId};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

pub use self::class::{Class, Elements, Place, State};
pub use self::initialize::StrictStatics;
pub use self::layout::Content;
pub use self::link::{Loaded, Resolver};
pub use self::load::Loader;
pub use self::method::Method;
use crate::classfile::Name;
use crate::heap::{Address, Arena, Globals};

pub type ClassRef = &'static Class;
pub type MethodRef = &'static Method;

/// The metadata of a VM. Only the Java thread adds classes, and the compiler reads it from any thread.
pub struct Universe {
    pub heap_layout: HeapLayout,
    pub globals: Arc<Globals>,
    classes: Arena<Class>,
    methods: Arc<Arena<Method>>,
    /// The classes that the compiler has been told of.
    by_name: RwLock<FxHashMap<Name, ClassRef>>,
    /// The slots of interned strings.
    pub strings: RwLock<FxHashMap<Box<[u16]>, Address>>,
    /// What each linked `invokedynamic` or access through a variable handle calls, by [`Method::pool_key`].
    pub call_sites: RwLock<FxHashMap<(usize, u16), MethodRef>>,
}

impl Universe {
    pub fn new(heap_layout: HeapLayout, globals: Arc<Globals>) -> Universe {
        let (classes, methods, by_name, strings, call_sites) = Default::default();
        Universe { heap_layout, globals, classes, methods, by_name, strings, call_sites }
    }

    #[inline]
    pub fn class(&self, id: ClassId) -> ClassRef {
        self.classes.get(id.0 as usize - 1)
    }

    #[inline]
    pub fn method(&self, id: MethodId) -> MethodRef {
        self.methods.get(id.0 as usize)
    }

    pub fn loaded(&self, name: &str) -> Option<ClassRef> {
        self.by_name.read().get(name).copied()
    }
}
