//! Many students: intake, roster, scores and similarity.

mod grade;
pub mod intake;
mod results;
pub mod similarity;

pub use grade::{Graded, grade};
pub use results::*;
