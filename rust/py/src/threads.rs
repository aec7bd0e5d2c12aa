//! Where the core's work runs: outside Python's lock, and only on threads that exist in this process.

use std::sync::LazyLock;

use pyo3::Python;
use rayon::ThreadPoolBuilder;

/// The process that has the threads of rayon's global pool.
static FIRST_TO_WORK: LazyLock<u32> = LazyLock::new(std::process::id);

/// A fork, as `multiprocessing` makes them, would wait forever for its parent's threads. So there each
/// thread becomes a pool of its own.
pub fn unlocked<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> T {
    if std::process::id() != *FIRST_TO_WORK && rayon::current_thread_index().is_none() {
        std::mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
    }
    py.detach(work)
}
