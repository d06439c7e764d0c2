//! Languages: toolchains as data, source decoding, style detection, drivers and building.

pub mod front;
