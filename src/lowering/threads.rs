//! What a host with [`Threads`](crate::host::Threads) asks for. Each of the three phases stands as late as it can, so
//! that it does nothing for objects that are removed.

use cranelift_entity::SecondaryMap;

use super::WORD;
use crate::Bailout;
use crate::builder::{Source, map_nodes};
use crate::graph::{BlockId, Graph};
use crate::host::{Host, Kind, Primitive, Storage};
use crate::nodes::{Access, Fence, Location, NodeId, Op, Stamp};

/// Puts fences round volatile accesses and locks, before anything can move or merge the accesses near them.
pub fn fence_volatiles(graph: &Graph, host: &dyn Host) -> Result<Graph, Bailout> {
    let is_volatile = |access: Access| match (access.location, host.threads()) {
        (Location::Field(field), Some(threads)) => threads.is_volatile(field),
        (Location::Static(address), Some(threads)) => threads.is_volatile_static(address),
        _ => false,
    };
    map_nodes(&Source::new(graph, host)?, |cx, old, operands| {
        let (before, after) = match graph[old].op {
            // The first makes this a read of memory, whatever an earlier access has shown.
            Op::Load(access) if is_volatile(access) => (Some(Fence::Acquire), Some(Fence::Acquire)),
            Op::Store(access) if is_volatile(access) => (Some(Fence::Release), Some(Fence::Full)),
            Op::Lock => (None, Some(Fence::Acquire)),
            Op::Unlock => (Some(Fence::Release), None),
            _ => return None,
        };
        before.map(|fence| cx.builder.emit(Op::Fence(fence), &[]));
        let value = cx.copy_with(old, operands);
        after.map(|fence| cx.builder.emit(Op::Fence(fence), &[]));
        Some(value)
    })
}

/// Makes each access to a mutable flat slot one access to a word, which no thread can see torn.
pub fn make_flat_accesses_atomic(graph: &Graph, host: &dyn Host) -> Result<Graph, Bailout> {
    let mut is_too_wide = false;
    let graph = map_nodes(&Source::new(graph, host)?, |cx, old, operands| {
        let (Op::Load(access) | Op::Store(access)) = graph[old].op else { return None };
        let Storage::Flat(class) = access.storage else { return None };
        if access.location.is_final(host) {
            return None;
        }
        let (builder, info) = (&mut cx.builder, host.class(class));
        let Some(size) = info.flat?.atomic_size(info) else {
            is_too_wide = true;
            return None;
        };
        let primitive = [Primitive::Byte, Primitive::Short, Primitive::Int, Primitive::Long][size.ilog2() as usize];
        let whole = Access { storage: Storage::Primitive(primitive), ..access };
        let number = |storage| {
            if let Storage::Primitive(primitive) = storage {
                primitive
            } else {
                unreachable!("an atomic slot holds numbers")
            }
        };
        if let Op::Load(_) = graph[old].op {
            let word = builder.load(whole, operands, Stamp::of_primitive(primitive));
            let word = builder.convert(word, Primitive::Long);
            return Some(builder.read_flat(class, 0, &mut |builder, leaf| {
                builder.extract_bits(word, number(leaf.storage), leaf.offset)
            }));
        }
        let mut leaves = Vec::new();
        builder.flat_leaves(operands[0], class, 0, &mut leaves);
        let word =
            builder.pack_bits(leaves.iter().map(|&(leaf, value)| (value, number(leaf.storage), leaf.offset.into())));
        let word = if whole.storage == WORD { word } else { builder.extract_bits(word, primitive, 0) };
        builder.store(whole, word, &operands[1..]);
        Some(word)
    })?;
    if is_too_wide {
        Err(Bailout::Unsupported("a mutable flat slot that other threads could see torn"))
    } else {
        Ok(graph)
    }
}

/// Polls at each loop header, and fences new objects before anything that could show them to another thread.
pub fn poll_and_publish(graph: &Graph, host: &dyn Host) -> Result<Graph, Bailout> {
    let source = Source::new(graph, host)?;
    let (schedule, cfg) = (&source.schedule, &source.schedule.cfg);
    let is_reference = |&node: &NodeId| graph[node].stamp.kind() == Some(Kind::Reference);
    let constructs = |node: NodeId| match graph[node].op {
        Op::New(_) | Op::NewArray(_) | Op::Initialize(_) => true,
        Op::Store(access) => access.location.is_final(host),
        _ => false,
    };
    let publishes = |node: NodeId| match graph[node].op {
        Op::Store(_) => is_reference(&graph[node].inputs[0]),
        Op::Invoke(..) | Op::Native(_) | Op::Return | Op::Throw => graph[node].inputs.iter().any(is_reference),
        _ => false,
    };
    let (mut is_open_after, mut needs_fence) =
        (SecondaryMap::<BlockId, bool>::new(), SecondaryMap::<NodeId, bool>::new());
    for &block in &cfg.blocks {
        let in_loop = cfg.loop_blocks(block).iter().flat_map(|&inside| &schedule.nodes[inside]);
        let mut is_open =
            graph[block].predecessors.iter().any(|&from| is_open_after[from]) || in_loop.copied().any(constructs);
        for &node in &schedule.nodes[block] {
            needs_fence[node] = is_open && publishes(node);
            is_open = (is_open && !needs_fence[node]) || constructs(node);
        }
        is_open_after[block] = is_open;
    }
    map_nodes(&source, |cx, old, _| {
        let block = schedule.block_of[old];
        if needs_fence[old] {
            cx.builder.emit(Op::Fence(Fence::Publish), &[]);
        } else if graph[old].op == Op::Begin && cfg.innermost_loop(block) == Some(block) {
            cx.builder.emit(Op::Poll, &[]);
        }
        None
    })
}
