//! Work spread over a fixed number of threads, with the results in order.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Calls `work` for each index below `count`, lowest first. Each thread has its own `state`.
pub fn map<S, T: Send>(
    jobs: usize,
    count: usize,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut state = state();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&index| index < count);
        indices
            .map(|index| (index, work(&mut state, index)))
            .collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |_| {
            std::thread::Builder::new()
                .stack_size(8 << 20)
                .spawn_scoped(scope, worker)
                .ok()
        };
        let threads: Vec<_> = (1..jobs.min(count)).filter_map(spawn).collect();
        let mut results = worker();
        for thread in threads {
            results.extend(
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
