//! Many students: intake, roster, scores and similarity.

pub mod attention;
mod grade;
pub mod intake;
pub mod policy;
mod journal;
mod results;
pub mod shards;
mod stored;
mod roster;
pub mod similarity;

pub use grade::{Graded, Grader};
pub use journal::Journal;
pub use stored::{Move, RESULTS, Standings};
pub use policy::Policy;
pub use results::*;
pub use roster::Roster;
