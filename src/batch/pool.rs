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
    settled: Vec<T>,
    early: BTreeMap<usize, T>,
}

impl<T> InOrder<T> {
    pub fn new(count: usize) -> Self {
        Self { settled: Vec::with_capacity(count), early: BTreeMap::new() }
    }

    /// `on_settled` sees each result once all before it have come.
    pub fn insert(&mut self, index: usize, result: T, mut on_settled: impl FnMut(usize, &mut T)) {
        self.early.insert(index, result);
        while let Some(mut result) = self.early.remove(&self.settled.len()) {
            on_settled(self.settled.len(), &mut result);
            self.settled.push(result);
        }
    }

    pub fn into_vec(self) -> Vec<T> {
        self.settled
    }
}
