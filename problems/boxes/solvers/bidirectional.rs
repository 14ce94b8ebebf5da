//! Searches from both ends of each instance until the two searches meet.
//!
//! Each step widens the smaller frontier by one move. That visits fewer
//! positions than a search from one end, but still O(n^n) at O(n) each, and
//! nothing carries over between instances. It is right, but too slow for
//! thousands of instances with seven boxes.

use std::collections::HashSet;
use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::mem;

const MAX_BOXES: usize = 7;

/// The slot of each box, three bits apiece, with the smallest box lowest.
/// Stacks are always sorted, so the slots alone describe the whole position.
type State = usize;

const SLOT_BITS: usize = 3;
const SLOT_MASK: usize = (1 << SLOT_BITS) - 1;

/// The position in which slot `i` holds a box of volume `volumes[i]`.
fn pack(volumes: &[usize]) -> State {
    let rank = |volume| volumes.iter().filter(|&&other| other < volume).count();
    let place = |slot: usize| slot << (SLOT_BITS * rank(volumes[slot]));
    (0..volumes.len()).map(place).sum()
}

fn goal(boxes: usize) -> State {
    (0..boxes).map(|rank| rank << (SLOT_BITS * rank)).sum()
}

fn for_each_move(state: State, boxes: usize, mut visit: impl FnMut(State)) {
    // Going from small to large, a slot seen before has a smaller box on top:
    // this box can neither leave such a slot nor enter it.
    let mut blocked = [false; MAX_BOXES];
    for rank in 0..boxes {
        let shift = SLOT_BITS * rank;
        let slot = (state >> shift) & SLOT_MASK;
        if blocked[slot] {
            continue;
        }
        blocked[slot] = true;
        if slot > 0 && !blocked[slot - 1] {
            visit(state - (1 << shift));
        }
        if slot + 1 < boxes && !blocked[slot + 1] {
            visit(state + (1 << shift));
        }
    }
}

struct Search {
    seen: HashSet<State>,
    frontier: Vec<State>,
}

impl Search {
    fn new(origin: State) -> Self {
        Self { seen: HashSet::from([origin]), frontier: vec![origin] }
    }

    fn widen(&mut self, boxes: usize) {
        for state in mem::take(&mut self.frontier) {
            for_each_move(state, boxes, |next| {
                if self.seen.insert(next) {
                    self.frontier.push(next);
                }
            });
        }
    }

    fn meets(&self, other: &Self) -> bool {
        self.frontier.iter().any(|state| other.seen.contains(state))
    }
}

fn fewest_moves(volumes: &[usize]) -> Option<i32> {
    let mut active = Search::new(pack(volumes));
    let mut waiting = Search::new(goal(volumes.len()));
    let mut moves = 0;
    while !active.meets(&waiting) {
        if active.frontier.is_empty() {
            return None;
        }
        // Every move can be undone, so the two ends are interchangeable.
        if waiting.frontier.len() < active.frontier.len() {
            mem::swap(&mut active, &mut waiting);
        }
        active.widen(volumes.len());
        moves += 1;
    }
    Some(moves)
}

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let mut numbers = input.split_ascii_whitespace().skip(1).map(str::parse);
    let mut out = BufWriter::new(io::stdout().lock());
    while let Some(boxes) = numbers.next().transpose()? {
        let volumes: Vec<usize> = numbers.by_ref().take(boxes).collect::<Result<_, _>>()?;
        writeln!(out, "{}", fewest_moves(&volumes).unwrap_or(-1))?;
    }
    Ok(out.flush()?)
}
