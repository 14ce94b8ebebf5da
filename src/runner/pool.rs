//! Workers that take numbered tasks from one queue, so that a slow task holds back no others.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

pub struct Pool(ThreadPool);

impl Pool {
    pub fn new(workers: usize) -> Result<Self> {
        Ok(Self(
            ThreadPoolBuilder::new()
                .num_threads(workers)
                .build()
                .context("cannot start the workers")?,
        ))
    }

    pub fn width(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs `work`, whose parallel iterators then use these workers.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }

    /// Has each worker run `task` once, with its own number, and returns the results in that order.
    pub fn on_each<T: Send>(&self, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        self.0.broadcast(|worker| task(worker.index()))
    }

    /// Runs `task` on each number below `count`. Every worker has a state of its own from `equip`.
    pub fn for_each<S>(
        &self,
        count: usize,
        equip: impl Fn() -> S + Sync,
        task: impl Fn(&mut S, usize) + Sync,
    ) {
        let next = AtomicUsize::new(0);
        self.0.broadcast(|_| {
            let mut state = equip();
            let tickets = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            tickets.take_while(|&index| index < count).for_each(|index| task(&mut state, index));
        });
    }
}

/// Puts results that come in any order back into that of their numbers.
pub struct InOrder<T> {
    next: usize,
    early: BTreeMap<usize, T>,
}

impl<T> InOrder<T> {
    pub fn new() -> Self {
        Self { next: 0, early: BTreeMap::new() }
    }

    /// Takes a result, and gives back with their numbers those before which all have now come.
    pub fn insert(&mut self, index: usize, result: T) -> impl Iterator<Item = (usize, T)> {
        self.early.insert(index, result);
        std::iter::from_fn(|| {
            let settled = self.early.remove_entry(&self.next)?;
            self.next += 1;
            Some(settled)
        })
    }
}
