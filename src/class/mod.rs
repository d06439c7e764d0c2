//! Many students: intake, roster, scores and similarity.

pub mod attention;
mod grade;
pub mod intake;
pub mod policy;
mod results;
mod roster;
pub mod similarity;

pub use grade::{Graded, grade};
pub use policy::Policy;
pub use results::*;
pub use roster::Roster;
