//! Why each object of a run was allocated.
//!
//! `census` counts objects and keeps what the compiler has said, `verdicts` sorts that into sites, `wording` and
//! `hints` find the sentences, and `text` and `page` show the sites.

mod census;
mod hints;
mod page;
mod site;
mod text;
mod verdicts;
mod wording;

pub use self::census::Census;
pub use self::site::{AllocationSite, Line, Reason};
pub use self::text::{Detail, explanation};
