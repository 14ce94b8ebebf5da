//! Names the functions that account for the difference between two profiles.

use std::collections::BTreeMap;

use crate::exec::Profile;
use crate::units::show_count;

const MOST_FUNCTIONS: usize = 5;
/// Functions are listed until they account for this part of all the increases.
const ENOUGH: f64 = 0.8;
const LONGEST_NAME: usize = 100;

/// A function's cost in the slower and in the faster program.
#[derive(Clone, Copy, Default)]
struct Costs {
    slow: f64,
    fast: f64,
}

impl Costs {
    fn increase(self) -> f64 {
        self.slow - self.fast
    }
}

/// The functions that cost more in `slow`, as a list in words. `None` if the profiles do not show
/// at least a quarter of the measured `ratio`.
pub fn difference(fast: &Profile, slow: &Profile, ratio: f64) -> Option<String> {
    let total = |profile: &Profile| profile.values().map(|&cost| cost as f64).sum::<f64>();
    if (total(slow) / total(fast)).ln() <= ratio.ln().max(0.0) / 4.0 {
        return None;
    }
    let mut costs: BTreeMap<&str, Costs> = BTreeMap::new();
    for (name, &cost) in slow {
        costs.entry(without_clone_suffix(name)).or_default().slow += cost as f64;
    }
    for (name, &cost) in fast {
        costs.entry(without_clone_suffix(name)).or_default().fast += cost as f64;
    }
    let mut increases = Vec::from_iter(costs.into_iter().filter(|(_, cost)| cost.increase() > 0.0));
    increases.sort_by(|(_, a), (_, b)| b.increase().total_cmp(&a.increase()));
    let sum: f64 = increases.iter().map(|(_, cost)| cost.increase()).sum();

    let mut items = Vec::new();
    let mut explained = 0.0;
    for (name, cost) in increases.into_iter().take(MOST_FUNCTIONS) {
        let part = cost.increase() / sum;
        let [slow, fast] = [cost.slow, cost.fast].map(show_count);
        items.push(format!(
            "{:.0}% in `{}` ({slow} against {fast})",
            part * 100.0,
            shortened(name)
        ));
        explained += part;
        if explained >= ENOUGH {
            break;
        }
    }
    Some(items.join(", "))
}

/// A name without the ending that GCC gives its specialised copies, such as `.isra.0`.
fn without_clone_suffix(name: &str) -> &str {
    let starts = [" [clone ", ".constprop", ".isra", ".part", ".cold", ".llvm"];
    let end = starts.iter().filter_map(|start| name.find(start)).min();
    &name[..end.unwrap_or(name.len())]
}

/// A long name without its template arguments.
fn shortened(name: &str) -> String {
    if name == "???" {
        return "code without symbols".into();
    }
    if name.len() <= LONGEST_NAME {
        return name.into();
    }
    let mut short = String::new();
    let mut depth = 0;
    for letter in name.chars() {
        match letter {
            // A name in Rust may begin with `<`, and one in C++ may be `operator<`.
            '<' if depth == 0
                && (short.is_empty() || short.trim_end_matches('<').ends_with("operator")) =>
            {
                short.push(letter)
            }
            '<' => depth += 1,
            '>' if depth == 1 => {
                depth = 0;
                short += "<…>";
            }
            '>' if depth > 1 => depth -= 1,
            _ if depth == 0 => short.push(letter),
            _ => {}
        }
    }
    if short.chars().count() > LONGEST_NAME {
        short = short.chars().take(LONGEST_NAME).chain(['…']).collect();
    }
    short
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(costs: &[(&str, u64)]) -> Profile {
        costs.iter().map(|&(name, cost)| (name.into(), cost)).collect()
    }

    #[test]
    fn the_largest_increases_are_listed_and_copies_of_a_function_are_one() {
        let fast = profile(&[("main", 500), ("f", 100), ("gone", 50)]);
        let slow =
            profile(&[("main", 510), ("f.isra.0", 400), ("f", 390), ("g(int) [clone .cold]", 300)]);
        assert_eq!(
            difference(&fast, &slow, 2.0).unwrap(),
            "69% in `f` (790 against 100), 30% in `g(int)` (300 against 0)"
        );
        assert_eq!(difference(&slow, &fast, 2.0), None);
        assert_eq!(difference(&fast, &profile(&[("main", 651)]), 2.0), None);
    }

    #[test]
    fn a_long_name_loses_its_template_arguments() {
        let name = format!("void std::sort<std::vector<{}>, int>(int, int)", "a".repeat(99));
        assert_eq!(shortened(&name), "void std::sort<…>(int, int)");
        assert_eq!(shortened("f<int>(int)"), "f<int>(int)");
    }
}
