//! Sandboxed work normally shares the machine. A case whose time is in doubt gets it alone.

use std::sync::{PoisonError, RwLock};

static MACHINE: RwLock<()> = RwLock::new(());

pub fn shared<T>(work: impl FnOnce() -> T) -> T {
    let _turn = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
    work()
}

/// Waits until this judge runs nothing else, and holds the rest back meanwhile.
pub fn alone<T>(work: impl FnOnce() -> T) -> T {
    let _turn = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
    work()
}
