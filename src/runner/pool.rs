//! Threads that take numbered tasks from one queue, so that a slow task delays no others.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub struct Pool(ThreadPool);

impl Pool {
    pub fn new(threads: usize) -> Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(Self(pool.context("cannot start the workers")?))
    }

    /// The number of threads.
    pub fn width(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs `work`, whose parallel iterators then use these threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }

    /// Runs `task` once on each thread, with the thread's number, and returns the results in order.
    pub fn on_each<T: Send>(&self, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        self.0.broadcast(|thread| task(thread.index()))
    }

    /// Runs `task` on each number below `count`. Each thread gets its own state from `new_state`.
    pub fn for_each<S>(
        &self,
        count: usize,
        new_state: impl Fn() -> S + Sync,
        task: impl Fn(&mut S, usize) + Sync,
    ) {
        let next = AtomicUsize::new(0);
        self.0.broadcast(|_| {
            let mut state = new_state();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= count {
                    break;
                }
                task(&mut state, index);
            }
        });
    }

    /// Runs `task` on each item, and returns the results in the items' order.
    pub fn map<I: Sync, S, T: Send>(
        &self,
        items: &[I],
        new_state: impl Fn() -> S + Sync,
        task: impl Fn(&mut S, &I) -> T + Sync,
    ) -> Vec<T> {
        let results = Mutex::new(Vec::from_iter(items.iter().map(|_| None)));
        self.for_each(items.len(), new_state, |state, index| {
            let result = task(state, &items[index]);
            results.lock()[index] = Some(result);
        });
        results.into_inner().into_iter().flatten().collect()
    }
}

/// A queue that takes numbered items in any order, and gives them back in order.
pub struct InOrder<T> {
    next: usize,
    waiting: BTreeMap<usize, T>,
}

impl<T> InOrder<T> {
    pub fn new() -> Self {
        Self { next: 0, waiting: BTreeMap::new() }
    }

    pub fn insert(&mut self, index: usize, item: T) {
        self.waiting.insert(index, item);
    }

    /// The next item with its number, if it has arrived.
    pub fn pop(&mut self) -> Option<(usize, T)> {
        let entry = self.waiting.remove_entry(&self.next)?;
        self.next += 1;
        Some(entry)
    }
}
