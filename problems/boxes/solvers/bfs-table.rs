//! Searches once from the goal for each n, then looks every instance up.
//!
//! Only the order of the volumes matters, and every move can be undone, so one
//! breadth-first search from the sorted row gives the distance of every start.
//! It visits at most n^n positions (823,543 for n = 7) at O(n) each, and its
//! table takes 2 MiB.

use std::collections::VecDeque;
use std::error::Error;
use std::io::{self, BufWriter, Write};

const MAX_BOXES: usize = 7;
const UNREACHABLE: i8 = -1;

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

/// The fewest moves from each state. A byte is enough: the farthest is 77 away.
fn distances_to_goal(boxes: usize) -> Vec<i8> {
    let mut distance = vec![UNREACHABLE; 1 << (SLOT_BITS * boxes)];
    distance[goal(boxes)] = 0;
    let mut queue = VecDeque::from([goal(boxes)]);
    while let Some(state) = queue.pop_front() {
        for_each_move(state, boxes, |next| {
            if distance[next] == UNREACHABLE {
                distance[next] = distance[state] + 1;
                queue.push_back(next);
            }
        });
    }
    distance
}

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let mut numbers = input.split_ascii_whitespace().skip(1).map(str::parse);
    let mut out = BufWriter::new(io::stdout().lock());
    let mut tables: [Option<Vec<i8>>; MAX_BOXES + 1] = Default::default();
    while let Some(boxes) = numbers.next().transpose()? {
        let volumes: Vec<usize> = numbers.by_ref().take(boxes).collect::<Result<_, _>>()?;
        let distance = tables[boxes].get_or_insert_with(|| distances_to_goal(boxes));
        writeln!(out, "{}", distance[pack(&volumes)])?;
    }
    Ok(out.flush()?)
}
