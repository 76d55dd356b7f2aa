//! The cells and tables that compiled code calls and tests through.
//!
//! A direct call reads its entry's cell. Dispatch, subtype tests and class flags each index a table by class id, so
//! they take constant time and ask nothing of the host's class layout. A table exists only once compiled code needs it.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize, Ordering::Relaxed};

use memmap2::{MmapOptions, MmapRaw};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{CodeBlock, CodeMemory, adapters, deoptimize};
use crate::OverlapError;
use crate::host::{ClassId, Host, Intrinsic, MAX_CLASSES, MethodId};
use crate::nodes::{ClassFlag, Routine, Specialized, Symbol, Target};
use crate::scalarize::{Convention, Conventions};
use crate::speculation::{CodeSizes, FailureLog, Hierarchy};
use crate::target::{self, Handler};
use crate::{Bailout, EntryId};

/// A subtype table holds 1 for a subtype, 0 for another class, and this for null.
pub const NULL_IN_TYPE_TABLE: u8 = 2;

pub struct Entry {
    pub id: EntryId,
    pub method: MethodId,
    pub convention: Arc<Convention>,
    /// The entry that the method's own task compiles, unless it is this one.
    pub primary: Option<Arc<Entry>>,
    /// The address of its code, or else of its thunk.
    cell: AtomicUsize,
    thunk: AtomicUsize,
    /// The places in dispatch tables that hold the same.
    copies: Mutex<Vec<(Arc<Table>, ClassId)>>,
    /// How often it has fallen back on the primary entry's code.
    pub detours: AtomicU32,
}

impl Entry {
    pub fn is_compiled(&self) -> bool {
        self.cell.load(Relaxed) != self.thunk.load(Relaxed)
    }

    pub fn leads_to(&self, address: usize) -> bool {
        self.cell.load(Relaxed) == address
    }

    /// Sends its callers to code, or back to the interpreter.
    pub fn redirect(&self, code: Option<usize>) {
        let address = code.unwrap_or(self.thunk.load(Relaxed));
        self.cell.store(address, Relaxed);
        self.detours.store(0, Relaxed);
        self.copies.lock().iter().for_each(|(table, class)| table.word(*class).store(address, Relaxed));
    }
}

/// A method that is called by dispatch. All that override it are entered with its convention.
pub struct Selector {
    pub method: MethodId,
    pub convention: Arc<Convention>,
    table: Arc<Table>,
    /// What the table holds for a class until its first call.
    thunk: AtomicUsize,
}

pub struct RoutineEntry {
    pub routine: Routine,
    pub convention: Arc<Convention>,
}

/// Zeroed memory with room for a word for each class, of which only the pages in use are backed.
struct Table(MmapRaw);

impl Table {
    fn new() -> io::Result<Self> {
        Ok(Table(MmapOptions::new().len(MAX_CLASSES as usize * size_of::<usize>()).map_anon()?.into()))
    }

    fn for_types() -> io::Result<Self> {
        Table::new().inspect(|table| table.byte(ClassId(0)).store(NULL_IN_TYPE_TABLE, Relaxed))
    }

    fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }

    fn byte(&self, class: ClassId) -> &AtomicU8 {
        assert!(class.0 < MAX_CLASSES);
        // SAFETY: it is within the mapping, which is only ever accessed atomically or by compiled code.
        unsafe { AtomicU8::from_ptr(self.0.as_mut_ptr().add(class.0 as usize)) }
    }

    fn word(&self, class: ClassId) -> &AtomicUsize {
        assert!(class.0 < MAX_CLASSES);
        // SAFETY: as for a byte, and the mapping is aligned.
        unsafe { AtomicUsize::from_ptr(self.0.as_mut_ptr().cast::<usize>().add(class.0 as usize)) }
    }
}

#[derive(Default)]
struct Links {
    entries: Vec<Arc<Entry>>,
    /// By method and the address of the convention, which is unique.
    entry_ids: FxHashMap<(MethodId, usize), EntryId>,
    selectors: FxHashMap<Target, Arc<Selector>>,
    routines: FxHashMap<Routine, (Box<RoutineEntry>, usize)>,
    subtypes: FxHashMap<ClassId, Table>,
    thunks: Vec<CodeBlock>,
}

/// What the Java thread and the compiler threads share.
pub struct Linker {
    pub host: Arc<dyn Host>,
    pub conventions: Conventions,
    pub hierarchy: Arc<Hierarchy>,
    pub log: FailureLog,
    pub sizes: CodeSizes,
    pub memory: Arc<CodeMemory>,
    has_overlaps: AtomicBool,
    deoptimizer: CodeBlock,
    flags: Table,
    /// For each array class, the subtype table of its element, or `no_subtypes` until a store has needed that.
    element_tables: Table,
    no_subtypes: Table,
    links: Mutex<Links>,
}

impl Linker {
    pub fn new(host: Arc<dyn Host>) -> io::Result<Self> {
        let (memory, hierarchy) = (CodeMemory::new()?, Arc::<Hierarchy>::default());
        let deoptimizer =
            memory.store(&target::thunk(deoptimize::on_exit, std::ptr::null())).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(Linker {
            conventions: Conventions::new(hierarchy.clone()),
            hierarchy,
            log: FailureLog::new(host.has_interpreter()),
            host,
            has_overlaps: AtomicBool::new(false),
            sizes: CodeSizes::default(),
            memory,
            deoptimizer,
            flags: Table::new()?,
            element_tables: Table::new()?,
            no_subtypes: Table::for_types()?,
            links: Mutex::default(),
        })
    }

    /// Enters a new class in every table.
    pub fn define(&self, class: ClassId) -> Result<(), OverlapError> {
        let (links, info) = (self.links.lock(), self.host.class(class));
        self.has_overlaps.fetch_or(info.has_overlap(&*self.host)?, Relaxed);
        let flags = [ClassFlag::Value, ClassFlag::FlatArray].into_iter().filter(|flag| flag.is_set_for(info));
        self.flags.byte(class).store(flags.map(|flag| flag as u8).sum(), Relaxed);
        self.element_tables.word(class).store(self.no_subtypes.address(), Relaxed);
        for (&target, table) in &links.subtypes {
            table.byte(class).store(self.host.is_subtype(class, target).into(), Relaxed);
        }
        for selector in links.selectors.values() {
            selector.table.word(class).store(selector.thunk.load(Relaxed), Relaxed);
        }
        self.hierarchy.define(class);
        Ok(())
    }

    pub fn has_overlaps(&self) -> bool {
        self.has_overlaps.load(Relaxed)
    }

    pub fn deoptimizer(&self) -> usize {
        self.deoptimizer.address()
    }

    pub fn flag_table(&self) -> usize {
        self.flags.address()
    }

    pub fn address(&self, symbol: Symbol) -> Result<usize, Bailout> {
        match symbol {
            Symbol::Entry(
                target @ (Target::Virtual(method) | Target::Specialized(Specialized { method, is_virtual: true, .. })),
            ) => self.dispatch_table(target, method),
            Symbol::Entry(target @ (Target::Direct(method) | Target::Specialized(Specialized { method, .. }))) => {
                Ok(self.entry_by(method, self.convention(target))?.cell.as_ptr() as usize)
            }
            Symbol::Entry(Target::Routine(routine)) => self.routine(routine),
            Symbol::ElementTables => Ok(self.element_tables.address()),
            Symbol::Young => Ok(self.host.heap_layout().young.start),
            Symbol::Mirrors => Ok(self.host.heap_layout().mirrors),
        }
    }

    /// The C function of a leaf method.
    pub fn foreign(&self, method: MethodId) -> Result<usize, Bailout> {
        match self.host.method(method).intrinsic {
            Some(Intrinsic::Leaf(address @ 1..)) => Ok(address),
            _ => Err(Bailout::Unsupported("a foreign call of a function that was not found")),
        }
    }

    pub fn subtype_table(&self, target: ClassId) -> Result<usize, Bailout> {
        let mut links = self.links.lock();
        if let Some(table) = links.subtypes.get(&target) {
            return Ok(table.address());
        }
        let table = Table::for_types().map_err(|_| Bailout::OutOfMemory)?;
        self.hierarchy
            .classes()
            .for_each(|class| table.byte(class).store(self.host.is_subtype(class, target).into(), Relaxed));
        Ok(links.subtypes.entry(target).or_insert(table).address())
    }

    /// Whether arrays of one class can hold objects of another. Compiled code can then look that up itself.
    pub fn can_store(&self, array: ClassId, class: ClassId) -> bool {
        let Some(element) = self.host.class(array).array().and_then(|array| array.element) else { return false };
        if let Ok(table) = self.subtype_table(element) {
            self.element_tables.word(array).store(table, Relaxed);
        }
        self.host.is_subtype(class, element)
    }

    pub fn convention(&self, target: Target) -> Arc<Convention> {
        self.conventions.of(&*self.host, target)
    }

    /// The data must live as long as the linker.
    fn thunk<T>(&self, links: &mut Links, handler: Handler, data: &T) -> Result<usize, Bailout> {
        let block =
            self.memory.store(&target::thunk(handler, std::ptr::from_ref(data).cast())).ok_or(Bailout::OutOfMemory)?;
        Ok(links.thunks.push_mut(block).address())
    }

    pub fn primary_entry(&self, method: MethodId) -> Result<Arc<Entry>, Bailout> {
        self.entry(method, self.convention(Target::Direct(method)), None)
    }

    /// The entry of a method that has this convention, which may be the primary one.
    fn entry_by(&self, method: MethodId, convention: Arc<Convention>) -> Result<Arc<Entry>, Bailout> {
        self.entry(method, convention, Some(self.primary_entry(method)?))
    }

    pub fn entry_by_id(&self, id: EntryId) -> Arc<Entry> {
        self.links.lock().entries[id.0].clone()
    }

    fn entry(
        &self,
        method: MethodId,
        convention: Arc<Convention>,
        primary: Option<Arc<Entry>>,
    ) -> Result<Arc<Entry>, Bailout> {
        let (mut links, key) = (self.links.lock(), (method, Arc::as_ptr(&convention) as usize));
        if let Some(id) = links.entry_ids.get(&key) {
            return Ok(links.entries[id.0].clone());
        }
        let id = EntryId(links.entries.len());
        let (cell, thunk, copies, detours) = Default::default();
        let entry = Arc::new(Entry { id, method, convention, primary, cell, thunk, copies, detours });
        entry.thunk.store(self.thunk(&mut links, adapters::on_call, &*entry)?, Relaxed);
        entry.redirect(None);
        links.entry_ids.insert(key, id);
        Ok(links.entries.push_mut(entry).clone())
    }

    fn dispatch_table(&self, target: Target, method: MethodId) -> Result<usize, Bailout> {
        let convention = self.convention(target);
        let mut links = self.links.lock();
        if let Some(selector) = links.selectors.get(&target) {
            return Ok(selector.table.address());
        }
        let table = Arc::new(Table::new().map_err(|_| Bailout::OutOfMemory)?);
        let selector = Arc::new(Selector { method, convention, table, thunk: AtomicUsize::new(0) });
        let thunk = self.thunk(&mut links, adapters::on_dispatch, &*selector)?;
        selector.thunk.store(thunk, Relaxed);
        self.hierarchy.classes().for_each(|class| selector.table.word(class).store(thunk, Relaxed));
        Ok(links.selectors.entry(target).or_insert(selector).table.address())
    }

    /// Makes a dispatch on this class go straight to its method from now on, unless memory has run out.
    pub fn bind(&self, selector: &Selector, class: ClassId, method: MethodId) {
        if let Ok(entry) = self.entry_by(method, selector.convention.clone()) {
            entry.copies.lock().push((selector.table.clone(), class));
            selector.table.word(class).store(entry.cell.load(Relaxed), Relaxed);
        }
    }

    fn routine(&self, routine: Routine) -> Result<usize, Bailout> {
        let convention = self.convention(Target::Routine(routine));
        let mut links = self.links.lock();
        if let Some(&(_, address)) = links.routines.get(&routine) {
            return Ok(address);
        }
        let entry = Box::new(RoutineEntry { routine, convention });
        let address = self.thunk(&mut links, adapters::on_routine, &*entry)?;
        links.routines.insert(routine, (entry, address));
        Ok(address)
    }
}
