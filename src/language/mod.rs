//! Languages: toolchains as data, source decoding, style detection, drivers and building.

mod build;
pub mod front;
mod gather;
mod program;
mod shortcuts;
pub mod starter;
mod steps;
mod strip;
mod submission;
mod table;
mod toolchain;
mod turns;
mod warm;

pub use build::{Builder, Rejection, Setup};
pub use front::Style;
pub use gather::Gathered;
pub use program::{Program, RunLimits, Runner};
pub use strip::{STRIP_ARGUMENT, strip_files};
pub use submission::{MAX_SOURCE, Submission};
pub use table::{Language, Languages};
pub use toolchain::Toolchain;
pub use warm::Mode;
