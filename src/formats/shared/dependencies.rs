//! Follows the dependencies between groups.

use std::collections::HashSet;
use std::hash::Hash;

/// The groups that `start` depends on, however indirectly, without `start` itself. `needs` gives
/// the direct dependencies of a group.
pub fn reachable<Group: Copy + Eq + Hash, Needs: IntoIterator<Item = Group>>(
    start: Group,
    needs: impl Fn(Group) -> Needs,
) -> Vec<Group> {
    let mut seen = HashSet::from([start]);
    let mut found = vec![start];
    let mut next = 0;
    while let Some(&group) = found.get(next) {
        found.extend(needs(group).into_iter().filter(|&needed| seen.insert(needed)));
        next += 1;
    }
    found.split_off(1)
}
