//! Graphs for other tools: as plain data, as Graphviz DOT, and as the BGV that IGV and Seafoam open.
//!
//! [`Options::draw`](crate::Options::draw) fills [`Report::pictures`](crate::Report::pictures).

mod bgv;
mod dot;
mod picture;

pub use bgv::Bgv;
pub use picture::{Block, MethodName, Node, Picture, Role};
